package check

import (
	"github.com/gpulower/gpulower/internal/hlsl/source"
	"github.com/gpulower/gpulower/internal/hlsl/syntax"
	"github.com/gpulower/gpulower/internal/hlsl/token"
	"github.com/gpulower/gpulower/internal/hlsl/tree"
	"github.com/gpulower/gpulower/internal/hlsl/types"
)

// record is what the checker knows of a struct or enum beyond its fields.
type record struct {
	members     *scope
	pos         source.Pos
	isInterface bool
	// needsSign is false for a plain enum without negative values, whose bit fields then have no sign.
	needsSign bool
	// template and args are those of an instance.
	template *template
	args     []argument
	// unit is the bit field that started the word that is being filled, and usedBits what is taken of that.
	unit     *types.Field
	usedBits int
}

func recordOf(t *types.Type) *record { return t.Record.Declaration.(*record) }

func (c *checker) newRecord(kind types.Kind, name string, pos source.Pos) *types.Type {
	t := &types.Type{Kind: kind, Record: &types.Record{Name: name}}
	t.Record.Declaration = &record{members: &scope{outer: c.scope, owner: t}, pos: pos}
	return t
}

func (c *checker) structType(d *syntax.StructDecl) *types.Type {
	name := d.Name.Name
	if d.Name.Args != nil {
		c.errorf(d.Pos, "the specialization of a template must follow template<>")
		return types.Invalid
	}
	t, _ := c.scope.names[name].symbol.(*types.Type)
	if t == nil || t.Kind != types.StructKind || t.Record.IsComplete && d.HasBody {
		t = c.newRecord(types.StructKind, "", d.Pos)
		if name != nil {
			t.Record.Name = c.scope.prefix + name.Text
		}
		c.declare(name, d.Pos, t)
	}
	if d.HasBody {
		c.defineStruct(t, d)
	}
	return t
}

// defineStruct checks the bodies of methods last, so that they see all members.
func (c *checker) defineStruct(t *types.Type, d *syntax.StructDecl) {
	r, firstMethod := recordOf(t), len(c.waiting)
	r.isInterface = d.IsInterface
	for _, spec := range d.Bases {
		c.inherit(t, c.typeOf(spec), spec.Pos)
	}
	c.openStructs++
	c.within(context{scope: r.members, instance: c.instance, trial: c.trial}, func() {
		for _, member := range d.Members {
			c.declaration(member)
		}
	})
	c.openStructs--
	t.Record.IsComplete = true
	c.Meter.CheckNesting(t.Depth(), d.Pos.ForIR())
	if t.Weight() >= types.MostScalars {
		c.errorf(d.Pos, "this struct is too large; a type holds fewer than %d elements", types.MostScalars)
	}
	for i := firstMethod; c.openStructs == 0 && i < len(c.waiting); i++ {
		if c.waiting[i].instance == nil {
			c.body(c.waiting[i])
		}
	}
}

func (c *checker) inherit(t, base *types.Type, pos source.Pos) {
	switch {
	case base.IsInvalid():
	case base.Kind != types.StructKind:
		c.errorf(pos, "a struct can derive only from a struct, not from %s", base)
	case recordOf(base).isInterface || !c.isComplete(base, pos):
	case t.Base() != nil:
		c.errorf(pos, "a struct can have only one base that is no interface")
	default:
		t.Record.Add(&types.Field{Pos: pos, Type: base, IsBase: true})
		c.see(recordOf(t).members, recordOf(base).members)
	}
}

func (c *checker) field(d *syntax.VarDecl, declarator *syntax.Declarator, t *types.Type) {
	owner, modifiers := c.scope.owner, d.Type.Modifiers
	c.refuseModifiers(d.Type, storageClasses|syntax.Direction|primitives|ofFunctions|syntax.Volatile, "a member")
	switch {
	case !c.isComplete(t, declarator.Pos):
		t = types.Invalid
	case t.Kind == types.ArrayKind && t.Len == types.Unbounded:
		c.errorf(declarator.Pos, "an array in a struct needs a length")
		t = types.Invalid
	case declarator.Init != nil:
		c.errorf(declarator.Pos, "a member of a struct cannot have a default value")
	case declarator.PackOffset != nil:
		c.errorf(declarator.Pos, "packoffset is only for the members of a cbuffer")
	case recordOf(owner).isInterface:
		c.errorf(declarator.Pos, "an interface can have only methods")
	}
	f := &types.Field{
		Pos: declarator.Pos, Type: t, IsPrecise: modifiers&syntax.Precise != 0, IsConst: modifiers&syntax.Const != 0,
		Linkage: c.linkage(declarator, d.Type, d.Attributes),
	}
	var stated tree.Placement
	c.placementAttributes(&stated, d.Attributes)
	f.Offset = stated.Offset
	if !c.placeBits(recordOf(owner), f, declarator) {
		return
	}
	if declarator.Name != nil {
		f.Name = declarator.Name.Text
	}
	c.declare(declarator.Name, f.Pos, field{owner, len(owner.Record.Fields)})
	owner.Record.Add(f)
}

