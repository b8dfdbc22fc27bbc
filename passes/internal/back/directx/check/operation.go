package check

import (
	"math"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/format/dxil/operand"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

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
	if c.entry.Stage == shader.Library && !op.Stages.Has(shader.Library) {
		ir.Failf(v, "%s is not available in a function that a library of model %s exports, only in an entry point", op.Name, c.Model)
	}
	if op.Traits&dxil.Derivative != 0 {
		c.derivative(v, op)
	}
	if op.Has(operand.Axis) {
		axis := op.Arg(v, operand.Axis)
		if axis.Op != ir.OpInt || axis.Bits > 2 {
			ir.Failf(v, "the axis of %s must be a constant 0, 1 or 2", op.Name)
		}
	}
	switch op.Code {
	case dxil.Asin, dxil.Acos, dxil.Log:
		finiteOperand(v, op)
	case dxil.AtomicBinOp, dxil.AtomicCompareExchange:
		c.atomicWidth(v, v.Type)
		r := c.ResourceOf(op.Arg(v, operand.Handle))
		if r != nil && r.IsTyped() && (r.Lanes > 1 || !r.Type.Elem.IsInt()) {
			ir.Failf(v, "an atomic operation on %s needs elements that are one integer", r)
		}
	case dxil.Barrier:
		if dxil.SynchronizesGroup(v) && !c.mayHaveGroups() {
			ir.Failf(v, "a barrier for the group is not available in a %s shader of model %s", c.entry.Stage, c.Model)
		}
	case dxil.CBufferLoadLegacy, dxil.BufferLoad, dxil.RawBufferLoad:
		c.access(v, op, v.Type.Member(0))
	case dxil.BufferStore, dxil.RawBufferStore:
		c.access(v, op, op.Arg(v, operand.Values).Type)
	}
}

func finiteOperand(v *ir.Value, op *dxil.Op) {
	x := op.Arg(v, operand.X)
	if x.Op == ir.OpFloat && math.IsInf(x.Float64(), 0) {
		ir.Failf(v, "DXIL does not allow %s of an infinite constant", op.Name)
	}
}

func (c *checker) derivative(v *ir.Value, op *dxil.Op) {
	if op.Has(operand.X) {
		finiteOperand(v, op)
	}
	x, y, z := c.entry.Threads[0], c.entry.Threads[1], c.entry.Threads[2]
	formsQuads := x%2 == 0 && y%2 == 0 || x%4 == 0 && y*z == 1
	if c.entry.Stage.HasThreadGroups() && !formsQuads {
		ir.Failf(v, "%s needs a group that divides into quads: a row of a multiple of four threads, or even sizes along x and y", op.Name)
	}
}

func (c *checker) access(v *ir.Value, op *dxil.Op, scalar *ir.Type) {
	r := c.ResourceOf(op.Arg(v, operand.Handle))
	switch {
	case r == nil:
		ir.Failf(v, "the handle must come straight from a binding")
	case scalar.Bits == 16 && !c.Native16 && !r.IsTyped():
		ir.Failf(v, "16-bit data in %s %s", r, needsNative16)
	case scalar.Bits == 64 && c.Model < 3 && op.Code != dxil.CBufferLoadLegacy:
		c.needsModel(v, op.Name+" of 64-bit data", 3)
	case op.Code == dxil.CBufferLoadLegacy && r.Size > 0:
		row := op.Arg(v, operand.Row)
		if row.Op == ir.OpInt && row.Bits*handle.RowBytes >= uint64(r.Size) {
			ir.Failf(v, "row %d lies outside %s, which has %d bytes", row.Bits, r, r.Size)
		}
	}
}

// outputs demands every column of each system value but a render target, and a position that a depth bound can hold for.
func (c *checker) outputs(f *ir.Function) {
	for id, e := range c.entry.Outputs {
		if kind := e.Semantic.Kind; kind != dxil.Arbitrary && kind != dxil.Target && e.Used != 1<<e.Columns-1 {
			ir.Failf(firstStore(f, id), "the shader does not write all of the output %s", e)
		}
		if e.IsDepth() && e.Semantic.Kind != dxil.Depth && c.entry.Inputs.HasPositionAtCenter() {
			ir.Failf(firstStore(f, id), "a shader that writes %s must read \"centroid SV_Position\", or run for each sample", e.Name)
		}
	}
}

// firstStore returns the first call that writes an element of the outputs, or else the function.
func firstStore(f *ir.Function, element int) *ir.Value {
	for v := range f.Instructions() {
		op := dxil.Called(v)
		if op != nil && op.Code == dxil.StoreOutput && op.Arg(v, operand.Element).Bits == uint64(element) {
			return v
		}
	}
	return &f.Value
}
