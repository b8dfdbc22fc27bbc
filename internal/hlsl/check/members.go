package check

import (
	"fmt"
	"strings"

	"github.com/gpulower/gpulower/internal/hlsl/builtin"
	"github.com/gpulower/gpulower/internal/hlsl/source"
	"github.com/gpulower/gpulower/internal/hlsl/syntax"
	"github.com/gpulower/gpulower/internal/hlsl/token"
	"github.com/gpulower/gpulower/internal/hlsl/tree"
	"github.com/gpulower/gpulower/internal/hlsl/types"
)

// member is x.name, where that is not called.
func (c *checker) member(x *tree.Expr, path *syntax.Path) *tree.Expr {
	name := path.Last()
	if x.Type.Is(types.ConstantBuffer) {
		x = c.derive(tree.Contents, x.Type.Elem, x)
	}
	t, text := x.Type, name.Name.Text
	switch {
	case isBad(x):
		return bad
	case t.IsNumber():
		return c.swizzleNamed(x, name)
	case t.Is(types.Sampled) && text == "mips" && !t.Object.Handle.Kind.IsCube(), t.Is(types.Multisampled) && text == "sample":
		return c.derive(tree.Bad, types.Levels, x)
	case text == "Length" && (t.Is(types.Patch) || t.Kind == types.ArrayKind && t.Len > 0 && c.Version == 2016):
		return c.constant(types.Uint.Type(), uint64(t.Len), name.Pos)
	case t.Kind == types.ObjectKind && len(builtin.Find(text, t)) > 0:
		return c.badf(name.Pos, "'%s' is a method, so it needs arguments in parentheses", text)
	case t.Kind != types.StructKind:
		return c.badf(name.Pos, "a %s has no member '%s'", t, text)
	}
	switch found := c.findMember(t, path).(type) {
	case nil:
		return bad
	case field:
		return c.fieldOf(x, found, name.Pos)
	case *tree.Variable:
		return c.nameOfVariable(found, name.Pos)
	case *tree.Expr:
		return c.constant(found.Type, found.Bits, name.Pos)
	case *overloads:
		return c.badf(name.Pos, "'%s' is a method, so it needs arguments in parentheses", text)
	}
	return c.badf(name.Pos, "'%s' is no value", text)
}

// findMember returns nil after an error.
func (c *checker) findMember(t *types.Type, path *syntax.Path) symbol {
	members := recordOf(t).members
	if !path.IsSimple() {
		members = c.ownerOf(path.Parts[:len(path.Parts)-1], path.IsGlobal)
	}
	switch {
	case members == nil:
		return nil
	case members.owner == nil || !t.DerivesFrom(members.owner):
		c.errorf(path.Pos, "this names no base of %s", t)
		return nil
	}
	found := c.find(members, path.Last().Name)
	if found == nil {
		c.undeclaredMember(path.Last(), members)
	}
	return found
}

func (c *checker) fieldOf(x *tree.Expr, f field, pos source.Pos) *tree.Expr {
	if isBad(x) {
		return bad
	}
	result := c.newExpr(tree.Field, f.owner.Part(f.index), pos)
	result.X, result.Index = c.change(x, f.owner), f.index
	return result
}

func (c *checker) swizzle(x *tree.Expr, lanes []int, t *types.Type) *tree.Expr {
	if t.Kind == types.ScalarKind {
		if known := c.constantAt(x, lanes[0], x.Pos); known != nil {
			known.Variable = x.Variable
			return known
		}
	}
	result := c.derive(tree.Swizzle, t, x)
	result.Lanes = lanes
	return result
}

func (c *checker) swizzleNamed(x *tree.Expr, name *syntax.Part) *tree.Expr {
	t, text := x.Type, name.Name.Text
	lanes, wanted := vectorLanes(text, t), "xyzw"[:t.Columns]+" or "+"rgba"[:t.Columns]
	if t.Kind == types.MatrixKind {
		lanes, wanted = matrixLanes(text, t), fmt.Sprintf("_m00 to _m%d%d, or _11 to _%d%d", t.Rows-1, t.Columns-1, t.Rows, t.Columns)
	}
	if len(lanes) == 0 || len(lanes) > 4 {
		return c.badf(name.Pos, "a %s has no member '%s'; a swizzle takes up to four of %s", t, text, wanted)
	}
	return c.swizzle(x, lanes, t.Scalar.Lanes(len(lanes)))
}

