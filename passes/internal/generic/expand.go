package generic

import (
	"math"
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
)

// Expansion says how to compute an intrinsic from simpler operations.
type Expansion struct {
	// Name is the intrinsic's, without "llvm." or overloads.
	Name string
	// Signature has a letter for the result, a colon, and a letter for each argument:
	//
	//	T  the overloaded type: the same wherever it stands, and a scalar or vector of Lane
	//	S  a lane of T
	//	V  a vector of any length, of the lanes of T
	//	i, b  integers or i1, as many as T has lanes
	//	n, B  a scalar integer or i1
	//	c  a constant integer
	//	P  the pair { T, T }
	//	O  the pair { T, b }
	//	E  the pair { T, i }
	Signature string
	Lane      ir.TypeKind
	Expand    func(Call) *ir.Value
}

// AnyNumber is the Lane of an intrinsic that takes integers and floats alike.
const AnyNumber = ir.VoidKind

// Call is an intrinsic call whose signature has been checked, and a builder in front of it.
type Call struct {
	*ir.Builder
	// Name is that of the Expansion.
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
			name, _ := strings.CutPrefix(f.Intrinsic, "llvm.")
			at := slices.IndexFunc(table, func(e Expansion) bool { return e.Name == name })
			if at < 0 {
				continue
			}
			for _, call := range f.Calls() {
				if result := table[at].Expand(table[at].check(call)); result != nil {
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

func (e *Expansion) check(v *ir.Value) Call {
	letters := e.Signature[2:]
	if v.NumArgs() != len(letters) {
		ir.Failf(v, "llvm.%s takes %d arguments", e.Name, len(letters))
	}
	c := Call{Builder: ir.Before(v), Name: e.Name, Value: v, Result: v.Type, T: v.Operand(strings.IndexByte(letters, 'T')).Type}
	args := [...]**ir.Value{&c.X, &c.Y, &c.Z}
	ok := (c.T.Scalar().Kind == e.Lane || e.Lane == AnyNumber && c.Width() > 0) && c.fits(e.Signature[0], v.Type)
	for i := range len(letters) {
		if i < len(args) {
			*args[i] = v.Operand(i)
		}
		ok = ok && c.fits(letters[i], v.Operand(i).Type) && (letters[i] != 'c' || v.Operand(i).Op == ir.OpInt)
	}
	if lane := c.T.Scalar(); !ok || lane.IsFloat() && lane.Bits > 64 {
		ir.Failf(v, "llvm.%s cannot have the type %s", e.Name, v.ElemType)
	}
	return c
}

func (c Call) fits(letter byte, t *ir.Type) bool {
	alike := t == c.Module.WithScalar(c.T, t.Scalar())
	switch letter {
	case 'T':
		return t == c.T
	case 'S':
		return t == c.T.Scalar()
	case 'i':
		return alike && t.Scalar().IsInt()
	case 'V':
		return t.IsVector() && t.Elem == c.T.Scalar()
	case 'b':
		return alike && t.Scalar() == ir.I1
	case 'B':
		return t == ir.I1
	case 'n', 'c':
		return t.IsInt()
	}
	return t.Kind == ir.StructKind && len(t.Fields) == 2 && t.Fields[0] == c.T && c.fits("Tbi"[strings.IndexByte("POE", letter)], t.Fields[1])
}

// Apply calls a pure intrinsic whose result and overload are the type of its first argument.
func (c Call) Apply(name string, args ...*ir.Value) *ir.Value {
	v := c.Intrinsic(name, []*ir.Type{args[0].Type}, ir.PureAttrs, args[0].Type, args...)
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
		if lane := c.Lane(v, i); sum == nil {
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
	{"uadd.sat", "T:TT", ir.IntKind, saturate},
	{"usub.sat", "T:TT", ir.IntKind, saturate},
	{"sadd.sat", "T:TT", ir.IntKind, saturate},
	{"ssub.sat", "T:TT", ir.IntKind, saturate},
	{"ushl.sat", "T:TT", ir.IntKind, saturate},
	{"sshl.sat", "T:TT", ir.IntKind, saturate},
	{"uadd.with.overflow", "O:TT", ir.IntKind, withOverflow},
	{"usub.with.overflow", "O:TT", ir.IntKind, withOverflow},
	{"umul.with.overflow", "O:TT", ir.IntKind, withOverflow},
	{"sadd.with.overflow", "O:TT", ir.IntKind, withOverflow},
	{"ssub.with.overflow", "O:TT", ir.IntKind, withOverflow},
	{"smul.with.overflow", "O:TT", ir.IntKind, withOverflow},
	{"fshl", "T:TTT", ir.IntKind, funnelShift},
	{"fshr", "T:TTT", ir.IntKind, funnelShift},
	{"bswap", "T:T", ir.IntKind, swapBytes},
	{"scmp", "i:TT", ir.IntKind, compareThreeWays},
	{"ucmp", "i:TT", ir.IntKind, compareThreeWays},
	{"expect", "T:TT", ir.IntKind, firstArgument},
	{"vector.reduce.add", "S:T", ir.IntKind, reduceLanes},
	{"vector.reduce.mul", "S:T", ir.IntKind, reduceLanes},
	{"vector.reduce.and", "S:T", ir.IntKind, reduceLanes},
	{"vector.reduce.or", "S:T", ir.IntKind, reduceLanes},
	{"vector.reduce.xor", "S:T", ir.IntKind, reduceLanes},
	{"vector.reduce.smax", "S:T", ir.IntKind, reduceLanes},
	{"vector.reduce.smin", "S:T", ir.IntKind, reduceLanes},
	{"vector.reduce.umax", "S:T", ir.IntKind, reduceLanes},
	{"vector.reduce.umin", "S:T", ir.IntKind, reduceLanes},
	{"vector.reduce.fadd", "S:ST", ir.FloatKind, reduceLanes},
	{"vector.reduce.fmul", "S:ST", ir.FloatKind, reduceLanes},
	{"vector.reduce.fmax", "S:T", ir.FloatKind, reduceLanes},
	{"vector.reduce.fmin", "S:T", ir.FloatKind, reduceLanes},
	{"vector.reduce.fmaximum", "S:T", ir.FloatKind, reduceLanes},
	{"vector.reduce.fminimum", "S:T", ir.FloatKind, reduceLanes},
	{"matrix.multiply", "V:TVccc", AnyNumber, multiplyMatrices},
	{"matrix.transpose", "T:Tcc", AnyNumber, transpose},
	{"copysign", "T:TT", ir.FloatKind, func(c Call) *ir.Value { return c.copySign(c.X, c.Y) }},
	{"is.fpclass", "b:Tc", ir.FloatKind, func(c Call) *ir.Value { return c.IsClass(c.X, FloatClass(c.Y.Bits)) }},
	{"powi", "T:Tn", ir.FloatKind, integerPower},
	{"ldexp", "T:Ti", ir.FloatKind, scaleByPowerOfTwo},
	{"frexp", "E:T", ir.FloatKind, splitExponent},
	{"modf", "P:T", ir.FloatKind, splitFraction},
	{"sincos", "P:T", ir.FloatKind, func(c Call) *ir.Value { return c.pair(c.Apply("llvm.sin", c.X), c.Apply("llvm.cos", c.X)) }},
	{"exp10", "T:T", ir.FloatKind, func(c Call) *ir.Value {
		return c.Apply("llvm.exp2", c.Binary(ir.OpFMul, c.X, c.Float(math.Ln10/math.Ln2)))
	}},
	{"round", "T:T", ir.FloatKind, roundHalfAway},
	{"rint", "T:T", ir.FloatKind, roundHalfEven},
	{"nearbyint", "T:T", ir.FloatKind, roundHalfEven},
	{"lround", "i:T", ir.FloatKind, roundToInteger},
	{"llround", "i:T", ir.FloatKind, roundToInteger},
	{"lrint", "i:T", ir.FloatKind, roundToInteger},
	{"llrint", "i:T", ir.FloatKind, roundToInteger},
	{"fptosi.sat", "i:T", ir.FloatKind, convertSaturating},
	{"fptoui.sat", "i:T", ir.FloatKind, convertSaturating},
	{"minimum", "T:TT", ir.FloatKind, orderedExtreme},
	{"maximum", "T:TT", ir.FloatKind, orderedExtreme},
	{"minimumnum", "T:TT", ir.FloatKind, orderedExtreme},
	{"maximumnum", "T:TT", ir.FloatKind, orderedExtreme},
	{"canonicalize", "T:T", ir.FloatKind, func(c Call) *ir.Value { return c.Binary(ir.OpFMul, c.X, c.Float(1)) }},
	{"arithmetic.fence", "T:T", ir.FloatKind, firstArgument},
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
	name = "llvm." + strings.TrimPrefix(name, "f")
	return c.Reduce(nil, c.X, func(x, y *ir.Value) *ir.Value { return c.Apply(name, x, y) })
}
