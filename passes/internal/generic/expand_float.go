package generic

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
)

// FloatClass is a set of kinds of floating-point number, as llvm.is.fpclass numbers them.
type FloatClass uint64

// The classes that other passes ask about.
const (
	NaN      FloatClass = 0x003
	Infinite FloatClass = 0x204
	Normal   FloatClass = 0x108
	Finite   FloatClass = 0x1F8
)

func (c Call) bitsOf(x *ir.Value) *ir.Value {
	return c.Cast(ir.OpBitCast, x, intLike(c.Module, x.Type))
}

// format returns the number of fraction bits of T, and its exponent bias.
func (c Call) format() (fraction int, bias int64) {
	lane := c.T.Scalar()
	one := ir.EncodeFloat(lane, 1)
	fraction = bits.TrailingZeros64(one)
	return fraction, int64(one >> fraction)
}

func (c Call) magnitude(pattern *ir.Value) *ir.Value {
	return c.Binary(ir.OpAnd, pattern, lowBits(c.Module, pattern.Type, c.Width()-1))
}

func (c Call) copySign(size, sign *ir.Value) *ir.Value {
	signBit := withInt(c.Builder, ir.OpAnd, c.bitsOf(sign), -1<<(c.Width()-1))
	return c.Cast(ir.OpBitCast, c.Binary(ir.OpOr, c.magnitude(c.bitsOf(size)), signBit), c.T)
}

// IsClass tests the bits of a T, which fast-math and flushed denormals cannot disturb.
func (c Call) IsClass(x *ir.Value, classes FloatClass) *ir.Value {
	fraction, bias := c.format()
	normal, infinity := int64(1)<<fraction, (2*bias+1)<<fraction
	// Magnitudes rise through zero, subnormal, normal, infinite, signalling and quiet.
	edges := [...]int64{0, 1, normal, infinity, infinity + 1, infinity + normal/2, infinity + normal}
	positive := uint8(classes>>6&0xF | classes&NaN<<4)
	negative := bits.Reverse8(uint8(classes>>2))>>4 | uint8(classes&NaN<<4)

	pattern := c.bitsOf(x)
	var result *ir.Value
	test := func(v *ir.Value, kinds uint8, base int64) {
		for kinds != 0 {
			first := bits.TrailingZeros8(kinds)
			end := first + bits.TrailingZeros8(^(kinds >> first))
			kinds &^= 1<<end - 1
			past := c.Add(v, c.Module.Int(v.Type, -edges[first]-base))
			result = either(c.Builder, result, c.Compare(ir.ULE, past, c.Module.Int(v.Type, edges[end]-edges[first]-1)))
		}
	}
	both := positive & negative
	if both != 0 {
		test(c.magnitude(pattern), both, 0)
	}
	test(pattern, positive&^negative, 0)
	test(pattern, negative&^positive, -1<<(c.Width()-1))
	return cmp.Or(result, c.Module.Zero(c.Module.WithScalar(c.T, ir.I1)))
}

// integerPower squares and multiplies, which unlike exp2 and log2 is right for a negative base.
func integerPower(c Call) *ir.Value {
	if c.Y.Type.IsVector() {
		ir.Failf(c.Value, "the exponent of llvm.powi must be a scalar")
	}
	negative := c.isNegative(c.Y)
	exponent := c.Select(negative, c.Binary(ir.OpSub, c.Module.Zero(c.Y.Type), c.Y), c.Y)
	steps := c.Y.Type.Bits
	if exponent.Op == ir.OpInt {
		steps = bits.Len64(exponent.Bits)
	}
	one := c.Float(1)
	result, square := one, c.X
	for bit := range steps {
		if bit > 0 {
			square = c.Binary(ir.OpFMul, square, square)
		}
		set := c.Cast(ir.OpTrunc, withInt(c.Builder, ir.OpLShr, exponent, int64(bit)), ir.I1)
		factor := c.Select(set, square, one)
		if result == one {
			result = factor
		} else if factor != one {
			result = c.Binary(ir.OpFMul, result, factor)
		}
	}
	if negative.IsZero() {
		return result
	}
	return c.Select(negative, c.Binary(ir.OpFDiv, one, result), result)
}

func (c Call) clamp(v *ir.Value, low, high int64) *ir.Value {
	bottom, top := c.Module.Int(v.Type, low), c.Module.Int(v.Type, high)
	return c.Select(c.Compare(ir.SLT, v, bottom), bottom, c.Select(c.Compare(ir.SGT, v, top), top, v))
}

// scaleByPowerOfTwo multiplies by three normal powers of two, which span every
// exponent that matters. The most extreme comes last, so only it can round.
func scaleByPowerOfTwo(c Call) *ir.Value {
	c.FastMath = 0
	fraction, bias := c.format()
	left := c.Y
	if !left.Type.IsVector() {
		left = c.Splat(left)
	}
	if left.Type.Scalar().Bits < 32 {
		left = c.Resize(left, c.Module.WithScalar(c.T, ir.I32), true)
	}
	var steps [3]*ir.Value
	for i := range steps {
		steps[i] = c.clamp(left, 1-bias, bias)
		left = c.Binary(ir.OpSub, left, steps[i])
	}
	x := c.X
	for _, step := range slices.Backward(steps[:]) {
		if !step.IsZero() {
			field := c.Resize(withInt(c.Builder, ir.OpAdd, step, bias), intLike(c.Module, c.T), false)
			x = c.Binary(ir.OpFMul, x, Reinterpret(c.Builder, withInt(c.Builder, ir.OpShl, field, int64(fraction)), c.T))
		}
	}
	return x
}

