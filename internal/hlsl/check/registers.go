package check

import (
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/hlsl/syntax"
	"github.com/gpulower/gpulower/internal/hlsl/tree"
	"github.com/gpulower/gpulower/internal/hlsl/types"
)

// registers takes those of a declarator that apply to the profile. One that names it wins over one that names none.
func (c *checker) registers(p *tree.Placement, d *syntax.Declarator) {
	forProfile := func(r syntax.Register) bool { return r.Profile != "" && strings.HasPrefix(c.Profile, r.Profile[:2]) }
	hasOwn := slices.ContainsFunc(d.Registers, forProfile)
	for _, given := range d.Registers {
		if hasOwn != (given.Profile != "") || hasOwn && !forProfile(given) {
			continue
		}
		r := tree.Register{Pos: given.Pos, Class: given.Class, Index: given.Index, Space: given.Space}
		if given.Add != nil {
			n, _ := c.integer(given.Add, "the offset of a register")
			r.Index = int(uint32(r.Index + int(n)))
		}
		other := slices.IndexFunc(p.Registers, func(other tree.Register) bool { return other.Class == r.Class })
		switch {
		case r.Class != 0 && !strings.ContainsRune("btusci", rune(r.Class)):
			c.errorf(r.Pos, "a register starts with b, t, u, s or c, not with %c", r.Class)
		case other < 0:
			p.Registers = append(p.Registers, r)
		case p.Registers[other].Index != r.Index || p.Registers[other].Space != r.Space:
			c.errorf(r.Pos, "'%s' has two %c registers", d.Name, r.Class)
		}
	}
}

func (c *checker) checkRegisterClasses(v *tree.Variable) {
	inner := v.Type.Innermost()
	for _, r := range v.Registers {
		switch {
		case r.Class == 0 || inner.IsInvalid():
		case inner.IsResource():
			wanted := inner.Object.Handle.Class.Register()
			switch {
			case r.Class == 's' && inner.Is(types.Sampled):
				c.warnf(r.Pos, "the s register of a texture is ignored; it belongs to Direct3D 9")
			case wanted[0] != r.Class:
				c.errorf(r.Pos, "a %s needs a %s register, not a %c register", inner.Object.Name, wanted, r.Class)
			}
		case r.Class == 'c' && v.Buffer == nil:
			v.Offset = new(r.Index * handle.RowBytes)
		case inner.IsNumber() && r.Class != 'c' && r.Class != 'b' && r.Class != 'i':
			c.errorf(r.Pos, "a %s can have a c register, not a %c register", inner, r.Class)
		}
	}
}

func (c *checker) packOffset(v *tree.Variable, d *syntax.Declarator) {
	if d.Width != nil {
		c.errorf(d.Pos, "only a member of a struct can have a width")
	}
	r := d.PackOffset
	if r == nil || v.Type.IsInvalid() {
		return
	}
	t, start := v.Type, 4*r.Component
	switch {
	case v.Buffer == nil:
		c.errorf(r.Pos, "packoffset is only for the members of a cbuffer")
	case start > 0 && (t.IsAggregate() || t.Kind == types.MatrixKind):
		c.errorf(r.Pos, "a %s must start at the x of a register", t)
	case start > 0 && (start+t.Columns*t.Scalar.Bytes() > handle.RowBytes || start%max(t.Scalar.Bytes(), 1) != 0):
		c.errorf(r.Pos, "a %s does not fit in a register from this component on", t)
	default:
		v.Offset = new(r.Index*handle.RowBytes + start)
	}
}
