package exec

import (
	"slices"

	"github.com/gpulower/gpulower/internal/exec/arith"
	"github.com/gpulower/gpulower/internal/exec/layout"
	"github.com/gpulower/gpulower/internal/ir"
)

// value returns the registers of an operand, which the caller must not change. Undefined values are zero.
func (d *decoder) value(v *ir.Value) []reg {
	if v.IsLocal() {
		// Whatever uses a long value does work in step with it.
		d.meter.Expand(len(d.values[v.ID]) / 16)
		return d.values[v.ID]
	}
	switch v.Op {
	case ir.OpInt, ir.OpFloat:
		if words := v.Words(); words != nil {
			return each(len(words), func(i int) reg { return d.literal(words[i]) })
		}
		return []reg{d.literal(v.Bits)}
	case ir.OpGlobal:
		return []reg{d.literal(d.address(v.AsGlobal()))}
	case ir.OpString:
		return each(d.scalars(v.Type), func(i int) reg { return d.literal(uint64(v.Bytes()[i])) })
	case ir.OpAggregate:
		regs := make([]reg, 0, d.scalars(v.Type))
		for _, member := range v.Operands() {
			regs = append(regs, d.value(member)...)
		}
		return regs
	}
	if v.IsConstantExpr() {
		return d.operation(v)
	}
	return make([]reg, d.scalars(v.Type))
}

// operation decodes an instruction that is no phi or terminator, or a constant expression.
func (d *decoder) operation(v *ir.Value) []reg {
	switch v.Op {
	case ir.OpCall:
		return d.call(v)
	case ir.OpAlloca:
		return []reg{d.literal(d.alloca(v))}
	case ir.OpGEP:
		return each(v.Type.Lanes(), func(lane int) reg { return d.gep(v, lane) })
	case ir.OpFence:
		return nil
	}
	var x [3][]reg
	for i := range min(v.NumOperands(), len(x)) {
		x[i] = d.value(v.Operand(i))
	}
	first := v.Operand(0).Type
	switch v.Op {
	case ir.OpLoad:
		return d.loadValue(v.Type, d.resolve(first, x[0][0]))
	case ir.OpStore:
		d.storeValue(first, d.resolve(v.Pointer().Type, x[1][0]), x[0])
		return nil
	case ir.OpAtomicRMW:
		return d.atomic(v.RMW, v.Type, d.resolve(first, x[0][0]), x[1])
	case ir.OpCmpXchg:
		old, swapped := d.compareExchange(v.AccessType(), d.resolve(first, x[0][0]), x[1], x[2])
		return append(old, swapped)
	case ir.OpFreeze:
		return x[0]
	case ir.OpBitCast:
		return d.bitcast(x[0], first, v.Type)
	case ir.OpSelect:
		return each(len(x[1]), func(i int) reg { return d.choose(x[0][i*len(x[0])/len(x[1])], x[1][i], x[2][i]) })
	case ir.OpExtractElement, ir.OpInsertElement, ir.OpShuffleVector, ir.OpExtractValue, ir.OpInsertValue:
		return d.rearrange(v, x)
	}
	var result []reg
	for i := range v.Type.Lanes() {
		result = append(result, d.laneOperation(v, laneOf(x[0], first, i), laneOf(x[1], first, i))...)
	}
	return result
}

// laneOf returns the registers of one lane; an integer of more than 64 bits has several.
func laneOf(regs []reg, t *ir.Type, i int) []reg {
	n := len(regs) / t.Lanes()
	return regs[i*n : (i+1)*n]
}

func (d *decoder) laneOperation(v *ir.Value, a, b []reg) []reg {
	from, to := v.Operand(0).Type.Scalar(), v.Type.Scalar()
	switch {
	case v.Op == ir.OpICmp || v.Op == ir.OpFCmp:
		return []reg{d.compare(v.Pred, from, a, b)}
	case from.Bits > 64 || to.Bits > 64:
		return d.wideOperation(v.Op, from, to, a, b)
	case v.Op.IsBinary():
		return []reg{d.binary(v.Op, to, a[0], b[0])}
	case v.Op.IsCast():
		return []reg{d.cast(v.Op, from, to, a[0])}
	case v.Op == ir.OpFNeg:
		return []reg{d.negate(to, a[0])}
	}
	d.failf("the executor cannot run %s", v.Op)
	return nil
}

