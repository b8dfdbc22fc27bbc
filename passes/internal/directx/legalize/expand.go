package legalize

import (
	"math"
	"slices"
	"strconv"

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
}

type call = generic.Call

var expansions = []generic.Expansion{
	integer("abs", "T:Tc", func(c call) *ir.Value { return c.Apply("llvm.smax", c.X, c.Binary(ir.OpSub, c.Int(0), c.X)) }),
	integer("ctlz", "T:Tc", countZeros("llvm.dx.firstbituhigh")),
	integer("cttz", "T:Tc", countZeros("llvm.dx.firstbitlow")),
	integer("dx.sclamp", "T:TTT", clamp("llvm.smax", "llvm.smin")),
	integer("dx.uclamp", "T:TTT", clamp("llvm.umax", "llvm.umin")),
	integer("dx.sdot", "S:TT", func(c call) *ir.Value { return multiplyAndAdd(c, ir.OpMul, "llvm.dx.imad") }),
	integer("dx.udot", "S:TT", func(c call) *ir.Value { return multiplyAndAdd(c, ir.OpMul, "llvm.dx.umad") }),
	number("dx.all", "B:T", func(c call) *ir.Value { return c.Reduce(nil, isTrue(c), c.Operator(ir.OpAnd)) }),
	number("dx.any", "B:T", func(c call) *ir.Value { return c.Reduce(nil, isTrue(c), c.Operator(ir.OpOr)) }),
	number("dx.sign", "i:T", sign),
	float("atan2", "T:TT", arcTangent),
	float("exp", "T:T", func(c call) *ir.Value { return c.Apply("llvm.exp2", times(c, c.X, math.Log2E)) }),
	float("log", "T:T", func(c call) *ir.Value { return times(c, c.Apply("llvm.log2", c.X), math.Ln2) }),
	float("log10", "T:T", func(c call) *ir.Value { return times(c, c.Apply("llvm.log2", c.X), math.Ln2/math.Ln10) }),
	float("pow", "T:TT", power),
	float("fma", "T:TTT", fusedMultiplyAdd),
	float("dx.nclamp", "T:TTT", clamp("llvm.maxnum", "llvm.minnum")),
	float("dx.cross", "T:TT", cross),
	float("dx.fdot", "S:TT", dot),
	float("dx.normalize", "T:T", normalize),
	float("dx.degrees", "T:T", func(c call) *ir.Value { return times(c, c.X, 180/math.Pi) }),
	float("dx.radians", "T:T", func(c call) *ir.Value { return times(c, c.X, math.Pi/180) }),
	float("dx.lerp", "T:TTT", func(c call) *ir.Value {
		return c.Binary(ir.OpFAdd, c.X, c.Binary(ir.OpFMul, c.Z, c.Binary(ir.OpFSub, c.Y, c.X)))
	}),
	float("dx.step", "T:TT", func(c call) *ir.Value { return c.Select(c.Compare(ir.OLT, c.Y, c.X), c.Float(0), c.Float(1)) }),
	float("dx.isinf", "b:T", classTest(generic.Infinite)),
	float("dx.isnan", "b:T", classTest(generic.NaN)),
}

func integer(name, signature string, expand func(call) *ir.Value) generic.Expansion {
	return generic.Expansion{Name: name, Signature: signature, Lane: ir.IntKind, Expand: expand}
}

func float(name, signature string, expand func(call) *ir.Value) generic.Expansion {
	return generic.Expansion{Name: name, Signature: signature, Lane: ir.FloatKind, Expand: expand}
}

func number(name, signature string, expand func(call) *ir.Value) generic.Expansion {
	return generic.Expansion{Name: name, Signature: signature, Lane: generic.AnyNumber, Expand: expand}
}

func times(c call, x *ir.Value, factor float64) *ir.Value {
	return c.Binary(ir.OpFMul, x, c.Float(factor))
}

func clamp(maximum, minimum string) func(call) *ir.Value {
	return func(c call) *ir.Value { return c.Apply(minimum, c.Apply(maximum, c.X, c.Y), c.Z) }
}

