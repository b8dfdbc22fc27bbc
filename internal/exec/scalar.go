package exec

import (
	"math"
	"math/bits"

	"github.com/gpulower/gpulower/internal/exec/arith"
	"github.com/gpulower/gpulower/internal/ir"
)

var intOpcodes = [...]opcode{
	ir.OpAdd: opAdd, ir.OpSub: opSub, ir.OpMul: opMul, ir.OpAnd: opAnd, ir.OpOr: opOr, ir.OpXor: opXor,
	ir.OpShl: opShl, ir.OpLShr: opLShr, ir.OpAShr: opAShr,
}

// binary decodes arithmetic on one lane. As in DXIL, a shift takes only the low bits of its amount.
func (d *decoder) binary(kind ir.Op, t *ir.Type, a, b reg) reg {
	switch {
	case kind >= ir.OpUDiv && kind <= ir.OpSRem:
		return d.integer(arith.Divide(kind), t, t, a, b)
	case kind.IsIntBinary():
		width := intWidth(t)
		amountMask := reg(1)<<bits.Len(uint(width-1)) - 1
		return d.emit(op{code: intOpcodes[kind], spare: uint8(64 - width), a: a, b: b, c: amountMask, imm: arith.Mask(width)})
	case t == ir.Float && kind != ir.OpFRem:
		return d.emit(op{code: opAddSingle + opcode(kind-ir.OpFAdd), a: a, b: b, imm: d.subnormalBits})
	}
	return d.applyFloat(t, arith.FloatOp(kind, t), a, b)
}

// applyFloat is apply for arithmetic whose operands and result have type t.
func (d *decoder) applyFloat(t *ir.Type, f arith.Func, args ...reg) reg {
	keep := d.subnormalBits
	if d.float(t) != ir.Float || keep == keepSubnormals {
		return d.apply(f, args...)
	}
	return d.apply(func(a, b, c uint64) uint64 {
		return arith.Flush(f(arith.Flush(a, keep), arith.Flush(b, keep), arith.Flush(c, keep)), keep)
	}, args...)
}

// intWidth is the width in which a scalar counts as an integer; pointers have 64 bits.
func intWidth(t *ir.Type) int {
	if t.Bits == 0 {
		return 64
	}
	return min(t.Bits, 64)
}

// float checks that t is a floating-point type that the executor has.
func (d *decoder) float(t *ir.Type) *ir.Type {
	if !t.IsFloat() || t.Bits > 64 {
		d.failf("the executor needs half, bfloat, float or double here, not %s", t)
	}
	return t
}

// integer applies f to operands of type t, for a result of another.
func (d *decoder) integer(f arith.IntFunc, t, result *ir.Type, args ...reg) reg {
	width, mask := intWidth(t), arith.Mask(intWidth(result))
	return d.apply(func(a, b, c uint64) uint64 { return f(width, a, b, c) & mask }, args...)
}

func (d *decoder) real(t *ir.Type, x float64) reg { return d.literal(arith.Encode(d.float(t), x)) }

func (d *decoder) negate(t *ir.Type, a reg) reg {
	return d.binary(ir.OpXor, t, a, d.literal(1<<(d.float(t).Bits-1)))
}

func (d *decoder) compare(predicate ir.Predicate, t *ir.Type, a, b []reg) reg {
	if predicate < ir.EQ {
		return d.compareFloats(predicate, t, a[0], b[0])
	}
	switch predicate {
	case ir.UGT, ir.UGE, ir.SGT, ir.SGE:
		predicate, a, b = predicate+ir.ULT-ir.UGT, b, a
	}
	if len(a) > 1 {
		return d.wideCompare(predicate, t, a, b)
	}
	code := [...]opcode{
		ir.EQ: opEqual, ir.NE: opNotEqual, ir.ULT: opLess, ir.ULE: opLessOrEqual, ir.SLT: opSignedLess, ir.SLE: opSignedLessOrEqual,
	}[predicate]
	return d.emit(op{code: code, spare: uint8(64 - intWidth(t)), a: a[0], b: b[0]})
}

func (d *decoder) compareFloats(predicate ir.Predicate, t *ir.Type, a, b reg) reg {
	if d.float(t) == ir.Float {
		return d.emit(op{code: opCompareSingle, spare: uint8(predicate), a: a, b: b, imm: d.subnormalBits})
	}
	return d.apply(func(a, b, _ uint64) uint64 {
		return arith.Bool(predicate&arith.Relation(arith.Decode(t, a), arith.Decode(t, b)) != 0)
	}, a, b)
}

