package logical

import (
	"math"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/generic"
)

// defineResults is dxil-define-results. It spells out what Direct3D defines, and Vulkan and WebGPU leave open or define otherwise.
//
//	udiv i32 %x, %y   =>   select (%y == 0), -1, udiv %x, (select (%y == 0), 1, %y)
func defineResults(c *pass.Context) {
	m := c.Module
	rules := &shader.Of(m).Rules
	if !rules.IndicesAreClamped {
		clampElementIndices(m)
		rules.IndicesAreClamped = true
	}
	if rules.ArithmeticIsDefined {
		return
	}
	rules.ArithmeticIsDefined = true
	dropIdleClamps(m)
	for _, f := range m.Definitions() {
		for v := range f.Instructions() {
			defineArithmetic(v)
		}
	}
	for _, call := range m.CallsOf(intrinsic.Gather, intrinsic.GatherCmp) {
		cutOffset(call, 6)
	}
	for _, f := range m.Functions() {
		if f.IntrinsicID >= intrinsic.Sample && f.IntrinsicID < intrinsic.Gather {
			for _, call := range f.Calls() {
				if offset := handle.TextureAccessOf(call).Offset; !offset.IsConstant() {
					cutOffset(call, 4)
				}
			}
		}
	}
	for _, call := range m.CallsOf(intrinsic.Tanh) {
		defineLargeTanh(call)
	}
	generic.Expand(m, halfConversions)
}

// defineLargeTanh stops at an argument whose result rounds to 1. Some devices divide two infinities for a larger one.
func defineLargeTanh(call *ir.Value) {
	b, x, limit := ir.Before(call), call.Operand(0), 10.0
	if x.Type.Scalar() == ir.Half {
		limit = 5
	} else if x.Type.Scalar() != ir.Float {
		return
	}
	low, high := b.Module.Float(x.Type, -limit), b.Module.Float(x.Type, limit)
	call.SetOperand(0, b.Select(b.Compare(ir.OGT, x, high), high, b.Select(b.Compare(ir.OLT, x, low), low, x)))
}

func defineArithmetic(v *ir.Value) {
	if v.Op == ir.OpFDiv {
		defineFloatDivisionByZero(v)
		return
	}
	switch v.Type.Scalar() {
	case ir.I8, ir.I16, ir.I32, ir.I64:
	default:
		return
	}
	switch v.Op {
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		maskShiftCount(v)
	case ir.OpUDiv, ir.OpURem, ir.OpSDiv, ir.OpSRem:
		defineDivisionByZero(v)
	case ir.OpFPToUI, ir.OpFPToSI:
		v.ReplaceWith(saturatingConversion(v))
	}
}

// maskShiftCount keeps the low bits of the count. The compilers mostly do so themselves, but nothing says that they must.
func maskShiftCount(shift *ir.Value) {
	m, count := shift.Parent().Module, shift.Operand(1)
	mask := uint64(shift.Type.Scalar().Bits - 1)
	limit := count
	if count.Op == ir.OpAnd {
		limit = count.Operand(1)
	}
	if !EveryLane(m, limit, func(n uint64) bool { return n <= mask }) {
		shift.SetOperand(1, ir.Before(shift).Binary(ir.OpAnd, count, m.Int(shift.Type, int64(mask))))
	}
}

func defineDivisionByZero(v *ir.Value) {
	m, divisor := v.Parent().Module, v.Operand(1)
	if EveryLane(m, divisor, func(n uint64) bool { return n != 0 }) {
		return
	}
	b := ir.Before(v)
	byZero := b.Compare(ir.EQ, divisor, m.Zero(v.Type))
	safe := b.Binary(v.Op, v.Operand(0), b.Select(byZero, m.Int(v.Type, 1), divisor))
	v.ReplaceWith(b.Select(byZero, m.Int(v.Type, -1), safe))
}

