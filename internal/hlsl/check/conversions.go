package check

import (
	"math"

	"github.com/gpulower/gpulower/internal/hlsl/source"
	"github.com/gpulower/gpulower/internal/hlsl/tree"
	"github.com/gpulower/gpulower/internal/hlsl/types"
)

// shapeConverts reports whether one number converts to another: by repeating a scalar, by dropping the last
// rows and columns, or between a vector and a matrix of as many scalars.
func shapeConverts(from, to *types.Type) bool {
	isLine := func(t *types.Type) bool { return t.Rows == 1 || t.Columns == 1 }
	switch {
	case from.Count() == 1 || to.Count() == 1:
		return true
	case from.Kind == to.Kind:
		return to.Rows <= from.Rows && to.Columns <= from.Columns
	}
	return from.Count() == to.Count() || isLine(from) && isLine(to) && to.Count() < from.Count()
}

// converts reports whether a value of one type may stand where another is wanted.
func (c *checker) converts(from, to *types.Type) bool {
	switch {
	case types.Identical(from, to):
		return from.Kind != types.VoidKind
	case from.IsNumber() && to.IsNumber():
		return to.Kind != types.EnumKind && (from.Record == nil || !from.Record.IsScoped) && shapeConverts(from, to)
	case from.Is(types.HeapElement):
		return to.IsResource() && to.Is(types.Sampler|types.ComparisonSampler) == (from == types.SamplerDescriptor)
	case from.Is(types.ConstantBuffer):
		return from.Elem.DerivesFrom(to)
	case from.DerivesFrom(to):
		return true
	case from.Kind == types.ArrayKind && to.Kind == types.ArrayKind && (to.Len == types.Unbounded || from.Len == types.Unbounded):
		return to.Innermost().IsResource() && types.Identical(from.Elem, to.Elem)
	case from.IsAggregate() && to.IsAggregate():
		isNamed := func(t *types.Type) bool { return t.Kind == types.StructKind && t.Record.Name != "" }
		return (!isNamed(from) && !isNamed(to) || c.Version < 2021) && c.haveSameScalars(from, to)
	}
	return false
}

func (c *checker) haveSameScalars(a, b *types.Type) bool {
	if a.Count() != b.Count() || a.Count() == 0 {
		return false
	}
	c.Meter.Search(a.Count())
	for i := range a.Count() {
		if !types.Identical(a.ScalarAt(i), b.ScalarAt(i)) {
			return false
		}
	}
	return true
}

// convert makes an implicit conversion, and warns if that drops lanes.
func (c *checker) convert(x *tree.Expr, to *types.Type) *tree.Expr {
	from := x.Type
	switch {
	case from == to && from.Kind != types.VoidKind:
		return x
	case isBad(x) || to.IsInvalid():
		return bad
	case from.Kind == types.VoidKind:
		return c.badf(x.Pos, "this has no value, but a %s is needed", to)
	case !c.converts(from, to):
		advice := ""
		if c.casts(from, to) {
			advice = " without a cast"
		}
		return c.badf(x.Pos, "cannot convert a %s to a %s%s", from, to, advice)
	case from.IsNumber() && to.Count() < from.Count():
		c.warnf(x.Pos, "implicit truncation of a %s to a %s", from, to)
	}
	return c.change(x, to)
}

// casts reports whether a cast can convert. It takes any type apart into its scalars.
func (c *checker) casts(from, to *types.Type) bool {
	hasScalars := func(t *types.Type) bool { return t.IsNumber() || t.IsAggregate() && t.Len != types.Unbounded }
	switch {
	case to.Kind == types.VoidKind || c.converts(from, to):
		return true
	case from.IsNumber() && to.IsNumber():
		return shapeConverts(from, to)
	case from.Is(types.ConstantBuffer):
		return c.casts(from.Elem, to)
	case !hasScalars(from) || !hasScalars(to):
		return false
	case from.IsNumber() && from.Count() == 1:
		return !to.HoldsObjects() || from.Scalar.IsLiteral()
	}
	return to.Count() <= from.Count() && (!from.HoldsObjects() && !to.HoldsObjects() || c.objectsMatch(to, 0, from))
}

func (c *checker) cast(x *tree.Expr, to *types.Type, pos source.Pos) *tree.Expr {
	switch {
	case isBad(x) || to.IsInvalid() || to.Kind != types.VoidKind && !c.isComplete(to, pos):
		return bad
	case !c.casts(x.Type, to):
		return c.badf(pos, "cannot cast a %s to a %s", x.Type, to)
	case x.Type.Kind == types.VectorKind && to.Kind <= types.VectorKind && x.Type.Scalar == to.Scalar && to.Columns < x.Type.Columns:
		// As a swizzle, it can be assigned to.
		return c.swizzle(x, []int{0, 1, 2, 3}[:to.Columns], to)
	}
	return c.change(x, to)
}

// change makes any conversion that is allowed.
func (c *checker) change(x *tree.Expr, to *types.Type) *tree.Expr {
	from := x.Type
	switch {
	case from.IsNumber() && to.IsNumber():
		return c.convertNumber(x, to)
	case types.Identical(from, to), to.Len == types.Unbounded, from.Len == types.Unbounded:
		return x
	case to.Kind == types.VoidKind:
		return c.derive(tree.Convert, to, c.concrete(x))
	case from.Is(types.HeapElement):
		return c.descriptorAs(x, to)
	case from.Is(types.ConstantBuffer):
		return c.change(c.derive(tree.Contents, from.Elem, x), to)
	case from.DerivesFrom(to):
		for !types.Identical(x.Type, to) {
			x = c.derive(tree.Field, x.Type.Base(), x)
		}
		return x
	case from.IsNumber() && from.Count() == 1:
		scalar := c.convertNumber(x, from.Scalar.Type())
		if scalar.Op != tree.Constant {
			scalar = c.concrete(scalar)
		}
		return c.derive(tree.Fill, to, scalar)
	}
	return c.derive(tree.Convert, to, c.concrete(x))
}