func (d *decoder) rearrange(v *ir.Value, x [3][]reg) []reg {
	t := v.Operand(0).Type
	switch v.Op {
	case ir.OpExtractElement:
		n := len(x[0]) / t.Len
		return each(n, func(word int) reg {
			return d.pick(x[1][0], each(t.Len, func(i int) reg { return x[0][i*n+word] }), zero)
		})
	case ir.OpInsertElement:
		n := len(x[1])
		return each(len(x[0]), func(i int) reg { return d.choose(d.equals(x[2][0], uint64(i/n)), x[1][i%n], x[0][i]) })
	case ir.OpShuffleVector:
		both, n := slices.Concat(x[0], x[1]), len(x[0])/t.Len
		return each(len(x[2])*n, func(i int) reg {
			if lane, _ := d.known(x[2][i/n]); lane < uint64(2*t.Len) {
				return both[int(lane)*n+i%n]
			}
			return zero
		})
	}
	start := 0
	for _, i := range v.Indices() {
		_, first := d.layout.Member(t, i)
		start, t = start+first, t.Member(i)
	}
	if v.Op == ir.OpExtractValue {
		return x[0][start:][:d.scalars(t)]
	}
	result := slices.Grow([]reg(nil), d.scalars(v.Type))
	result = append(result, x[0]...)
	copy(result[start:], x[1])
	return result
}

func (d *decoder) alloca(v *ir.Value) uint64 {
	size := d.layout.Of(v.ElemType).Size
	if v.NumOperands() > 0 {
		count, ok := d.known(d.value(v.Operand(0))[0])
		if !ok {
			d.failf("the executor needs an alloca of constant size")
		}
		size = min(size, d.meter.MemoryBytes+1, 1<<31) * int(min(count, 1<<31))
	}
	return d.allocatePrivate(size)
}

func (d *decoder) gep(v *ir.Value, lane int) reg {
	operand := func(i int) reg {
		regs := d.value(v.Operand(i))
		return laneOf(regs, v.Operand(i).Type, lane%v.Operand(i).Type.Lanes())[0]
	}
	pointer, t, constant := operand(0), v.ElemType, int64(0)
	width := d.layout.PointerBits(v.Type.Scalar())
	for i := 1; i < v.NumOperands(); i++ {
		index, bits := operand(i), min(v.Operand(i).Type.Scalar().Bits, width)
		n, isKnown := d.known(index)
		stride := d.layout.Of(t).Size
		if i > 1 {
			if t = layout.Plain(t); t.Kind == ir.StructKind {
				constant, t = constant+int64(d.layout.Of(t).Offsets[n]), t.Fields[n]
				continue
			}
			t = t.Elem
			stride = d.layout.Of(t).Size
		}
		if isKnown {
			constant += ir.SignExtend(n, bits) * int64(stride)
		} else {
			pointer = d.emit(op{code: opScale, spare: uint8(64 - bits), a: pointer, b: index, imm: uint64(stride)})
		}
	}
	return d.offset(pointer, ir.SignExtend(uint64(constant), width))
}

// offset adds a constant to a pointer.
func (d *decoder) offset(pointer reg, n int64) reg {
	if base, ok := d.known(pointer); ok {
		return d.literal(base + uint64(n))
	}
	if n == 0 {
		return pointer
	}
	return d.binary(ir.OpAdd, ir.I64, pointer, d.literal(uint64(n)))
}

// choose is a select.
func (d *decoder) choose(condition, ifTrue, ifFalse reg) reg {
	switch truth, ok := d.known(condition); {
	case ifTrue == ifFalse || ok && truth != 0:
		return ifTrue
	case ok:
		return ifFalse
	}
	return d.emit(op{code: opSelect, a: condition, b: ifTrue, c: ifFalse})
}

func (d *decoder) equals(a reg, n uint64) reg {
	if bits, ok := d.known(a); ok {
		return d.literal(arith.Bool(bits == n))
	}
	return d.emit(op{code: opEqual, a: a, b: d.literal(n)})
}

// pick returns choices[index], or otherwise if there is none.
func (d *decoder) pick(index reg, choices []reg, otherwise reg) reg {
	for i, choice := range choices {
		otherwise = d.choose(d.equals(index, uint64(i)), choice, otherwise)
	}
	return otherwise
}
