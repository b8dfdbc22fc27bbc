// Package fold computes instructions whose operands are constants.
package fold

import (
	"math"

	"github.com/gpulower/gpulower/internal/ir"
)

// Instruction computes an arithmetic operation, comparison or cast on constants. It
// returns nil where the result is undefined, or is the device's to choose.
func Instruction(m *ir.Module, v *ir.Value) *ir.Value {
	x, y := v.Operand(0), v.Operand(v.NumOperands()-1)
	if !x.IsLiteral() || !y.IsLiteral() {
		return nil
	}
	if x.Type.IsVector() != v.Type.IsVector() || x.Type.Lanes() != v.Type.Lanes() {
		return nil
	}
	if !v.Type.IsVector() {
		return foldScalar(m, v, x, y)
	}
	m.Meter.Expand(v.Type.Len)
	lanes := make([]*ir.Value, v.Type.Len)
	for i := range lanes {
		lanes[i] = foldScalar(m, v, m.Member(x, i), m.Member(y, i))
		if lanes[i] == nil {
			return nil
		}
	}
	return m.Aggregate(v.Type, lanes)
}

func isNumber(v *ir.Value) bool {
	return v != nil && (v.Op == ir.OpInt || v.Op == ir.OpFloat) && v.Type.Bits <= 64
}

func foldScalar(m *ir.Module, v, x, y *ir.Value) *ir.Value {
	t := v.Type.Scalar()
	switch {
	case !isNumber(x) || !isNumber(y) || t.Bits == 0 || t.Bits > 64:
		return nil
	case v.Op.IsIntBinary():
		if result, ok := ir.FoldInt(v.Op, t.Bits, x.Bits, y.Bits); ok {
			return m.Int(t, int64(result))
		}
		return nil
	case v.Op.IsBinary():
		return foldFloat(m, v.Op, t, x.Float64(), y.Float64())
	case v.Op == ir.OpICmp:
		return m.Bool(ir.CompareInts(v.Pred, x.Type.Bits, x.Bits, y.Bits))
	case v.Op == ir.OpFCmp:
		return m.Bool(CompareFloats(v.Pred, x.Float64(), y.Float64()))
	case v.Op == ir.OpFNeg:
		return m.FromBits(t, x.Bits^1<<(t.Bits-1))
	}
	return foldCast(m, v.Op, x, t)
}

// CompareFloats applies the predicate of an fcmp.
func CompareFloats(pred ir.Predicate, x, y float64) bool { return pred&floatRelation(x, y) != 0 }

// floatRelation returns the one bit of an fcmp predicate that holds for x and y.
func floatRelation(x, y float64) ir.Predicate {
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

// Arithmetic applies an operation on floats.
func Arithmetic(op ir.Op, x, y float64) float64 {
	switch op {
	case ir.OpFAdd:
		return x + y
	case ir.OpFSub:
		return x - y
	case ir.OpFMul:
		return x * y
	case ir.OpFDiv:
		return x / y
	}
	return math.Mod(x, y)
}

// foldFloat rounds twice, which is exact because a double has over twice the digits of a float.
func foldFloat(m *ir.Module, op ir.Op, t *ir.Type, x, y float64) *ir.Value {
	x = Arithmetic(op, x, y)
	// The bits of a NaN differ between hosts.
	if math.IsNaN(x) {
		return nil
	}
	return m.Float(t, x)
}

func foldCast(m *ir.Module, op ir.Op, x *ir.Value, to *ir.Type) *ir.Value {
	const exact = 1 << 53
	switch op {
	case ir.OpTrunc, ir.OpZExt, ir.OpBitCast:
		return m.FromBits(to, x.Bits)
	case ir.OpSExt:
		return m.Int(to, x.Signed())
	case ir.OpFPTrunc, ir.OpFPExt:
		if !math.IsNaN(x.Float64()) {
			return m.Float(to, x.Float64())
		}
	case ir.OpUIToFP:
		if x.Bits <= exact {
			return m.Float(to, float64(x.Bits))
		}
	case ir.OpSIToFP:
		n := x.Signed()
		if -exact <= n && n <= exact {
			return m.Float(to, float64(n))
		}
	case ir.OpFPToUI:
		n := math.Trunc(x.Float64())
		if n >= 0 && n < math.Ldexp(1, to.Bits) {
			return m.Int(to, int64(uint64(n)))
		}
	case ir.OpFPToSI:
		n, limit := math.Trunc(x.Float64()), math.Ldexp(1, to.Bits-1)
		if n >= -limit && n < limit {
			return m.Int(to, int64(n))
		}
	}
	return nil
}
