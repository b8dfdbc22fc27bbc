// Package arith computes on the scalars of the executor.
//
// A scalar is a bit pattern, zero-extended to 64 bits. Every operation is total,
// and gives the same bits on every host: where processors differ, as in the sign
// of a new NaN or a conversion that overflows, the result is fixed here.
package arith

import (
	"math"

	"github.com/gpulower/gpulower/internal/ir"
)

// Func is an operation on up to three scalars.
type Func func(a, b, c uint64) uint64

// Single returns the float that a pattern holds.
func Single(bits uint64) float32 { return math.Float32frombits(uint32(bits)) }

// SingleBits returns the pattern of a float. All NaNs become one.
func SingleBits(x float32) uint64 {
	if x != x {
		return 0x7FC00000
	}
	return uint64(math.Float32bits(x))
}

// Decode returns the value of a pattern of type t.
func Decode(t *ir.Type, bits uint64) float64 {
	if t == ir.Float {
		return float64(Single(bits))
	}
	return ir.DecodeFloat(t, bits)
}

// Encode rounds x to type t. All NaNs become one.
func Encode(t *ir.Type, x float64) uint64 {
	if t == ir.Float {
		return SingleBits(float32(x))
	}
	if x != x {
		x = math.Float64frombits(0x7FF8 << 48)
	}
	return ir.EncodeFloat(t, x)
}

// Bool returns 1 or 0.
func Bool(truth bool) uint64 {
	if truth {
		return 1
	}
	return 0
}

// Unary computes f in double precision, and rounds to t.
func Unary(t *ir.Type, f func(x float64) float64) Func {
	return func(a, _, _ uint64) uint64 { return Encode(t, f(Decode(t, a))) }
}

// Binary computes f in double precision, and rounds to t.
func Binary(t *ir.Type, f func(x, y float64) float64) Func {
	return func(a, b, _ uint64) uint64 { return Encode(t, f(Decode(t, a), Decode(t, b))) }
}

// FloatOp is one of fadd, fsub, fmul, fdiv and frem.
func FloatOp(op ir.Op, t *ir.Type) Func {
	switch op {
	case ir.OpFAdd:
		return Binary(t, func(x, y float64) float64 { return x + y })
	case ir.OpFSub:
		return Binary(t, func(x, y float64) float64 { return x - y })
	case ir.OpFMul:
		return Binary(t, func(x, y float64) float64 { return x * y })
	case ir.OpFDiv:
		return Binary(t, func(x, y float64) float64 { return x / y })
	}
	return Binary(t, math.Mod)
}

// FMA is a*b+c, rounded once.
func FMA(t *ir.Type) Func {
	return func(a, b, c uint64) uint64 {
		x, y, z := Decode(t, a), Decode(t, b), Decode(t, c)
		sum := math.FMA(x, y, z)
		if t == ir.Double || math.IsInf(sum, 0) || math.Float64bits(sum)&1 != 0 {
			return Encode(t, sum)
		}
		// The product of narrow floats is exact. Rounding the sum to odd makes the second rounding harmless.
		product := float64(x * y)
		share := sum - product
		if lost := (product - (sum - share)) + (z - share); lost != 0 {
			sum = math.Nextafter(sum, math.Copysign(math.Inf(1), lost))
		}
		return Encode(t, sum)
	}
}

// Relation returns the bit of an fcmp predicate that says whether it holds for x and y.
func Relation(x, y float64) ir.Predicate {
	switch {
	case x == y:
		return ir.OEQ
	case x > y:
		return ir.OGT
	case x < y:
		return ir.OLT
	}
	return ir.UNO
}

// The bits of llvm.is.fpclass, both signs together.
const (
	NaN       = 0x003
	Infinite  = 0x204
	Subnormal = 0x090
	Normal    = 0x108
	Finite    = 0x1F8
)

// Class returns the bit of llvm.is.fpclass that a pattern belongs to.
func Class(t *ir.Type, bits uint64) uint64 {
	infinity := Encode(t, math.Inf(1))
	magnitude, lowestExponent := bits&Mask(t.Bits-1), infinity&-infinity
	rank := 0
	switch {
	case magnitude > infinity:
		return 1 << Bool(bits&(lowestExponent>>1) != 0)
	case magnitude == infinity:
		rank = 3
	case magnitude >= lowestExponent:
		rank = 2
	case magnitude > 0:
		rank = 1
	}
	if magnitude != bits {
		return 1 << (5 - rank)
	}
	return 1 << (6 + rank)
}

// ToInt truncates x to an integer of the given width. As in Direct3D, it saturates, and a NaN gives 0.
func ToInt(x float64, width int, signed bool) uint64 {
	if signed {
		width--
	}
	switch limit := 2 * float64(uint64(1)<<max(width-1, 0)); {
	case x != x || x <= 0 && !signed:
		return 0
	case x >= limit:
		return Mask(width)
	case x <= -limit:
		return 1 << width
	case signed:
		return uint64(int64(x)) & Mask(width+1)
	}
	return uint64(x)
}

// FromInt converts an integer of the given width to type t; round is as for Round.
func FromInt(t *ir.Type, bits uint64, width int, signed bool, round func(float64) float64) uint64 {
	sign := 1.0
	if n := ir.SignExtend(bits, width); signed && n < 0 {
		sign, bits = -1, uint64(-n)
	}
	if bits < 1<<53 {
		return Round(t, sign*float64(bits), round)
	}
	if t != ir.Double {
		// A sticky bit keeps the way through a double from rounding twice.
		return Round(t, sign*float64(bits&^0x7FF|Bool(bits&0x7FF != 0)<<11), round)
	}
	unit := uint64(1) << (64 - LeadingZeros(64, bits, 0, 0) - 53)
	// The lowest bit that stays goes with the fraction, so that a tie finds the even side.
	tail := round(sign * float64(bits%(2*unit)) / float64(unit))
	return Encode(t, sign*float64(bits-bits%(2*unit))+float64(tail*float64(unit)))
}

// NextAfter is the neighbour of a in the direction of b.
func NextAfter(t *ir.Type) Func {
	return func(a, b, _ uint64) uint64 {
		switch x, y := Decode(t, a), Decode(t, b); {
		case x != x || y != y:
			return Encode(t, x+y)
		case x == y:
			return b
		case x == 0:
			return b&^Mask(t.Bits-1) | 1
		case x < y == (x > 0):
			return a + 1
		}
		return a - 1
	}
}

// Flush turns a subnormal float into a zero that keeps only the bits of keep.
func Flush(bits, keep uint64) uint64 {
	if bits&0x7F800000 == 0 {
		return bits & keep
	}
	return bits
}

// Round converts x to type t in the direction of round, which is one of
// math.Trunc, math.Floor, math.Ceil and math.RoundToEven.
func Round(t *ir.Type, x float64, round func(float64) float64) uint64 {
	nearest := Encode(t, x)
	y := Decode(t, nearest)
	if y == x {
		return nearest
	}
	probe := math.Copysign(0.25, x)
	switch outward, inward := round(probe) != 0, round(3*probe) == 0; {
	case outward && math.Abs(y) < math.Abs(x):
		return nearest + 1
	case inward && math.Abs(y) > math.Abs(x):
		return nearest - 1
	}
	return nearest
}
