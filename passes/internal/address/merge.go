package address

import (
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/cfg"
	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/ir"
)

// SplitMerges removes the phis and selects of pointers and of handles, so that
// each access has one root. It merges integers instead:
//
//	%p = phi ptr [ getpointer(%A, %i), %a ], [ getpointer(%A, %j), %b ]
//	->  %n = phi i32 [ %i, %a ], [ %j, %b ]
//	    %p = getpointer(%A, %n)
//
// Where the roots differ, or the fields of a struct do, one of those integers
// is a selector, and each access branches on it.
//
// choose, unless nil, picks the merges that have a root it accepts. A merge stays
// if it is returned, or has a root that is neither at hand there nor can be made
// again. A function that has merges loses its unreachable blocks.
func SplitMerges(f *ir.Function, choose func(root *ir.Value) bool) {
	if !hasMerge(f) {
		return
	}
	cfg.RemoveUnreachable(f)
	// Handles go first, as the pointers made from merged handles become merges.
	// So does a handle or pointer that was loaded through a merged pointer.
	for depth, again := 0, true; again; depth++ {
		f.Module.Meter.CheckNesting(depth, f.Pos)
		again = false
		for _, pointers := range [...]bool{false, true} {
			s := splitter{f: f, pointers: pointers}
			s.run(choose)
			again = again || s.again
		}
	}
}

func isMerge(v *ir.Value) bool {
	return (v.Op == ir.OpPhi || v.Op == ir.OpSelect) && (v.Type.IsPointer() || handle.Is(v.Type))
}

func hasMerge(f *ir.Function) bool {
	for v := range f.Instructions() {
		if isMerge(v) {
			return true
		}
	}
	return false
}

// splitter is one round over the merges of pointers, or those of handles.
type splitter struct {
	f        *ir.Function
	pointers bool
	byID     []*merge
	// tree and order, the place of each instruction by ID, are made when they are needed.
	tree    *cfg.Tree
	order   []int32
	setOnce map[*ir.Value]bool
	// again is set when the round made merges that another may remove.
	again bool
}

func (s *splitter) run(choose func(*ir.Value) bool) {
	webs, hoisted := s.chosenWebs(choose), false
	for _, w := range webs {
		hoisted = w.hoistOffsets() || hoisted
	}
	if hoisted {
		for _, w := range webs {
			w.eraseDeadInputs()
		}
		webs = s.chosenWebs(choose)
	}
	webs = slices.DeleteFunc(webs, func(w *web) bool { return !s.plan(w) })
	s.again = s.again && len(webs) > 0
	for _, w := range webs {
		w.buildSlots()
	}
	s.rewrite(webs)
	for _, w := range webs {
		w.tidy()
	}
}

func (s *splitter) chosenWebs(choose func(*ir.Value) bool) []*web {
	var merges []merge
	for v := range s.f.Instructions() {
		if isMerge(v) && v.Type.IsPointer() == s.pointers {
			merges = append(merges, merge{value: v})
		}
	}
	if len(merges) == 0 {
		return nil
	}
	s.byID, s.setOnce = make([]*merge, s.f.NumValues()), map[*ir.Value]bool{}
	for i := range merges {
		s.byID[merges[i].value.ID] = &merges[i]
	}
	return slices.DeleteFunc(findWebs(s.f.Module, merges, s.byID), func(w *web) bool {
		chosen := choose == nil || slices.ContainsFunc(w.inputs, func(in *input) bool { return in.from == nil && choose(in.address.Root) })
		return !chosen || slices.ContainsFunc(w.merges, func(at *merge) bool { return isReturned(at.value) })
	})
}

// plan finds the families and slots of a web, and reports whether this round can split it.
func (s *splitter) plan(w *web) bool {
	w.classify(s)
	if slices.ContainsFunc(w.families, s.awaitsMerge) {
		s.again = true
		return false
	}
	w.spread()
	return w.canSplit(s)
}

// isAvailable reports whether an instruction is defined on every path to a merge.
func (s *splitter) isAvailable(source, at *ir.Value) bool {
	if s.tree == nil {
		s.tree, s.order = cfg.New(s.f).Dominators(), make([]int32, s.f.NumValues())
		place := int32(0)
		for v := range s.f.Instructions() {
			s.order[v.ID] = place
			place++
		}
	}
	if source.Block == at.Block {
		return at.Op != ir.OpPhi && s.order[source.ID] < s.order[at.ID]
	}
	return s.tree.Dominates(source.Block, at.Block)
}

// awaitsMerge reports whether this round may replace the source of a family.
func (s *splitter) awaitsMerge(f *family) bool {
	if f.source == nil || !f.source.IsInstruction() {
		return false
	}
	return mergeOf(s.byID, f.source) != nil || s.mergeUsedBy(f.source) != nil
}

