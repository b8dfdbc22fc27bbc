package generic

import (
	"slices"

	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
)

// op is a binary operation on limbs that skips what a zero decides.
func (w *widener) op(op ir.Op, x, y *ir.Value) *ir.Value {
	switch {
	case (op == ir.OpMul || op == ir.OpAnd) && (x.IsZero() || y.IsZero()):
		return w.Module.I32(0)
	case y.IsZero():
		return x
	case x.IsZero() && (op == ir.OpAdd || op == ir.OpOr || op == ir.OpXor):
		return y
	}
	return w.Binary(op, x, y)
}

func (w *widener) by(op ir.Op, x *ir.Value, n int) *ir.Value { return w.op(op, x, w.Module.I32(n)) }

// resize drops limbs or adds zeros, in a copy.
func (w *widener) resize(x limbs, n int) limbs {
	w.Module.Meter.Expand(n)
	out := slices.Repeat(limbs{w.Module.I32(0)}, n)
	copy(out, x)
	return out
}

// wrap clears the bits past width, in place.
func (w *widener) wrap(x limbs, width int) limbs {
	if width%32 != 0 {
		x[len(x)-1] = w.by(ir.OpAnd, x[len(x)-1], 1<<(width%32)-1)
	}
	return x
}

// signExtend returns n limbs that the sign fills to their end.
func (w *widener) signExtend(x limbs, width, n int) limbs {
	out, top, spare := w.resize(x, n), len(x)-1, -width&31
	if top < n {
		out[top] = w.by(ir.OpAShr, w.by(ir.OpShl, x[top], spare), spare)
	}
	for i := top + 1; i < n; i++ {
		out[i] = w.by(ir.OpAShr, out[top], 31)
	}
	return out
}

func (w *widener) choose(condition *ir.Value, x, y limbs) limbs {
	out := make(limbs, len(x))
	for i := range out {
		out[i] = w.Select(condition, x[i], y[i])
	}
	return out
}

func (w *widener) compare(pred ir.Predicate, x, y limbs, width int) (result *ir.Value) {
	unsigned := pred
	if pred >= ir.SGT {
		unsigned, x, y = pred-ir.SGT+ir.UGT, w.signExtend(x, width, len(x)), w.signExtend(y, width, len(y))
	}
	for i := range x {
		if i == len(x)-1 {
			unsigned = pred
		}
		decided := w.Compare(unsigned, x[i], y[i])
		if i == 0 {
			result = decided
		} else {
			result = w.Select(w.Compare(ir.EQ, x[i], y[i]), result, decided)
		}
	}
	return result
}

func (w *widener) arithmetic(v *ir.Value, x, y limbs) limbs {
	width := v.Type.Bits
	switch v.Op {
	case ir.OpAnd, ir.OpOr, ir.OpXor:
		out := make(limbs, len(x))
		for i := range out {
			out[i] = w.op(v.Op, x[i], y[i])
		}
		return out
	case ir.OpAdd, ir.OpSub:
		return w.wrap(w.sum(v.Op, x, y), width)
	case ir.OpMul:
		return w.wrap(w.multiply(x, y), width)
	case ir.OpLShr:
		return w.shift(v.Op, x, y[0])
	case ir.OpAShr:
		x = w.signExtend(x, width, len(x))
		fallthrough
	case ir.OpShl:
		return w.wrap(w.shift(v.Op, x, y[0]), width)
	}
	signed := v.Op == ir.OpSDiv || v.Op == ir.OpSRem
	return w.wrap(cutIntoLimbs(w.Builder, w.Binary(v.Op, w.register(v, v.Operand(0), signed), w.register(v, v.Operand(1), signed))), width)
}

// sum adds or subtracts.
func (w *widener) sum(op ir.Op, x, y limbs) limbs {
	out, carry := make(limbs, len(x)), w.Module.I32(0)
	carried := func(before, operand, after *ir.Value) *ir.Value {
		switch {
		case operand.IsZero() || op == ir.OpAdd && before.IsZero():
			return w.Module.I32(0)
		case op == ir.OpAdd:
			return w.Cast(ir.OpZExt, w.Compare(ir.ULT, after, before), ir.I32)
		}
		return w.Cast(ir.OpZExt, w.Compare(ir.ULT, before, operand), ir.I32)
	}
	for i := range out {
		partial := w.op(op, x[i], y[i])
		out[i] = w.op(op, partial, carry)
		if i < len(out)-1 {
			carry = w.op(ir.OpOr, carried(x[i], y[i], partial), carried(partial, carry, out[i]))
		}
	}
	return out
}

