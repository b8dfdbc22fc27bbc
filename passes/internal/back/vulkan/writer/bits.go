package writer

import (
	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
)

// Vulkan counts, finds and reverses bits only in 32-bit integers, so the other widths are built on those.
func bitIntrinsics() []callRule {
	return []callRule{
		{id: intrinsic.CountBits, write: (*writer).countBits},
		{id: intrinsic.BitReverse, write: (*writer).reverseBits},
		{id: intrinsic.LeadingZeros, write: (*writer).leadingZeros},
		{id: intrinsic.TrailingZeros, write: (*writer).trailingZeros},
		{id: intrinsic.FirstBitLow, write: func(w *writer, v *ir.Value) spirv.ID { return w.lowestBit(w.number(v)) }},
		{id: intrinsic.FirstBitUHigh, write: func(w *writer, v *ir.Value) spirv.ID { return w.highestBit(w.number(v)) }},
		{id: intrinsic.FirstBitSHigh, write: (*writer).highestSignedBit},
	}
}

// number is an integer or vector of them. words is the type with 32 bits in each lane.
type number struct {
	id       spirv.ID
	t, words *ir.Type
}

func (w *writer) number(call *ir.Value) number {
	t := call.Operand(0).Type
	return number{w.Operand(call, 0), t, w.Module.WithScalar(t, ir.I32)}
}

// halves returns the low 32 bits of each lane, and the high ones if there are any.
func (w *writer) halves(x number) (low, high spirv.ID) {
	if x.t.Scalar().Bits > 32 {
		high = w.op(spirv.OpUConvert, x.words, w.op(spirv.OpShiftRightLogical, x.t, x.id, w.Int(x.t, 32)))
	}
	return w.convert(spirv.OpUConvert, x.id, x.t, x.words), high
}

func (w *writer) countBits(v *ir.Value) spirv.ID {
	x := w.number(v)
	low, high := w.halves(x)
	count := w.op(spirv.OpBitCount, x.words, low)
	if high != 0 {
		count = w.op(spirv.OpIAdd, x.words, count, w.op(spirv.OpBitCount, x.words, high))
	}
	return w.convert(spirv.OpUConvert, count, x.words, x.t)
}

func (w *writer) reverseBits(v *ir.Value) spirv.ID {
	x := w.number(v)
	low, high := w.halves(x)
	low = w.op(spirv.OpBitReverse, x.words, low)
	if spare := int64(32 - x.t.Scalar().Bits); spare > 0 {
		low = w.op(spirv.OpShiftRightLogical, x.words, low, w.Int(x.words, spare))
	}
	if low = w.convert(spirv.OpUConvert, low, x.words, x.t); high == 0 {
		return low
	}
	high = w.op(spirv.OpUConvert, x.t, w.op(spirv.OpBitReverse, x.words, high))
	return w.op(spirv.OpBitwiseOr, x.t, w.op(spirv.OpShiftLeftLogical, x.t, low, w.Int(x.t, 32)), high)
}

// findBit searches both halves, and lets pick choose. "None" is -1, which setting bit 5 leaves as it is.
func (w *writer) findBit(x number, find, pick uint32) spirv.ID {
	low, high := w.halves(x)
	if low = w.glsl(find, x.words, low); high == 0 {
		return low
	}
	return w.glsl(pick, x.words, low, w.op(spirv.OpBitwiseOr, x.words, w.glsl(find, x.words, high), w.Int(x.words, 32)))
}

func (w *writer) lowestBit(x number) spirv.ID {
	return w.findBit(x, spirv.GLSLFindILsb, spirv.GLSLUMin)
}

func (w *writer) highestBit(x number) spirv.ID {
	return w.findBit(x, spirv.GLSLFindUMsb, spirv.GLSLSMax)
}

// highestSignedBit finds the highest bit that differs from the sign.
func (w *writer) highestSignedBit(v *ir.Value) spirv.ID {
	x := w.number(v)
	if x.t == x.words {
		return w.glsl(spirv.GLSLFindSMsb, x.t, x.id)
	}
	sign := w.op(spirv.OpShiftRightArithmetic, x.t, x.id, w.Int(x.t, int64(x.t.Scalar().Bits-1)))
	x.id = w.op(spirv.OpBitwiseXor, x.t, x.id, sign)
	return w.highestBit(x)
}

func (w *writer) leadingZeros(v *ir.Value) spirv.ID {
	x := w.number(v)
	count := w.op(spirv.OpISub, x.words, w.Int(x.words, int64(x.t.Scalar().Bits-1)), w.highestBit(x))
	return w.convert(spirv.OpUConvert, count, x.words, x.t)
}

func (w *writer) trailingZeros(v *ir.Value) spirv.ID {
	x := w.number(v)
	count := w.glsl(spirv.GLSLUMin, x.words, w.lowestBit(x), w.Int(x.words, int64(x.t.Scalar().Bits)))
	return w.convert(spirv.OpUConvert, count, x.words, x.t)
}
