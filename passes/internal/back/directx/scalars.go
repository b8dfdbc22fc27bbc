package directx

import (
	"slices"

	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/ir"
)

// maxScalars bounds the values that intrinsics move: a signature full of them.
const maxScalars = 4 * dxil.MaxRows

// countScalars returns how many scalars t holds.
func (l *lowerer) countScalars(t *ir.Type) int {
	count := 0
	switch t.Kind {
	case ir.StructKind:
		for _, field := range t.Fields {
			count += l.countScalars(field)
		}
	case ir.ArrayKind, ir.VectorKind:
		count = min(t.Len, maxScalars+1) * l.countScalars(t.Elem)
	default:
		count = 1
	}
	if count == 0 || count > maxScalars {
		ir.Failf(l.call, "%s cannot move a value of type %s", l.call.Intrinsic(), t)
	}
	return count
}

// scalars appends the scalars of a value that is about to be stored, looking
// through the instructions that put it together. The validator refuses to store
// undef, so zero stands for it.
func (l *lowerer) scalars(v *ir.Value, list []*ir.Value) []*ir.Value {
	switch {
	case v.Type.IsComposite():
		for i := range v.Type.NumMembers() {
			list = l.scalars(l.member(v, i), list)
		}
		return list
	case v.IsUndefined():
		return append(list, l.m.Zero(v.Type))
	}
	return append(list, v)
}

func (l *lowerer) member(whole *ir.Value, i int) *ir.Value {
	for {
		var at int
		switch {
		case whole.Op == ir.OpInsertElement && whole.Operand(2).Op == ir.OpInt:
			at = int(whole.Operand(2).Bits)
		case whole.Op == ir.OpInsertValue && len(whole.Indices()) == 1:
			at = whole.Indices()[0]
		default:
			return l.b.Extract(whole, i)
		}
		if at == i {
			return whole.Operand(1)
		}
		l.m.Meter.Step(1)
		whole = whole.Operand(0)
	}
}

// field takes member i of the result of an operation.
func (l *lowerer) field(result *ir.Value, i int) *ir.Value {
	if i >= len(result.Type.Fields) {
		ir.Failf(l.call, "%s gives at most %d values", l.call.Intrinsic(), len(result.Type.Fields))
	}
	return l.b.Extract(result, i)
}

// replace erases the current call. build makes scalar i of its result, and is asked only for those in use.
func (l *lowerer) replace(build func(i int, t *ir.Type) *ir.Value) {
	r := replacement{l, build, make([]*ir.Value, l.countScalars(l.call.Type))}
	r.spread(l.call, 0)
}

type replacement struct {
	*lowerer
	build func(int, *ir.Type) *ir.Value
	built []*ir.Value
}

// spread replaces v, whose scalars start at first, and the extractions from it.
func (r *replacement) spread(v *ir.Value, first int) {
	// Scalars are built in the order of their users in the function. That of the use list does not survive printing.
	users := v.Users()
	slices.SortFunc(users, func(a, b *ir.Value) int { return int(a.ID - b.ID) })
	for _, user := range users {
		switch {
		case user.Op == ir.OpExtractElement && isBelow(user.Operand(1), user.Operand(0).Type.Len):
			r.spread(user, first+int(user.Operand(1).Bits))
		case user.Op == ir.OpExtractValue:
			at, t := first, v.Type
			for _, index := range user.Indices() {
				at, t = at+r.scalarsBefore(t, index), t.Member(index)
			}
			r.spread(user, at)
		}
	}
	if v.HasUses() {
		v.ReplaceWith(r.compose(v.Type, first))
	}
	v.Erase()
}

// isBelow reports whether v is a constant from 0 to end-1.
func isBelow(v *ir.Value, end int) bool { return v.Op == ir.OpInt && v.Bits < uint64(end) }

func (r *replacement) scalarsBefore(t *ir.Type, member int) (count int) {
	for i := range member {
		count += r.countScalars(t.Member(i))
	}
	return count
}

func (r *replacement) compose(t *ir.Type, first int) *ir.Value {
	if t.IsComposite() {
		members := make([]*ir.Value, t.NumMembers())
		for i := range members {
			members[i] = r.compose(t.Member(i), first)
			first += r.countScalars(t.Member(i))
		}
		return r.b.Compose(t, members)
	}
	if r.built[first] == nil {
		r.built[first] = r.build(first, t)
	}
	if given := r.built[first].Type; given != t {
		ir.Failf(r.call, "%s gives %s where this call has %s", r.call.Intrinsic(), given, t)
	}
	return r.built[first]
}

// removeGlue erases what put together the vectors and structs that lowered intrinsics took.
func removeGlue(f *ir.Function) {
	for v := range f.Instructions() {
		if v.Op == ir.OpInsertElement || v.Op == ir.OpInsertValue {
			v.EraseIfDead()
		}
	}
}
