package legalize

import (
	"math"
	"slices"

	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/passes/internal/generic"
)

// expandIntrinsics rewrites each intrinsic that has no DXIL operation with those that have.
//
//	llvm.exp(%x)              =>   llvm.exp2(%x * log2(e))
//	llvm.dx.fdot(%a, %b)      =>   llvm.dx.dot2(%a.x, %a.y, %b.x, %b.y)
func expandIntrinsics(c *pass.Context) {
	generic.Expand(c.Module, slices.Concat(generic.Expansions, expansions))
	splitWideBufferData(c.Module)
	splitWideTexels(c.Module)
}

type call = generic.Call

var expansions = []generic.Expansion{
	{ID: intrinsic.Abs, Expand: func(c call) *ir.Value { return c.Apply(intrinsic.SMax, c.X, c.Binary(ir.OpSub, c.Int(0), c.X)) }},
	{ID: intrinsic.LeadingZeros, Expand: countZeros(intrinsic.FirstBitUHighFromTop)},
	{ID: intrinsic.TrailingZeros, Expand: countZeros(intrinsic.FirstBitLow)},
	{ID: intrinsic.SClamp, Expand: generic.Clamp(intrinsic.SMax, intrinsic.SMin)},
	{ID: intrinsic.UClamp, Expand: generic.Clamp(intrinsic.UMax, intrinsic.UMin)},
	{ID: intrinsic.SDot, Expand: func(c call) *ir.Value { return multiplyAndAdd(c, ir.OpMul, intrinsic.IMad) }},
	{ID: intrinsic.UDot, Expand: func(c call) *ir.Value { return multiplyAndAdd(c, ir.OpMul, intrinsic.UMad) }},
	{ID: intrinsic.All, Expand: func(c call) *ir.Value { return c.Reduce(nil, isTrue(c), c.Operator(ir.OpAnd)) }},
	{ID: intrinsic.Any, Expand: anyLane},
	{ID: intrinsic.Sign, Expand: generic.Sign},
	{ID: intrinsic.Atan2, Expand: arcTangent},
	{ID: intrinsic.Exp, Expand: func(c call) *ir.Value { return c.Apply(intrinsic.Exp2, times(c, c.X, math.Log2E)) }},
	{ID: intrinsic.Log, Expand: func(c call) *ir.Value { return times(c, c.Apply(intrinsic.Log2, c.X), math.Ln2) }},
	{ID: intrinsic.Log10, Expand: func(c call) *ir.Value { return times(c, c.Apply(intrinsic.Log2, c.X), math.Ln2/math.Ln10) }},
	{ID: intrinsic.Pow, Expand: power},
	{ID: intrinsic.Fma, Expand: fusedMultiplyAdd},
	{ID: intrinsic.NClamp, Expand: generic.Clamp(intrinsic.MaxNum, intrinsic.MinNum)},
	{ID: intrinsic.Cross, Expand: generic.Cross},
	{ID: intrinsic.FDot, Expand: dot},
	{ID: intrinsic.Normalize, Expand: normalize},
	{ID: intrinsic.Degrees, Expand: func(c call) *ir.Value { return times(c, c.X, 180/math.Pi) }},
	{ID: intrinsic.Radians, Expand: func(c call) *ir.Value { return times(c, c.X, math.Pi/180) }},
	{ID: intrinsic.Lerp, Expand: generic.Lerp},
	{ID: intrinsic.Length, Expand: length},
	{ID: intrinsic.FirstBitUHigh, Expand: fromBottom(intrinsic.FirstBitUHighFromTop)},
	{ID: intrinsic.FirstBitSHigh, Expand: fromBottom(intrinsic.FirstBitSHighFromTop)},
	{ID: intrinsic.Step, Expand: func(c call) *ir.Value { return c.Select(c.Compare(ir.OLT, c.Y, c.X), c.Float(0), c.Float(1)) }},
	{ID: intrinsic.IsInf, Expand: classTest(generic.Infinite)},
	{ID: intrinsic.IsNaN, Expand: classTest(generic.NaN)},
}

func times(c call, x *ir.Value, factor float64) *ir.Value {
	return c.Binary(ir.OpFMul, x, c.Float(factor))
}

// countZeros leaves the widths that DXIL may lack to dxil-legalize, which expands them again as i32.
func countZeros(firstBit intrinsic.ID) func(call) *ir.Value {
	return func(c call) *ir.Value {
		if c.Width() != 32 && c.Width() != 64 && (c.Width() != 16 || !hasNative16Bit(c.Module)) {
			return nil
		}
		counts := c.Module.WithScalar(c.T, ir.I32)
		count := c.CallIntrinsic(firstBit, []*ir.Type{c.T}, counts, c.X)
		if c.Y.IsZero() {
			// The operation gives -1 for zero.
			count = c.Apply(intrinsic.UMin, count, c.Module.Int(counts, int64(c.Width())))
		}
		return c.Resize(count, c.T, false)
	}
}

