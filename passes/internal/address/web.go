package address

import (
	"cmp"
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
)

// Shader targets have no pointers that can be chosen at run time: each access must name its variable or
// resource. An optimiser makes such pointers all the same, when it sinks two accesses into one, or turns
// an index into a pointer that a loop advances:
//
//	loop:
//	  %p    = phi ptr [ %first, %entry ], [ %next, %loop ]    ; %first = getelementptr float, ptr @A, i32 %i
//	  %x    = load float, ptr %p
//	  %next = getelementptr float, ptr %p, i32 2
//
// Here every value of %p lies in @A, so the phi can carry an index instead of a pointer:
//
//	loop:
//	  %n      = phi i32 [ %i, %entry ], [ %n.next, %loop ]
//	  %x      = load float, ptr (@A + 4 * %n)
//	  %n.next = add i32 %n, 2
//
// This file finds which integers such a phi needs. A phi or select of pointers is called a merge. Merges
// that feed each other must agree on their integers, so they are planned together as a web, the word that
// register allocators use for values that phis connect. In the example:
//
//   - findWebs finds one web, with the merge %p and the inputs %first and %next.
//   - classify traces each input to its root. %first starts at @A, which becomes the web's one base (see
//     base.go), and adds %i steps of 4 bytes. %next starts at %p itself, and adds 8 bytes.
//   - assignExtras counts those 8 bytes as 2 steps of 4, so one index serves both inputs.
//   - spread finds the bases that can reach each merge. Had there been two, the web would get one more
//     index, the selector, which says at run time which base is meant.
//
// merge.go then builds the phis of the indices, and a pointer from them wherever the old one was used.

// web is a set of merges that feed each other, and so share their indices.
type web struct {
	module  *ir.Module
	merges  []*merge
	inputs  []*input
	bases   []*base
	indices []indexKey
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
	// bases lists those that may arrive here, in rising order.
	bases []int32
	// values stand for the merge, one for each index of the web.
	values []*ir.Value
	// cycle is equal for merges that feed each other. findCycles sets it, and visited.
	cycle   *merge
	visited bool
}

// input is one distinct value that enters merges.
type input struct {
	value   *ir.Value
	address Address
	// from is the merge at its root. Without one, it belongs to a base.
	from    *merge
	base    int32
	addends []addend
	// extra is constant bytes that no addend has taken yet.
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
			to.inputs[j] = in
			if in.from != nil {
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

// classify sorts the inputs into bases and chooses the indices.
func (w *web) classify(s *splitter) {
	baseIDs := map[baseKey]int32{}
	for _, in := range w.inputs {
		for _, term := range in.address.Terms {
			in.addends = append(in.addends, addend{index: term.Stride, value: term.Index})
		}
		in.extra = in.address.Offset
		if in.from == nil {
			w.assignBase(s, in, baseIDs)
		}
	}
	w.assignExtras()
	// What is added between merges may be added to any base.
	var shared []indexKey
	for _, in := range w.inputs {
		if in.from == nil {
			w.bases[in.base].note(w.module, in.addends)
			continue
		}
		for _, p := range in.addends {
			if !slices.Contains(shared, p.index) {
				shared = append(shared, p.index)
			}
		}
	}
	if len(w.bases) > 1 {
		w.indices = append(w.indices, selectorIndex)
	}
	for _, bs := range w.bases {
		bs.vary(shared)
		for _, known := range bs.fixed {
			if known.value == nil && !slices.Contains(w.indices, known.index) {
				w.indices = append(w.indices, known.index)
			}
		}
	}
}

// vary makes the base take those indices from the merges.
func (bs *base) vary(indices []indexKey) {
	for _, s := range indices {
		bs.fixed = slices.DeleteFunc(bs.fixed, func(known addend) bool { return known.index == s })
		bs.fixed = append(bs.fixed, addend{index: s})
	}
}

func (w *web) assignBase(s *splitter, in *input, baseIDs map[baseKey]int32) {
	root := in.address.Root
	key, calls, addends := s.splitRoot(root)
	in.addends = append(in.addends, addends...)
	offset, t := in.extra, pointee(root)
	switch {
	case t != nil:
		offset, in.addends = splitOffset(w.module.Layout(), t, offset, in.addends)
		key.offset, in.extra = offset, offset
	case root.IntrinsicID() == intrinsic.GetPointer && handle.IsGetPointer(root) && selectsMember(root):
		// All members of a DirectX cbuffer are bytes from its start.
		key.calls[0][1] = nil
		in.extra += root.Operand(1).Signed()
	case len(calls) == 0:
		w.wide = w.wide || root.Type.IsPointer()
	}
	baseID, known := baseIDs[key]
	if !known {
		baseID = int32(len(w.bases))
		baseIDs[key] = baseID
		w.bases = append(w.bases, &base{calls: calls, source: key.source, offset: offset, origin: in.extra})
	}
	in.base = baseID
	in.extra -= w.bases[baseID].origin
}

// assignExtras counts each constant in the largest stride that divides it. Those
// that none divides share a new one.
func (w *web) assignExtras() {
	var strides []indexKey
	for _, in := range w.inputs {
		for _, p := range in.addends {
			if p.index > 0 && !slices.Contains(strides, p.index) {
				strides = append(strides, p.index)
			}
		}
		w.module.Meter.Expand(len(strides) / 16)
	}
	slices.SortFunc(strides, func(x, y indexKey) int { return cmp.Compare(y, x) })
	divisor := func(n int64) int { return slices.IndexFunc(strides, func(s indexKey) bool { return n%s == 0 }) }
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
			in.addends = append(in.addends, addend{index: stride, number: in.extra / stride})
		}
	}
}

// spread finds the bases that reach each merge.
func (w *web) spread() {
	type arrival struct {
		at   *merge
		base int32
	}
	var starts []arrival
	for _, to := range w.merges {
		for _, in := range to.inputs {
			if in != nil && in.from == nil {
				starts = append(starts, arrival{to, in.base})
			}
		}
	}
	slices.SortStableFunc(starts, func(x, y arrival) int { return int(x.base - y.base) })
	var work []*merge
	for _, start := range starts {
		steps := 0
		for work = append(work, start.at); len(work) > 0; steps++ {
			at := work[len(work)-1]
			work = work[:len(work)-1]
			n := len(at.bases)
			if n == 0 || at.bases[n-1] != start.base {
				at.bases = append(at.bases, start.base)
				work = append(work, at.feeds...)
			}
		}
		w.module.Meter.Expand(steps / 16)
	}
}

// canSplit reports whether what the bases start from is at hand at each merge.
func (w *web) canSplit(s *splitter) bool {
	for _, at := range w.merges {
		for _, baseID := range at.bases {
			source := w.bases[baseID].source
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
