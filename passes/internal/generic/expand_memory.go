package generic

import (
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
)

// ExpandMemoryIntrinsics turns the intrinsics that take a pointer into plain accesses, which later passes can trace.
//
//	%old = call i32 @llvm.dx.interlocked.add(ptr %p, i32 1)   =>   %old = atomicrmw add ptr %p, i32 1 monotonic
func ExpandMemoryIntrinsics(m *ir.Module) { Expand(m, memoryExpansions) }

var memoryExpansions = []Expansion{
	{intrinsic.InterlockedAdd, func(c Call) *ir.Value { return c.Atomic(ir.RMWAdd, c.X, c.Y) }},
	{intrinsic.InterlockedOr, func(c Call) *ir.Value { return c.Atomic(ir.RMWOr, c.X, c.Y) }},
	{intrinsic.MatrixLoad, loadMatrix},
	{intrinsic.MatrixStore, storeMatrix},
}

// eachEntry visits the address of each entry of a matrix whose pointer is argument first.
func (c Call) eachEntry(t *ir.Type, first int, visit func(lane int, pointer *ir.Value)) {
	base, stride := c.Value.Operand(first), c.Resize(c.Value.Operand(first+1), ir.I32, false)
	rows, columns := c.dimension(first+3), c.dimension(first+4)
	c.checkShape(t, rows, columns)
	for lane := range t.Len {
		visit(lane, c.GEP(t.Elem, base, c.Add(c.Scale(stride, int64(lane/rows)), c.Module.I32(lane%rows))))
	}
}

func loadMatrix(c Call) *ir.Value {
	var lanes []*ir.Value
	c.eachEntry(c.Result, 0, func(_ int, pointer *ir.Value) { lanes = append(lanes, c.Load(c.Result.Elem, pointer, 0)) })
	return c.Compose(c.Result, lanes)
}

func storeMatrix(c Call) *ir.Value {
	c.eachEntry(c.T, 1, func(lane int, pointer *ir.Value) { c.Store(c.Extract(c.X, lane), pointer, 0) })
	c.Value.Erase()
	return nil
}
