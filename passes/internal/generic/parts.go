package generic

import (
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/cfg"
	"github.com/gpulower/gpulower/internal/ir"
)

// touches reports whether the result or an operand of v has a type that matches.
func touches(v *ir.Value, matches func(*ir.Type) bool) bool {
	for _, operand := range v.Operands() {
		if matches(operand.Type) {
			return true
		}
	}
	return matches(v.Type)
}

// touchesComposite is touches(v, isComposite), without a call for each operand.
func touchesComposite(v *ir.Value) bool {
	for i := range v.NumOperands() {
		if v.Operand(i).Type.IsComposite() {
			return true
		}
	}
	return v.Type.IsComposite()
}

// definitionsFirst lists the instructions that match, each after those that it
// uses unless it is a phi. If there are any, unreachable blocks are erased.
func definitionsFirst(f *ir.Function, matches func(*ir.Value) bool) (list []*ir.Value) {
	for v := range f.Instructions() {
		if matches(v) {
			list = append(list, v)
		}
	}
	if list == nil || f.Entry().NextBlock() == nil {
		return list
	}
	graph := cfg.RemoveUnreachable(f)
	list = slices.DeleteFunc(list, (*ir.Value).IsErased)
	// Each block's instructions are one run of the list.
	starts, ordered := make([]int32, f.NumBlocks()), make([]*ir.Value, 0, len(list))
	for i, v := range slices.Backward(list) {
		starts[v.Block.ID] = int32(i)
	}
	for _, block := range graph.Order {
		for i := int(starts[block.ID]); i < len(list) && list[i].Block == block; i++ {
			ordered = append(ordered, list[i])
		}
	}
	return ordered
}

// divider rewrites instructions as several on the parts of their values.
type divider interface {
	// visit makes what stands for v, and reports whether v is to be erased.
	// The phis that it makes get their entries later.
	visit(v *ir.Value) bool
	partsOf(v *ir.Value) []*ir.Value
	// whole puts a divided value together again, for the users that were not divided.
	whole(v *ir.Value) *ir.Value
}

// replaceWithParts divides work, which is in the order of definitionsFirst, and drops the parts that nothing needs.
func replaceWithParts(f *ir.Function, work []*ir.Value, d divider) {
	old := f.NumValues()
	work = slices.DeleteFunc(work, func(v *ir.Value) bool { return !d.visit(v) })
	for _, v := range work {
		if v.Op == ir.OpPhi {
			phis := d.partsOf(v)
			for i, incoming := range v.Operands() {
				for j, part := range d.partsOf(incoming) {
					phis[j].AddIncoming(part, v.IncomingBlock(i))
				}
			}
		}
	}
	for _, v := range work {
		v.TruncateOperands(0)
	}
	for _, v := range work {
		if v.HasUses() {
			v.ReplaceWith(d.whole(v))
		}
		v.Erase()
	}
	removeUnneeded(f, func(v *ir.Value) bool { return int(v.ID) < old || v.HasSideEffects() })
}
