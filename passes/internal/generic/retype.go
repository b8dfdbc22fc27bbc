package generic

import "github.com/gpulower/gpulower/internal/ir"

// Retype changes the type of every variable and of every value in f, in place. change must leave its own
// results alone. Casts that have become idle go. The caller mends the calls, whose callees keep their types.
func Retype(f *ir.Function, change func(*ir.Type) *ir.Type) {
	r := retyper{f.Module, change}
	for _, g := range r.m.Globals() {
		g.Type, g.ElemType = change(g.Type), change(g.ElemType)
		initial := g.Initializer()
		if initial != nil {
			g.SetInitializer(r.constant(initial))
		}
	}
	var casts []*ir.Value
	for v := range f.Instructions() {
		r.operation(v)
		if v.Op.IsCast() {
			casts = append(casts, v)
		}
	}
	for _, v := range casts {
		from := v.Operand(0)
		if from.Type == v.Type {
			v.ReplaceWith(from)
		} else if v.Op == ir.OpBitCast && from.Type.Scalar().Bits*from.Type.Lanes() != v.Type.Scalar().Bits*v.Type.Lanes() {
			ir.Failf(v, "a float of minimum precision has no fixed bits")
		}
	}
}

// HalfToFloat is a change for Retype that gives 16-bit floats all 32 bits.
func HalfToFloat(m *ir.Module, t *ir.Type) *ir.Type {
	switch {
	case t.Scalar() == ir.Half:
		return m.WithScalar(t, ir.Float)
	case t.Kind == ir.ArrayKind:
		return m.ArrayOf(HalfToFloat(m, t.Elem), t.Len)
	}
	return t
}

type retyper struct {
	m      *ir.Module
	change func(*ir.Type) *ir.Type
}

func (r retyper) operation(v *ir.Value) {
	v.Type = r.change(v.Type)
	if v.Op == ir.OpGEP || v.Op == ir.OpAlloca {
		v.ElemType = r.change(v.ElemType)
	}
	for i := range v.NumOperands() {
		operand := v.Operand(i)
		if operand.IsConstant() {
			changed := r.constant(operand)
			if changed != operand {
				v.SetOperand(i, changed)
			}
		}
	}
}

func (r retyper) constant(v *ir.Value) *ir.Value {
	t := r.change(v.Type)
	switch {
	case v.Op == ir.OpBitCast && t.IsPointer():
		return r.constant(v.Operand(0))
	case v.IsConstantExpr():
		r.operation(v)
	case t == v.Type:
	case v.Op == ir.OpFloat:
		return r.m.Float(t, v.Float64())
	case v.Op == ir.OpAggregate:
		members := v.AppendOperands(nil)
		for i, member := range members {
			members[i] = r.constant(member)
		}
		return r.m.Aggregate(t, members)
	case v.IsUndefined():
		return r.m.Undef(t)
	default:
		return r.m.Zero(t)
	}
	return v
}
