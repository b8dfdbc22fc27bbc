package raise

import (
	"math"

	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// defineResults is dxil-define-results.
//
//	udiv i32 %x, %y   =>   select (%y == 0), -1, udiv %x, (select (%y == 0), 1, %y)
func defineResults(f *ir.Function) {
	m := f.Module
	for v := range f.Instructions() {
		if !v.Type.IsInt() || v.Type.Bits < 8 || v.Type.Bits > 64 {
			continue
		}
		switch v.Op {
		case ir.OpShl, ir.OpLShr, ir.OpAShr:
			// DXC masks the count itself, but nothing says that it must.
			count, mask := v.Operand(1), uint64(v.Type.Bits-1)
			if isMasked := count.Op == ir.OpAnd && count.Operand(1).Op == ir.OpInt && count.Operand(1).Bits <= mask; !isMasked {
				v.SetOperand(1, ir.Before(v).Binary(ir.OpAnd, count, m.Int(v.Type, int64(mask))))
			}
		case ir.OpUDiv, ir.OpURem, ir.OpSDiv, ir.OpSRem:
			if divisor := v.Operand(1); divisor.Op != ir.OpInt || divisor.IsZero() {
				b := ir.Before(v)
				byZero := b.Compare(ir.EQ, divisor, m.Zero(v.Type))
				safe := b.Binary(v.Op, v.Operand(0), b.Select(byZero, m.Int(v.Type, 1), divisor))
				v.ReplaceWith(b.Select(byZero, m.Int(v.Type, -1), safe))
			}
		case ir.OpFPToUI, ir.OpFPToSI:
			v.ReplaceWith(saturatingConversion(v))
		}
	}
}

// saturatingConversion gives the nearest integer for a float out of range, and 0 for NaN.
func saturatingConversion(v *ir.Value) *ir.Value {
	b, x := ir.Before(v), v.Operand(0)
	b.FastMath = 0
	if x.Type == ir.Half {
		x = b.Cast(ir.OpFPExt, x, ir.Float)
	}
	m, valueBits, lowest := b.Module, v.Type.Bits, 0.0
	if v.Op == ir.OpFPToSI {
		valueBits--
		lowest = -math.Ldexp(1, valueBits)
	}
	// maxnum turns NaN into the lowest number too.
	result := b.Cast(v.Op, logical.Call(b, intrinsic.MaxNum, x.Type, x, m.Float(x.Type, lowest)), v.Type)
	result = b.Select(b.Compare(ir.OGE, x, m.Float(x.Type, math.Ldexp(1, valueBits))), m.Int(v.Type, int64(uint64(1)<<valueBits-1)), result)
	if v.Op == ir.OpFPToSI {
		result = b.Select(logical.Call(b, intrinsic.IsNaN, ir.I1, x), m.Zero(v.Type), result)
	}
	return result
}
