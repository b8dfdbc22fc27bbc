package generic

import (
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/cfg"
	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/passes/internal/address"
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

// changesOneLane reports whether a store writes back what was just loaded from the same address, but for one lane.
func changesOneLane(store *ir.Value) bool {
	// Clang puts the three next to each other.
	const reach = 16
	insert := store.Operand(0)
	isPlain := store.Flags&ir.Volatile == 0 && store.Ordering == ir.NotAtomic
	if store.Pointer().Type.AddrSpace != ir.GroupSharedSpace || !isPlain || !insert.IsInstruction() {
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

// narrowLaneLoads reads only the wanted lanes of a vector or matrix that is indexed at run time.
// Otherwise each index costs a select for every lane.
//
//	%m = load <16 x float>, ptr %p                   %n = and i32 %i, 15
//	%x = extractelement <16 x float> %m, i32 %i  =>  %at = getelementptr float, ptr %p, i32 %n
//	                                                 %x = load float, ptr %at
func narrowLaneLoads(f *ir.Function) {
	for _, block := range cfg.New(f).Order {
		// fresh holds the loads since memory last changed.
		var fresh map[*ir.Value]bool
		for v := range block.Instructions() {
			switch {
			case v.Op == ir.OpLoad && loadsLanes(v):
				if fresh == nil {
					fresh = map[*ir.Value]bool{}
				}
				fresh[v] = true
			case fresh == nil:
			case v.Op == ir.OpExtractElement && !v.Operand(1).IsConstant() && fresh[v.Operand(0)]:
				load := v.Operand(0)
				v.ReplaceWith(loadLane(ir.Before(v), load, v.Operand(1)))
				load.EraseIfDead()
			case v.HasSideEffects():
				fresh = nil
			}
		}
	}
}

// loadsLanes reports whether a load takes a vector from memory in which each lane has an address.
func loadsLanes(load *ir.Value) bool {
	t, m := load.Type, load.Parent().Module
	if !t.IsVector() || load.HasSideEffects() || m.TypedPointers || t.Elem.Bits != 8*m.Layout().Size(t.Elem) {
		return false
	}
	root := address.Root(load.Pointer())
	if !handle.IsGetPointer(root) {
		return root.Type.AddrSpace == ir.GroupSharedSpace
	}
	resource, _ := handle.Describe(root.Operand(0).Type)
	return resource.Kind.HasElements()
}

// loadLane keeps the index in range: a lane past the end is only poison, and the shader may never use it.
func loadLane(b *ir.Builder, load, index *ir.Value) *ir.Value {
	lane, count := load.Type.Elem, load.Type.Len
	index, last := b.Resize(index, ir.I32, false), b.Module.I32(count-1)
	if count&(count-1) == 0 {
		index = b.Binary(ir.OpAnd, index, last)
	} else {
		index = b.CallIntrinsic(intrinsic.UMin, []*ir.Type{ir.I32}, ir.I32, index, last)
	}
	return b.Load(lane, b.GEP(lane, load.Pointer(), index), min(load.Align, lane.Bits/8))
}

// mergeLaneStores writes an element of a resource at once where clang writes each lane of a
// swizzle. A typed resource takes only whole texels, so each lane would cost a load and a store.
//
//	store float %x, ptr %p
//	%q = getelementptr i8, ptr %p, i32 4  =>  store <2 x float> %xy, ptr %p
//	store float %y, ptr %q
func mergeLaneStores(f *ir.Function) {
	var element *ir.Value
	var stores [4]*ir.Value
	for v := range f.Instructions() {
		pointer, t, lane := laneStoredBy(v)
		if pointer == nil {
			if element != nil && (v.Op == ir.OpLoad || v.HasSideEffects() || v.Op == ir.OpCall && !v.IntrinsicID().Has(intrinsic.Pure)) {
				element = nil
			}
			continue
		}
		if pointer != element || stores[lane] != nil {
			element, stores = pointer, [4]*ir.Value{}
		}
		stores[lane] = v
		if slices.Contains(stores[:t.Len], nil) {
			continue
		}
		b, lanes := ir.Before(v), make([]*ir.Value, t.Len)
		for i := range lanes {
			lanes[i] = stores[i].Operand(0)
		}
		b.Store(b.Compose(t, lanes), element, stores[0].Align)
		for _, store := range stores[:t.Len] {
			store.Erase()
		}
		element = nil
	}
}

// laneStoredBy returns the pointer to a resource's element and its type, if v stores one of its lanes.
func laneStoredBy(v *ir.Value) (element *ir.Value, t *ir.Type, lane int) {
	if v.Op != ir.OpStore || v.Flags&ir.Volatile != 0 || v.Ordering != ir.NotAtomic || v.AccessType().Bits < 16 {
		return nil, nil, 0
	}
	at, size := address.Of(v.Parent().Module, v.Pointer()), int64(v.AccessType().Bits/8)
	if !handle.IsGetPointer(at.Root) || len(at.Terms) > 0 {
		return nil, nil, 0
	}
	resource, _ := handle.Describe(at.Root.Operand(0).Type)
	t = resource.Elem
	if t == nil || !t.IsVector() || t.Len > 4 || t.Elem != v.AccessType() {
		return nil, nil, 0
	}
	if at.Offset < 0 || at.Offset%size != 0 || at.Offset/size >= int64(t.Len) {
		return nil, nil, 0
	}
	return at.Root, t, int(at.Offset / size)
}
