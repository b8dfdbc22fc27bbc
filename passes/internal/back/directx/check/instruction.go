package check

import (
	"math"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

const needsNative16 = "needs native 16-bit types: shader model 6.2 and the module flag dx.nativelowprec"

func (c *checker) body(f *ir.Function) {
	for v := range f.Instructions() {
		if v.Op == ir.OpCall {
			c.operation(v)
			continue
		}
		c.types(v)
		c.instruction(v)
	}
	c.sharedMemory(f)
	c.flow(f)
	c.outputs(f)
}

func (c *checker) types(v *ir.Value) {
	// A library has the variables of its resources, and the vectors and structs of its functions' parameters.
	isLibrary := c.Stage == shader.Library
	allows := func(t *ir.Type) bool {
		return isScalar(t) || isLibrary && (isScalar(t.Scalar()) || t.Kind == ir.StructKind && v.Op == ir.OpLoad)
	}
	switch t := v.Type; {
	case t.IsPointer() && t.Elem != nil && !isStorable(t.Elem) && (!isLibrary || t.Elem.IsInt() || t.Elem.Kind == ir.ArrayKind):
		if isLibrary && v.Op != ir.OpAlloca && v.Operand(0).Op == ir.OpParam {
			ir.Failf(v, "a function that a library exports cannot take or return a struct")
		}
		ir.Failf(v, "memory in DXIL is scalars and flat arrays, not %s", t.Elem)
	case t.IsPointer() && (v.Op == ir.OpPhi || v.Op == ir.OpSelect) && t.AddrSpace == ir.GroupSharedSpace, t.IsPointer() && v.Op == ir.OpLoad:
		ir.Failf(v, "this pointer must come straight from one variable")
	case !t.IsPointer() && !allows(t) && t != ir.Void && v.Op != ir.OpCmpXchg:
		ir.Failf(v, "DXIL has no values of type %s", t)
	}
	for i := range v.NumOperands() {
		switch operand := v.Operand(i); {
		case operand.IsUndefined() && v.Op != ir.OpPhi && (v.Op != ir.OpInsertElement || i > 0):
			ir.Failf(v, "DXIL does not allow an undefined operand here")
		case operand.IsConstantExpr() && (operand.Op == ir.OpGEP || operand.Op == ir.OpBitCast):
			c.address(v, operand)
		case operand.IsConstantExpr():
			ir.Failf(v, "DXIL has no constant %s", operand.Op)
		case operand.Op == ir.OpNull:
			ir.Failf(v, "DXIL has no null pointer")
		case operand.IsLiteral() && !allows(operand.Type):
			ir.Failf(v, "DXIL has no values of type %s", operand.Type)
		}
	}
}

func (c *checker) instruction(v *ir.Value) {
	switch v.Op {
	case ir.OpUnreachable, ir.OpPtrToInt, ir.OpPtrToAddr, ir.OpIntToPtr, ir.OpAddrSpaceCast, ir.OpFNeg, ir.OpFreeze, ir.OpVAArg, ir.OpFence,
		ir.OpShuffleVector, ir.OpInsertValue:
		ir.Failf(v, "DXIL has no %s instruction", v.Op)
	case ir.OpExtractElement, ir.OpInsertElement:
		if c.Stage != shader.Library {
			ir.Failf(v, "DXIL has vectors only in libraries")
		}
	case ir.OpExtractValue:
		if from := v.Operand(0); from.Op != ir.OpCmpXchg && dxil.Called(from) == nil {
			ir.Failf(v, "DXIL has no values of type %s", from.Type)
		}
	case ir.OpSDiv, ir.OpUDiv:
		if v.Operand(1).IsZero() {
			ir.Failf(v, "DXIL does not allow a division by the constant zero")
		}
	case ir.OpGEP:
		c.address(v, v)
	case ir.OpBitCast:
		if c.address(v, v); v.Type.Bits == 16 && !c.Native16 {
			ir.Failf(v, "a bitcast to %s %s", v.Type, needsNative16)
		}
	case ir.OpAtomicRMW, ir.OpCmpXchg:
		if v.Pointer().Type.AddrSpace != ir.GroupSharedSpace {
			ir.Failf(v, "an atomic operation needs groupshared memory or a resource")
		}
		if t := v.AccessType(); t != ir.I32 && t != ir.I64 || v.Op == ir.OpAtomicRMW && v.RMW > ir.RMWUMin {
			ir.Failf(v, "DXIL has atomic arithmetic only on i32 and i64")
		}
		c.atomicWidth(v, v.AccessType())
	}
}

// address checks a GEP or bitcast, which is v or a constant that it uses.
func (c *checker) address(v, pointer *ir.Value) {
	from, layout := pointer.Operand(0).Type.Elem, c.m.Layout()
	switch {
	case from == nil || pointer.Type.Elem == nil:
	case pointer.Op == ir.OpBitCast:
		if layout.Size(from) != layout.Size(pointer.Type.Elem) {
			ir.Failf(v, "DXIL cannot access %s as %s, which has another size", from, pointer.Type.Elem)
		}
	case pointer.IsInstruction():
		offset, terms := layout.GEPOffset(pointer, nil)
		if len(terms) == 0 && (offset < 0 || int(offset)+layout.Size(pointer.Type.Elem) > layout.Size(from)) {
			ir.Failf(v, "this address lies outside its %s", from)
		}
	}
}

func (c *checker) atomicWidth(v *ir.Value, t *ir.Type) {
	if t == ir.I64 && c.Model < 6 {
		ir.Failf(v, "a 64-bit atomic operation is not available in a %s shader of model %s; it needs shader model 6.6", c.entry.Stage, c.Model)
	}
}

func (c *checker) operation(v *ir.Value) {
	op := dxil.Called(v)
	if op == nil {
		if v.CalledFunction() == nil {
			ir.Failf(v, "DXIL has no indirect calls")
		}
		return
	}
	if why := op.Missing(c.Model, c.entry.Stage); why != "" {
		ir.Failf(v, "%s", why)
	}
	if op.Traits&(dxil.PixelOnly|dxil.GroupsOnly) != 0 && c.entry.Stage == shader.Library {
		ir.Failf(v, "%s is not available in a function that a library of model %s exports, only in an entry point", op.Name, c.Model)
	}
	if op.Traits&dxil.Derivative != 0 {
		c.derivative(v, op)
	}
	if op.Traits&dxil.GroupsOnly != 0 && v.NumArgs() > 1 && (v.Operand(1).Op != ir.OpInt || v.Operand(1).Bits > 2) {
		ir.Failf(v, "the axis of %s must be a constant 0, 1 or 2", op.Name)
	}
	switch op.Code {
	case dxil.Asin, dxil.Acos, dxil.Log:
		finiteOperand(v, op)
	case dxil.AtomicBinOp, dxil.AtomicCompareExchange:
		c.atomicWidth(v, v.Type)
		if r := c.ResourceOf(v.Operand(1)); r != nil && r.IsTyped() && (r.Lanes > 1 || !r.Type.Elem.IsInt()) {
			ir.Failf(v, "an atomic operation on %s needs elements that are one integer", r)
		}
	case dxil.Barrier:
		if dxil.SynchronizesGroup(v) && !c.mayHaveGroups() {
			ir.Failf(v, "a barrier for the group is not available in a %s shader of model %s", c.entry.Stage, c.Model)
		}
	case dxil.CBufferLoadLegacy, dxil.BufferLoad, dxil.RawBufferLoad:
		c.access(v, op, v.Type.Member(0))
	case dxil.BufferStore, dxil.RawBufferStore:
		c.access(v, op, v.Operand(4).Type)
	}
}

func finiteOperand(v *ir.Value, op *dxil.Op) {
	if x := v.Operand(1); x.Op == ir.OpFloat && math.IsInf(x.Float64(), 0) {
		ir.Failf(v, "DXIL does not allow %s of an infinite constant", op.Name)
	}
}

func (c *checker) derivative(v *ir.Value, op *dxil.Op) {
	finiteOperand(v, op)
	x, y, z := c.entry.Threads[0], c.entry.Threads[1], c.entry.Threads[2]
	if formsQuads := x%2 == 0 && y%2 == 0 || x%4 == 0 && y*z == 1; c.entry.Stage.HasThreadGroups() && !formsQuads {
		ir.Failf(v, "%s needs a group that divides into quads: a row of a multiple of four threads, or even sizes along x and y", op.Name)
	}
}

func (c *checker) access(v *ir.Value, op *dxil.Op, scalar *ir.Type) {
	r := c.ResourceOf(v.Operand(1))
	switch row := v.Operand(2); {
	case r == nil:
		ir.Failf(v, "the handle must come straight from a binding")
	case scalar.Bits == 16 && !c.Native16 && !r.IsTyped():
		ir.Failf(v, "16-bit data in %s %s", r, needsNative16)
	case scalar.Bits == 64 && c.Model < 3 && op.Code != dxil.CBufferLoadLegacy:
		ir.Failf(v, "%s of 64-bit data is not available in a %s shader of model %s; it needs shader model 6.3", op.Name, c.entry.Stage, c.Model)
	case op.Code == dxil.CBufferLoadLegacy && row.Op == ir.OpInt && r.Size > 0 && row.Bits*handle.RowBytes >= uint64(r.Size):
		ir.Failf(v, "row %d lies outside %s, which has %d bytes", row.Bits, r, r.Size)
	}
}

// outputs demands every column of each system value but a render target, and a position that a depth bound can hold for.
func (c *checker) outputs(f *ir.Function) {
	for _, e := range c.entry.Outputs {
		if kind := e.Semantic.Kind; kind != dxil.Arbitrary && kind != dxil.Target && e.Used != 1<<e.Columns-1 {
			ir.Failf(&f.Value, "the shader does not write all of the output %s", e)
		}
		if e.IsDepth() && e.Semantic.Kind != dxil.Depth && c.entry.Inputs.HasPositionAtCenter() {
			ir.Failf(&f.Value, "a shader that writes %s must read \"centroid SV_Position\", or run for each sample", e.Name)
		}
	}
}
