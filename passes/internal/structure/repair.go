package structure

import (
	"github.com/gpulower/gpulower/internal/analysis/cfg"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
)

// repairer restores SSA form. Every run takes the original blocks in the
// original order, so a stack slot holds the right value wherever one is needed.
type repairer struct {
	f    *ir.Function
	tree *cfg.Tree
	// slots is by the ID of the value that a slot holds.
	slots []*ir.Value
	made  []*ir.Value
	// shared holds the slots that the phis of several blocks may use.
	shared   map[sharedKey]*sharedSlot
	mayShare bool
	// edges is scratch space, by block ID.
	edges []int32
}

// repairValues reports whether it made slots. The headers that make a function
// reducible have phis of their own between a jump and its target, so then no slot is shared.
func repairValues(f *ir.Function, wasReducible bool) bool {
	r := repairer{f: f, tree: cfg.New(f).Dominators(), edges: make([]int32, f.NumBlocks()), mayShare: wasReducible}
	for b := range f.Blocks() {
		first := b.First()
		if first.Op == ir.OpPhi && !r.matchesEdges(first) {
			r.demotePhis(b)
		}
	}
	r.slots = make([]*ir.Value, f.NumValues())
	for v := range f.Instructions() {
		r.repairOperands(v, 0)
	}
	for _, slot := range r.made {
		r.bound(slot)
	}
	return r.made != nil
}

// matchesEdges reports whether a phi still has an entry for each edge into its block.
func (r *repairer) matchesEdges(phi *ir.Value) bool {
	matches := true
	for from := range phi.Block.Predecessors() {
		r.edges[from.ID]++
	}
	for i := range phi.NumOperands() {
		r.edges[phi.IncomingBlock(i).ID]--
	}
	settle := func(from *ir.Block) {
		matches = matches && r.edges[from.ID] == 0
		r.edges[from.ID] = 0
	}
	for from := range phi.Block.Predecessors() {
		settle(from)
	}
	for i := range phi.NumOperands() {
		settle(phi.IncomingBlock(i))
	}
	return matches
}

func (r *repairer) newSlot(v *ir.Value) *ir.Value {
	slot := ir.Named(v.Name, ir.AtStart(r.f.Entry()).Alloca(v.Type))
	r.made = append(r.made, slot)
	return slot
}

func (r *repairer) demotePhis(b *ir.Block) {
	ordinal := 0
	for phi := range b.Phis() {
		r.storeIncoming(phi, ordinal)
		ordinal++
	}
}

// ownSlots is how many slots a function gets before phis share them. Each slot costs a phi at
// every guard that its value passes, which is quadratic for a long switch that falls through.
const ownSlots = 32

// sharedKey picks a slot. The ordinal keeps the phis of one block apart.
type sharedKey struct {
	t       *ir.Type
	ordinal int
}

// sharedSlot serves many phis, as only guards run between the end of a block and the phis that it jumps to.
type sharedSlot struct {
	slot *ir.Value
	// stored is what the end of each block writes, for whichever target it takes.
	stored map[*ir.Block]*ir.Value
}

func (s *sharedSlot) fits(phi *ir.Value) bool {
	for i, value := range phi.Operands() {
		store := s.stored[phi.IncomingBlock(i)]
		if store != nil && store.Operand(0) != value {
			return false
		}
	}
	return true
}

func (r *repairer) storeIncoming(phi *ir.Value, ordinal int) {
	var slot *ir.Value
	if r.mayShare && len(r.made) >= ownSlots {
		slot = r.storeShared(phi, sharedKey{phi.Type, ordinal})
	} else {
		slot = r.newSlot(phi)
		for i, value := range phi.Operands() {
			ir.AtEnd(phi.IncomingBlock(i)).Store(value, slot, 0)
		}
	}
	phi.ReplaceWith(ir.Before(phi).Load(phi.Type, slot, 0))
}

func (r *repairer) storeShared(phi *ir.Value, key sharedKey) (slot *ir.Value) {
	s := r.shared[key]
	if s == nil || !s.fits(phi) {
		s = &sharedSlot{r.newSlot(phi), map[*ir.Block]*ir.Value{}}
		if r.shared == nil {
			r.shared = map[sharedKey]*sharedSlot{}
		}
		r.shared[key] = s
	}
	for i, value := range phi.Operands() {
		from := phi.IncomingBlock(i)
		if s.stored[from] == nil {
			s.stored[from] = ir.AtEnd(from).Store(value, s.slot, 0)
		}
	}
	return s.slot
}

func (r *repairer) repairOperands(user *ir.Value, depth int) {
	for i, value := range user.Operands() {
		at := user
		if user.Op == ir.OpPhi {
			at = user.IncomingBlock(i).Terminator()
		}
		if !value.IsInstruction() || value.Block == at.Block || r.tree.Dominates(value.Block, at.Block) {
			continue
		}
		if isAddressing(value) {
			r.f.Module.Meter.CheckNesting(depth, value.Pos)
			again := ir.Before(at).Insert(r.f.Module.Clone(value))
			user.SetOperand(i, again)
			r.repairOperands(again, depth+1)
			continue
		}
		// The operand of an address that is computed again may be a load that an earlier repair has added.
		if missing := int(value.ID) + 1 - len(r.slots); missing > 0 {
			r.slots = append(r.slots, make([]*ir.Value, missing)...)
		}
		if r.slots[value.ID] == nil {
			r.slots[value.ID] = r.newSlot(value)
			ir.After(value).Store(value, r.slots[value.ID], 0)
		}
		user.SetOperand(i, ir.Before(at).Load(value.Type, r.slots[value.ID], 0))
	}
}

// isAddressing reports whether v only computes a pointer or handle. Vulkan allows no phi of those, so it is computed again.
func isAddressing(v *ir.Value) bool {
	if !v.Type.IsPointer() && v.Type.Kind != ir.TargetKind {
		return false
	}
	switch v.IntrinsicID() {
	case intrinsic.GetPointer, intrinsic.GetBasePointer, intrinsic.PushConstantPointer, intrinsic.HandleFromID, intrinsic.HandleFromBinding,
		intrinsic.HandleFromImplicitBinding, intrinsic.HandleFromHeap, intrinsic.CounterFromBinding, intrinsic.CounterFromImplicitBinding:
		return true
	}
	return v.Op == ir.OpGEP || v.Op == ir.OpSelect || v.Op.IsCast()
}

// bound makes a slot undefined above all its uses. Guards add paths that no run
// takes, along which the value would otherwise be carried around outer loops.
func (r *repairer) bound(slot *ir.Value) {
	var top *ir.Block
	for use := range slot.Uses() {
		if top == nil {
			top = use.User.Block
		}
		top = r.tree.CommonDominator(top, use.User.Block)
	}
	if top != r.f.Entry() {
		ir.Before(top.FirstNonPhi()).Store(r.f.Module.Undef(slot.ElemType), slot, 0)
	}
}
