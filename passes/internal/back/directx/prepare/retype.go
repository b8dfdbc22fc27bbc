package prepare

import (
	"slices"

	"github.com/gpulower/gpulower/internal/ir"
)

// retyper gives every pointer a pointee, and turns poison into undef. A pointer
// that is held in memory or in an aggregate, or about which nothing is known, is an i8*.
type retyper struct {
	m *ir.Module
	// inference is nil if the module's pointers were typed already.
	*inference
	// The tables are by the ID of a type, constant and metadata; what is made later needs no change.
	types      []*ir.Type
	constants  []*ir.Value
	signatures []*ir.Type
	visited    []bool
	depth      int
}

func retype(m *ir.Module) {
	t := &retyper{
		m: m, types: make([]*ir.Type, m.NumTypes()), constants: make([]*ir.Value, m.NumConstants()),
		signatures: make([]*ir.Type, m.NumConstants()), visited: make([]bool, m.NumMetadata()),
	}
	if !m.TypedPointers {
		t.inference, m.TypedPointers = infer(m), true
		t.retypeValues()
	}
	for _, g := range m.Globals() {
		if value := g.Initializer(); value != nil && g.Alias {
			g.SetInitializer(t.coerce(t.constant(value), g.Type, nil))
		} else if value != nil {
			g.SetInitializer(t.coerce(t.constant(value), g.ElemType, nil))
		}
	}
	for _, named := range m.NamedMetadata {
		for _, node := range named.Nodes {
			t.retypeMetadata(node)
		}
	}
	for _, f := range m.Functions() {
		t.retypeAttachments(&f.Value)
		for v := range f.Instructions() {
			t.retypeAttachments(v)
			t.retypeOperands(v)
		}
	}
}

func (t *retyper) retypeAttachments(v *ir.Value) {
	for _, attached := range v.Attached {
		t.retypeMetadata(attached.Node)
	}
}

// convert returns a type without opaque pointers. Named structs change in place.
func (t *retyper) convert(old *ir.Type, user *ir.Value) *ir.Type {
	if t.inference == nil || int(old.ID) >= len(t.types) {
		return old
	}
	if known := t.types[old.ID]; known != nil {
		return known
	}
	t.depth++
	t.m.Meter.CheckNesting(t.depth, user.Pos)
	t.types[old.ID] = t.rebuild(old, user)
	t.depth--
	return t.types[old.ID]
}

func (t *retyper) rebuild(old *ir.Type, user *ir.Value) *ir.Type {
	fields := slices.Clone(old.Fields)
	for i, field := range fields {
		fields[i] = t.convert(field, user)
	}
	m := t.m
	switch {
	case old.IsPadding():
		return m.ArrayOf(ir.I8, old.Ints[0])
	case old.Kind == ir.TargetKind || old == ir.Token || old == ir.BFloat:
		ir.Failf(user, "DXIL has no type %s", old)
	case old.IsPointer() && old.Elem == nil:
		return m.TypedPointer(ir.I8, old.AddrSpace)
	case old.IsVector():
		return m.VectorOf(t.convert(old.Elem, user), old.Len)
	case old.Kind == ir.ArrayKind:
		return m.ArrayOf(t.convert(old.Elem, user), old.Len)
	case old.Kind == ir.FunctionKind:
		return m.FunctionOf(t.convert(old.Elem, user), fields, old.Variadic)
	case old.Kind != ir.StructKind || old.Opaque:
	case old.Name != "":
		old.SetBody(fields, old.Packed)
	case old.Packed:
		return m.PackedStructOf(fields...)
	default:
		return m.StructOf(fields...)
	}
	return old
}

// pointing converts a type, and gives it the pointee if it is a pointer and that is known.
func (t *retyper) pointing(old, pointee *ir.Type, user *ir.Value) *ir.Type {
	if pointee == nil || !old.Scalar().IsPointer() {
		return t.convert(old, user)
	}
	return t.m.WithScalar(old, t.m.TypedPointer(t.convert(pointee, user), old.Scalar().AddrSpace))
}

// retypeValue sets the types of v itself, and leaves its operands as they are.
func (t *retyper) retypeValue(v *ir.Value) {
	if v.Type.Scalar().IsPointer() {
		v.Type = t.pointing(v.Type, t.pointee(v), v)
	} else {
		v.Type = t.convert(v.Type, v)
	}
	if f := v.CalledFunction(); f != nil {
		v.ElemType = t.signatures[f.ID]
	} else if v.ElemType != nil {
		v.ElemType = t.convert(v.ElemType, v)
	}
	if v.Attrs != nil {
		t.retypeAttributes(v)
	}
}

// retypeAttributes may write to the sets, since the filter has made them anew.
func (t *retyper) retypeAttributes(v *ir.Value) {
	for _, set := range v.Attrs.Params {
		for i := range set {
			if set[i].Type != nil {
				set[i].Type = t.convert(set[i].Type, v)
			}
		}
	}
}

// retypeValues changes functions last, since a direct call is told by its old signature.
func (t *retyper) retypeValues() {
	for _, g := range t.m.Globals() {
		t.retypeValue(&g.Value)
	}
	for _, f := range t.m.Functions() {
		params := make([]*ir.Type, len(f.Params))
		for i, param := range f.Params {
			param.Type = t.pointing(param.Type, t.pointee(param), &f.Value)
			params[i] = param.Type
		}
		result := t.pointing(f.Result(), t.classFor(&f.Value).pointee, &f.Value)
		t.signatures[f.ID] = t.m.FunctionOf(result, params, f.ElemType.Variadic)
	}
	for _, f := range t.m.Functions() {
		for v := range f.Instructions() {
			t.retypeValue(v)
		}
	}
	for _, f := range t.m.Functions() {
		f.ElemType = t.signatures[f.ID]
		f.Type = t.m.TypedPointer(f.ElemType, f.Type.AddrSpace)
		if f.Attrs != nil {
			t.retypeAttributes(&f.Value)
		}
	}
}

// constant returns c converted. Literals are made anew, and the others change in place.
func (t *retyper) constant(c *ir.Value) *ir.Value {
	if c.Op <= ir.OpFloat || int(c.ID) >= len(t.constants) { // symbols and numbers
		return c
	}
	if t.constants[c.ID] == nil {
		t.depth++
		t.m.Meter.CheckNesting(t.depth, c.Pos)
		t.constants[c.ID] = t.rebuildConstant(c)
		t.depth--
	}
	return t.constants[c.ID]
}

func (t *retyper) rebuildConstant(c *ir.Value) *ir.Value {
	switch {
	case c.IsUndefined():
		return t.m.Undef(t.convert(c.Type, c))
	case c.IsZero():
		return t.m.Zero(t.convert(c.Type, c))
	case c.Op == ir.OpAggregate:
		typ, members := t.convert(c.Type, c), c.AppendOperands(nil)
		for i, member := range members {
			members[i] = t.coerce(t.constant(member), typ.Member(i), nil)
		}
		return t.m.Aggregate(typ, members)
	case c.IsConstantExpr():
		downgradeFlags(c)
		if t.inference != nil {
			if c.Op.IsCast() {
				t.flow(c.Operand(0), t.class(c))
			}
			t.retypeValue(c)
		}
		t.retypeOperands(c)
	case c.Op != ir.OpString:
		ir.Failf(c, "DXIL has no %s", c.Op)
	}
	return c
}
