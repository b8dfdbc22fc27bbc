package exec

import (
	"math"

	"github.com/gpulower/gpulower/internal/exec/arith"
	"github.com/gpulower/gpulower/internal/format/dxil/operand"
	"github.com/gpulower/gpulower/internal/ir"
)

// maskedDifferences is Msad, which skips the bytes of the reference that are zero.
func maskedDifferences(_ int, reference, source, sum uint64) uint64 {
	for shift := 0; shift < 32; shift += 8 {
		if a, b := unpackByte(reference, shift, false), unpackByte(source, shift, false); a != 0 {
			sum += max(a, b) - min(a, b)
		}
	}
	return min(sum, math.MaxUint32)
}

func bitField(signed bool) arith.IntFunc {
	return func(width int, count, offset, value uint64) uint64 {
		start := int(offset % uint64(width))
		n := min(int(count%uint64(width)), width-start)
		value = value >> start & arith.Mask(n)
		if signed && n > 0 {
			return uint64(ir.SignExtend(value, n))
		}
		return value
	}
}

// toHalfTowardZero is LegacyF32ToF16, which Direct3D defines to truncate.
func toHalfTowardZero(c *call, t *ir.Type, x []reg) reg {
	t = c.float(t)
	return c.apply(func(a, _, _ uint64) uint64 { return arith.Round(ir.Half, arith.Decode(t, a), math.Trunc) }, x...)
}

// insertBits is Bfi, whose operands Intel's intrinsic has in the same order.
func insertBits(c *call) []reg {
	t, unit := c.laneType(0), c.literal(1)
	width, offset, value, base := c.scalar(0), c.scalar(1), c.scalar(2), c.scalar(3)
	ones := c.binary(ir.OpSub, t, c.binary(ir.OpShl, t, unit, width), unit)
	field := c.binary(ir.OpShl, t, ones, offset)
	merge := func(field, inserted, base uint64) uint64 { return inserted&field | base&^field }
	return []reg{c.apply(merge, field, c.binary(ir.OpShl, t, value, offset), base)}
}

func unpack4x8(c dxilCall) []reg {
	signed := c.mode(2) == 1
	return each(4, func(i int) reg {
		unpack := func(_ int, packed, _, _ uint64) uint64 { return unpackByte(packed, 8*i, signed) }
		return c.integer(unpack, ir.I32, c.field(0), c.one(operand.Value))
	})
}

func pack4x8(c dxilCall) []reg {
	const truncating, signedClamp = 0, 2
	mode, values := c.mode(3), c.all(operand.Values)
	narrow := func(width int, a, _, _ uint64) uint64 {
		if mode == truncating {
			return a
		}
		return arith.Saturate(a, width, true, 8, mode == signedClamp)
	}
	bytes := each(4, func(i int) reg { return c.integer(narrow, c.typeOf(operand.Values), ir.I8, values[i]) })
	return c.regroup(bytes, []int{8, 8, 8, 8}, []int{32})
}
