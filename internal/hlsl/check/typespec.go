package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/hlsl/source"
	"github.com/gpulower/gpulower/internal/hlsl/syntax"
	"github.com/gpulower/gpulower/internal/hlsl/token"
	"github.com/gpulower/gpulower/internal/hlsl/types"
)

// typeOf returns the type that a specifier names or defines.
func (c *checker) typeOf(spec *syntax.TypeSpec) *types.Type {
	c.enter(spec.Pos)
	c.program.HasPrecise = c.program.HasPrecise || spec.Modifiers&syntax.Precise != 0
	t := types.Invalid
	switch {
	case spec.Struct != nil:
		t = c.structType(spec.Struct)
	case spec.Enum != nil:
		t = c.enumType(spec.Enum)
	default:
		found := c.resolve(spec.Name, "type")
		if found != nil {
			t = c.asType(found, spec.Name.Last())
		}
	}
	c.leave()
	return c.arrayOf(c.qualify(t, spec), spec.Lengths, spec.Pos)
}

// asType applies the arguments of a name, and refuses one that is no type.
func (c *checker) asType(found symbol, part *syntax.Part) *types.Type {
	switch found := found.(type) {
	case *types.Type:
		if part.Args == nil {
			return found
		}
		if found.Record != nil && recordOf(found).template != nil {
			return c.instantiateType(recordOf(found).template, part)
		}
		c.errorf(part.Pos, "%s is no template, so it takes no arguments", found)
	case *template:
		return c.instantiateType(found, part)
	case shapeTemplate:
		return c.shapeType(types.Kind(found), part)
	case *types.Object:
		return c.objectType(found, part)
	default:
		if hidden, ok := c.lookUp(c.tagOf(part.Name)).(*types.Type); ok {
			return hidden
		}
		c.errorf(part.Pos, "'%s' is not a type", part.Name)
	}
	return types.Invalid
}

// qualify applies the modifiers that are part of a type.
func (c *checker) qualify(t *types.Type, spec *syntax.TypeSpec) *types.Type {
	const ofTypes = syntax.RowMajor | syntax.ColumnMajor | syntax.SNorm | syntax.UNorm | syntax.Unsigned | syntax.GloballyCoherent
	modifiers := spec.Modifiers & ofTypes
	if modifiers == 0 && (spec.Packing == 0 || t.Innermost().Kind != types.MatrixKind) || t.IsInvalid() {
		return t
	}
	if t.Kind == types.ArrayKind {
		return types.ArrayOf(c.qualify(t.Elem, spec), t.Len)
	}
	allow := func(these syntax.Modifiers, holds bool, what string) bool {
		given := modifiers & these
		switch {
		case given != 0 && !holds:
			c.errorf(spec.Pos, "%s is only for %s, not for %s", given, what, t)
		case given&(given-1) != 0:
			c.errorf(spec.Pos, "a type can have only one of %s", strings.Join(given.Words(), " and "))
		}
		return given != 0 && holds
	}
	if allow(syntax.Unsigned, t.Scalar.Unsigned() != types.NoScalar, "integers") {
		t = t.WithScalar(t.Scalar.Unsigned())
	}
	qualified := *t
	isStated := allow(syntax.RowMajor|syntax.ColumnMajor, t.Kind == types.MatrixKind, "matrices")
	switch {
	case isStated && modifiers&syntax.RowMajor != 0:
		qualified.Order = types.RowMajor
	case isStated:
		qualified.Order = types.ColumnMajor
	case t.Order != types.DefaultOrder:
	case spec.Packing == token.UnderRowMajor:
		qualified.Order = types.RowMajor
	case spec.Packing == token.UnderColumnMajor:
		qualified.Order = types.ColumnMajor
	}
	if allow(syntax.SNorm|syntax.UNorm, t.Scalar.IsFloat(), "floats") {
		qualified.Norm = handle.UNorm
		if modifiers&syntax.SNorm != 0 {
			qualified.Norm = handle.SNorm
		}
	}
	isWritable := t.IsResource() && t.Object.Handle.Class == handle.UAV
	qualified.IsCoherent = allow(syntax.GloballyCoherent, isWritable, "writable resources") || t.IsCoherent
	return &qualified
}

// arrayOf applies the brackets of a declarator. Only the first may be empty.
func (c *checker) arrayOf(t *types.Type, lengths []syntax.Expr, pos source.Pos) *types.Type {
	for i, given := range slices.Backward(lengths) {
		length := int64(types.Unbounded)
		if given != nil {
			var isKnown bool
			length, isKnown = c.integer(given, "the length of an array")
			if !isKnown {
				return types.Invalid
			}
		}
		switch {
		case t.IsInvalid():
			return t
		case given == nil && i > 0, t.Kind == types.ArrayKind && t.Len == types.Unbounded:
			c.errorf(pos, "only the first length of an array may be left out")
		case given != nil && length <= 0:
			c.errorf(given.Position(), "the length of an array must be positive, not %d", length)
		case !c.isComplete(t, pos):
		case length >= types.MostScalars || int(length)*t.Weight() >= types.MostScalars:
			c.errorf(pos, "this array is too large; a type holds fewer than %d elements", types.MostScalars)
		default:
			t = types.ArrayOf(t, int(length))
			c.Meter.CheckNesting(t.Depth(), pos.ForIR())
			continue
		}
		return types.Invalid
	}
	return t
}