func isTrue(c call) *ir.Value {
	lane := c.T.Scalar()
	switch {
	case lane == ir.I1:
		return c.X
	case lane.IsFloat():
		return c.Compare(ir.UNE, c.X, c.Float(0))
	}
	return c.Compare(ir.NE, c.X, c.Int(0))
}

// arcTangent corrects atan(y/x) for the left half plane and the y axis. At the origin it gives 0, as C does.
func arcTangent(c call) *ir.Value {
	y, x, zero := c.X, c.Y, c.Float(0)
	angle, below := c.Apply(intrinsic.Atan, c.Binary(ir.OpFDiv, y, x)), c.Compare(ir.OLT, y, zero)
	turned := c.Binary(ir.OpFAdd, angle, c.Select(below, c.Float(-math.Pi), c.Float(math.Pi)))
	onAxis := c.Select(below, c.Float(-math.Pi/2), c.Select(c.Compare(ir.OGT, y, zero), c.Float(math.Pi/2), y))
	return c.Select(c.Compare(ir.OEQ, x, zero), onAxis, c.Select(c.Compare(ir.OLT, x, zero), turned, angle))
}

// power squares by multiplying, as DXC and LLVM's optimiser do, so a negative base works at every level.
func power(c call) *ir.Value {
	if c.Y == c.Float(2) {
		return c.Binary(ir.OpFMul, c.X, c.X)
	}
	return c.Apply(intrinsic.Exp2, c.Binary(ir.OpFMul, c.Apply(intrinsic.Log2, c.X), c.Y))
}

// fusedMultiplyAdd keeps doubles, the only type that DXIL's Fma takes.
func fusedMultiplyAdd(c call) *ir.Value {
	if c.T.Scalar() == ir.Double {
		return nil
	}
	return c.Apply(intrinsic.FMulAdd, c.X, c.Y, c.Z)
}

func multiplyAndAdd(c call, multiply ir.Op, mad intrinsic.ID) *ir.Value {
	sum := c.Binary(multiply, c.Lane(c.X, 0), c.Lane(c.Y, 0))
	for i := 1; i < c.T.Lanes(); i++ {
		sum = c.Apply(mad, c.Lane(c.X, i), c.Lane(c.Y, i), sum)
	}
	return sum
}

func dot(c call) *ir.Value {
	n := c.T.Lanes()
	if n < 2 || n > 4 || c.T.Scalar() == ir.Double {
		return multiplyAndAdd(c, ir.OpFMul, intrinsic.FMulAdd)
	}
	lanes := make([]*ir.Value, 2*n)
	for i := range n {
		lanes[i], lanes[n+i] = c.Lane(c.X, i), c.Lane(c.Y, i)
	}
	return c.Apply([...]intrinsic.ID{2: intrinsic.Dot2, intrinsic.Dot3, intrinsic.Dot4}[n], lanes...)
}

func normalize(c call) *ir.Value {
	if c.T.Lanes() == 1 {
		return c.Binary(ir.OpFDiv, c.X, c.Apply(intrinsic.FAbs, c.X))
	}
	c.Y = c.X
	return c.Binary(ir.OpFMul, c.X, c.Splat(c.Apply(intrinsic.Rsqrt, dot(c))))
}

// classTest keeps floats, the only type on which DXIL's tests work in every shader model.
func classTest(class generic.FloatClass) func(call) *ir.Value {
	return func(c call) *ir.Value {
		if c.T.Scalar() == ir.Float {
			return nil
		}
		return c.IsClass(c.X, class)
	}
}

// anyLane joins integers before it tests them, which takes one comparison for all.
func anyLane(c call) *ir.Value {
	if lane := c.T.Scalar(); lane.IsInt() && lane != ir.I1 {
		return c.Compare(ir.NE, c.Reduce(nil, c.X, c.Operator(ir.OpOr)), c.Module.Zero(lane))
	}
	return c.Reduce(nil, isTrue(c), c.Operator(ir.OpOr))
}

func length(c call) *ir.Value {
	c.Y = c.X
	return c.Apply(intrinsic.Sqrt, dot(c))
}

// fromBottom numbers the bit that DXIL finds from the other end. None stays -1.
func fromBottom(fromTop intrinsic.ID) func(call) *ir.Value {
	return func(c call) *ir.Value {
		found, none := c.CallIntrinsic(fromTop, []*ir.Type{c.T}, c.Result, c.X), c.Module.Int(c.Result, -1)
		return c.Select(c.Compare(ir.EQ, found, none), none, c.Binary(ir.OpSub, c.Module.Int(c.Result, int64(c.Width()-1)), found))
	}
}