// vectorLanes returns nil for a swizzle that the type lacks.
func vectorLanes(text string, t *types.Type) []int {
	letters := "xyzw"
	if !strings.Contains(letters, text[:1]) {
		letters = "rgba"
	}
	lanes := make([]int, len(text))
	for i := range lanes {
		lanes[i] = strings.IndexByte(letters[:t.Columns], text[i])
		if lanes[i] < 0 {
			return nil
		}
	}
	return lanes
}

// matrixLanes reads _m01_m10, which counts from 0, or _12_21, which counts from 1.
func matrixLanes(text string, t *types.Type) (lanes []int) {
	prefix, first := "_", byte('1')
	if strings.HasPrefix(text, "_m") {
		prefix, first = "_m", '0'
	}
	for text != "" {
		rest, found := strings.CutPrefix(text, prefix)
		if !found || len(rest) < 2 || int(rest[0]-first) >= t.Rows || int(rest[1]-first) >= t.Columns {
			return nil
		}
		lanes, text = append(lanes, int(rest[0]-first)*t.Columns+int(rest[1]-first)), rest[2:]
	}
	return lanes
}

// index is x[i].
func (c *checker) index(x, i *tree.Expr, pos source.Pos) *tree.Expr {
	t := x.Type
	switch {
	case isBad(x) || isBad(i):
		return bad
	case t.Kind == types.ArrayKind || t.Kind == types.VectorKind || t.Kind == types.MatrixKind:
		return c.element(c.concrete(x), i, pos)
	case t.Kind == types.ObjectKind:
		return c.subscript(x, i, pos)
	}
	if call := c.overloadedOperator("[]", []*tree.Expr{x, i}, pos); call != nil {
		return call
	}
	return c.badf(pos, "a %s cannot be indexed", t)
}

func (c *checker) element(x, i *tree.Expr, pos source.Pos) *tree.Expr {
	t := x.Type
	if i.Type.Count() > 1 && t.Kind == types.ArrayKind {
		return c.badf(i.Pos, "an index must be one number, not a %s", i.Type)
	}
	length := t.NumParts()
	if i.Op == tree.Constant && (floatOf(i) <= -1 || floatOf(i) >= float64(length) && length != types.Unbounded) {
		// A template may guard the index by a condition on its arguments.
		switch {
		case c.Version == 2016 && t.Kind == types.ArrayKind:
			c.warnf(i.Pos, "a %s has no element %g", t, floatOf(i))
		case c.instance == nil || t.Kind != types.ArrayKind:
			return c.badf(i.Pos, "a %s has no element %g", t, floatOf(i))
		}
	}
	i = c.convert(i, types.Uint.Type())
	if i.Op == tree.Constant && t.Indexed().Kind == types.ScalarKind && i.Bits < uint64(length) {
		if known := c.constantAt(x, int(i.Bits), pos); known != nil {
			known.Variable = x.Variable
			return known
		}
	}
	return c.pair(tree.Element, token.LBracket, t.Indexed(), x, i, pos)
}

// subscript indexes an object.
func (c *checker) subscript(x, i *tree.Expr, pos source.Pos) *tree.Expr {
	t, word := x.Type, types.Uint.Type()
	var level []*tree.Expr
	if t == types.Level && x.Op == tree.Bad {
		x, t, level = x.X, x.X.Type, []*tree.Expr{x.Y}
	}
	kind := t.Object.Handle.Kind
	switch {
	case t.Is(types.Heap):
		return c.descriptor(t, c.convert(i, word), pos)
	case t == types.Levels && x.Op == tree.Bad:
		return c.pair(tree.Bad, token.LBracket, types.Level, x.X, c.convert(i, word), pos)
	case t.Is(types.HasTexels) && !kind.IsCube():
		word = types.Uint.Lanes(kind.Coordinates())
	case !t.Is(types.Structured | types.WritableStructured | types.Patch):
		return c.badf(pos, "a %s cannot be indexed", t)
	}
	result := c.pair(tree.Subscript, token.LBracket, t.Elem, x, c.convert(i, word), pos)
	if !isBad(result) {
		result.Args = level
	}
	return result
}

func (c *checker) descriptor(heap *types.Type, index *tree.Expr, pos source.Pos) *tree.Expr {
	if isBad(index) {
		return bad
	}
	result := c.newExpr(tree.Descriptor, types.Descriptor, pos)
	if heap == types.SamplerHeap {
		result.Type = types.SamplerDescriptor
	}
	result.X = index
	return result
}