// isComplete reports a type that cannot hold a value.
func (c *checker) isComplete(t *types.Type, pos source.Pos) bool {
	switch {
	case t.Kind == types.VoidKind:
		c.errorf(pos, "a value cannot have the type void")
	case t.Kind == types.StructKind && !t.Record.IsComplete:
		c.errorf(pos, "%s is not defined yet", t)
	case t.Kind == types.StructKind && recordOf(t).isInterface:
		c.errorf(pos, "%s is an interface, which can only be the base of a struct", t)
	default:
		return !t.IsInvalid()
	}
	return false
}

// typeArgument returns an argument of a template that must be a type.
func (c *checker) typeArgument(arg syntax.Expr) *types.Type {
	switch arg := arg.(type) {
	case *syntax.TypeSpec:
		return c.typeOf(arg)
	case *syntax.Path:
		return c.typeOf(&syntax.TypeSpec{Name: arg})
	}
	c.errorf(arg.Position(), "this argument must be a type")
	return types.Invalid
}

// shapeType is vector<T, N> or matrix<T, R, C>.
func (c *checker) shapeType(kind types.Kind, part *syntax.Part) *types.Type {
	scalar, lengths := types.Float.Type(), []int{4}
	if kind == types.MatrixKind {
		lengths = []int{4, 4}
	}
	if len(part.Args) > 1+len(lengths) {
		c.errorf(part.Pos, "%s takes at most %d arguments", part.Name, 1+len(lengths))
		return types.Invalid
	}
	for i, arg := range part.Args {
		if i == 0 {
			scalar = c.typeArgument(arg)
			continue
		}
		n, isKnown := c.integer(arg, "the size of a "+part.Name.Text)
		if isKnown && (n < 1 || n > 4) {
			c.errorf(arg.Position(), "the size of a %s must be from 1 to 4, not %d", part.Name, n)
		}
		if n < 1 || n > 4 {
			return types.Invalid
		}
		lengths[i-1] = int(n)
	}
	switch {
	case scalar.IsInvalid():
		return scalar
	case scalar.Kind != types.ScalarKind:
		c.errorf(part.Pos, "a %s holds scalars, not %s", part.Name, scalar)
		return types.Invalid
	}
	shaped := *scalar.Scalar.Vector(lengths[0])
	if kind == types.MatrixKind {
		shaped = *scalar.Scalar.Matrix(lengths[0], lengths[1])
	}
	shaped.Norm, shaped.Variant = scalar.Norm, scalar.Variant
	return &shaped
}

func (c *checker) objectType(object *types.Object, part *syntax.Part) *types.Type {
	t := &types.Type{Kind: types.ObjectKind, Object: object}
	takesType := object.TakesArguments() && !t.Is(types.RayQuery|types.Feedback)
	least, most := 0, 0
	switch {
	case t.Is(types.Patch):
		least, most = 2, 2
	case t.Is(types.Multisampled):
		most = 2
	case t.Is(types.RayQuery):
		least, most = 1, 2
	case t.Is(types.HasTexels):
		most = 1
	case object.TakesArguments():
		least, most = 1, 1
	}
	if len(part.Args) < least || len(part.Args) > most || part.Args != nil && most == 0 {
		c.errorf(part.Pos, "%s takes %s in angle brackets", object.Name, countOf(least, most, "argument"))
		return types.Invalid
	}
	if takesType {
		t.Elem = types.Float.Vector(4)
	}
	for i, arg := range part.Args {
		if i == 0 && takesType {
			t.Elem = withoutOrder(c.typeArgument(arg))
			continue
		}
		n, _ := c.integer(arg, "this argument")
		t.Len = cmp.Or(t.Len, int(max(n, 0)))
	}
	if takesType && !c.suitsObject(t, part.Pos) {
		return types.Invalid
	}
	return t
}

// withoutOrder gives a matrix the order of the options, as DXC does with the argument of a buffer.
func withoutOrder(t *types.Type) *types.Type {
	if t.Order == types.DefaultOrder {
		return t
	}
	plain := *t
	plain.Order = types.DefaultOrder
	return &plain
}

func countOf(least, most int, noun string) string {
	switch {
	case least < most:
		return fmt.Sprintf("%d to %d %ss", least, most, noun)
	case most == 1:
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", most, noun)
}

func (c *checker) suitsObject(t *types.Type, pos source.Pos) bool {
	elem := t.Elem
	switch {
	case !c.isComplete(elem, pos):
	case elem.HoldsObjects():
		c.errorf(pos, "a %s cannot hold %s, since there is an object in that", t.Object.Name, elem)
	case t.Is(types.HasTexels) && (elem.Kind != types.ScalarKind && elem.Kind != types.VectorKind || elem.Columns*elem.Scalar.Bytes() > 16):
		c.errorf(pos, "a %s holds a scalar or vector of at most 16 bytes, not %s", t.Object.Name, elem)
	case t.Is(types.ConstantBuffer) && elem.Kind != types.StructKind:
		c.errorf(pos, "a %s holds a struct, not %s", t.Object.Name, elem)
	case elem.Kind == types.ArrayKind && elem.Len == types.Unbounded:
		c.errorf(pos, "a %s cannot hold an array without a length", t.Object.Name)
	default:
		return true
	}
	return false
}
