package address

import (
	"cmp"
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
)

// web is a set of merges that feed each other, and so share their slots.
type web struct {
	module   *ir.Module
	merges   []*merge
	inputs   []*input
	families []*family
	slots    []slot
	// wide is set where an offset may not fit 32 bits.
	wide bool
}

// merge is a phi or select of pointers or handles.
type merge struct {
	value *ir.Value
	web   *web
	// inputs is indexed like the operands. It has nil for a condition and for undefined values.
	inputs []*input
	// feeds lists the merges that this one is an input of.
	feeds []*merge
	// families lists those that may arrive here, in rising order.
	families []int32
	// values stand for the merge, one for each slot of the web.
	values []*ir.Value
	// cycle is equal for merges that feed each other. findCycles sets it, and visited.
	cycle   *merge
	visited bool
}

// input is one distinct value that enters merges.
type input struct {
	value   *ir.Value
	address Address
	// from is the merge at its root. Without one, it belongs to a family.
	from   *merge
	family int32
	parts  []part
	// extra is constant bytes that no part has taken yet.
	extra  int64
	values []*ir.Value
}

func firstInput(v *ir.Value) int {
	if v.Op == ir.OpSelect {
		return 1
	}
	return 0
}

// findWebs groups merges. byID finds a merge from its value.
func findWebs(m *ir.Module, merges []merge, byID []*merge) []*web {
	for i := range merges {
		to := &merges[i]
		to.inputs = make([]*input, to.value.NumOperands())
		for j := firstInput(to.value); j < len(to.inputs); j++ {
			operand := to.value.Operand(j)
			in := &input{value: operand, address: Of(m, operand)}
			if in.address.Root.IsUndefined() {
				continue
			}
			in.from = mergeOf(byID, in.address.Root)
			if to.inputs[j] = in; in.from != nil {
				in.from.feeds = append(in.from.feeds, to)
			}
		}
	}
	var webs []*web
	for i := range merges {
		if merges[i].web == nil {
			webs = append(webs, flood(m, &merges[i]))
		}
	}
	return webs
}

func mergeOf(byID []*merge, v *ir.Value) *merge {
	if v.IsInstruction() && int(v.ID) < len(byID) {
		return byID[v.ID]
	}
	return nil
}

// flood collects the web of a merge, and makes its equal inputs one.
func flood(m *ir.Module, start *merge) *web {
	w := &web{module: m}
	join := func(other *merge) {
		if other != nil && other.web == nil {
			other.web, w.merges = w, append(w.merges, other)
		}
	}
	join(start)
	seen := map[*ir.Value]*input{}
	for i := 0; i < len(w.merges); i++ {
		for _, fed := range w.merges[i].feeds {
			join(fed)
		}
		for j, in := range w.merges[i].inputs {
			if in == nil {
				continue
			}
			if seen[in.value] == nil {
				seen[in.value], w.inputs = in, append(w.inputs, in)
				join(in.from)
			}
			w.merges[i].inputs[j] = seen[in.value]
		}
	}
	return w
}

// classify sorts the inputs into families and chooses the slots.
func (w *web) classify(s *splitter) {
	places := map[familyKey]int32{}
	for _, in := range w.inputs {
		for _, term := range in.address.Terms {
			in.parts = append(in.parts, part{slot: term.Stride, value: term.Index})
		}
		if in.extra = in.address.Offset; in.from == nil {
			w.assignFamily(s, in, places)
		}
	}
	w.placeExtras()
	// What is added between merges may be added to any family.
	var shared []slot
	for _, in := range w.inputs {
		if in.from == nil {
			w.families[in.family].note(w.module, in.parts)
			continue
		}
		for _, p := range in.parts {
			if !slices.Contains(shared, p.slot) {
				shared = append(shared, p.slot)
			}
		}
	}
	if len(w.families) > 1 {
		w.slots = append(w.slots, selectorSlot)
	}
	for _, f := range w.families {
		f.vary(shared)
		for _, known := range f.fixed {
			if known.value == nil && !slices.Contains(w.slots, known.slot) {
				w.slots = append(w.slots, known.slot)
			}
		}
	}
}

// vary makes the family take those slots from the merges.
func (f *family) vary(slots []slot) {
	for _, s := range slots {
		f.fixed = slices.DeleteFunc(f.fixed, func(known part) bool { return known.slot == s })
		f.fixed = append(f.fixed, part{slot: s})
	}
}

func (w *web) assignFamily(s *splitter, in *input, places map[familyKey]int32) {
	root := in.address.Root
	key, calls, parts := s.splitRoot(root)
	in.parts = append(in.parts, parts...)
	offset, t := in.extra, pointee(root)
	switch {
	case t != nil:
		offset, in.parts = splitOffset(w.module.Layout(), t, offset, in.parts)
		key.offset, in.extra = offset, offset
	case root.IntrinsicID() == intrinsic.GetPointer && handle.IsGetPointer(root) && selectsMember(root):
		// All members of a DirectX cbuffer are bytes from its start.
		key.calls[0][1] = nil
		in.extra += root.Operand(1).Signed()
	case len(calls) == 0:
		w.wide = w.wide || root.Type.IsPointer()
	}
	place, known := places[key]
	if !known {
		place = int32(len(w.families))
		places[key] = place
		w.families = append(w.families, &family{calls: calls, source: key.source, offset: offset, origin: in.extra})
	}
	in.family = place
	in.extra -= w.families[place].origin
}

// placeExtras counts each constant in the largest stride that divides it. Those
// that none divides share a new one.
func (w *web) placeExtras() {
	var strides []slot
	for _, in := range w.inputs {
		for _, p := range in.parts {
			if p.slot > 0 && !slices.Contains(strides, p.slot) {
				strides = append(strides, p.slot)
			}
		}
		w.module.Meter.Expand(len(strides) / 16)
	}
	slices.SortFunc(strides, func(x, y slot) int { return cmp.Compare(y, x) })
	divisor := func(n int64) int { return slices.IndexFunc(strides, func(s slot) bool { return n%s == 0 }) }
	common := int64(0)
	for _, in := range w.inputs {
		if divisor(in.extra) < 0 {
			common = gcd(common, in.extra)
		}
	}
	if common != 0 {
		strides = append(strides, common)
	}
	for _, in := range w.inputs {
		if in.extra != 0 {
			stride := strides[divisor(in.extra)]
			in.parts = append(in.parts, part{slot: stride, number: in.extra / stride})
		}
	}
}

// spread finds the families that reach each merge.
func (w *web) spread() {
	type arrival struct {
		at     *merge
		family int32
	}
	var starts []arrival
	for _, to := range w.merges {
		for _, in := range to.inputs {
			if in != nil && in.from == nil {
				starts = append(starts, arrival{to, in.family})
			}
		}
	}
	slices.SortStableFunc(starts, func(x, y arrival) int { return int(x.family - y.family) })
	var work []*merge
	for _, start := range starts {
		steps := 0
		for work = append(work, start.at); len(work) > 0; steps++ {
			at := work[len(work)-1]
			work = work[:len(work)-1]
			if n := len(at.families); n == 0 || at.families[n-1] != start.family {
				at.families = append(at.families, start.family)
				work = append(work, at.feeds...)
			}
		}
		w.module.Meter.Expand(steps / 16)
	}
}

// canSplit reports whether what the families start from is at hand at each merge.
func (w *web) canSplit(s *splitter) bool {
	for _, at := range w.merges {
		for _, place := range at.families {
			source := w.families[place].source
			if source == nil || !source.IsInstruction() {
				continue
			}
			if !s.isAvailable(source, at.value) {
				return false
			}
		}
	}
	return true
}
