package check

import (
	"math"
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/analysis/fold"
	"github.com/gpulower/gpulower/internal/hlsl/source"
	"github.com/gpulower/gpulower/internal/hlsl/syntax"
	"github.com/gpulower/gpulower/internal/hlsl/token"
	"github.com/gpulower/gpulower/internal/hlsl/tree"
	"github.com/gpulower/gpulower/internal/hlsl/types"
	"github.com/gpulower/gpulower/internal/ir"
)

// constant makes a scalar or enum. An integer is cut to its width, and a float rounded to its precision.
func (c *checker) constant(t *types.Type, bits uint64, pos source.Pos) *tree.Expr {
	x, s := c.newExpr(tree.Constant, t, pos), t.Scalar
	switch {
	case s == types.Bool:
		x.Bits = min(bits, 1)
	case s.IsFloat():
		// A minimum precision may be computed in more bits, so its constants keep those of a float.
		precision := s.Stored().IR()
		if s == types.LiteralFloat {
			precision = ir.Double
		}
		x.Bits = math.Float64bits(ir.DecodeFloat(precision, ir.EncodeFloat(precision, math.Float64frombits(bits))))
	case s.IsUnsigned():
		x.Bits = bits << (64 - s.Bits()) >> (64 - s.Bits())
	default:
		x.Bits = uint64(ir.SignExtend(bits, s.Bits()))
	}
	return x
}

func (c *checker) float(t *types.Type, x float64, pos source.Pos) *tree.Expr {
	return c.constant(t, math.Float64bits(x), pos)
}

func (c *checker) truth(holds bool, pos source.Pos) *tree.Expr {
	x := c.newExpr(tree.Constant, types.Bool.Type(), pos)
	if holds {
		x.Bits = 1
	}
	return x
}

// floatOf returns the value of any constant as a float.
func floatOf(x *tree.Expr) float64 {
	return types.Choose(x.Type.Scalar, float64(int64(x.Bits)), float64(x.Bits), math.Float64frombits(x.Bits))
}

func (c *checker) literal(t token.Token) *tree.Expr {
	switch t.Kind {
	case token.True, token.False:
		return c.truth(t.Kind == token.True, t.Pos)
	case token.This:
		return c.this(t.Pos, "this", nil)
	}
	literal, err := token.ParseLiteral(t)
	switch {
	case err != nil:
		return c.badf(t.Pos, "%s %v", t.Text(), err)
	case literal.IsFloat:
		return c.float(c.floatLiteralType(literal.Suffix, t.Pos).Type(), literal.Float, t.Pos)
	}
	return c.constant(c.integerLiteralType(literal, t.Pos).Type(), literal.Int, t.Pos)
}

// hasLiteralTypes is false from HLSL 202x on, where a literal has the type that it has in C.
func (c *checker) hasLiteralTypes(pos source.Pos) bool { return c.Version < Version202x || pos == 0 }

func (c *checker) floatLiteralType(suffix string, pos source.Pos) types.Scalar {
	switch {
	case suffix == "h" && c.Native16:
		return types.Float16
	case suffix == "h":
		return types.Half
	case suffix == "l":
		return types.Double
	case suffix == "" && c.hasLiteralTypes(pos):
		return types.LiteralFloat
	}
	return types.Float
}

func (c *checker) integerLiteralType(literal token.Literal, pos source.Pos) types.Scalar {
	n, suffix := literal.Int, literal.Suffix
	switch {
	case suffix == "" && c.hasLiteralTypes(pos):
		return types.LiteralInt
	case c.hasLiteralTypes(pos) && !strings.HasSuffix(suffix, "ll"):
		if n > math.MaxUint32 {
			c.warnf(pos, "this number is cut to 32 bits, as in DXC; the suffix ll gives it 64")
		}
		if suffix == "l" {
			return types.Int
		}
		return types.Uint
	case suffix == "" && n <= math.MaxInt32:
		return types.Int
	case n <= math.MaxUint32 && (suffix == "u" || suffix == "" && !literal.IsDecimal):
		return types.Uint
	case n <= math.MaxInt64 && !strings.HasPrefix(suffix, "u"):
		return types.Int64
	}
	return types.Uint64
}

// integer computes an expression that must be a constant. what names it for the error.
func (c *checker) integer(given syntax.Expr, what string) (n int64, isKnown bool) {
	x := c.expression(given)
	switch {
	case isBad(x):
	case x.Op != tree.Constant && x.Op == tree.Name && x.Variable.Storage == tree.Uniform:
		c.errorf(given.Position(), "%s must be a constant; a global is one only if it is static const", what)
	case x.Op != tree.Constant:
		c.errorf(given.Position(), "%s must be a constant", what)
	case x.Type.Scalar.IsFloat():
		c.errorf(given.Position(), "%s must be an integer, not a %s", what, x.Type.Scalar.Concrete())
	default:
		return int64(x.Bits), true
	}
	return 0, false
}

// convertConstant gives a float that no integer can hold the nearest one, as Direct3D does.
func (c *checker) convertConstant(x *tree.Expr, to *types.Type) *tree.Expr {
	from, s := x.Type.Scalar, to.Scalar
	switch {
	case s.IsFloat():
		return c.float(to, floatOf(x), x.Pos)
	case !from.IsFloat():
		return c.constant(to, x.Bits, x.Pos)
	case s == types.Bool:
		return c.truth(floatOf(x) != 0, x.Pos)
	}
	n, valueBits := math.Trunc(floatOf(x)), s.Bits()
	if s.IsSigned() {
		valueBits--
	}
	end := math.Ldexp(1, valueBits)
	switch {
	case n >= end:
		return c.constant(to, 1<<valueBits-1, x.Pos)
	case n > 0:
		return c.constant(to, uint64(n), x.Pos)
	case n < 0 && s.IsSigned():
		return c.constant(to, uint64(int64(max(n, -end))), x.Pos)
	}
	return c.constant(to, 0, x.Pos)
}