// placeBits lets bit fields of one size share a word while they fit. It returns false for one that is only padding.
func (c *checker) placeBits(r *record, f *types.Field, d *syntax.Declarator) bool {
	width := d.Width
	if d.Semantic != "" && c.Version >= 2021 && f.Type.Scalar.IsInteger() {
		// The parser cannot tell a semantic from a constant.
		path := &syntax.Path{Parts: []syntax.Part{{Pos: d.SemanticPos, Name: c.Names.Get(d.Semantic)}}}
		if c.namesConstant(path.Last().Name) {
			width, f.Semantic = path, ""
		}
	}
	if width == nil {
		r.unit = nil
		return true
	}
	c.needVersion(2021, f.Pos, "bit fields")
	n, isKnown := c.integer(width, "the width of a bit field")
	size := 8 * f.Type.Scalar.Bytes()
	switch {
	case !isKnown || f.Type.IsInvalid():
		return true
	case f.Type.Kind != types.ScalarKind && f.Type.Kind != types.EnumKind || f.Type.Scalar.IsFloat() || f.Type.Scalar.IsMinimum():
		c.errorf(f.Pos, "a bit field must be an integer or an enum, not %s", f.Type)
		return true
	case n < 0 || n > int64(size) || n == 0 && d.Name != nil:
		c.errorf(f.Pos, "a bit field of %s has from 1 to %d bits, not %d", f.Type, size, n)
		return true
	case n == 0:
		r.unit = nil
		return false
	}
	f.Width, f.IsSigned = int(n), f.Type.Scalar.IsSigned() && (f.Type.Record == nil || recordOf(f.Type).needsSign)
	if r.unit == nil || 8*r.unit.Type.Scalar.Bytes() != size || r.usedBits+f.Width > size {
		r.unit, r.usedBits = f, 0
	}
	f.Shift, r.usedBits = r.usedBits, r.usedBits+f.Width
	return d.Name != nil || f.Shift == 0
}

func (c *checker) namesConstant(name *token.Name) bool {
	switch found := c.lookUp(name).(type) {
	case *tree.Expr:
		return found.Op == tree.Constant
	case *tree.Variable:
		return found.IsConst && found.Init != nil && found.Init.Op == tree.Constant
	}
	return false
}

func (c *checker) enumType(d *syntax.EnumDecl) *types.Type {
	c.needVersion(2017, d.Pos, "enums")
	t, _ := c.scope.names[d.Name].symbol.(*types.Type)
	if t == nil || t.Kind != types.EnumKind || t.Record.IsComplete {
		t = c.newRecord(types.EnumKind, "", d.Pos)
		t.Scalar, t.Rows, t.Columns, t.Record.IsScoped = types.Int, 1, 1, d.IsScoped
		if d.Name != nil {
			t.Record.Name = c.scope.prefix + d.Name.Text
		}
		c.declare(d.Name, d.Pos, t)
	}
	if d.Underlying != nil {
		under := c.typeOf(d.Underlying)
		switch {
		case under.Kind == types.ScalarKind && !under.Scalar.IsFloat():
			t.Scalar = under.Scalar
		case !under.IsInvalid():
			c.errorf(d.Underlying.Pos, "an enum must be based on an integer, not on %s", under)
		}
	}
	t.Record.IsComplete, recordOf(t).needsSign = d.Values != nil, d.Underlying != nil || d.IsScoped
	outer, members := c.scope, recordOf(t).members
	var next int64
	for _, value := range d.Values {
		c.scope = members
		if value.Init != nil {
			next = c.enumerator(value.Init, t)
		}
		recordOf(t).needsSign = recordOf(t).needsSign || next < 0
		constant := c.constant(t, uint64(next), value.Pos)
		c.declare(value.Name, value.Pos, constant)
		c.scope = outer
		if !d.IsScoped {
			c.declare(value.Name, value.Pos, constant)
		}
		next++
	}
	return t
}

// enumerator computes a value. Within its own definition, even a scoped enum converts to an integer.
func (c *checker) enumerator(value syntax.Expr, t *types.Type) int64 {
	isScoped := t.Record.IsScoped
	t.Record.IsScoped = false
	n, _ := c.integer(value, "the value of an enumerator")
	t.Record.IsScoped = isScoped
	return n
}