// countZeros leaves the widths that DXIL may lack to dxil-legalize, which expands them again as i32.
func countZeros(firstBit string) func(call) *ir.Value {
	return func(c call) *ir.Value {
		if c.Width() != 32 && c.Width() != 64 && (c.Width() != 16 || !hasNative16Bit(c.Module)) {
			return nil
		}
		counts := c.Module.WithScalar(c.T, ir.I32)
		count := c.Intrinsic(firstBit, []*ir.Type{c.T}, ir.PureAttrs, counts, c.X)
		if c.Y.IsZero() {
			// The operation gives -1 for zero.
			count = c.Apply("llvm.umin", count, c.Module.Int(counts, int64(c.Width())))
		}
		return c.Resize(count, c.T, false)
	}
}

func isTrue(c call) *ir.Value {
	switch lane := c.T.Scalar(); {
	case lane == ir.I1:
		return c.X
	case lane.IsFloat():
		return c.Compare(ir.UNE, c.X, c.Float(0))
	}
	return c.Compare(ir.NE, c.X, c.Int(0))
}

func sign(c call) *ir.Value {
	less, zero := ir.SLT, c.Module.Zero(c.T)
	if c.T.Scalar().IsFloat() {
		less = ir.OLT
	}
	return c.Binary(ir.OpSub, c.Cast(ir.OpZExt, c.Compare(less, zero, c.X), c.Result), c.Cast(ir.OpZExt, c.Compare(less, c.X, zero), c.Result))
}

// arcTangent corrects atan(y/x) for the left half plane and the y axis. At the origin it gives 0, as C does.
func arcTangent(c call) *ir.Value {
	y, x, zero := c.X, c.Y, c.Float(0)
	angle, below := c.Apply("llvm.atan", c.Binary(ir.OpFDiv, y, x)), c.Compare(ir.OLT, y, zero)
	turned := c.Binary(ir.OpFAdd, angle, c.Select(below, c.Float(-math.Pi), c.Float(math.Pi)))
	onAxis := c.Select(below, c.Float(-math.Pi/2), c.Select(c.Compare(ir.OGT, y, zero), c.Float(math.Pi/2), y))
	return c.Select(c.Compare(ir.OEQ, x, zero), onAxis, c.Select(c.Compare(ir.OLT, x, zero), turned, angle))
}

// power squares by multiplying, as DXC and LLVM's optimiser do, so a negative base works at every level.
func power(c call) *ir.Value {
	if c.Y == c.Float(2) {
		return c.Binary(ir.OpFMul, c.X, c.X)
	}
	return c.Apply("llvm.exp2", c.Binary(ir.OpFMul, c.Apply("llvm.log2", c.X), c.Y))
}

// fusedMultiplyAdd keeps doubles, the only type that DXIL's Fma takes.
func fusedMultiplyAdd(c call) *ir.Value {
	if c.T.Scalar() == ir.Double {
		return nil
	}
	return c.Apply("llvm.fmuladd", c.X, c.Y, c.Z)
}

func cross(c call) *ir.Value {
	if c.T.Lanes() != 3 {
		ir.Failf(c.Value, "a cross product needs three lanes")
	}
	product := func(i, j int) *ir.Value { return c.Binary(ir.OpFMul, c.Lane(c.X, i%3), c.Lane(c.Y, j%3)) }
	lanes := make([]*ir.Value, 3)
	for i := range lanes {
		lanes[i] = c.Binary(ir.OpFSub, product(i+1, i+2), product(i+2, i+1))
	}
	return c.Compose(c.T, lanes)
}

func multiplyAndAdd(c call, multiply ir.Op, mad string) *ir.Value {
	sum := c.Binary(multiply, c.Lane(c.X, 0), c.Lane(c.Y, 0))
	for i := 1; i < c.T.Lanes(); i++ {
		sum = c.Apply(mad, c.Lane(c.X, i), c.Lane(c.Y, i), sum)
	}
	return sum
}

func dot(c call) *ir.Value {
	n := c.T.Lanes()
	if n < 2 || n > 4 || c.T.Scalar() == ir.Double {
		return multiplyAndAdd(c, ir.OpFMul, "llvm.fmuladd")
	}
	lanes := make([]*ir.Value, 2*n)
	for i := range n {
		lanes[i], lanes[n+i] = c.Lane(c.X, i), c.Lane(c.Y, i)
	}
	return c.Apply("llvm.dx.dot"+strconv.Itoa(n), lanes...)
}

func normalize(c call) *ir.Value {
	if c.T.Lanes() == 1 {
		return c.Binary(ir.OpFDiv, c.X, c.Apply("llvm.fabs", c.X))
	}
	c.Y = c.X
	return c.Binary(ir.OpFMul, c.X, c.Splat(c.Apply("llvm.dx.rsqrt", dot(c))))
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
