package generic

import (
	"math"
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
)

// Expansion says how to compute an intrinsic from simpler operations.
type Expansion struct {
	ID     intrinsic.ID
	Expand func(Call) *ir.Value
}

// Call is a call of an intrinsic, and a builder in front of it.
type Call struct {
	*ir.Builder
	// Name is the intrinsic's, without "llvm." or overloads.
	Name string
	// X, Y and Z are the first arguments.
	X, Y, Z *ir.Value
	// T is the overloaded type.
	T, Result *ir.Type
	Value     *ir.Value
}

// Expand replaces the calls to the intrinsics of a table. An expansion may call
// other intrinsics of the table, and may return nil to leave a call alone.
func Expand(m *ir.Module, table []Expansion) {
	for again := true; again; {
		again = false
		for _, f := range m.Functions() {
			if f.IntrinsicID == intrinsic.None {
				continue
			}
			at := slices.IndexFunc(table, func(e Expansion) bool { return e.ID == f.IntrinsicID })
			if at < 0 {
				continue
			}
			for _, call := range f.Calls() {
				result := table[at].Expand(NewCall(call))
				if result != nil {
					call.ReplaceWith(result)
				}
				again = again || call.IsErased()
			}
			if !f.HasUses() {
				f.Erase()
			}
		}
	}
}

// NewCall prepares the expansion of a call. The verifier has checked its signature.
func NewCall(v *ir.Value) Call {
	c := Call{Builder: ir.Before(v), Name: strings.TrimPrefix(v.Intrinsic(), "llvm."), Value: v, Result: v.Type, T: v.Type}
	for i, arg := range [...]**ir.Value{&c.X, &c.Y, &c.Z} {
		if i < v.NumArgs() {
			*arg = v.Operand(i)
		}
	}
	id := v.IntrinsicID()
	if id == intrinsic.ReduceFAdd || id == intrinsic.ReduceFMul {
		c.T = c.Y.Type
	} else if c.X != nil {
		c.T = c.X.Type
	}
	lane := c.T.Scalar()
	if lane.IsFloat() && lane.Bits > 64 {
		ir.Failf(v, "llvm.%s cannot have the type %s", c.Name, v.ElemType)
	}
	return c
}

// Constant returns argument i, which LLVM requires to be an integer constant.
func (c Call) Constant(i int) uint64 {
	if c.Value.Operand(i).Op != ir.OpInt {
		ir.Failf(c.Value, "argument %d of llvm.%s must be a constant", i+1, c.Name)
	}
	return c.Value.Operand(i).Bits
}

// Apply calls a pure intrinsic whose result and overload are the type of its first argument.
func (c Call) Apply(id intrinsic.ID, args ...*ir.Value) *ir.Value {
	v := c.CallIntrinsic(id, []*ir.Type{args[0].Type}, args[0].Type, args...)
	if v.Type.Scalar().IsFloat() {
		v.Flags = c.FastMath
	}
	return v
}

// Int returns n as a T.
func (c Call) Int(n int64) *ir.Value { return c.Module.Int(c.T, n) }

// Float returns x as a T.
func (c Call) Float(x float64) *ir.Value { return c.Module.Float(c.T, x) }

// Width is the number of bits in a lane of T.
func (c Call) Width() int { return c.T.Scalar().Bits }

// Lane returns lane i of a vector, and a scalar itself.
func (c Call) Lane(v *ir.Value, i int) *ir.Value {
	if v.Type.IsVector() {
		return c.Extract(v, i)
	}
	return v
}

// Splat returns a scalar with the lanes of T.
func (c Call) Splat(v *ir.Value) *ir.Value {
	c.Module.Meter.Expand(c.T.Lanes())
	return composeLanes(c.Builder, c.Module.WithScalar(c.T, v.Type), slices.Repeat([]*ir.Value{v}, c.T.Lanes()))
}

// Reduce combines sum, unless it is nil, with each lane of v in turn.
func (c Call) Reduce(sum, v *ir.Value, combine func(x, y *ir.Value) *ir.Value) *ir.Value {
	c.Module.Meter.Expand(v.Type.Lanes())
	for i := range v.Type.Lanes() {
		lane := c.Lane(v, i)
		if sum == nil {
			sum = lane
		} else {
			sum = combine(sum, lane)
		}
	}
	return sum
}

// Operator returns a binary operation as a function.
func (c Call) Operator(op ir.Op) func(x, y *ir.Value) *ir.Value {
	return func(x, y *ir.Value) *ir.Value { return c.Binary(op, x, y) }
}

// pair ends the expansion of an intrinsic that has two results.
func (c Call) pair(first, second *ir.Value) *ir.Value {
	fields := c.Result.Fields
	if len(fields) != 2 || fields[0] != first.Type || fields[1] != second.Type {
		ir.Failf(c.Value, "llvm.%s cannot have the type %s", c.Name, c.Value.ElemType)
	}
	ReplaceWithMembers(c.Builder, c.Value, first, second)
	return nil
}

// ReplaceWithMembers replaces a struct, and hands its members straight to those who extract them.
func ReplaceWithMembers(b *ir.Builder, v *ir.Value, members ...*ir.Value) {
	for _, user := range v.Users() {
		if user.Op == ir.OpExtractValue && len(user.Indices()) == 1 {
			user.ReplaceWith(members[user.Indices()[0]])
		}
	}
	if v.HasUses() {
		v.ReplaceUses(b.Compose(v.Type, members))
	}
	v.Erase()
}