func (c *checker) descriptorAs(x *tree.Expr, to *types.Type) *tree.Expr {
	switch x.Op {
	case tree.Descriptor:
		return c.derive(tree.Descriptor, to, x.X)
	case tree.Conditional:
		chosen := c.pair(x.Op, x.Operator, to, c.descriptorAs(x.X, to), c.descriptorAs(x.Y, to), x.Pos)
		if !isBad(chosen) {
			chosen.Args = x.Args
		}
		return chosen
	}
	return c.badf(x.Pos, "a descriptor must become a resource as soon as it is taken from its heap")
}

func (c *checker) convertNumber(x *tree.Expr, to *types.Type) *tree.Expr {
	if types.Identical(x.Type, to) {
		return x
	}
	if x.Op == tree.Constant {
		if to.Kind == types.ScalarKind || to.Kind == types.EnumKind {
			return c.convertConstant(x, to)
		}
		return c.derive(tree.Convert, to, c.convertConstant(x, to.Scalar.Type()))
	}
	if x.Type.Scalar.IsLiteral() && !to.Scalar.IsLiteral() {
		x = c.settle(x, to.Scalar)
	}
	if types.Identical(x.Type, to) {
		return x
	}
	return c.derive(tree.Convert, to, x)
}

// concrete gives a literal the type that it has where nothing else decides.
func (c *checker) concrete(x *tree.Expr) *tree.Expr {
	if !x.Type.Scalar.IsLiteral() {
		return x
	}
	return c.settle(x, x.Type.Scalar.Concrete())
}

// settle gives a type to an expression of literals that is no constant, such as c ? 1 : 2, for a user that wants a scalar.
// DXC computes these in 64 bits, and then narrows them where it can; a shader should not need 64 bits for them.
func (c *checker) settle(x *tree.Expr, wanted types.Scalar) *tree.Expr {
	var literals []*tree.Expr
	least, greatest := int64(0), int64(0)
	for work := []*tree.Expr{x}; len(work) > 0; {
		at := work[len(work)-1]
		work = work[:len(work)-1]
		if at == nil || !at.Type.Scalar.IsLiteral() {
			continue
		}
		if at.Op == tree.Constant && at.Type.Scalar == types.LiteralInt {
			least, greatest = min(least, int64(at.Bits)), max(greatest, int64(at.Bits))
		}
		literals, work = append(literals, at), append(work, at.X, at.Y)
	}
	integer, float := types.Int, types.Float
	switch {
	case wanted.IsInteger() && wanted.Bits() == 64, least < math.MinInt32, greatest > math.MaxUint32:
		integer = types.Int64
	case greatest > math.MaxInt32 && least < 0 && !wanted.IsInteger():
		integer = types.Int64
	case greatest > math.MaxInt32:
		integer = types.Uint
	}
	if wanted.IsFloat() {
		float = wanted
	}
	for _, at := range literals {
		t := at.Type.WithScalar(types.Choose(at.Type.Scalar, integer, integer, float))
		if at.Op == tree.Constant {
			at.Bits = c.convertConstant(at, t).Bits
		}
		at.Type = t
	}
	return x
}

// The costs of a conversion, each of which outweighs any number of those before it. They are DXC's.
// A scalar goes in to the type that an operator would combine both in, and out from there to the one that is wanted.
const (
	costOfSplat = 1 << (8 * iota)
	costOfPromotionOut
	costOfPromotionIn
	costOfSignOut
	costOfSignIn
	costOfCastOut
	costOfCastIn
	costOfTruncation
)

// cost ranks an implicit conversion, for the choice among overloads.
func cost(from, to *types.Type) (total uint64) {
	switch {
	case types.Identical(from, to):
		return 0
	case from.Count() < to.Count():
		total = costOfSplat
	case from.Count() > to.Count():
		total = costOfTruncation
	}
	if !from.IsNumber() || !to.IsNumber() {
		return max(total, costOfSplat)
	}
	combined := types.Combine(from.Scalar, to.Scalar)
	total += stepCost(combined, to.Scalar, costOfPromotionOut, costOfSignOut, costOfCastOut)
	total += stepCost(from.Scalar, combined, costOfPromotionIn, costOfSignIn, costOfCastIn)
	if total == 0 && from.Kind != to.Kind {
		return costOfSplat
	}
	return total
}

func stepCost(from, to types.Scalar, promotion, sign, cast uint64) uint64 {
	isSameFamily := from.IsFloat() == to.IsFloat() && from != types.Bool && to != types.Bool
	keepsSign := from.IsUnsigned() == to.IsUnsigned()
	switch {
	case from == to, isSameFamily && from.IsLiteral() && !to.IsMinimum():
		return 0
	case !isSameFamily || from.IsLiteral() || to.IsMinimum():
		return cast
	case from.IsFloat() && to > from, to.Bits() > from.Bits() && (keepsSign || !from.IsMinimum()):
		return promotion
	case !from.IsFloat() && to.Bits() == from.Bits() && !from.IsMinimum():
		return sign
	}
	return cast
}
