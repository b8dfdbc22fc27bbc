package generic

import (
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/cfg"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

// PromoteSlots turns the stack slots that are only loaded and stored whole into
// SSA values, and reports whether there were any.
//
//	store i32 1, ptr %x
//	%v = load i32, ptr %x   =>   %v is 1
func PromoteSlots(f *ir.Function) bool {
	p, initial := promoter{f: f}, f.Module.Undef
	if shader.Of(f.Module).Rules.InterfaceIsDeclared {
		// The variables of HLSL source start as zeros wherever that costs nothing.
		initial = f.Module.Zero
	}
	for _, slot := range allocasOf(f) {
		if isPromotable(slot) {
			p.slots = append(p.slots, promoted{alloca: slot, current: initial(slot.ElemType)})
		}
	}
	if p.slots == nil {
		return false
	}
	p.tree = cfg.RemoveUnreachable(f).Dominators()
	p.number = make([]int32, f.NumValues())
	p.hasAccess = make([]bool, f.NumBlocks())
	for i := range p.slots {
		p.number[p.slots[i].alloca.ID] = int32(i + 1)
		for use := range p.slots[i].alloca.Uses() {
			p.hasAccess[use.User.Block.ID] = true
		}
	}
	p.findDefinitions()
	p.placePhis()
	p.rename()
	for i := range p.slots {
		p.slots[i].alloca.Erase()
	}
	p.removeUnusedPhis()
	return true
}

// removeUnusedPhis erases the new phis that lead to no older instruction.
func (p *promoter) removeUnusedPhis() {
	first := int32(len(p.number))
	live := make([]bool, p.f.NumValues()-len(p.number))
	var work []*ir.Value
	keep := func(v *ir.Value) {
		if v.Op == ir.OpPhi && v.ID >= first && !live[v.ID-first] {
			live[v.ID-first], work = true, append(work, v)
		}
	}
	for _, phis := range p.phis {
		for _, phi := range phis {
			for use := range phi.value.Uses() {
				if use.User.ID < first {
					keep(phi.value)
					break
				}
			}
		}
	}
	for len(work) > 0 {
		phi := work[len(work)-1]
		work = work[:len(work)-1]
		for _, operand := range phi.Operands() {
			keep(operand)
		}
	}
	for _, phis := range p.phis {
		for _, phi := range phis {
			if !live[phi.value.ID-first] {
				phi.value.Erase()
			}
		}
	}
}

func isPromotable(slot *ir.Value) bool {
	if !isSingle(slot) {
		return false
	}
	for use := range slot.Uses() {
		user := use.User
		plain := user.Op == ir.OpLoad || user.Op == ir.OpStore && user.Operand(0) != slot
		if plain && (user.AccessType() != slot.ElemType || user.Flags&ir.Volatile != 0) || !plain && !isLifetimeMarker(user) {
			return false
		}
	}
	return true
}

// isSingle reports whether an alloca holds one element.
func isSingle(slot *ir.Value) bool {
	return slot.NumOperands() == 0 || slot.Operand(0).Op == ir.OpInt && slot.Operand(0).Bits == 1
}

type promoter struct {
	f     *ir.Function
	tree  *cfg.Tree
	slots []promoted
	// number maps the ID of an alloca to one more than its index in slots.
	number []int32
	// hasAccess tells, by ID, the blocks that use a slot.
	hasAccess []bool
	// phis holds the new phis of each block, by its index in the tree's order.
	phis [][]binding
}

type promoted struct {
	alloca, current *ir.Value
	storedIn        []int32
	// crosses says that some block reads the slot before it writes it.
	crosses bool
}

type binding struct {
	slot  *promoted
	value *ir.Value
}

func (p *promoter) slotAt(pointer *ir.Value) *promoted {
	if pointer.Op != ir.OpAlloca || p.number[pointer.ID] == 0 {
		return nil
	}
	return &p.slots[p.number[pointer.ID]-1]
}

func (p *promoter) slotOf(v *ir.Value) *promoted {
	switch {
	case v.Op == ir.OpLoad || v.Op == ir.OpStore:
		return p.slotAt(v.Pointer())
	case v.Op == ir.OpCall && isLifetimeMarker(v) && v.NumArgs() > 0:
		return p.slotAt(v.Operand(v.NumArgs() - 1))
	}
	return nil
}

func (p *promoter) findDefinitions() {
	if len(p.tree.Order) == 1 {
		return
	}
	for i, block := range p.tree.Order {
		if !p.hasAccess[block.ID] {
			continue
		}
		for v := range block.Instructions() {
			slot := p.slotOf(v)
			switch {
			case slot == nil || len(slot.storedIn) > 0 && slot.storedIn[len(slot.storedIn)-1] == int32(i):
			case v.Op == ir.OpStore:
				slot.storedIn = append(slot.storedIn, int32(i))
			case v.Op == ir.OpLoad:
				slot.crosses = true
			}
		}
	}
}

// placePhis puts a phi at the iterated dominance frontier of each slot's stores.
func (p *promoter) placePhis() {
	var frontiers [][]int32
	if slices.ContainsFunc(p.slots, func(slot promoted) bool { return slot.crosses }) {
		frontiers = p.tree.Frontiers()
	}
	p.phis = make([][]binding, len(p.tree.Order))
	lastPlaced := make([]*promoted, len(p.tree.Order))
	for i := range p.slots {
		slot := &p.slots[i]
		for work := slot.storedIn; slot.crosses && len(work) > 0; {
			block := work[len(work)-1]
			work = work[:len(work)-1]
			p.f.Module.Meter.Search(len(frontiers[block]))
			for _, join := range frontiers[block] {
				if lastPlaced[join] != slot {
					lastPlaced[join], work = slot, append(work, join)
					phi := ir.Named(slot.alloca.Name, ir.AtStart(p.tree.Order[join]).Phi(slot.alloca.ElemType))
					p.phis[join] = append(p.phis[join], binding{slot, phi})
				}
			}
		}
	}
}

// rename walks the dominator tree, and undoes a block's stores when it leaves its subtree.
func (p *promoter) rename() {
	type visit struct{ block, undoTo int }
	var undo []binding
	set := func(slot *promoted, value *ir.Value) {
		undo, slot.current = append(undo, binding{slot, slot.current}), value
	}
	for stack := []visit{{}}; len(stack) > 0; {
		at := stack[len(stack)-1]
		for stack = stack[:len(stack)-1]; len(undo) > at.undoTo; undo = undo[:len(undo)-1] {
			undo[len(undo)-1].slot.current = undo[len(undo)-1].value
		}
		for _, phi := range p.phis[at.block] {
			set(phi.slot, phi.value)
		}
		block := p.tree.Order[at.block]
		for v := range block.Instructions() {
			if !p.hasAccess[block.ID] {
				break
			}
			slot := p.slotOf(v)
			if slot != nil {
				switch v.Op {
				case ir.OpLoad:
					v.ReplaceUses(slot.current)
				case ir.OpStore:
					set(slot, v.Operand(0))
				}
				v.Erase()
			}
		}
		for _, successor := range p.tree.Succs(at.block) {
			for _, phi := range p.phis[successor] {
				phi.value.AddIncoming(phi.slot.current, block)
			}
		}
		for _, child := range p.tree.Children(at.block) {
			stack = append(stack, visit{int(child), len(undo)})
		}
	}
}
