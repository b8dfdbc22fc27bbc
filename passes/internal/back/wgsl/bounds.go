package wgsl

import (
	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
)

// zeroRowsPastTheEnd is wgsl-cbuffer-bounds. WebGPU may give any row for an index past the end of a cbuffer.
//
//	%v = load float, ptr getelementptr(%rows, 0, 0, %i, 2)   =>   select (%i < rows), %v, 0.0
func zeroRowsPastTheEnd(c *pass.Context) {
	// After wgsl-buffers, a cbuffer is a struct of one array.
	const rowOperand = 3
	if c.WGSL.UncheckedBounds {
		return
	}
	m := c.Module
	for v := range soleEntry(m).Function.Instructions() {
		if v.Op != ir.OpLoad {
			continue
		}
		gep := v.Pointer()
		isInCBuffer := gep.Op == ir.OpGEP && handle.IsBasePointer(gep.Pointer()) && gep.NumOperands() > rowOperand
		if !isInCBuffer || gep.Operand(rowOperand).IsConstant() {
			continue
		}
		b, row := ir.Before(v), gep.Operand(rowOperand)
		isInside := b.Compare(ir.ULT, row, m.Int(row.Type, int64(gep.ElemType.Fields[0].Len)))
		v.ReplaceWith(b.Select(isInside, b.Insert(m.Clone(v)), m.Zero(v.Type)))
	}
}
