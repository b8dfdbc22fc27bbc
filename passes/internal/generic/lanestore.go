package generic

import (
	"slices"

	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
)

// narrowLaneStores mends a race in clang's IR. To set one element of a matrix
// it writes them all back, which undoes what other threads wrote meanwhile.
//
//	%m = load <16 x float>, ptr addrspace(3) %p
//	%n = insertelement <16 x float> %m, float %x, i32 %i   =>   %at = getelementptr float, ptr addrspace(3) %p, i32 %i
//	store <16 x float> %n, ptr addrspace(3) %p                  store float %x, ptr addrspace(3) %at
func narrowLaneStores(c *pass.Context) {
	m := c.Module
	if m.TypedPointers || !slices.ContainsFunc(m.Globals(), func(g *ir.Global) bool { return g.Type.AddrSpace == ir.GroupSharedSpace }) {
		return
	}
	for _, f := range m.Definitions() {
		for v := range f.Instructions() {
			if v.Op == ir.OpStore && v.Operand(0).Op == ir.OpInsertElement && changesOneLane(v) {
				insert, b := v.Operand(0), ir.Before(v)
				lane := insert.Operand(1)
				// A lane index is unsigned, and the index of a GEP is not.
				b.Store(lane, b.GEP(lane.Type, v.Pointer(), b.Resize(insert.Operand(2), ir.I32, false)), min(v.Align, lane.Type.Bits/8))
				v.Erase()
				insert.EraseIfDead()
			}
		}
	}
}

// changesOneLane reports whether a store writes back what was just loaded from the same place, but for one lane.
func changesOneLane(store *ir.Value) bool {
	// Clang puts the three next to each other.
	const reach = 16
	insert := store.Operand(0)
	if store.Pointer().Type.AddrSpace != ir.GroupSharedSpace || store.Flags&ir.Volatile != 0 || store.Ordering != ir.NotAtomic || !insert.IsInstruction() {
		return false
	}
	load, lane := insert.Operand(0), insert.Type.Elem
	if load.Op != ir.OpLoad || load.Pointer() != store.Pointer() || lane.Bits != 8*store.Parent().Module.Layout().Size(lane) {
		return false
	}
	for v, steps := store.Prev(), 0; v != nil && steps < reach && !v.HasSideEffects(); v, steps = v.Prev(), steps+1 {
		if v == load {
			return true
		}
	}
	return false
}
