package logical

import (
	"math"

	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/passes/internal/generic"
)

var expansions = []generic.Expansion{
	{ID: intrinsic.Log10, Expand: func(c generic.Call) *ir.Value {
		return c.Binary(ir.OpFMul, c.Apply(intrinsic.Log2, c.X), c.Float(math.Ln2/math.Ln10))
	}},
	// The clamps of both targets are undefined if low is above high, and HLSL's is not.
	{ID: intrinsic.NClamp, Expand: generic.Clamp(intrinsic.MaxNum, intrinsic.MinNum)},
	{ID: intrinsic.SClamp, Expand: generic.Clamp(intrinsic.SMax, intrinsic.SMin)},
	{ID: intrinsic.UClamp, Expand: generic.Clamp(intrinsic.UMax, intrinsic.UMin)},
	{ID: intrinsic.Sign, Expand: generic.Sign},
	{ID: intrinsic.SDot, Expand: integerDot},
	{ID: intrinsic.UDot, Expand: integerDot},
	{ID: intrinsic.Atan2, Expand: guardOrigin},
	{ID: intrinsic.IsFinite, Expand: func(c generic.Call) *ir.Value { return c.IsClass(c.X, generic.Finite) }},
	{ID: intrinsic.IsNormal, Expand: func(c generic.Call) *ir.Value { return c.IsClass(c.X, generic.Normal) }},
}

func integerDot(c generic.Call) *ir.Value {
	return c.Reduce(nil, c.Binary(ir.OpMul, c.X, c.Y), c.Operator(ir.OpAdd))
}

// guardOrigin makes atan2(0, 0) zero, as on DirectX. Both targets leave it undefined, so x becomes 1 there.
func guardOrigin(c generic.Call) *ir.Value {
	if c.Y.Op == ir.OpSelect && c.Y.Operand(1) == c.Float(1) && c.Y.Operand(0).Op == ir.OpAnd {
		return nil
	}
	atOrigin := c.Emit(ir.OpAnd, c.Module.WithScalar(c.T, ir.I1), c.Compare(ir.OEQ, c.X, c.Float(0)), c.Compare(ir.OEQ, c.Y, c.Float(0)))
	c.Value.SetOperand(1, c.Select(atOrigin, c.Float(1), c.Y))
	return nil
}