func (w *widener) multiply(x, y limbs) limbs {
	n := len(x)
	total := w.resize(nil, n)
	for i := range n {
		low, high := w.resize(nil, n), w.resize(nil, n)
		for j := 0; i+j < n; j++ {
			low[i+j] = w.op(ir.OpMul, x[i], y[j])
			if i+j+1 < n && !x[i].IsZero() && !y[j].IsZero() {
				high[i+j+1] = highProduct(w.Builder, x[i], y[j])
			}
		}
		total = w.sum(ir.OpAdd, w.sum(ir.OpAdd, total, low), high)
	}
	return total
}

// shift moves whole limbs by each high bit of amount, and then bits between neighbours.
func (w *widener) shift(op ir.Op, x limbs, amount *ir.Value) limbs {
	n, zero := len(x), w.Module.I32(0)
	if n == 1 {
		return limbs{w.op(op, x[0], amount)}
	}
	fill, step, toward, away := zero, 1, ir.OpLShr, ir.OpShl
	switch op {
	case ir.OpShl:
		step, toward, away = -1, away, toward
	case ir.OpAShr:
		fill = w.by(ir.OpAShr, x[n-1], 31)
	}
	moved := func(distance int) limbs {
		out := w.resize(nil, n)
		for i := range out {
			out[i] = fill
			if uint(i+step*distance) < uint(n) {
				out[i] = x[i+step*distance]
			}
		}
		return out
	}
	for distance := 1; distance < n; distance *= 2 {
		x = w.choose(w.Compare(ir.NE, w.by(ir.OpAnd, amount, 32*distance), zero), moved(distance), x)
	}
	within, out := w.by(ir.OpAnd, amount, 31), moved(1)
	for i, neighbour := range out {
		switch {
		case within.IsZero() || neighbour.IsZero():
			neighbour = zero
		case within.Op == ir.OpInt:
			neighbour = w.by(away, neighbour, 32-int(within.Bits))
		default:
			neighbour = w.op(away, w.by(away, neighbour, 1), w.by(ir.OpXor, within, 31))
		}
		out[i] = w.op(ir.OpOr, w.op(toward, x[i], within), neighbour)
	}
	return out
}

// isIntegerIntrinsic reports whether v is a well-formed call that the widener computes.
func isIntegerIntrinsic(v *ir.Value) bool {
	switch v.IntrinsicID() {
	case intrinsic.SMax, intrinsic.SMin, intrinsic.UMax, intrinsic.UMin:
		return v.NumArgs() == 2 && v.Operand(0).Type == v.Type && v.Operand(1).Type == v.Type && v.Type.Scalar().IsInt()
	case intrinsic.Abs, intrinsic.CountBits, intrinsic.LeadingZeros, intrinsic.TrailingZeros, intrinsic.BitReverse:
		return v.NumArgs() > 0 && v.Operand(0).Type == v.Type && v.Type.Scalar().IsInt()
	}
	return false
}

func (w *widener) intrinsic(v *ir.Value) limbs {
	name, width, x := v.IntrinsicID(), v.Type.Bits, w.partsOf(v.Operand(0))
	c, zero, spare := Call{Builder: w.Builder}, w.resize(nil, len(x)), -width&31
	count := w.Module.I32(0)
	switch name {
	case intrinsic.Abs:
		return w.choose(w.compare(ir.SLT, x, zero, width), w.wrap(w.sum(ir.OpSub, zero, x), width), x)
	case intrinsic.BitReverse:
		reversed := make(limbs, len(x))
		for i, limb := range x {
			reversed[len(x)-1-i] = c.Apply(name, limb)
		}
		return w.shift(ir.OpLShr, reversed, w.Module.I32(spare))
	case intrinsic.CountBits:
		for _, limb := range x {
			count = w.Add(count, c.Apply(name, limb))
		}
	case intrinsic.LeadingZeros, intrinsic.TrailingZeros:
		count = w.Module.I32(width)
		// The limb that decides comes last.
		for i := range x {
			limb, skipped := x[i], 32*(len(x)-1-i)-spare
			if name == intrinsic.TrailingZeros {
				limb, skipped = x[len(x)-1-i], skipped+spare
			}
			count = w.Select(w.Compare(ir.EQ, limb, zero[0]), count, w.by(ir.OpAdd, c.Apply(name, limb, w.Module.Bool(true)), skipped))
		}
	default:
		pred, y := ir.UGT, w.partsOf(v.Operand(1))
		if name == intrinsic.SMin || name == intrinsic.SMax {
			pred = ir.SGT
		}
		if name == intrinsic.SMin || name == intrinsic.UMin {
			return w.choose(w.compare(pred, x, y, width), y, x)
		}
		return w.choose(w.compare(pred, x, y, width), x, y)
	}
	return w.resize(limbs{count}, len(x))
}