// expandIntrinsics rewrites the intrinsics that an optimiser makes and that neither DXIL nor SPIR-V has.
//
//	%s = call i32 @llvm.usub.sat.i32(i32 %a, i32 %b)
//	  =>  select (icmp ult %a, %b), 0, (sub %a, %b)
func expandIntrinsics(c *pass.Context) { Expand(c.Module, Expansions) }

// Expansions is the table of expand-intrinsics.
var Expansions = []Expansion{
	{intrinsic.UAddSat, saturate},
	{intrinsic.USubSat, saturate},
	{intrinsic.SAddSat, saturate},
	{intrinsic.SSubSat, saturate},
	{intrinsic.UShlSat, saturate},
	{intrinsic.SShlSat, saturate},
	{intrinsic.UAddOverflow, withOverflow},
	{intrinsic.USubOverflow, withOverflow},
	{intrinsic.UMulOverflow, withOverflow},
	{intrinsic.SAddOverflow, withOverflow},
	{intrinsic.SSubOverflow, withOverflow},
	{intrinsic.SMulOverflow, withOverflow},
	{intrinsic.FunnelLeft, funnelShift},
	{intrinsic.FunnelRight, funnelShift},
	{intrinsic.ByteSwap, swapBytes},
	{intrinsic.SCmp, compareThreeWays},
	{intrinsic.UCmp, compareThreeWays},
	{intrinsic.Expect, firstArgument},
	{intrinsic.ReduceAdd, reduceLanes},
	{intrinsic.ReduceMul, reduceLanes},
	{intrinsic.ReduceAnd, reduceLanes},
	{intrinsic.ReduceOr, reduceLanes},
	{intrinsic.ReduceXor, reduceLanes},
	{intrinsic.ReduceSMax, reduceLanes},
	{intrinsic.ReduceSMin, reduceLanes},
	{intrinsic.ReduceUMax, reduceLanes},
	{intrinsic.ReduceUMin, reduceLanes},
	{intrinsic.ReduceFAdd, reduceLanes},
	{intrinsic.ReduceFMul, reduceLanes},
	{intrinsic.ReduceFMax, reduceLanes},
	{intrinsic.ReduceFMin, reduceLanes},
	{intrinsic.ReduceFMaximum, reduceLanes},
	{intrinsic.ReduceFMinimum, reduceLanes},
	{intrinsic.MatrixMultiply, multiplyMatrices},
	{intrinsic.MatrixTranspose, transpose},
	{intrinsic.CopySign, func(c Call) *ir.Value { return c.copySign(c.X, c.Y) }},
	{intrinsic.IsFPClass, func(c Call) *ir.Value { return c.IsClass(c.X, FloatClass(c.Constant(1))) }},
	{intrinsic.PowI, integerPower},
	{intrinsic.Ldexp, scaleByPowerOfTwo},
	{intrinsic.Frexp, splitExponent},
	{intrinsic.Modf, splitFraction},
	{intrinsic.SinCos, func(c Call) *ir.Value { return c.pair(c.Apply(intrinsic.Sin, c.X), c.Apply(intrinsic.Cos, c.X)) }},
	{intrinsic.Exp10, func(c Call) *ir.Value {
		return c.Apply(intrinsic.Exp2, c.Binary(ir.OpFMul, c.X, c.Float(math.Ln10/math.Ln2)))
	}},
	{intrinsic.Round, roundHalfAway},
	{intrinsic.RoundEven, func(c Call) *ir.Value {
		if c.Name == "roundeven" {
			return nil
		}
		return roundHalfEven(c)
	}},
	{intrinsic.LRound, roundToInteger},
	{intrinsic.LRint, roundToInteger},
	{intrinsic.FPToSISat, convertSaturating},
	{intrinsic.FPToUISat, convertSaturating},
	{intrinsic.Minimum, orderedExtreme},
	{intrinsic.Maximum, orderedExtreme},
	{intrinsic.MinNum, orderedExtreme},
	{intrinsic.MaxNum, orderedExtreme},
	{intrinsic.Canonicalize, func(c Call) *ir.Value { return c.Binary(ir.OpFMul, c.X, c.Float(1)) }},
	{intrinsic.Identity, firstArgument},
}

func firstArgument(c Call) *ir.Value { return c.X }

func reduceLanes(c Call) *ir.Value {
	name := strings.TrimPrefix(c.Name, "vector.reduce.")
	for op := ir.OpAdd; op <= ir.OpFRem; op++ {
		if op.String() == name && c.Y != nil {
			return c.Reduce(c.X, c.Y, c.Operator(op))
		} else if op.String() == name {
			return c.Reduce(nil, c.X, c.Operator(op))
		}
	}
	if name == "fmax" || name == "fmin" {
		name += "num"
	}
	extreme := intrinsic.Lookup("llvm." + strings.TrimPrefix(name, "f"))
	return c.Reduce(nil, c.X, func(x, y *ir.Value) *ir.Value { return c.Apply(extreme, x, y) })
}
