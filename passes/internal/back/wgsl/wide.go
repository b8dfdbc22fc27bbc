package wgsl

import (
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// wideFunctions are those for the operations on 64-bit integers that are too long to repeat. Each is made on first use.
// They take and give an integer as a vector of its words, the low one first.
type wideFunctions struct{ divide, toFloat, fromFloat *ir.Function }

func (r rewriter) within(b *ir.Builder) rewriter {
	r.Builder = b
	return r
}

// divideFunction gives the quotient and then the remainder, by long division.
func (r rewriter) divideFunction() *ir.Function {
	if r.wide.divide != nil {
		return r.wide.divide
	}
	m := r.Module
	pair, four := m.VectorOf(ir.I32, 2), m.VectorOf(ir.I32, 4)
	f, start := newFunction(m, "divide_64", r.v.Pos, four, parameter{"dividend", pair}, parameter{"divisor", pair})
	f.Attrs, r.wide.divide = ir.PureAttrs, f
	dividend, divisor := r.within(start).joined(f.Params[0], 0), r.within(start).joined(f.Params[1], 0)
	b, end := inNewBlock(f, "step"), inNewBlock(f, "end")
	start.Br(b.Block())
	step, quotient, remainder := ir.Named("bit", b.Phi(ir.I32)), ir.Named("quotient", b.Phi(ir.I64)), ir.Named("remainder", b.Phi(ir.I64))
	one := m.Int(ir.I64, 1)
	// The dividend's bits leave the quotient at the top, as the result's enter it at the bottom.
	doubled := b.Binary(ir.OpOr, b.Binary(ir.OpShl, remainder, one), b.Binary(ir.OpLShr, quotient, m.Int(ir.I64, 63)))
	fits := b.Binary(ir.OpOr, b.Compare(ir.SLT, remainder, m.Zero(ir.I64)), b.Compare(ir.UGE, doubled, divisor))
	nextQuotient := b.Binary(ir.OpOr, b.Binary(ir.OpShl, quotient, one), b.Cast(ir.OpZExt, fits, ir.I64))
	nextRemainder := b.Select(fits, b.Binary(ir.OpSub, doubled, divisor), doubled)
	nextStep := b.Add(step, m.I32(1))
	phis := [][3]*ir.Value{{step, m.I32(0), nextStep}, {quotient, dividend, nextQuotient}, {remainder, m.Zero(ir.I64), nextRemainder}}
	for _, edges := range phis {
		edges[0].AddIncoming(edges[1], start.Block())
		edges[0].AddIncoming(edges[2], b.Block())
	}
	b.CondBr(b.Compare(ir.ULT, nextStep, m.I32(64)), b.Block(), end.Block())
	r = r.within(end)
	r.Ret(r.Compose(four, []*ir.Value{r.low(nextQuotient), r.high(nextQuotient), r.low(nextRemainder), r.high(nextRemainder)}))
	return f
}

// toFloatFunction converts an integer without a sign. The bits below the top word only decide how that rounds.
func (r rewriter) toFloatFunction() *ir.Function {
	if r.wide.toFloat != nil {
		return r.wide.toFloat
	}
	m := r.Module
	f, b := newFunction(m, "float_from_64", r.v.Pos, ir.Float, parameter{"words", m.VectorOf(ir.I32, 2)})
	f.Attrs, r.wide.toFloat = ir.PureAttrs, f
	low, high := b.Extract(f.Params[0], 0), b.Extract(f.Params[0], 1)
	returnIf(b, b.Compare(ir.EQ, high, m.I32(0)), b.Cast(ir.OpUIToFP, low, ir.Float))
	zeros := ir.Named("zeros", logical.Call(b, intrinsic.LeadingZeros, ir.I32, high, m.Bool(false)))
	fromLow := b.Binary(ir.OpLShr, b.Binary(ir.OpLShr, low, m.I32(1)), b.Binary(ir.OpSub, m.I32(31), zeros))
	isInexact := b.Compare(ir.NE, b.Binary(ir.OpShl, low, zeros), m.I32(0))
	top := b.Binary(ir.OpOr, b.Binary(ir.OpOr, b.Binary(ir.OpShl, high, zeros), fromLow), b.Cast(ir.OpZExt, isInexact, ir.I32))
	const exponentBias, fractionBits = 127, 23
	scale := b.Binary(ir.OpShl, b.Binary(ir.OpSub, m.I32(exponentBias+32), zeros), m.I32(fractionBits))
	b.Ret(b.Binary(ir.OpFMul, b.Cast(ir.OpUIToFP, top, ir.Float), b.Cast(ir.OpBitCast, scale, ir.Float)))
	return f
}

// fromFloatFunction converts a float that is not negative.
func (r rewriter) fromFloatFunction() *ir.Function {
	if r.wide.fromFloat != nil {
		return r.wide.fromFloat
	}
	m := r.Module
	f, b := newFunction(m, "float_to_64", r.v.Pos, m.VectorOf(ir.I32, 2), parameter{"number", ir.Float})
	f.Attrs, r.wide.fromFloat = ir.PureAttrs, f
	word := m.Float(ir.Float, 1<<32)
	high := ir.Named("high", logical.Call(b, intrinsic.Floor, ir.Float, b.Binary(ir.OpFDiv, f.Params[0], word)))
	low := b.Binary(ir.OpFSub, f.Params[0], b.Binary(ir.OpFMul, high, word))
	b.Ret(logical.Join(b, []*ir.Value{b.Cast(ir.OpFPToUI, low, ir.I32), b.Cast(ir.OpFPToUI, high, ir.I32)}))
	return f
}
