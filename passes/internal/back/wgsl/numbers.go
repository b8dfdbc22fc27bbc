package wgsl

import (
	"slices"

	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/passes/internal/back/wgsl/text"
	"github.com/gpulower/gpulower/passes/internal/generic"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// narrowNumbers is wgsl-numbers. legalize-integers can put plain arithmetic of any width into words,
// so this first turns all other operations on such integers into plain ones.
func narrowNumbers(c *pass.Context) {
	m, f := c.Module, soleEntry(c.Module).Function
	generic.Expand(m, expansions)
	if c.WGSL.HalfAsFloat {
		generic.Expand(m, productsOfHalves)
	}
	if !hasOtherNumbers(f) {
		return
	}
	hasProducts := len(m.CallsOf(intrinsic.MatrixProduct)) > 0
	generic.Scalarize(f, func(v *ir.Value) bool { return needsScalars(v) && (!hasProducts || !makesMatrix(v)) })
	var wide wideFunctions
	for v := range f.Instructions() {
		switch {
		case anyType(v, func(t *ir.Type) bool { return t.Scalar() == ir.Double }):
			ir.Failf(v, "WebGPU lacks double")
		case v.Op == ir.OpCmpXchg:
			splitExchange(v)
		case anyType(v, isOddInteger):
			plain := rewriter{ir.Before(v), v, c.WGSL.HalfAsFloat, &wide}.plain()
			if plain != nil {
				v.ReplaceWith(plain)
			}
		}
	}
	generic.LegalizeIntegers(m, false, true)
	if c.WGSL.HalfAsFloat {
		widenHalves(f)
	}
}

// hasOtherNumbers is false for most shaders, which compute only with booleans, words and floats.
func hasOtherNumbers(f *ir.Function) bool {
	isOther := func(t *ir.Type) bool {
		if logical.IsNativeVector(t) {
			t = t.Elem
		}
		return t != ir.I32 && t != ir.Float && t != ir.I1 && (t.Bits > 0 || t.IsComposite())
	}
	for v := range f.Instructions() {
		if anyType(v, isOther) {
			return true
		}
	}
	return false
}

// needsScalars reports whether an operation works on a composite that WGSL lacks, or cannot reinterpret.
func needsScalars(v *ir.Value) bool {
	if v.Op == ir.OpLoad || v.Op == ir.OpStore {
		return false
	}
	return anyType(v, func(t *ir.Type) bool {
		switch {
		case t.IsAggregate():
			return v.Op != ir.OpExtractValue
		case t.IsVector() && !logical.IsNativeVector(t):
			return true
		}
		return isOddInteger(t.Scalar()) || v.Op == ir.OpBitCast && t.Scalar() == ir.Half
	})
}

func makesMatrix(v *ir.Value) bool {
	return v.IntrinsicID() == intrinsic.MatrixProduct || v.Op == ir.OpInsertValue && text.IsMatrix(v.Type) && len(v.Indices()) == 1
}

// productsOfHalves leaves no matrix for widenHalves.
var productsOfHalves = []generic.Expansion{{ID: intrinsic.MatrixProduct, Expand: func(c generic.Call) *ir.Value {
	if !anyType(c.Value, func(t *ir.Type) bool { return t.Scalar() == ir.Half || text.IsMatrix(t) && t.Elem.Elem == ir.Half }) {
		return nil
	}
	return generic.Products[0].Expand(c)
}}}

func isOddInteger(t *ir.Type) bool { return t.IsInt() && t != ir.I1 && t != ir.I32 }

func anyType(v *ir.Value, test func(*ir.Type) bool) bool {
	for i := range v.NumOperands() {
		if test(v.Operand(i).Type) {
			return true
		}
	}
	return test(v.Type)
}

var expansions = []generic.Expansion{
	{ID: intrinsic.NonUniformIndex, Expand: func(c generic.Call) *ir.Value { return c.X }},
	{ID: intrinsic.WaveAllEqual, Expand: func(c generic.Call) *ir.Value {
		equal := ir.EQ
		if c.T.Scalar().IsFloat() {
			equal = ir.OEQ
		}
		same := c.Compare(equal, c.X, logical.CallAmongLanes(c.Builder, c.Value, intrinsic.WaveReadFirstLane, c.T, c.X))
		return logical.Lanewise(c.Builder, same, func(lane *ir.Value) *ir.Value {
			return logical.CallAmongLanes(c.Builder, c.Value, intrinsic.WaveAll, ir.I1, lane)
		})
	}},
}

// splitExchange leaves only the old value to be taken from a cmpxchg.
func splitExchange(v *ir.Value) {
	b := ir.After(v)
	users := v.Users()
	old := b.Extract(v, 0)
	for _, user := range users {
		if user.Op != ir.OpExtractValue {
			ir.Failf(user, "the result of cmpxchg can only be taken apart")
		} else if user.Indices()[0] == 0 {
			user.ReplaceWith(old)
		} else {
			user.ReplaceWith(b.Compare(ir.EQ, old, v.Operand(1)))
		}
	}
}

// widenHalves computes in f32 what was half.
func widenHalves(f *ir.Function) {
	generic.Retype(f, func(t *ir.Type) *ir.Type { return generic.HalfToFloat(f.Module, t) })
	for v := range f.Instructions() {
		hasHalf := func(t *ir.Type) bool { return t.Scalar() == ir.Half }
		if v.IntrinsicID() != intrinsic.None && (hasHalf(v.ElemType.Elem) || slices.ContainsFunc(v.ElemType.Fields, hasHalf)) {
			v.ReplaceWith(logical.Call(ir.Before(v), v.IntrinsicID(), v.Type, v.Args()...))
		}
	}
}

// rewriter replaces one scalar operation on integers that WGSL lacks.
type rewriter struct {
	*ir.Builder
	v           *ir.Value
	halfAsFloat bool
	wide        *wideFunctions
}

// plain returns nil for an operation that is plain already.
func (r rewriter) plain() *ir.Value {
	v, m := r.v, r.Module
	if v.NumOperands() == 0 {
		return nil
	}
	x := v.Operand(0)
	op := v.Op
	switch {
	case op == ir.OpBitCast && v.Type == ir.Half && r.halfAsFloat:
		return r.Cast(ir.OpFPTrunc, logical.FromHalfBits(r.Builder, x), ir.Half)
	case op == ir.OpBitCast && v.Type == ir.Half:
		return r.Extract(r.Cast(ir.OpBitCast, r.Resize(x, ir.I32, false), m.VectorOf(ir.Half, 2)), 0)
	case op == ir.OpBitCast && x.Type == ir.Half && r.halfAsFloat:
		pair := r.InsertMember(m.Zero(m.VectorOf(ir.Float, 2)), r.Cast(ir.OpFPExt, x, ir.Float), 0)
		return r.Resize(logical.Call(r.Builder, intrinsic.PackHalf2x16, ir.I32, pair), v.Type, false)
	case op == ir.OpBitCast && x.Type == ir.Half:
		pair := r.InsertMember(m.Zero(m.VectorOf(ir.Half, 2)), x, 0)
		return r.Resize(r.Cast(ir.OpBitCast, pair, ir.I32), v.Type, false)
	case op >= ir.OpUDiv && op <= ir.OpSRem && v.Type.Bits > 32:
		return r.divide(x, v.Operand(1))
	case (op == ir.OpUIToFP || op == ir.OpSIToFP) && x.Type.Bits > 32:
		size, negative := r.magnitude(x, op == ir.OpSIToFP)
		number := r.Call(r.toFloatFunction(), r.words(size))
		return r.Cast(ir.OpFPTrunc, r.Select(negative, r.Emit(ir.OpFNeg, ir.Float, number), number), v.Type)
	case (op == ir.OpFPToUI || op == ir.OpFPToSI) && v.Type.Bits > 32:
		number := r.Cast(ir.OpFPExt, x, ir.Float)
		size := r.joined(r.Call(r.fromFloatFunction(), logical.Call(r.Builder, intrinsic.FAbs, ir.Float, number)), 0)
		return r.Resize(r.negateIf(r.Compare(ir.OLT, number, m.Zero(ir.Float)), size), v.Type, false)
	case op == ir.OpCall:
		return r.call(v.IntrinsicID(), x)
	}
	return nil
}

func (r rewriter) low(x *ir.Value) *ir.Value { return r.Resize(x, ir.I32, false) }

func (r rewriter) high(x *ir.Value) *ir.Value {
	return r.low(r.Binary(ir.OpLShr, x, r.Module.Int(x.Type, 32)))
}

func (r rewriter) words(x *ir.Value) *ir.Value {
	return r.Compose(r.Module.VectorOf(ir.I32, 2), []*ir.Value{r.low(x), r.high(x)})
}

func (r rewriter) join(low, high *ir.Value) *ir.Value {
	return generic.SliceBits(r.Builder, []*ir.Value{low, high}, 0, ir.I64)
}

func (r rewriter) joined(words *ir.Value, first int) *ir.Value {
	return r.join(r.Extract(words, first), r.Extract(words, first+1))
}

func (r rewriter) negateIf(negative, x *ir.Value) *ir.Value {
	if negative.IsZero() {
		return x
	}
	return r.Select(negative, r.Binary(ir.OpSub, r.Module.Zero(x.Type), x), x)
}

// magnitude returns the size of an integer as an i64, and whether it is negative.
func (r rewriter) magnitude(x *ir.Value, signed bool) (size, negative *ir.Value) {
	if x.Type.Bits > 64 {
		ir.Failf(r.v, "%s of %s cannot be lowered: it needs more than 64 bits", r.v.Op, x.Type)
	}
	x, negative = r.Resize(x, ir.I64, signed), r.Module.Bool(false)
	if signed {
		negative = r.Compare(ir.SLT, x, r.Module.Zero(ir.I64))
	}
	return r.negateIf(negative, x), negative
}

func (r rewriter) divide(x, y *ir.Value) *ir.Value {
	signed := r.v.Op == ir.OpSDiv || r.v.Op == ir.OpSRem
	dividend, negativeDividend := r.magnitude(x, signed)
	divisor, negativeDivisor := r.magnitude(y, signed)
	both := r.Call(r.divideFunction(), r.words(dividend), r.words(divisor))
	if r.v.Op == ir.OpURem || r.v.Op == ir.OpSRem {
		return r.Resize(r.negateIf(negativeDividend, r.joined(both, 2)), r.v.Type, false)
	}
	return r.Resize(r.negateIf(r.Binary(ir.OpXor, negativeDividend, negativeDivisor), r.joined(both, 0)), r.v.Type, false)
}

func (r rewriter) call(id intrinsic.ID, x *ir.Value) *ir.Value {
	m, t := r.Module, x.Type
	count := func(id intrinsic.ID, x *ir.Value) *ir.Value {
		return r.low(logical.Call(r.Builder, id, t, x, m.Bool(false)))
	}
	switch {
	case id == intrinsic.FirstBitLow:
		return r.Resize(r.Select(r.Compare(ir.EQ, x, m.Zero(t)), m.I32(-1), count(intrinsic.TrailingZeros, x)), r.v.Type, true)
	case id == intrinsic.FirstBitUHigh || id == intrinsic.FirstBitSHigh:
		if id == intrinsic.FirstBitSHigh {
			x = r.Binary(ir.OpXor, x, r.Binary(ir.OpAShr, x, m.Int(t, int64(t.Bits-1))))
		}
		return r.Resize(r.Binary(ir.OpSub, m.I32(t.Bits-1), count(intrinsic.LeadingZeros, x)), r.v.Type, true)
	case !id.Has(intrinsic.Convergent) || r.v.Type != t:
		return nil
	case t.Bits < 32:
		return r.Resize(r.across(id, r.Resize(x, ir.I32, id == intrinsic.WaveMin || id == intrinsic.WaveMax)), t, false)
	}
	return r.wideWaveCall(id, x)
}

// across repeats the current wave operation, or one like it, on a word.
func (r rewriter) across(id intrinsic.ID, word *ir.Value) *ir.Value {
	args := r.v.Args()
	args[0] = word
	return logical.CallAmongLanes(r.Builder, r.v, id, ir.I32, args...)
}

func (r rewriter) wideWaveCall(id intrinsic.ID, x *ir.Value) *ir.Value {
	m := r.Module
	switch id {
	case intrinsic.WaveProduct, intrinsic.WaveUProduct, intrinsic.WavePrefixProduct, intrinsic.WavePrefixUProduct:
		ir.Failf(r.v, "WebGPU lacks a product of 64-bit integers across a wave")
	case intrinsic.WaveSum, intrinsic.WaveUSum, intrinsic.WavePrefixSum, intrinsic.WavePrefixUSum:
		// Pieces of 16 bits leave room for the carries of 128 lanes.
		part := func(word *ir.Value, shift int64) *ir.Value {
			return r.Binary(ir.OpShl, r.Resize(r.across(id, word), ir.I64, false), m.Int(ir.I64, shift))
		}
		lowest, middle := r.Binary(ir.OpAnd, r.low(x), m.I32(0xFFFF)), r.Binary(ir.OpLShr, r.low(x), m.I32(16))
		return r.Add(r.Add(part(lowest, 0), part(middle, 16)), part(r.high(x), 32))
	case intrinsic.WaveMin, intrinsic.WaveUMin, intrinsic.WaveMax, intrinsic.WaveUMax:
		// Only the lanes that have the best high word compete for the low one.
		onLow, worst := intrinsic.WaveUMax, m.I32(0)
		if id == intrinsic.WaveMin || id == intrinsic.WaveUMin {
			onLow, worst = intrinsic.WaveUMin, m.I32(-1)
		}
		best := r.across(id, r.high(x))
		return r.join(r.across(onLow, r.Select(r.Compare(ir.EQ, best, r.high(x)), r.low(x), worst)), best)
	}
	return r.join(r.across(id, r.low(x)), r.across(id, r.high(x)))
}
