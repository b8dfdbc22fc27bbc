package raise

import (
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/format/dxil/operand"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/passes/internal/generic"
)

// raiseArithmetic handles the operations on numbers that are more than one intrinsic, and reports whether the call is one.
func (r *raiser) raiseArithmetic() bool {
	m, t := r.m, r.overload
	// An operation that has an intrinsic is checked below or by raiseDirectly.
	if len(r.op.From) == 0 && t != nil && !r.op.HasOverload(t) {
		r.refuseOverload()
	}
	switch r.op.Code {
	case dxil.IsFinite:
		r.finish(r.isClass(generic.Finite))
	case dxil.IsNormal:
		r.finish(r.isClass(generic.Normal))
	case dxil.Countbits:
		r.finish(r.Resize(r.intrinsic(intrinsic.CountBits, r.integer(), r.arg(operand.X)), ir.I32, false))
	case dxil.FirstbitHi:
		r.finish(r.fromTop(intrinsic.FirstBitUHigh))
	case dxil.FirstbitSHi:
		r.finish(r.fromTop(intrinsic.FirstBitSHigh))
	case dxil.IMul, dxil.UMul:
		r.multiplyWide(r.op.Code == dxil.IMul)
	case dxil.UDiv:
		x, y := r.arg(operand.X), r.arg(operand.Y)
		r.finishWith(r.Binary(ir.OpUDiv, x, y), r.Binary(ir.OpURem, x, y))
	case dxil.UAddc:
		r.integer()
		sum := r.Binary(ir.OpAdd, r.arg(operand.X), r.arg(operand.Y))
		r.finishWith(sum, r.Compare(ir.ULT, sum, r.arg(operand.X)))
	case dxil.USubb:
		x, y := r.arg(operand.X), r.arg(operand.Y)
		r.finishWith(r.Binary(ir.OpSub, x, y), r.Compare(ir.ULT, x, y))
	case dxil.FMad:
		if r.FastMath != 0 || !t.IsFloat() {
			return false
		}
		r.finish(r.Binary(ir.OpFAdd, r.Binary(ir.OpFMul, r.arg(operand.X), r.arg(operand.Y)), r.arg(operand.Z)))
	case dxil.IMad, dxil.UMad:
		r.integer()
		r.finish(r.Binary(ir.OpAdd, r.Binary(ir.OpMul, r.arg(operand.X), r.arg(operand.Y)), r.arg(operand.Z)))
	case dxil.Dot2, dxil.Dot3, dxil.Dot4:
		if !t.IsFloat() {
			return false
		}
		r.finish(r.dot(r.whole(operand.X), r.whole(operand.Y)))
	case dxil.Dot2AddHalf:
		pair := m.VectorOf(ir.Float, 2)
		dot := r.dot(r.convert(r.whole(operand.X), pair, false), r.convert(r.whole(operand.Y), pair, false))
		r.finish(r.Binary(ir.OpFAdd, r.convert(r.arg(operand.Accumulator), ir.Float, false), dot))
	case dxil.MakeDouble:
		r.finish(r.Cast(ir.OpBitCast, r.whole(operand.Values), ir.Double))
	case dxil.SplitDouble:
		words := r.Cast(ir.OpBitCast, r.convert(r.arg(operand.X), ir.Double, false), m.VectorOf(ir.I32, 2))
		r.finishWith(r.Extract(words, 0), r.Extract(words, 1))
	case dxil.LegacyF32ToF16:
		r.finish(r.intrinsic(intrinsic.F32ToF16, ir.I32, r.arg(operand.X)))
	case dxil.BitcastI16toF16, dxil.BitcastF16toI16, dxil.BitcastI32toF32, dxil.BitcastF32toI32,
		dxil.BitcastI64toF64, dxil.BitcastF64toI64:
		if r.arg(operand.X).Type.Bits != r.call.Type.Bits {
			ir.Failf(r.call, "a float of minimum precision has no fixed bits")
		}
		r.finish(r.Cast(ir.OpBitCast, r.arg(operand.X), r.call.Type))
	case dxil.LegacyDoubleToFloat:
		r.finish(r.Cast(ir.OpFPTrunc, r.arg(operand.X), ir.Float))
	case dxil.LegacyDoubleToSInt32:
		r.finish(r.Cast(ir.OpFPToSI, r.arg(operand.X), ir.I32))
	case dxil.LegacyDoubleToUInt32:
		r.finish(r.Cast(ir.OpFPToUI, r.arg(operand.X), ir.I32))
	case dxil.Msad:
		r.finish(r.maskedDifferences())
	case dxil.Ibfe, dxil.Ubfe:
		r.finish(r.extractBits(r.op.Code == dxil.Ibfe))
	case dxil.Bfi:
		r.finish(r.insertBits())
	case dxil.Unpack4x8:
		signed := r.constant(operand.Mode, 2) == 1
		r.finishFields(func(i int) *ir.Value { return r.Resize(r.byteOf(r.arg(operand.Value), i%4, signed), t, false) })
	case dxil.Pack4x8:
		r.finish(r.packBytes())
	default:
		return false
	}
	return true
}

