package logical

import (
	"math/bits"
	"slices"

	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/passes/internal/address"
)

// span is the numbers from low to high.
type span struct{ low, high int64 }

// reach bounds an offset, if each of its indices has small bounds that are easy to see.
func (l *lowering) reach(at offset) (r span, known bool) {
	r = span{at.constant, at.constant}
	for _, term := range at.terms {
		index, known := l.bounds(term.Index, 4)
		if !known || term.Stride >= 1<<31 {
			return r, false
		}
		r = span{r.low + index.low*term.Stride, r.high + index.high*term.Stride}
	}
	return r, true
}

// bounds knows the forms that the optimiser gives to a choice between constants.
func (l *lowering) bounds(v *ir.Value, depth int) (r span, known bool) {
	const largest = 1 << 14
	if values := l.constantsOf(v); values != nil {
		r = span{values[0].Signed(), values[0].Signed()}
		for _, value := range values {
			r = span{min(r.low, value.Signed()), max(r.high, value.Signed())}
		}
		return r, r.low > -largest && r.high < largest
	}
	switch {
	case depth == 0:
		return r, false
	case v.Op == ir.OpZExt && v.Operand(0).Type == ir.I1:
		return span{0, 1}, true
	case v.Op == ir.OpSExt && v.Operand(0).Type == ir.I1:
		return span{-1, 0}, true
	case v.Op == ir.OpZExt || v.Op == ir.OpSExt || v.Op == ir.OpFreeze:
		r, known = l.bounds(v.Operand(0), depth-1)
		return r, known && (r.low >= 0 || v.Op != ir.OpZExt)
	case !v.Op.IsIntBinary() || v.Type.Bits < 16 || v.Operand(1).Op != ir.OpInt || v.Operand(1).Bits >= largest:
		return r, false
	}
	n := v.Operand(1).Signed()
	switch inner, known := l.bounds(v.Operand(0), depth-1); {
	case v.Op == ir.OpAnd:
		r = span{0, n}
	case v.Op == ir.OpLShr && n == int64(v.Type.Bits-1):
		r = span{0, 1}
	case !known || inner.low < 0:
		return r, false
	case v.Op == ir.OpShl && n < 16:
		r = span{inner.low << n, inner.high << n}
	case v.Op == ir.OpMul:
		r = span{inner.low * n, inner.high * n}
	case v.Op == ir.OpAdd:
		r = span{inner.low + n, inner.high + n}
	case v.Op == ir.OpOr || v.Op == ir.OpXor:
		r = span{0, 1<<bits.Len64(uint64(inner.high|n)) - 1}
	default:
		return r, false
	}
	return r, r.high < largest
}

// constantsOf returns the values of a constant, or of a select, phi or table of constants. It gives nil for anything else.
func (l *lowering) constantsOf(v *ir.Value) []*ir.Value {
	if v.Op != ir.OpInt && v.Op != ir.OpPhi && v.Op != ir.OpSelect && v.Op != ir.OpLoad {
		return nil
	}
	return address.Choices(l.Module, v)
}

// beliesAlign reports whether an offset is a choice among constants that are less aligned than the access says.
func (l *lowering) beliesAlign(at offset) bool {
	return slices.ContainsFunc(at.terms, func(term ir.ScaledIndex) bool {
		return term.Stride < int64(at.align) && slices.ContainsFunc(address.Choices(l.Module, term.Index), func(choice *ir.Value) bool {
			return (at.constant+choice.Signed()*term.Stride)%int64(at.align) != 0
		})
	})
}
