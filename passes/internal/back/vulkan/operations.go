package vulkan

import (
	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/passes/internal/back/vulkan/writer"
	"github.com/gpulower/gpulower/passes/internal/generic"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// legalizeOperations is spirv-legalize-operations. It rewrites the operations that Vulkan lacks or leaves undefined:
//
//	srem %x, %y     =>   %x - (sdiv %x, %y) * %y
//	ctpop(i64 %x)   =>   ctpop(the low word) + ctpop(the high word)
func legalizeOperations(c *pass.Context) {
	m := c.Module
	generic.Expand(m, operations)
	if m.CallsOf(intrinsic.Dot4AddI8, intrinsic.Dot4AddU8) != nil && writer.VersionsFor(c).SPIRV < spirv.V16 {
		generic.Expand(m, packedDots)
	}
	for _, f := range m.Definitions() {
		for v := range f.Instructions() {
			// OpSRem is undefined for negative operands.
			if v.Op == ir.OpSRem && v.Type.Scalar() != ir.I1 {
				b, x, y := ir.Before(v), v.Operand(0), v.Operand(1)
				v.ReplaceWith(b.Binary(ir.OpSub, x, b.Binary(ir.OpMul, b.Binary(ir.OpSDiv, x, y), y)))
			}
		}
	}
}

// Vulkan counts, finds and reverses bits only in 32-bit integers, so the other widths are built on those.
var operations = []generic.Expansion{
	{ID: intrinsic.CountBits, Expand: unlessWords(countBits)},
	{ID: intrinsic.BitReverse, Expand: unlessWords(reverseBits)},
	{ID: intrinsic.FirstBitLow, Expand: unlessWords(func(c generic.Call) *ir.Value { return c.Resize(lowestBit(c, c.X), c.Result, true) })},
	{
		ID:     intrinsic.FirstBitUHigh,
		Expand: unlessWords(func(c generic.Call) *ir.Value { return c.Resize(highestBit(c, c.X), c.Result, true) }),
	},
	{ID: intrinsic.FirstBitSHigh, Expand: unlessWords(highestSignedBit)},
	{ID: intrinsic.LeadingZeros, Expand: leadingZeros},
	{ID: intrinsic.TrailingZeros, Expand: trailingZeros},
	{ID: intrinsic.WaveAllEqual, Expand: compareEachLane},
}

func unlessWords(expand func(generic.Call) *ir.Value) func(generic.Call) *ir.Value {
	return func(c generic.Call) *ir.Value {
		if c.Width() == 32 && c.Result == c.T {
			return nil
		}
		if c.Width() > 64 {
			ir.Failf(c.Value, "Vulkan has no %s of the type %s", c.Value.Intrinsic(), c.T)
		}
		return expand(c)
	}
}

// words returns the low 32 bits of each lane, and the high ones or nil.
func words(c generic.Call, x *ir.Value) (low, high *ir.Value) {
	t := c.Module.WithScalar(x.Type, ir.I32)
	if c.Width() > 32 {
		high = c.Resize(c.Binary(ir.OpLShr, x, c.Int(32)), t, false)
	}
	return c.Resize(x, t, false), high
}

func onWords(c generic.Call, id intrinsic.ID, args ...*ir.Value) *ir.Value {
	return logical.Call(c.Builder, id, args[0].Type, args...)
}

func countBits(c generic.Call) *ir.Value {
	low, high := words(c, c.X)
	count := onWords(c, intrinsic.CountBits, low)
	if high != nil {
		count = c.Add(count, onWords(c, intrinsic.CountBits, high))
	}
	return c.Resize(count, c.T, false)
}

func reverseBits(c generic.Call) *ir.Value {
	low, high := words(c, c.X)
	low = onWords(c, intrinsic.BitReverse, low)
	if high == nil {
		return c.Resize(c.Binary(ir.OpLShr, low, c.Module.Int(low.Type, int64(32-c.Width()))), c.T, false)
	}
	top := c.Binary(ir.OpShl, c.Resize(low, c.T, false), c.Int(32))
	return c.Binary(ir.OpOr, top, c.Resize(onWords(c, intrinsic.BitReverse, high), c.T, false))
}

// findBit searches both words, and lets pick choose. "None" is -1, which setting bit 5 leaves as it is.
func findBit(c generic.Call, x *ir.Value, find, pick intrinsic.ID) *ir.Value {
	low, high := words(c, x)
	inLow := onWords(c, find, low)
	if high == nil {
		return inLow
	}
	return onWords(c, pick, inLow, c.Binary(ir.OpOr, onWords(c, find, high), c.Module.Int(high.Type, 32)))
}

func lowestBit(c generic.Call, x *ir.Value) *ir.Value {
	return findBit(c, x, intrinsic.FirstBitLow, intrinsic.UMin)
}

func highestBit(c generic.Call, x *ir.Value) *ir.Value {
	return findBit(c, x, intrinsic.FirstBitUHigh, intrinsic.SMax)
}

// highestSignedBit finds the highest bit that differs from the sign.
func highestSignedBit(c generic.Call) *ir.Value {
	sign := c.Binary(ir.OpAShr, c.X, c.Int(int64(c.Width()-1)))
	return c.Resize(highestBit(c, c.Binary(ir.OpXor, c.X, sign)), c.Result, true)
}

func leadingZeros(c generic.Call) *ir.Value {
	highest := highestBit(c, c.X)
	return c.Resize(c.Binary(ir.OpSub, c.Module.Int(highest.Type, int64(c.Width()-1)), highest), c.T, false)
}

func trailingZeros(c generic.Call) *ir.Value {
	lowest := lowestBit(c, c.X)
	return c.Resize(onWords(c, intrinsic.UMin, lowest, c.Module.Int(lowest.Type, int64(c.Width()))), c.T, false)
}

// compareEachLane answers for each lane of a vector, where SPIR-V answers for the whole.
func compareEachLane(c generic.Call) *ir.Value {
	if !c.T.IsVector() {
		return nil
	}
	return logical.Lanewise(c.Builder, c.X, func(lane *ir.Value) *ir.Value {
		return logical.CallAmongLanes(c.Builder, c.Value, intrinsic.WaveAllEqual, ir.I1, lane)
	})
}

// packedDots serve the versions before SPIR-V 1.6.
var packedDots = []generic.Expansion{
	{ID: intrinsic.Dot4AddI8, Expand: func(c generic.Call) *ir.Value { return packedDot(c, ir.OpAShr) }},
	{ID: intrinsic.Dot4AddU8, Expand: func(c generic.Call) *ir.Value { return packedDot(c, ir.OpLShr) }},
}

// packedDot adds the products of four pairs of bytes to its first operand.
func packedDot(c generic.Call, shiftRight ir.Op) *ir.Value {
	byteAt := func(word *ir.Value, i int64) *ir.Value {
		return c.Binary(shiftRight, c.Binary(ir.OpShl, word, c.Int(24-8*i)), c.Int(24))
	}
	sum := c.X
	for i := range int64(4) {
		sum = c.Add(sum, c.Binary(ir.OpMul, byteAt(c.Y, i), byteAt(c.Z, i)))
	}
	return sum
}