// defineFloatDivisionByZero multiplies by an infinity instead, since a driver may fold a division by a literal zero to anything.
func defineFloatDivisionByZero(v *ir.Value) {
	m, divisor := v.Parent().Module, v.Operand(1)
	if !HasZeroLane(m, divisor) {
		return
	}
	b := ir.Before(v)
	b.FastMath = v.Flags &^ (ir.NoInfs | ir.NoNaNs)
	divide := func(x, y *ir.Value) *ir.Value {
		if !HasZeroLane(m, y) {
			return b.Binary(ir.OpFDiv, x, y)
		}
		return b.Binary(ir.OpFMul, x, m.Float(y.Type, 1/y.Float64()))
	}
	if !v.Type.IsVector() {
		v.ReplaceWith(divide(v.Operand(0), divisor))
		return
	}
	lanes := make([]*ir.Value, v.Type.Len)
	for i := range lanes {
		lanes[i] = divide(b.Extract(v.Operand(0), i), m.Member(divisor, i))
	}
	v.ReplaceWith(b.Compose(v.Type, lanes))
}

// HasZeroLane reports whether v is a constant float that is 0 or -0, or a vector with one.
func HasZeroLane(m *ir.Module, v *ir.Value) bool {
	if !v.Type.IsVector() {
		return v.Op == ir.OpFloat && v.Type.Bits <= 64 && v.Float64() == 0
	}
	for i := range v.Type.Len {
		if lane := m.Member(v, i); lane != nil && HasZeroLane(m, lane) {
			return true
		}
	}
	return false
}

// EveryLane reports whether v is a constant integer, or a vector of them, and each passes the test.
func EveryLane(m *ir.Module, v *ir.Value, test func(uint64) bool) bool {
	if !v.Type.IsVector() {
		return v.Op == ir.OpInt && test(v.Bits)
	}
	for i := range v.Type.Len {
		lane := m.Member(v, i)
		if lane == nil || lane.Op != ir.OpInt || !test(lane.Bits) {
			return false
		}
	}
	return true
}

// saturatingConversion gives the nearest integer for a float out of range, and 0 for NaN.
func saturatingConversion(v *ir.Value) *ir.Value {
	b, x := ir.Before(v), v.Operand(0)
	m := b.Module
	b.FastMath = 0
	if x.Type.Scalar() == ir.Half {
		x = b.Cast(ir.OpFPExt, x, m.WithScalar(x.Type, ir.Float))
	}
	valueBits, lowest := v.Type.Scalar().Bits, 0.0
	if v.Op == ir.OpFPToSI {
		valueBits--
		lowest = -math.Ldexp(1, valueBits)
	}
	// maxnum turns NaN into the lowest number too.
	result := b.Cast(v.Op, Call(b, intrinsic.MaxNum, x.Type, x, m.Float(x.Type, lowest)), v.Type)
	isTooLarge := b.Compare(ir.OGE, x, m.Float(x.Type, math.Ldexp(1, valueBits)))
	result = b.Select(isTooLarge, m.Int(v.Type, int64(uint64(1)<<valueBits-1)), result)
	if v.Op == ir.OpFPToSI {
		result = b.Select(Call(b, intrinsic.IsNaN, isTooLarge.Type, x), m.Zero(v.Type), result)
	}
	return result
}

// cutOffset takes each lane of the offset of a sample or gather as some signed bits.
func cutOffset(call *ir.Value, bits int) {
	m, a := call.Parent().Module, handle.TextureAccessOf(call)
	offset := a.Offset
	fits := func(n uint64) bool { return int32(n) >= -1<<(bits-1) && int32(n) < 1<<(bits-1) }
	if offset == nil || offset.IsUndefined() || offset.Type.Scalar() != ir.I32 || EveryLane(m, offset, fits) {
		return
	}
	b, spare, at := ir.Before(call), m.Int(offset.Type, int64(32-bits)), call.NumArgs()-1
	if a.MinLOD != nil {
		at--
	}
	call.SetOperand(at, b.Binary(ir.OpAShr, b.Binary(ir.OpShl, offset, spare), spare))
}
