package address

import (
	"slices"

	"github.com/gpulower/gpulower/internal/ir"
)

// hoistOffsets moves the constant offsets between merges up to the roots, and
// reports whether there were any. Only there does the type tell a field, which
// must stay constant, from an array index. Steps that a loop repeats stay.
//
//	%q = select %d, (select %c, %a, %b) + 16, %x
//	->  %q = select %d, (select %c, %a + 16, %b + 16), %x
func (w *web) hoistOffsets() bool {
	isOffset := func(in *input) bool { return in.from != nil && in.address.Offset != 0 }
	isNested := func(in *input) bool {
		t := pointee(in.address.Root)
		return t != nil && (t.Kind == ir.StructKind || t.Len > 0 && t.Elem.NumMembers() > 0)
	}
	if !slices.ContainsFunc(w.inputs, isOffset) || !slices.ContainsFunc(w.inputs, isNested) {
		return false
	}
	w.findCycles()
	h := hoister{copies: map[movedMerge]*ir.Value{}}
	for _, at := range w.merges {
		h.copies[movedMerge{at, 0}], h.work = at.value, append(h.work, movedMerge{at, 0})
	}
	for i := 0; i < len(h.work); i++ {
		h.fill(h.work[i])
	}
	return len(h.work) > len(w.merges)
}

// movedMerge is a merge plus a constant.
type movedMerge struct {
	at     *merge
	offset int64
}

type hoister struct {
	copies map[movedMerge]*ir.Value
	work   []movedMerge
}

func (h *hoister) copyOf(moved movedMerge) *ir.Value {
	if h.copies[moved] == nil {
		b := ir.Before(moved.at.value)
		b.Module.Meter.Expand(4) // for what is kept about each merge
		h.copies[moved], h.work = b.Insert(b.Module.Clone(moved.at.value)), append(h.work, moved)
	}
	return h.copies[moved]
}

// fill gives the copy of a merge its inputs.
func (h *hoister) fill(moved movedMerge) {
	to, built := h.copies[moved], map[*input]*ir.Value{}
	for i, in := range moved.at.inputs {
		if in == nil {
			continue
		}
		if built[in] == nil {
			built[in] = h.move(in, moved)
		}
		to.SetOperand(i, built[in])
	}
}

func (h *hoister) move(in *input, to movedMerge) *ir.Value {
	a := in.address
	switch {
	case to.offset == 0 && (in.from == nil || a.Offset == 0 || in.from.cycle == to.at.cycle):
		return in.value
	case in.from == nil:
		a = Address{Root: in.value, Offset: to.offset}
	case in.from.cycle == to.at.cycle:
		a.Root = h.copyOf(movedMerge{in.from, to.offset})
	default:
		a.Root, a.Offset = h.copyOf(movedMerge{in.from, to.offset + a.Offset}), 0
	}
	return a.Pointer(to.at.web.builderAfter(in), in.value.Type)
}

// findCycles gives the same cycle to merges that feed each other, by Kosaraju's method.
func (w *web) findCycles() {
	type frame struct {
		at   *merge
		next int
	}
	var finished []*merge
	for _, start := range w.merges {
		if start.visited {
			continue
		}
		start.visited = true
		for stack := []frame{{at: start}}; len(stack) > 0; {
			top := &stack[len(stack)-1]
			if top.next == len(top.at.feeds) {
				finished, stack = append(finished, top.at), stack[:len(stack)-1]
				continue
			}
			fed := top.at.feeds[top.next]
			top.next++
			if !fed.visited {
				fed.visited, stack = true, append(stack, frame{at: fed})
			}
		}
	}
	for _, start := range slices.Backward(finished) {
		for work := []*merge{start}; len(work) > 0; {
			at := work[len(work)-1]
			work = work[:len(work)-1]
			if at == nil || at.cycle != nil {
				continue
			}
			at.cycle = start
			for _, in := range at.inputs {
				if in != nil {
					work = append(work, in.from)
				}
			}
		}
	}
}
