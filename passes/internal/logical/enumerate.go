package logical

import (
	"slices"

	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/passes/internal/address"
)

// maxChoices bounds the cases of one switch.
const maxChoices = 4096

// canWalk reports whether the run-time terms of an offset can become indices. They
// cannot if they may leave the field of a struct that the constant points into.
func (l *lowering) canWalk(at offset) bool {
	t, inField, small := l.root.holds, false, l.layout.Size(l.root.holds) <= maxChoices
	// stepOver takes away what counts whole elements.
	stepOver := func(elem *ir.Type) {
		size := int64(max(1, l.layout.Size(elem)))
		_, at.terms = partition(at.terms, size)
		// A negative constant belongs to an inner index, as in s[i].a[j-1].
		t = elem
		if at.constant >= 0 || !small {
			at.constant -= address.FloorDiv(at.constant, size) * size
		}
	}
	if l.root.element {
		stepOver(t)
	}
	for len(at.terms) > 0 {
		switch inner := innermost(t); {
		case inner.Kind != ir.StructKind && !inField:
			return true
		case t.NumMembers() == 0:
			return false
		case inner.Kind != ir.StructKind:
			stepOver(inner.Scalar())
		case inner != t:
			stepOver(inner)
		case l.stepsThroughPeeled(t, at):
			stepOver(t.Fields[0].Elem)
		default:
			field := memberAt(l.layout, t, int(at.constant))
			if field < 0 {
				return false
			}
			t, inField, at.constant = t.Fields[field], true, at.constant-int64(l.layout.Offset(t, field))
			// An index of unknown range is taken to stay in its array, as HLSL's must.
			if r, known := l.reach(at); known && (r.low < 0 || r.high >= int64(l.layout.Size(t))) && small {
				return false
			}
		}
	}
	return true
}

// enumerate handles an offset that chooses among the fields of a struct at run
// time, as the optimiser makes from c ? s.a : s.b. It switches over the choices.
func (l *lowering) enumerate(at offset) *ir.Value {
	selector, choices, rest := l.choices(at)
	head := l.Block()
	tail := head.SplitBefore(l.Emit(ir.OpUnreachable, ir.Void), "field.end")
	anchor := tail.First()
	var phi *ir.Value
	if l.old.Type != ir.Void {
		phi = ir.Before(anchor).Phi(l.old.Type)
		phi.AddIncoming(l.nothing(), head)
	}
	operands, last := []*ir.Value{selector, &tail.Value}, head
	for _, choice := range choices {
		block := head.Func.NewBlockAfter(last, "field")
		operands = append(operands, choice.value, &block.Value)
		jump := ir.AtEnd(block).Br(tail)
		l.standBefore(jump)
		result := l.access(offset{rest.constant + choice.bytes, rest.terms, at.align})
		last = jump.Block
		if phi != nil {
			phi.AddIncoming(result, last)
		}
	}
	ir.AtEnd(head).Emit(ir.OpSwitch, ir.Void, operands...)
	anchor.Erase()
	l.standBefore(tail.FirstNonPhi())
	return phi
}

func (l *lowering) standBefore(v *ir.Value) {
	l.Builder = ir.Before(v)
	l.StandFor(l.old)
}

// choice is a value of the selector, and the bytes that it adds.
type choice struct {
	value *ir.Value
	bytes int64
}

// choices splits an offset into a selector with its values, and the rest.
func (l *lowering) choices(at offset) (selector *ir.Value, choices []choice, rest offset) {
	for i, term := range at.terms {
		if values := l.constantsOf(term.Index); values != nil {
			for _, value := range values {
				choices = append(choices, choice{value, value.Signed() * term.Stride})
			}
			return term.Index, choices, offset{at.constant, slices.Delete(slices.Clone(at.terms), i, i+1), at.align}
		}
	}
	size, inner := int64(l.layout.Size(l.root.holds)), at.terms
	if l.root.element {
		rest.terms, inner = partition(at.terms, size)
	}
	// A constant of whole elements moves to another element.
	if l.root.element && at.constant >= size {
		rest.constant = at.constant / size * size
		at.constant -= rest.constant
	}
	// The selector is the offset within the root. Its values are evenly spaced.
	step := address.Address{Terms: inner}.Step()
	first := at.constant - address.FloorDiv(at.constant, step)*step
	if aligned := min(int64(at.knownAlign()), size&-size); aligned > step {
		step, first = aligned, 0
	}
	r, known := l.reach(offset{constant: at.constant, terms: inner})
	if !known || r.high >= size || r.low < 0 {
		r = span{0, size - 1}
	}
	if count := (r.high - r.low) / step; count > maxChoices {
		ir.Failf(l.old, "this may reach any of %d places in %.80s, which are too many to choose among", count, l.root.holds)
	}
	for bytes := first + address.FloorDiv(r.low-first+step-1, step)*step; bytes <= r.high; bytes += step {
		choices = append(choices, choice{l.Module.I32(int(bytes)), bytes})
	}
	return l.sum(at.constant, inner, 1), choices, rest
}