func splitExponent(c Call) *ir.Value {
	const zero, subnormal FloatClass = 0x060, 0x090
	c.FastMath = 0
	fraction, bias := c.format()
	counts := c.Result.Fields[1]
	if !counts.Scalar().IsInt() || counts.Lanes() != c.T.Lanes() {
		ir.Failf(c.Value, "llvm.frexp cannot have the type %s", c.Value.ElemType)
	}
	tiny, special := c.IsClass(c.X, subnormal), c.IsClass(c.X, zero|Infinite|NaN)
	pattern := c.bitsOf(c.Select(tiny, c.Binary(ir.OpFMul, c.X, c.Float(math.Ldexp(1, fraction))), c.X))
	field := c.Resize(withInt(c.Builder, ir.OpLShr, c.magnitude(pattern), int64(fraction)), counts, false)
	exponent := c.Binary(ir.OpSub, field, c.Select(tiny, c.Module.Int(counts, bias-1+int64(fraction)), c.Module.Int(counts, bias-1)))
	mantissa := withInt(c.Builder, ir.OpOr, withInt(c.Builder, ir.OpAnd, pattern, ^((2*bias+1)<<fraction)), (bias-1)<<fraction)
	return c.pair(c.Select(special, c.X, c.Cast(ir.OpBitCast, mantissa, c.T)), c.Select(special, c.Module.Zero(counts), exponent))
}

func splitFraction(c Call) *ir.Value {
	whole := c.Apply(intrinsic.Trunc, c.X)
	rest := c.Select(c.Compare(ir.OEQ, whole, c.X), c.Float(0), c.Binary(ir.OpFSub, c.X, whole))
	return c.pair(c.copySign(rest, c.X), whole)
}

func roundHalfEven(c Call) *ir.Value { return c.Apply(intrinsic.RoundEven, c.X) }

// roundHalfAway does not add a half first, which would round up the number just below it.
func roundHalfAway(c Call) *ir.Value {
	c.FastMath = 0
	whole := c.Apply(intrinsic.Trunc, c.X)
	rest := c.Binary(ir.OpFSub, c.X, whole)
	down := c.Select(c.Compare(ir.OLE, rest, c.Float(-0.5)), c.Binary(ir.OpFSub, whole, c.Float(1)), whole)
	return c.Select(c.Compare(ir.OGE, rest, c.Float(0.5)), c.Binary(ir.OpFAdd, whole, c.Float(1)), down)
}

func roundToInteger(c Call) *ir.Value {
	if strings.HasSuffix(c.Name, "round") {
		return c.Cast(ir.OpFPToSI, roundHalfAway(c), c.Result)
	}
	return c.Cast(ir.OpFPToSI, roundHalfEven(c), c.Result)
}

func convertSaturating(c Call) *ir.Value {
	c.FastMath = 0
	m, op, valueBits := c.Module, ir.OpFPToUI, c.Result.Scalar().Bits
	least, bottom := m.Zero(c.Result), 0.0
	if c.Name == "fptosi.sat" {
		op, valueBits = ir.OpFPToSI, valueBits-1
		least, bottom = withInt(c.Builder, ir.OpXor, lowBits(m, c.Result, valueBits), -1), -math.Ldexp(1, valueBits)
	}
	result := c.Select(c.Compare(ir.OLE, c.X, c.Float(bottom)), least, c.Cast(op, c.X, c.Result))
	result = c.Select(c.Compare(ir.OGE, c.X, c.Float(math.Ldexp(1, valueBits))), lowBits(m, c.Result, valueBits), result)
	return c.Select(c.Compare(ir.UNO, c.X, c.X), m.Zero(c.Result), result)
}

// orderedExtreme adds to minnum and maxnum what they leave open: -0 lies below
// +0, and but for the "num" forms a NaN wins.
func orderedExtreme(c Call) *ir.Value {
	if c.Name == "minnum" || c.Name == "maxnum" {
		return nil
	}
	extreme, merge := intrinsic.MinNum, ir.OpOr
	if strings.HasPrefix(c.Name, "max") {
		extreme, merge = intrinsic.MaxNum, ir.OpAnd
	}
	result := c.Apply(extreme, c.X, c.Y)
	if c.FastMath&ir.NoSignedZeros == 0 {
		merged := c.Cast(ir.OpBitCast, c.Binary(merge, c.bitsOf(c.X), c.bitsOf(c.Y)), c.T)
		result = c.Select(c.Compare(ir.OEQ, c.X, c.Y), merged, result)
	}
	if c.FastMath&ir.NoNaNs == 0 && !strings.HasSuffix(c.Name, "num") {
		result = c.Select(c.Compare(ir.UNO, c.X, c.Y), c.Float(math.Float64frombits(0x7FF8<<48)), result)
	}
	return result
}
