package spirv

import (
	"slices"

	"github.com/gpulower/gpulower/internal/ir"
)

// maxChoices bounds the cases of one switch.
const maxChoices = 4096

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
		if last = jump.Block; phi != nil {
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
		if values := constantsOf(term.Index, nil, 4); values != nil {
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
	step := min(int64(at.knownAlign()), size&-size)
	if size/max(step, 1) > maxChoices {
		ir.Failf(l.old, "this may reach any of %d places in %.80s, which are too many to choose among", size/step, l.root.holds)
	}
	for bytes := int64(0); bytes < size; bytes += step {
		choices = append(choices, choice{l.Module.I32(int(bytes)), bytes})
	}
	return l.sum(at.constant, inner, 1), choices, rest
}

// constantsOf adds to values those of a constant, or of selects and phis of constants. It gives nil for anything else.
func constantsOf(v *ir.Value, values []*ir.Value, depth int) []*ir.Value {
	switch {
	case v.Op == ir.OpInt && slices.Contains(values, v):
		return values
	case v.Op == ir.OpInt:
		return append(values, v)
	case depth == 0 || v.Op != ir.OpPhi && v.Op != ir.OpSelect || v.NumOperands() > 32:
		return nil
	}
	for i, operand := range v.Operands() {
		if i == 0 && v.Op == ir.OpSelect {
			continue
		}
		if values = constantsOf(operand, values, depth-1); values == nil {
			return nil
		}
	}
	return values
}
