package generic

import (
	"math"
	"slices"

	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
)

func (c Call) isNegative(v *ir.Value) *ir.Value { return c.Compare(ir.SLT, v, c.Module.Zero(v.Type)) }

// lowBits returns the integer, or vector of them, that has its n low bits set.
func lowBits(m *ir.Module, t *ir.Type, n int) *ir.Value {
	if t.IsVector() {
		return m.Splat(t, lowBits(m, t.Elem, n))
	} else if t.Bits <= 64 {
		return m.Int(t, int64(uint64(1)<<n-1))
	}
	return m.Wide(t, append(slices.Repeat([]uint64{math.MaxUint64}, n/64), 1<<(n%64)-1))
}

// wrapping returns the wrapped result of the operation that the call's name starts with, and whether it overflowed.
func (c Call) wrapping() (result, overflowed *ir.Value) {
	x, y := c.X, c.Y
	xor := c.Operator(ir.OpXor)
	switch c.Name[:4] {
	case "uadd":
		result = c.Binary(ir.OpAdd, x, y)
		return result, c.Compare(ir.ULT, result, x)
	case "usub":
		return c.Binary(ir.OpSub, x, y), c.Compare(ir.ULT, x, y)
	case "sadd":
		result = c.Binary(ir.OpAdd, x, y)
		return result, c.isNegative(c.Binary(ir.OpAnd, xor(result, x), xor(result, y)))
	case "ssub":
		result = c.Binary(ir.OpSub, x, y)
		return result, c.isNegative(c.Binary(ir.OpAnd, xor(result, x), xor(x, y)))
	case "ushl":
		result = c.Binary(ir.OpShl, x, y)
		return result, c.Compare(ir.NE, c.Binary(ir.OpLShr, result, y), x)
	case "sshl":
		result = c.Binary(ir.OpShl, x, y)
		return result, c.Compare(ir.NE, c.Binary(ir.OpAShr, result, y), x)
	}
	return c.product(c.Name[0] == 's')
}

func (c Call) product(signed bool) (result, overflowed *ir.Value) {
	x, y, width := c.X, c.Y, c.Width()
	result = c.Binary(ir.OpMul, x, y)
	if width%2 != 0 {
		wide := c.Module.WithScalar(c.T, c.Module.IntType(2*width))
		exact := c.Binary(ir.OpMul, c.Resize(x, wide, signed), c.Resize(y, wide, signed))
		return result, c.Compare(ir.NE, exact, c.Resize(result, wide, signed))
	}
	high, expected := highProduct(c.Builder, x, y), c.Int(0)
	if signed {
		sign := func(v *ir.Value) *ir.Value { return withInt(c.Builder, ir.OpAShr, v, int64(width-1)) }
		high = c.Binary(ir.OpSub, high, c.Add(c.Binary(ir.OpAnd, sign(x), y), c.Binary(ir.OpAnd, sign(y), x)))
		expected = sign(result)
	}
	return result, c.Compare(ir.NE, high, expected)
}

// highProduct returns the upper half of an unsigned product, without a wider type. The width must be even.
func highProduct(b *ir.Builder, x, y *ir.Value) *ir.Value {
	half := x.Type.Scalar().Bits / 2
	low := func(v *ir.Value) *ir.Value { return b.Binary(ir.OpAnd, v, lowBits(b.Module, v.Type, half)) }
	high := func(v *ir.Value) *ir.Value { return withInt(b, ir.OpLShr, v, int64(half)) }
	x0, x1, y0, y1 := low(x), high(x), low(y), high(y)
	first := b.Add(b.Binary(ir.OpMul, x1, y0), high(b.Binary(ir.OpMul, x0, y0)))
	second := b.Add(b.Binary(ir.OpMul, x0, y1), low(first))
	return b.Add(b.Add(b.Binary(ir.OpMul, x1, y1), high(first)), high(second))
}

func withOverflow(c Call) *ir.Value { return c.pair(c.wrapping()) }

func saturate(c Call) *ir.Value {
	result, overflowed := c.wrapping()
	bound := c.Int(-1)
	if c.Name == "usub.sat" {
		bound = c.Int(0)
	} else if c.Name[0] == 's' {
		// A signed result overflows on the side of its first operand.
		bound = c.Binary(ir.OpXor, withInt(c.Builder, ir.OpAShr, c.X, int64(c.Width()-1)), lowBits(c.Module, c.T, c.Width()-1))
	}
	return c.Select(overflowed, bound, result)
}

// funnelShift shifts the far operand in two steps, so that no shift is by the whole width.
func funnelShift(c Call) *ir.Value {
	width := int64(c.Width())
	near, far, toward, away := c.X, c.Y, ir.OpShl, ir.OpLShr
	if c.Name == "fshr" {
		near, far, toward, away = far, near, away, toward
	}
	var amount *ir.Value
	if width&(width-1) == 0 {
		amount = withInt(c.Builder, ir.OpAnd, c.Z, width-1)
	} else {
		amount = withInt(c.Builder, ir.OpURem, c.Z, width)
	}
	switch {
	case amount.IsZero() || width == 1:
		return near
	case amount.Op == ir.OpInt:
		far = withInt(c.Builder, away, far, width-int64(amount.Bits))
	default:
		far = c.Binary(away, withInt(c.Builder, away, far, 1), c.Binary(ir.OpSub, c.Int(width-1), amount))
	}
	return c.Binary(ir.OpOr, c.Binary(toward, near, amount), far)
}

func swapBytes(c Call) (swapped *ir.Value) {
	if c.Width()%16 != 0 {
		ir.Failf(c.Value, "llvm.bswap needs an even number of bytes")
	}
	for at := 0; at < c.Width(); at += 8 {
		part := withInt(c.Builder, ir.OpAnd, withInt(c.Builder, ir.OpLShr, c.X, int64(at)), 0xFF)
		swapped = either(c.Builder, swapped, withInt(c.Builder, ir.OpShl, part, int64(c.Width()-8-at)))
	}
	return swapped
}

func compareThreeWays(c Call) *ir.Value {
	above, below := ir.UGT, ir.ULT
	if c.Name == "scmp" {
		above, below = ir.SGT, ir.SLT
	}
	return c.Select(c.Compare(below, c.X, c.Y), c.Module.Int(c.Result, -1), c.Cast(ir.OpZExt, c.Compare(above, c.X, c.Y), c.Result))
}

// Clamp returns the expansion min(max(x, low), high).
func Clamp(maximum, minimum intrinsic.ID) func(Call) *ir.Value {
	return func(c Call) *ir.Value { return c.Apply(minimum, c.Apply(maximum, c.X, c.Y), c.Z) }
}

// Sign expands HLSL's sign, which gives integers.
func Sign(c Call) *ir.Value {
	less, zero := ir.SLT, c.Module.Zero(c.T)
	if c.T.Scalar().IsFloat() {
		less = ir.OLT
	}
	isPositive := c.Cast(ir.OpZExt, c.Compare(less, zero, c.X), c.Result)
	isNegative := c.Cast(ir.OpZExt, c.Compare(less, c.X, zero), c.Result)
	return c.Binary(ir.OpSub, isPositive, isNegative)
}
