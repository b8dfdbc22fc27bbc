package exec

import (
	"math/bits"

	"github.com/gpulower/gpulower/internal/exec/arith"
	"github.com/gpulower/gpulower/internal/ir"
)

// The optimiser makes integers of more than 64 bits when it merges lanes or sums
// a loop in closed form. Each is a list of words, the low one first.

func readRegs(t *thread, regs []reg) []uint64 {
	words := make([]uint64, len(regs))
	for i, r := range regs {
		words[i] = t.regs[r]
	}
	return words
}

// topWidth is how many bits the last word of an integer has.
func topWidth(t *ir.Type) int { return (t.Bits-1)%64 + 1 }

// extended returns an integer as n whole words.
func (d *decoder) extended(t *ir.Type, a []reg, n int, signed bool) []reg {
	last := len(a) - 1
	top, rest := a[last], zero
	if signed {
		top = d.signExtend(top, topWidth(t), 64)
		rest = d.binary(ir.OpAShr, ir.I64, top, d.literal(63))
	}
	return each(n, func(i int) reg {
		if i < last {
			return a[i]
		} else if i == last {
			return top
		}
		return rest
	})
}

func (d *decoder) wideOperation(kind ir.Op, from, to *ir.Type, a, b []reg) []reg {
	n := d.scalars(to)
	var result []reg
	switch kind {
	case ir.OpTrunc, ir.OpZExt, ir.OpSExt:
		result = d.extended(from, a, n, kind == ir.OpSExt)
	case ir.OpAnd, ir.OpOr, ir.OpXor:
		result = each(n, func(i int) reg { return d.binary(kind, ir.I64, a[i], b[i]) })
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpShl, ir.OpLShr, ir.OpAShr:
		// A second run of words supplies what a right shift brings in.
		a, out, meter := d.extended(from, a, 2*n, kind == ir.OpAShr), d.newRegs(to), d.meter
		d.native(func(t *thread) {
			meter.Step(n * n)
			for i, word := range wideArithmetic(kind, readRegs(t, a), readRegs(t, b)) {
				t.regs[out[i]] = word
			}
		})
		result = append(result, out...)
	default:
		d.failf("the executor cannot run %s on more than 64 bits", kind)
	}
	result[n-1] = d.truncate(result[n-1], topWidth(to))
	return result
}

func wideArithmetic(kind ir.Op, a, b []uint64) []uint64 {
	out := make([]uint64, len(b))
	words, rest := int(b[0]/64%uint64(len(b))), b[0]%64
	var carry uint64
	for i := range out {
		switch kind {
		case ir.OpAdd:
			out[i], carry = bits.Add64(a[i], b[i], carry)
		case ir.OpSub:
			out[i], carry = bits.Sub64(a[i], b[i], carry)
		case ir.OpMul:
			addProduct(out[i:], a, b[i])
		case ir.OpShl:
			if i >= words {
				out[i], carry = a[i-words]<<rest|carry, a[i-words]>>(64-rest)
			}
		default:
			out[i] = arith.FunnelRight(64, a[i+words+1], a[i+words], rest)
		}
	}
	return out
}

func addProduct(sum, a []uint64, factor uint64) {
	var carry uint64
	for i := range sum {
		high, low := bits.Mul64(a[i], factor)
		low, first := bits.Add64(low, carry, 0)
		low, second := bits.Add64(low, sum[i], 0)
		sum[i], carry = low, high+first+second
	}
}

// wideCompare lets the highest words that differ decide.
func (d *decoder) wideCompare(predicate ir.Predicate, t *ir.Type, a, b []reg) reg {
	signed, last := predicate >= ir.SGT, len(a)-1
	a, b = d.extended(t, a, len(a), signed), d.extended(t, b, len(b), signed)
	unsigned := predicate
	if signed {
		unsigned -= ir.SGT - ir.UGT
	}
	result := d.compare(unsigned, ir.I64, a[:1], b[:1])
	for i := 1; i <= last; i++ {
		test := unsigned
		if i == last {
			test = predicate
		}
		result = d.choose(d.compare(ir.EQ, ir.I64, a[i:i+1], b[i:i+1]), result, d.compare(test, ir.I64, a[i:i+1], b[i:i+1]))
	}
	return result
}
