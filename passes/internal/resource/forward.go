package resource

import (
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/cfg"
	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/address"
	"github.com/gpulower/gpulower/passes/internal/generic"
)

// forwardHandles is forward-handles. No target can keep a handle in memory, so
// each load of one becomes the call that made it:
//
//	%h = handlefrombinding(0, 2, 1, 0, @name)
//	store %h, ptr @buffer
//	%g = load ptr @buffer   ->  %g is %h, or a copy of that call in another function
//
// Where that is not enough, the variables of the function are promoted to values.
func forwardHandles(c *pass.Context) {
	m := c.Module
	forward(m, nil)
	promoted := false
	for _, f := range m.Definitions() {
		if loadsHandles(f) {
			generic.ReplaceAggregates(f)
			promoted = true
		}
	}
	if promoted {
		forward(m, nil)
	}
	if slices.ContainsFunc(shader.Of(m).Resources, isUnassigned) {
		Resurvey(m)
	}
}

func loadsHandles(f *ir.Function) bool {
	for v := range f.Instructions() {
		if v.Op == ir.OpLoad && holdsHandle(v.Type) {
			return true
		}
	}
	return false
}

// holdsHandle looks at the first member only, which is where HLSL's resource classes have it.
func holdsHandle(t *ir.Type) bool {
	for t.IsAggregate() && t.NumMembers() > 0 {
		t = t.Member(0)
	}
	return handle.Is(t)
}

// forward replaces the loads from globals that only ever get one handle. choose, unless nil, picks the globals.
func forward(m *ir.Module, choose func(*ir.Global) bool) {
	f := forwarder{module: m, trees: map[*ir.Function]*cfg.Tree{}, listed: map[*ir.Global]bool{}}
	for _, node := range m.Named(cbufferList) {
		f.listed[globalIn(node.At(0))] = true
	}
	// One global may be set from another, so each is tried again when it gets a new value.
	work := slices.Clone(m.Globals())
	for i := 0; i < len(work); i++ {
		if g := work[i]; !g.IsErased() && holdsHandle(g.ElemType) && (choose == nil || choose(g)) {
			work = f.forwardGlobal(g, work)
		}
	}
}

type forwarder struct {
	module *ir.Module
	trees  map[*ir.Function]*cfg.Tree
	// listed has the handles that the cbuffer passes have yet to load.
	listed map[*ir.Global]bool
}

// handleSlot is one handle's place in a global.
type handleSlot struct{ loads, stores []*ir.Value }

// slotsOf sorts the accesses of g by offset. It returns nil unless all are plain loads and stores of handles.
func (f *forwarder) slotsOf(g *ir.Global) []*handleSlot {
	var slots []*handleSlot
	byOffset := map[int64]*handleSlot{}
	for work := []*ir.Value{&g.Value}; len(work) > 0; {
		pointer := work[len(work)-1]
		work = work[:len(work)-1]
		a := address.Of(f.module, pointer)
		for _, user := range pointer.Users() {
			if address.IsStep(user) {
				work = append(work, user)
				continue
			}
			if user.Op != ir.OpLoad && user.Op != ir.OpStore || !handle.Is(user.AccessType()) || len(a.Terms) > 0 {
				return nil
			}
			slot := byOffset[a.Offset]
			if slot == nil {
				slot = new(handleSlot)
				byOffset[a.Offset], slots = slot, append(slots, slot)
			}
			if user.Op == ir.OpLoad {
				slot.loads = append(slot.loads, user)
			} else {
				slot.stores = append(slot.stores, user)
			}
		}
	}
	return slots
}

// forwardGlobal appends to work the globals that now get a known handle.
func (f *forwarder) forwardGlobal(g *ir.Global, work []*ir.Global) []*ir.Global {
	slots, unread := f.slotsOf(g), true
	for _, slot := range slots {
		stores := slices.DeleteFunc(slices.Clone(slot.stores), func(store *ir.Value) bool { return store.Operand(0).IsUndefined() })
		storesAnother := func(store *ir.Value) bool { return !sameHandle(store.Operand(0), stores[0].Operand(0)) }
		if len(stores) == 0 || slices.ContainsFunc(stores, storesAnother) {
			unread = unread && len(slot.loads) == 0
			continue
		}
		for _, load := range slot.loads {
			value := f.valueAt(load, stores)
			if value == nil {
				unread = false
				continue
			}
			for _, user := range load.Users() {
				if user.Op == ir.OpStore && address.Root(user.Pointer()).Op == ir.OpGlobal {
					work = append(work, address.Root(user.Pointer()).AsGlobal())
				}
			}
			pointer := load.Pointer()
			load.ReplaceUses(value)
			load.Erase()
			pointer.EraseIfDead()
		}
	}
	if unread && len(slots) > 0 && !f.listed[g] {
		eraseStores(g, slots)
	}
	return work
}

func eraseStores(g *ir.Global, slots []*handleSlot) {
	for _, slot := range slots {
		for _, store := range slot.stores {
			pointer := store.Pointer()
			store.Erase()
			pointer.EraseIfDead()
		}
	}
	if !g.HasUses() {
		g.Erase()
	}
}

// valueAt returns the handle that load reads, given stores of one handle, or nil.
func (f *forwarder) valueAt(load *ir.Value, stores []*ir.Value) *ir.Value {
	store, value := stores[0], stores[0].Operand(0)
	switch in := load.Parent(); {
	case value.Type != load.Type || value == load:
		return nil
	case len(stores) == 1 && store.Parent() == in && f.precedes(store, load):
		return value
	case isConstantBinding(value):
		return copyBinding(ir.Before(load), value)
	}
	return nil
}

func (f *forwarder) precedes(store, load *ir.Value) bool {
	in := load.Parent()
	if f.trees[in] == nil {
		// IDs in layout order answer for one block at once.
		in.Renumber()
		f.trees[in] = cfg.New(in).Dominators()
	}
	if store.Block == load.Block {
		return store.ID < load.ID
	}
	return f.trees[in].Dominates(store.Block, load.Block)
}

// isConstantBinding reports whether a handle depends on constants alone.
func isConstantBinding(v *ir.Value) bool {
	first := 0
	if handle.IsCounterBinding(v) && handle.IsBinding(v.Operand(0)) && isConstantBinding(v.Operand(0)) {
		first = 1
	} else if !handle.IsBinding(v) {
		return false
	}
	return !slices.ContainsFunc(v.AppendOperands(nil)[first:], func(operand *ir.Value) bool { return !operand.IsConstant() })
}

func sameHandle(x, y *ir.Value) bool {
	if x == y {
		return true
	}
	return isConstantBinding(x) && isConstantBinding(y) && slices.EqualFunc(x.AppendOperands(nil), y.AppendOperands(nil), sameHandle)
}

func copyBinding(b *ir.Builder, binding *ir.Value) *ir.Value {
	clone := b.Module.Clone(binding)
	clone.Attached = nil
	if handle.IsCounterBinding(binding) {
		clone.SetOperand(0, copyBinding(b, binding.Operand(0)))
	}
	return b.Insert(clone)
}
