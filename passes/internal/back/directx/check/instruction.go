package check

import (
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
	switch {
	case v.Type.IsPointer():
		c.pointer(v)
	case !allows(v.Type) && v.Type != ir.Void && v.Op != ir.OpCmpXchg:
		ir.Failf(v, "DXIL has no values of type %s", v.Type)
	}
	for i := range v.NumOperands() {
		used := v.Operand(i)
		mayBeUndefined := v.Op == ir.OpPhi || v.Op == ir.OpInsertElement && i == 0
		switch {
		case used.IsUndefined() && !mayBeUndefined:
			ir.Failf(v, "DXIL does not allow an undefined operand here")
		case used.IsConstantExpr() && (used.Op == ir.OpGEP || used.Op == ir.OpBitCast):
			c.address(v, used)
		case used.IsConstantExpr():
			ir.Failf(v, "DXIL has no constant %s", used.Op)
		case used.Op == ir.OpNull:
			ir.Failf(v, "DXIL has no null pointer")
		case used.IsLiteral() && !allows(used.Type):
			ir.Failf(v, "DXIL has no values of type %s", used.Type)
		}
	}
}

// pointer checks an instruction that gives one.
func (c *checker) pointer(v *ir.Value) {
	isLibrary, pointee := c.Stage == shader.Library, v.Type.Elem
	switch {
	case pointee == nil || isStorable(pointee):
	case isLibrary && !pointee.IsInt() && pointee.Kind != ir.ArrayKind:
	case isLibrary && v.Op != ir.OpAlloca && v.Operand(0).Op == ir.OpParam:
		ir.Failf(v, "a function that a library exports cannot take or return a struct")
	default:
		ir.Failf(v, "memory in DXIL is scalars and flat arrays, not %s", pointee)
	}
	isChoice := v.Op == ir.OpPhi || v.Op == ir.OpSelect
	if v.Op == ir.OpLoad || isChoice && v.Type.AddrSpace == ir.GroupSharedSpace {
		ir.Failf(v, "this pointer must come straight from one variable")
	}
}

func (c *checker) instruction(v *ir.Value) {
	switch v.Op {
	case ir.OpUnreachable, ir.OpPtrToInt, ir.OpPtrToAddr, ir.OpIntToPtr, ir.OpAddrSpaceCast, ir.OpFNeg, ir.OpFreeze,
		ir.OpVAArg, ir.OpFence, ir.OpShuffleVector, ir.OpInsertValue:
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
		c.address(v, v)
		if v.Type.Bits == 16 && !c.Native16 {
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
		c.needsModel(v, "a 64-bit atomic operation", 6)
	}
}

func (c *checker) needsModel(v *ir.Value, what string, first dxil.Model) {
	ir.Failf(v, "%s is not available in a %s shader of model %s; it needs shader model %s", what, c.entry.Stage, c.Model, first)
}