// multiplyWide gives the high word of a product, and then the low one.
func (r *raiser) multiplyWide(signed bool) {
	product := r.Binary(ir.OpMul, r.Resize(r.arg(operand.X), ir.I64, signed), r.Resize(r.arg(operand.Y), ir.I64, signed))
	high := r.Resize(r.Binary(ir.OpLShr, product, r.m.Int(ir.I64, 32)), ir.I32, false)
	r.finishWith(high, r.Resize(product, ir.I32, false))
}

// dot spells out the products and sums of a precise one, which a device would otherwise fuse.
func (r *raiser) dot(x, y *ir.Value) *ir.Value {
	if r.FastMath != 0 {
		return r.intrinsic(intrinsic.FDot, x.Type.Elem, x, y)
	}
	products := r.Binary(ir.OpFMul, x, y)
	sum := r.Extract(products, 0)
	for i := 1; i < x.Type.Len; i++ {
		sum = r.Binary(ir.OpFAdd, sum, r.Extract(products, i))
	}
	return sum
}

// integer returns the overload of an operation that takes only integers.
func (r *raiser) integer() *ir.Type {
	if !r.overload.IsInt() || r.overload.Bits < 16 {
		r.refuseOverload()
	}
	return r.overload
}

func (r *raiser) isClass(class generic.FloatClass) *ir.Value {
	return r.intrinsic(intrinsic.IsFPClass, ir.I1, r.arg(operand.X), r.m.I32(int(class)))
}

// fromTop numbers the bit that Vulkan finds from the other end. None stays -1.
func (r *raiser) fromTop(id intrinsic.ID) *ir.Value {
	top, none := r.m.I32(r.integer().Bits-1), r.m.I32(-1)
	found := r.intrinsic(id, ir.I32, r.arg(operand.X))
	return r.Select(r.Compare(ir.EQ, found, none), none, r.Binary(ir.OpSub, top, found))
}

func (r *raiser) byteOf(word *ir.Value, i int, signed bool) *ir.Value {
	down := ir.OpLShr
	if signed {
		down = ir.OpAShr
	}
	return r.Binary(down, r.Binary(ir.OpShl, r.Resize(word, ir.I32, false), r.m.I32(24-8*i)), r.m.I32(24))
}

// maskedDifferences is Msad, which skips the bytes of the reference that are zero.
func (r *raiser) maskedDifferences() *ir.Value {
	sum, zero := r.arg(operand.Accumulator), r.m.I32(0)
	for i := range 4 {
		reference, source := r.byteOf(r.arg(operand.Reference), i, false), r.byteOf(r.arg(operand.Value), i, false)
		distance := r.intrinsic(intrinsic.Abs, ir.I32, r.Binary(ir.OpSub, reference, source), r.m.Bool(false))
		sum = r.Add(sum, r.Resize(r.Select(r.Compare(ir.EQ, reference, zero), zero, distance), sum.Type, false))
	}
	return sum
}

// extractBits is Ibfe and Ubfe. A field that would be too long ends at the top of the value.
func (r *raiser) extractBits(signed bool) *ir.Value {
	t, down := r.overload, ir.OpLShr
	if signed {
		down = ir.OpAShr
	}
	all, mask := r.m.Int(t, int64(t.Bits)), r.m.Int(t, int64(t.Bits-1))
	offset := r.Binary(ir.OpAnd, r.arg(operand.Offset), mask)
	width := r.intrinsic(intrinsic.UMin, t, r.Binary(ir.OpAnd, r.arg(operand.Width), mask), r.Binary(ir.OpSub, all, offset))
	spare := r.Binary(ir.OpSub, all, width)
	field := r.Binary(down, r.Binary(ir.OpShl, r.arg(operand.Value), r.Binary(ir.OpSub, spare, offset)), spare)
	return r.Select(r.Compare(ir.EQ, width, r.m.Zero(t)), r.m.Zero(t), field)
}

func (r *raiser) insertBits() *ir.Value {
	one, offset := r.m.I32(1), r.arg(operand.Offset)
	ones := r.Binary(ir.OpSub, r.Binary(ir.OpShl, one, r.arg(operand.Width)), one)
	field := r.Binary(ir.OpShl, ones, offset)
	kept := r.Binary(ir.OpAnd, r.arg(operand.Base), r.Binary(ir.OpXor, field, r.m.I32(-1)))
	inserted := r.Binary(ir.OpAnd, r.Binary(ir.OpShl, r.arg(operand.Value), offset), field)
	return r.Binary(ir.OpOr, inserted, kept)
}

func (r *raiser) packBytes() *ir.Value {
	const truncating, signedClamp = 0, 2
	mode, packed := r.constant(operand.Mode, 3), r.m.I32(0)
	low, high := 0, 255
	if mode == signedClamp {
		low, high = -128, 127
	}
	for i := range 4 {
		x := r.Resize(r.argAt(operand.Values, i), ir.I32, true)
		if mode != truncating {
			x = r.intrinsic(intrinsic.SMin, ir.I32, r.intrinsic(intrinsic.SMax, ir.I32, x, r.m.I32(low)), r.m.I32(high))
		}
		packed = r.Add(packed, r.Binary(ir.OpShl, r.Binary(ir.OpAnd, x, r.m.I32(0xFF)), r.m.I32(8*i)))
	}
	return packed
}