func (s *splitter) mergeUsedBy(user *ir.Value) *merge {
	for _, operand := range user.Operands() {
		if at := mergeOf(s.byID, Root(operand)); at != nil {
			return at
		}
	}
	return nil
}

func isReturned(v *ir.Value) bool {
	for work := []*ir.Value{v}; len(work) > 0; {
		v, work = work[len(work)-1], work[:len(work)-1]
		for use := range v.Uses() {
			if use.User.Op == ir.OpRet {
				return true
			} else if IsStep(use.User) {
				work = append(work, use.User)
			}
		}
	}
	return false
}

func (w *web) slotType(s slot) *ir.Type {
	if s < texelSlot {
		return w.module.VectorOf(ir.I32, int(texelSlot-s))
	}
	if s > 0 && w.wide {
		return w.module.IntType(w.module.Layout().IndexBits(w.merges[0].value.Type.AddrSpace))
	}
	return ir.I32
}

// buildSlots gives each merge a phi or select for each slot.
func (w *web) buildSlots() {
	for _, at := range w.merges {
		b := ir.Before(at.value)
		for _, s := range w.slots {
			zero := w.module.Zero(w.slotType(s))
			twin := b.Insert(w.module.Clone(at.value))
			twin.Type, twin.Flags, twin.Name = zero.Type, 0, slotName(at.value, s)
			for i := firstInput(twin); i < twin.NumOperands(); i++ {
				twin.SetOperand(i, zero)
			}
			at.values = append(at.values, twin)
		}
	}
	for _, in := range w.inputs {
		w.buildInput(in)
	}
	for _, at := range w.merges {
		for i, in := range at.inputs {
			for n := 0; in != nil && n < len(w.slots); n++ {
				at.values[n].SetOperand(i, in.values[n])
			}
		}
	}
}

func slotName(merged *ir.Value, s slot) string {
	switch {
	case merged.Name == "":
		return ""
	case s == selectorSlot:
		return merged.Name + ".which"
	}
	return merged.Name + ".index"
}

// builderAfter builds where an input is defined.
func (w *web) builderAfter(in *input) *ir.Builder {
	if in.value.IsInstruction() {
		return ir.After(in.value)
	}
	return ir.AtStart(w.merges[0].value.Parent().Entry())
}

func (w *web) buildInput(in *input) {
	b := w.builderAfter(in)
	for n, s := range w.slots {
		t := w.slotType(s)
		sum := w.module.Zero(t)
		if in.from != nil {
			sum = in.from.values[n]
		} else if s == selectorSlot {
			sum = w.module.I32(int(in.family))
		}
		for _, p := range in.parts {
			if p.slot == s && p.value == nil {
				sum = b.Add(sum, w.module.Int(t, p.number))
			} else if p.slot == s {
				sum = b.Add(sum, Resize(b, p.value, t))
			}
		}
		in.values = append(in.values, sum)
	}
}

// tidy drops the twins that merge one value only, and what is now dead.
func (w *web) tidy() {
	for _, at := range w.merges {
		for _, twin := range at.values {
			if only := soleInput(twin); only != nil {
				twin.ReplaceUses(only)
			}
		}
	}
	for _, at := range w.merges {
		for _, twin := range at.values {
			twin.EraseIfDead()
		}
	}
	w.eraseDeadInputs()
}

func (w *web) eraseDeadInputs() {
	for _, in := range w.inputs {
		in.value.EraseIfDead()
	}
}

func soleInput(twin *ir.Value) *ir.Value {
	if twin.IsErased() {
		return nil
	}
	only := twin.Operand(firstInput(twin))
	for i := firstInput(twin) + 1; i < twin.NumOperands(); i++ {
		if twin.Operand(i) != only {
			return nil
		}
	}
	return only
}

// rewrite replaces the merges of webs.
func (s *splitter) rewrite(webs []*web) {
	clear(s.byID)
	branching := false
	for _, w := range webs {
		for _, at := range w.merges {
			// The merges no longer count as users of each other.
			for i := firstInput(at.value); i < at.value.NumOperands(); i++ {
				at.value.SetOperand(i, w.module.Poison(at.value.Type))
			}
			if len(at.families) > 1 {
				s.byID[at.value.ID], branching = at, true
			}
		}
	}
	for _, w := range webs {
		for _, at := range w.merges {
			if len(at.families) == 1 && at.value.HasUses() {
				at.value.ReplaceUses(at.make(ir.After(at.value), at.families[0]))
			}
		}
	}
	if branching {
		s.branchAtUsers()
	}
	for _, w := range webs {
		for _, at := range w.merges {
			at.value.ReplaceWith(w.module.Poison(at.value.Type))
		}
	}
}

// make builds the value of a merge for one of its families.
func (at *merge) make(b *ir.Builder, place int32) *ir.Value {
	return at.web.families[place].make(b, at.value.Type, at.web.slots, at.values)
}