func (d *decoder) truncate(a reg, width int) reg {
	if bits, ok := d.known(a); ok {
		return d.literal(bits & arith.Mask(width))
	}
	if width >= 64 {
		return a
	}
	return d.binary(ir.OpAnd, ir.I64, a, d.literal(arith.Mask(width)))
}

func (d *decoder) signExtend(a reg, from, to int) reg {
	return d.emit(op{code: opSignExtend, spare: uint8(64 - from), a: a, imm: arith.Mask(to)})
}

func (d *decoder) cast(kind ir.Op, from, to *ir.Type, a reg) reg {
	signed := kind == ir.OpFPToSI || kind == ir.OpSIToFP
	switch kind {
	case ir.OpTrunc:
		return d.truncate(a, intWidth(to))
	case ir.OpSExt:
		return d.signExtend(a, intWidth(from), intWidth(to))
	case ir.OpFPTrunc, ir.OpFPExt:
		from, to = d.float(from), d.float(to)
		return d.apply(func(a, _, _ uint64) uint64 { return arith.Encode(to, arith.Decode(from, a)) }, a)
	case ir.OpFPToUI, ir.OpFPToSI:
		from = d.float(from)
		return d.apply(func(a, _, _ uint64) uint64 { return arith.ToInt(arith.Decode(from, a), intWidth(to), signed) }, a)
	case ir.OpUIToFP, ir.OpSIToFP:
		to = d.float(to)
		return d.apply(func(a, _, _ uint64) uint64 { return arith.FromInt(to, a, intWidth(from), signed, math.RoundToEven) }, a)
	case ir.OpPtrToInt, ir.OpPtrToAddr:
		return d.truncate(d.pointerBits(from, a), to.Bits)
	case ir.OpIntToPtr:
		return d.pointerFromBits(to, a)
	}
	return a
}

func isAddress(t *ir.Type) bool { return t.Kind == ir.PointerKind || t.Kind == ir.TargetKind }

// pointerBits returns a scalar as memory holds it, which differs only for a narrow pointer or handle.
func (d *decoder) pointerBits(t *ir.Type, a reg) reg {
	if m := d.machine; isAddress(t) && d.layout.PointerBits(t) < 64 {
		return d.apply(func(a, _, _ uint64) uint64 { return m.narrowPointer(a) }, a)
	}
	return a
}

// pointerFromBits undoes pointerBits.
func (d *decoder) pointerFromBits(t *ir.Type, a reg) reg {
	if m := d.machine; isAddress(t) && d.layout.PointerBits(t) < 64 {
		return d.apply(func(a, _, _ uint64) uint64 { return m.widenPointer(uint64(uint32(a))) }, a)
	}
	return a
}

// widths lists the bits that each register of a scalar or vector holds.
func (d *decoder) widths(t *ir.Type) []int {
	list := make([]int, 0, d.scalars(t))
	for range t.Lanes() {
		list = appendWords(list, t.Scalar().Bits)
	}
	return list
}

func appendWords(widths []int, total int) []int {
	for ; total > 0; total -= 64 {
		widths = append(widths, min(total, 64))
	}
	return widths
}

func (d *decoder) bitcast(regs []reg, from, to *ir.Type) []reg {
	if from.Scalar().Bits == to.Scalar().Bits {
		return regs
	}
	if isAddress(from.Scalar()) || isAddress(to.Scalar()) {
		d.failf("the executor cannot cast %s to %s", from, to)
	}
	return d.regroup(regs, d.widths(from), d.widths(to))
}

// regroup cuts a string of bits anew, from the low end. Bits past its end are zero.
func (d *decoder) regroup(regs []reg, from, to []int) []reg {
	source, taken := 0, 0
	return each(len(to), func(i int) reg {
		result := zero
		for filled := 0; filled < to[i] && source < len(from); {
			down, up, count := taken, filled, min(from[source]-taken, to[i]-filled)
			result = d.apply(func(a, b, _ uint64) uint64 { return a | b>>down&arith.Mask(count)<<up }, result, regs[source])
			if filled, taken = filled+count, taken+count; taken == from[source] {
				source, taken = source+1, 0
			}
		}
		return result
	})
}
