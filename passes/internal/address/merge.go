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
	// tree and order, the position of each instruction by ID, are made when they are needed.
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
		w.buildIndices()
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

// plan finds the bases and indices of a web, and reports whether this round can split it.
func (s *splitter) plan(w *web) bool {
	w.classify(s)
	if slices.ContainsFunc(w.bases, s.awaitsMerge) {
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
		position := int32(0)
		for v := range s.f.Instructions() {
			s.order[v.ID] = position
			position++
		}
	}
	if source.Block == at.Block {
		return at.Op != ir.OpPhi && s.order[source.ID] < s.order[at.ID]
	}
	return s.tree.Dominates(source.Block, at.Block)
}

// awaitsMerge reports whether this round may replace the source of a base.
func (s *splitter) awaitsMerge(bs *base) bool {
	if bs.source == nil || !bs.source.IsInstruction() {
		return false
	}
	return mergeOf(s.byID, bs.source) != nil || s.mergeUsedBy(bs.source) != nil
}

func (s *splitter) mergeUsedBy(user *ir.Value) *merge {
	for _, operand := range user.Operands() {
		at := mergeOf(s.byID, Root(operand))
		if at != nil {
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

func (w *web) indexType(s indexKey) *ir.Type {
	if s < texelIndex {
		return w.module.VectorOf(ir.I32, int(texelIndex-s))
	}
	if s > 0 && w.wide {
		return w.module.IntType(w.module.Layout().IndexBits(w.merges[0].value.Type.AddrSpace))
	}
	return ir.I32
}

// buildIndices gives each merge a phi or select for each index.
func (w *web) buildIndices() {
	for _, at := range w.merges {
		b := ir.Before(at.value)
		for _, s := range w.indices {
			zero := w.module.Zero(w.indexType(s))
			merged := b.Insert(w.module.Clone(at.value))
			merged.Type, merged.Flags, merged.Name = zero.Type, 0, indexName(at.value, s)
			for i := firstInput(merged); i < merged.NumOperands(); i++ {
				merged.SetOperand(i, zero)
			}
			at.values = append(at.values, merged)
		}
	}
	for _, in := range w.inputs {
		w.buildInput(in)
	}
	for _, at := range w.merges {
		for i, in := range at.inputs {
			for n := 0; in != nil && n < len(w.indices); n++ {
				at.values[n].SetOperand(i, in.values[n])
			}
		}
	}
}

func indexName(merged *ir.Value, s indexKey) string {
	switch {
	case merged.Name == "":
		return ""
	case s == selectorIndex:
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
	for n, s := range w.indices {
		t := w.indexType(s)
		sum := w.module.Zero(t)
		if in.from != nil {
			sum = in.from.values[n]
		} else if s == selectorIndex {
			sum = w.module.I32(int(in.base))
		}
		for _, p := range in.addends {
			if p.index == s && p.value == nil {
				sum = b.Add(sum, w.module.Int(t, p.number))
			} else if p.index == s {
				sum = b.Add(sum, Resize(b, p.value, t))
			}
		}
		in.values = append(in.values, sum)
	}
}

// tidy drops the phis and selects of indices that merge one value only, and what is now dead.
func (w *web) tidy() {
	for _, at := range w.merges {
		for _, merged := range at.values {
			only := soleInput(merged)
			if only != nil {
				merged.ReplaceUses(only)
			}
		}
	}
	for _, at := range w.merges {
		for _, merged := range at.values {
			merged.EraseIfDead()
		}
	}
	w.eraseDeadInputs()
}

func (w *web) eraseDeadInputs() {
	for _, in := range w.inputs {
		in.value.EraseIfDead()
	}
}

func soleInput(merged *ir.Value) *ir.Value {
	if merged.IsErased() {
		return nil
	}
	only := merged.Operand(firstInput(merged))
	for i := firstInput(merged) + 1; i < merged.NumOperands(); i++ {
		if merged.Operand(i) != only {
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
			if len(at.bases) > 1 {
				s.byID[at.value.ID], branching = at, true
			}
		}
	}
	for _, w := range webs {
		for _, at := range w.merges {
			if len(at.bases) == 1 && at.value.HasUses() {
				at.value.ReplaceUses(at.make(ir.After(at.value), at.bases[0]))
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

// make builds the value of a merge for one of its bases.
func (at *merge) make(b *ir.Builder, baseID int32) *ir.Value {
	return at.web.bases[baseID].make(b, at.value.Type, at.web.indices, at.values)
}