// foldBinary computes an operator on constants of one type. It returns nil where that is left to the shader.
func (c *checker) foldBinary(operator token.Kind, x, y *tree.Expr, pos source.Pos) *tree.Expr {
	t, s := x.Type, x.Type.Scalar
	switch {
	case operator == token.AndAnd:
		return c.truth(x.Bits&y.Bits != 0, pos)
	case operator == token.OrOr:
		return c.truth(x.Bits|y.Bits != 0, pos)
	case operator.IsComparison() && s.IsFloat():
		return c.truth(fold.CompareFloats(s.Predicate(operator), floatOf(x), floatOf(y)), pos)
	case operator.IsComparison():
		return c.truth(ir.CompareInts(s.Predicate(operator), 64, x.Bits, y.Bits), pos)
	case s.IsFloat():
		result := fold.Arithmetic(s.Operation(operator), floatOf(x), floatOf(y))
		if math.IsNaN(result) {
			// The bits of a NaN differ between hosts.
			result = math.Float64frombits(0x7FF8 << 48)
		}
		return c.float(t, result, pos)
	}
	right := y.Bits
	if operator.IsShift() {
		right &= uint64(s.Bits() - 1)
	}
	bits, isDefined := ir.FoldInt(s.Operation(operator), 64, x.Bits, right)
	if !isDefined {
		c.warnf(pos, "this divides by zero")
		return nil
	}
	return c.constant(t, bits, pos)
}

func (c *checker) foldUnary(operator token.Kind, x *tree.Expr, pos source.Pos) *tree.Expr {
	switch {
	case operator == token.Not:
		return c.truth(x.Bits == 0, pos)
	case operator == token.Tilde:
		return c.constant(x.Type, ^x.Bits, pos)
	case x.Type.Scalar.IsFloat():
		return c.float(x.Type, -floatOf(x), pos)
	}
	return c.constant(x.Type, -x.Bits, pos)
}

// constantInitializer returns what a variable always holds, or nil.
func constantInitializer(v *tree.Variable) *tree.Expr {
	isParameter := v.In || v.Out
	if !v.IsConst || isParameter || v.Storage == tree.Uniform || v.Init == nil || isBad(v.Init) {
		return nil
	}
	return v.Init
}

// constantAt returns a scalar of a constant vector or array, as a list counts them, or nil.
func (c *checker) constantAt(x *tree.Expr, index int, pos source.Pos) *tree.Expr {
	wanted := x.Type.ScalarAt(index)
	if x.Op == tree.Name {
		x = constantInitializer(x.Variable)
	}
	switch {
	case x == nil:
		return nil
	case x.Op == tree.Convert && x.X.Op == tree.Constant:
		x = x.X
	case x.Op == tree.Compose && len(x.Args) == x.Type.Count() && !slices.ContainsFunc(x.Args[:min(len(x.Args), 16)], isNotConstant):
		x = x.Args[index]
	}
	if x.Op != tree.Constant || !wanted.IsNumber() {
		return nil
	}
	result := c.convertConstant(x, wanted)
	result.Pos = pos
	return result
}

func isNotConstant(x *tree.Expr) bool { return x.Op != tree.Constant }

var floatFunctions = map[string]func(float64) float64{
	"sqrt": math.Sqrt, "sin": math.Sin, "cos": math.Cos, "tan": math.Tan, "asin": math.Asin, "acos": math.Acos, "atan": math.Atan,
	"exp": math.Exp, "exp2": math.Exp2, "log": math.Log, "log2": math.Log2, "log10": math.Log10,
	"floor": math.Floor, "ceil": math.Ceil, "trunc": math.Trunc, "round": math.RoundToEven,
	"rsqrt": func(x float64) float64 { return 1 / math.Sqrt(x) }, "rcp": func(x float64) float64 { return 1 / x },
	"radians": func(x float64) float64 { return x * (math.Pi / 180) }, "degrees": func(x float64) float64 { return x * (180 / math.Pi) },
}

// foldBuiltIn computes the functions that are common in constants, so that a literal stays one. It returns nil for any other.
func (c *checker) foldBuiltIn(name string, args []*tree.Expr, t *types.Type, pos source.Pos) *tree.Expr {
	if t.Kind != types.ScalarKind || len(args) == 0 || slices.ContainsFunc(args, isNotConstant) {
		return nil
	}
	x, y := c.convertConstant(args[0], t), c.convertConstant(args[len(args)-1], t)
	var result float64
	switch {
	case name == "abs" && floatOf(x) < 0:
		return c.foldUnary(token.Sub, x, pos)
	case t.Scalar.IsFloat() && (math.IsNaN(floatOf(x)) || math.IsNaN(floatOf(y)) || name == "abs" && floatOf(x) == 0):
		return nil
	case name == "min" || name == "max" || name == "abs":
		if (c.foldBinary(token.Less, x, y, pos).Bits != 0) == (name == "min") {
			return x
		}
		return y
	case name == "pow":
		result = math.Pow(floatOf(x), floatOf(y))
	case floatFunctions[name] != nil:
		result = floatFunctions[name](floatOf(x))
	default:
		return nil
	}
	if math.IsNaN(result) || math.IsInf(result, 0) {
		return nil
	}
	return c.float(t, result, pos)
}
