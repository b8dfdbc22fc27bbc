package logical

import (
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/passes/internal/generic"
)

// halfConversions are the two forms of f32tof16. The targets' own instructions round as they like, and overflow to infinity.
var halfConversions = []generic.Expansion{
	{ID: intrinsic.F32ToF16, Expand: func(c generic.Call) *ir.Value {
		if c.T.Scalar() != ir.Float {
			ir.Failf(c.Value, "%s takes lanes of 32 bits", c.Value.Intrinsic())
		}
		return HalfBits(c.Builder, c.X)
	}},
	{ID: intrinsic.PackHalf2x16, Expand: func(c generic.Call) *ir.Value {
		low, high := HalfBits(c.Builder, c.Extract(c.X, 0)), HalfBits(c.Builder, c.Extract(c.X, 1))
		return c.Binary(ir.OpOr, low, c.Binary(ir.OpShl, high, c.Module.I32(16)))
	}},
}

// HalfBits converts floats to the bits of halves as Direct3D does: toward zero, so that no finite number becomes infinite.
func HalfBits(b *ir.Builder, x *ir.Value) *ir.Value {
	const (
		// As bits of a float.
		leastNormalHalf, infinity = 0x38800000, 0x7F800000
		// The exponent of a float has a bias that is this much greater.
		biasDifference = (127 - 15) << 23
		// As bits of a half.
		largest, infiniteHalf, quietNaN, signBit = 0x7BFF, 0x7C00, 0x7E00, 0x8000
	)
	m := b.Module
	words := m.WithScalar(x.Type, ir.I32)
	word := func(n int64) *ir.Value { return m.Int(words, n) }
	b.FastMath = ir.Fast

	bits := b.Cast(ir.OpBitCast, x, words)
	size := b.Binary(ir.OpAnd, bits, word(0x7FFFFFFF))
	normal := b.Binary(ir.OpLShr, b.Binary(ir.OpSub, size, word(biasDifference)), word(23-10))
	steps := b.Binary(ir.OpFMul, b.Cast(ir.OpBitCast, size, x.Type), m.Float(x.Type, 1<<24))
	subnormal := b.Cast(ir.OpFPToUI, steps, words)
	finite := b.Select(b.Compare(ir.ULT, size, word(leastNormalHalf)), subnormal, Call(b, intrinsic.UMin, words, normal, word(largest)))
	special := b.Select(b.Compare(ir.EQ, size, word(infinity)), word(infiniteHalf), word(quietNaN))
	sign := b.Binary(ir.OpAnd, b.Binary(ir.OpLShr, bits, word(16)), word(signBit))
	return b.Binary(ir.OpOr, b.Select(b.Compare(ir.ULT, size, word(infinity)), finite, special), sign)
}
