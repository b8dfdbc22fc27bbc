package arith

import (
	"math"
	"math/bits"

	"github.com/gpulower/gpulower/internal/ir"
)

// Mask has the low width bits set.
func Mask(width int) uint64 { return math.MaxUint64 >> (64 - min(width, 64)) }

// IntFunc is an operation on integers of some width. Its result need not be wrapped.
type IntFunc func(width int, a, b, c uint64) uint64

// Divide is one of udiv, sdiv, urem and srem. As in Direct3D, dividing by zero sets all bits.
func Divide(op ir.Op) IntFunc {
	return func(width int, a, b, _ uint64) uint64 {
		switch {
		case b == 0:
			return math.MaxUint64
		case op == ir.OpUDiv:
			return a / b
		case op == ir.OpURem:
			return a % b
		case op == ir.OpSDiv:
			return uint64(ir.SignExtend(a, width) / ir.SignExtend(b, width))
		}
		return uint64(ir.SignExtend(a, width) % ir.SignExtend(b, width))
	}
}

// SMax is the greater of two signed integers.
func SMax(width int, a, b, _ uint64) uint64 {
	return uint64(max(ir.SignExtend(a, width), ir.SignExtend(b, width)))
}

// SMin is the lesser of two signed integers.
func SMin(width int, a, b, _ uint64) uint64 {
	return uint64(min(ir.SignExtend(a, width), ir.SignExtend(b, width)))
}

// UMax is the greater of two unsigned integers.
func UMax(_ int, a, b, _ uint64) uint64 { return max(a, b) }

// UMin is the lesser of two unsigned integers.
func UMin(_ int, a, b, _ uint64) uint64 { return min(a, b) }

// Abs is the magnitude of a signed integer.
func Abs(width int, a, _, _ uint64) uint64 { return SMax(width, a, -a, 0) }

// PopCount counts the set bits.
func PopCount(_ int, a, _, _ uint64) uint64 { return uint64(bits.OnesCount64(a)) }

// LeadingZeros counts the clear bits at the top.
func LeadingZeros(width int, a, _, _ uint64) uint64 { return uint64(width - bits.Len64(a)) }

// TrailingZeros counts the clear bits at the bottom.
func TrailingZeros(width int, a, _, _ uint64) uint64 {
	return uint64(min(width, bits.TrailingZeros64(a)))
}

// Reverse reverses the bits.
func Reverse(width int, a, _, _ uint64) uint64 { return bits.Reverse64(a) >> (64 - width) }

// FunnelLeft is the high half of a:b shifted left by c.
func FunnelLeft(width int, a, b, c uint64) uint64 {
	c %= uint64(width)
	return a<<c | b>>(uint64(width)-c)
}

// FunnelRight is the low half of a:b shifted right by c.
func FunnelRight(width int, a, b, c uint64) uint64 {
	c %= uint64(width)
	return a<<(uint64(width)-c) | b>>c
}

// FirstBitLow finds the lowest set bit; -1 is none.
func FirstBitLow(_ int, a, _, _ uint64) uint64 { return uint64(bits.Len64(a&-a) - 1) }

// FirstBitHigh finds the highest bit that is set, or for a negative number
// clear; -1 is none. DXIL counts from the top, SPIR-V from the bottom.
func FirstBitHigh(signed, fromTop bool) IntFunc {
	return func(width int, a, _, _ uint64) uint64 {
		if signed && ir.SignExtend(a, width) < 0 {
			a ^= Mask(width)
		}
		if fromTop && a != 0 {
			return LeadingZeros(width, a, 0, 0)
		}
		return uint64(bits.Len64(a) - 1)
	}
}

// exact returns the sum, difference or product of two integers in 128 bits.
func exact(op ir.Op, signed bool, width int, a, b uint64) (high, low uint64) {
	var aHigh, bHigh, carry uint64
	if signed {
		x, y := ir.SignExtend(a, width), ir.SignExtend(b, width)
		a, aHigh, b, bHigh = uint64(x), uint64(x>>63), uint64(y), uint64(y>>63)
	}
	switch op {
	case ir.OpAdd:
		low, carry = bits.Add64(a, b, 0)
		return aHigh + bHigh + carry, low
	case ir.OpSub:
		low, carry = bits.Sub64(a, b, 0)
		return aHigh - bHigh - carry, low
	}
	high, low = bits.Mul64(a, b)
	return high + a*bHigh + aHigh*b, low
}

// high returns an exact sum, difference or product, shifted right.
func high(op ir.Op, signed bool, width, shift int, a, b uint64) uint64 {
	top, low := exact(op, signed, width, a, b)
	return top<<(64-shift) | low>>shift
}

// MulHigh is the high half of a product.
func MulHigh(signed bool) IntFunc {
	return func(width int, a, b, _ uint64) uint64 { return high(ir.OpMul, signed, width, width, a, b) }
}

// HalfAdd is half the sum, rounded down.
func HalfAdd(signed bool) IntFunc {
	return func(width int, a, b, _ uint64) uint64 { return high(ir.OpAdd, signed, width, 1, a, b) }
}

// Overflows tells whether a sum, difference or product does not fit.
func Overflows(op ir.Op, signed bool) IntFunc {
	return func(width int, a, b, _ uint64) uint64 {
		top, low := exact(op, signed, width, a, b)
		if signed {
			return Bool(ir.SignExtend(low, width) != int64(low) || top != uint64(int64(low)>>63))
		}
		return Bool(top != 0 || low > Mask(width))
	}
}

// Saturating is a sum or difference that stops at the ends of its range.
func Saturating(op ir.Op, signed bool) IntFunc {
	overflows := Overflows(op, signed)
	return func(width int, a, b, _ uint64) uint64 {
		top, low := exact(op, signed, width, a, b)
		if overflows(width, a, b, 0) == 0 {
			return low
		}
		bound := Mask(width - int(Bool(signed)))
		if int64(top) < 0 {
			return ^bound
		}
		return bound
	}
}

// SaturatingMultiplyAdd is a*b+c, stopping at the ends of its range.
func SaturatingMultiplyAdd(signed bool) IntFunc {
	return func(width int, a, b, c uint64) uint64 {
		top, low := exact(ir.OpMul, signed, width, a, b)
		addedTop, added := exact(ir.OpAdd, signed, width, c, 0)
		low, carry := bits.Add64(low, added, 0)
		if top += addedTop + carry; !signed && top != 0 {
			return math.MaxUint64
		}
		if signed && top != uint64(int64(low)>>63) {
			low = math.MaxInt64 + top>>63
		}
		return Saturate(low, 64, signed, width, signed)
	}
}

// Saturate converts an integer to another width and signedness, stopping at the ends of the range.
func Saturate(a uint64, width int, signed bool, toWidth int, toSigned bool) uint64 {
	bound := Mask(toWidth - int(Bool(toSigned)))
	n := ir.SignExtend(a, width)
	switch {
	case !signed || n >= 0:
		return min(a, bound)
	case toSigned:
		return uint64(max(n, int64(^bound))) & Mask(toWidth)
	}
	return 0
}
