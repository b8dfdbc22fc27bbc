package exec

import (
	"github.com/gpulower/gpulower/internal/exec/arith"
	"github.com/gpulower/gpulower/internal/exec/layout"
	"github.com/gpulower/gpulower/internal/ir"
)

// eachPart visits the scalars of a value in memory. A vector whose lanes are not whole bytes is one part.
func (d *decoder) eachPart(t *ir.Type, offset int, visit func(part *ir.Type, offset int)) {
	switch t = layout.Plain(t); {
	case d.layout.Of(t).Scalars == 0:
	case t.IsAggregate() || t.IsVector() && t.Elem.Bits%8 == 0:
		d.meter.Step(t.NumMembers())
		for i := range t.NumMembers() {
			start, _ := d.layout.Member(t, i)
			d.eachPart(t.Member(i), offset+start, visit)
		}
	default:
		visit(t, offset)
	}
}

// words lists the widths of the accesses that move a part.
func (d *decoder) words(part *ir.Type) []int {
	return appendWords(nil, part.Lanes()*d.layout.Bits(part.Scalar()))
}

// placement moves the offset of a scalar to where memory has it, or to -1 if that is nowhere.
type placement func(offset int) int

func inPlace(offset int) int { return offset }

func (d *decoder) loadValue(t *ir.Type, pointer reg) []reg { return d.loadPlaced(t, pointer, inPlace) }

func (d *decoder) loadPlaced(t *ir.Type, pointer reg, place placement) []reg {
	result := make([]reg, 0, d.scalars(t))
	d.eachPart(t, 0, func(part *ir.Type, offset int) {
		widths := d.words(part)
		words := each(len(widths), func(i int) reg {
			at := place(offset + 8*i)
			if at < 0 {
				return zero
			}
			d.counted -= slowSteps
			word := d.emit(op{code: opLoad, a: pointer, c: reg(widths[i]+7) / 8, imm: uint64(at)})
			if widths[i]%8 != 0 {
				return d.truncate(word, widths[i])
			}
			return d.pointerFromBits(part, word)
		})
		if part.IsVector() {
			words = d.regroup(words, widths, d.widths(part))
		}
		result = append(result, words...)
	})
	return result
}

// eachWord cuts a value into the accesses that store it.
func (d *decoder) eachWord(t *ir.Type, value []reg, visit func(offset, size int, word reg)) {
	d.eachPart(t, 0, func(part *ir.Type, offset int) {
		widths, n := d.words(part), d.layout.Of(part).Scalars
		words := value[:n]
		if value = value[n:]; part.IsVector() {
			words = d.regroup(words, d.widths(part), widths)
		}
		for i, word := range words {
			visit(offset+8*i, (widths[i]+7)/8, d.pointerBits(part, word))
		}
	})
}

func (d *decoder) storeValue(t *ir.Type, pointer reg, value []reg) {
	d.storePlaced(t, pointer, value, inPlace)
}

func (d *decoder) storePlaced(t *ir.Type, pointer reg, value []reg, place placement) {
	d.eachWord(t, value, func(offset, size int, word reg) {
		if at := place(offset); at >= 0 {
			d.counted -= slowSteps
			d.put(op{code: opStore, a: pointer, b: word, c: reg(size), imm: uint64(at)})
		}
	})
}

func (d *decoder) copyMemory(to, from, size reg) {
	m := d.machine
	d.native(func(t *thread) { m.move(t, t.regs[to], t.regs[from], t.regs[size]) })
}

// atomic returns the old value. Threads take turns, so a load and a store suffice.
func (d *decoder) atomic(kind ir.RMW, t *ir.Type, pointer reg, operand []reg) []reg {
	if t.Scalar().Bits > 64 {
		d.failf("the executor has no atomics of more than 64 bits")
	}
	old := d.loadValue(t, pointer)
	d.storeValue(t, pointer, each(len(old), func(i int) reg { return d.combine(kind, t.Scalar(), old[i], operand[i]) }))
	return old
}

// combine computes what an atomicrmw stores.
func (d *decoder) combine(kind ir.RMW, t *ir.Type, old, operand reg) reg {
	if kind == ir.RMWXchg {
		return operand
	}
	if f := floatCombiner(kind); f != nil {
		return d.applyFloat(t, arith.Binary(t, f), old, operand)
	}
	return d.integer(intCombiner(kind), t, t, old, operand)
}

func floatCombiner(kind ir.RMW) func(x, y float64) float64 {
	switch kind {
	case ir.RMWFAdd:
		return func(x, y float64) float64 { return x + y }
	case ir.RMWFSub:
		return func(x, y float64) float64 { return x - y }
	case ir.RMWFMax:
		return arith.MaxNum
	case ir.RMWFMin:
		return arith.MinNum
	case ir.RMWFMaximum:
		return func(x, y float64) float64 { return max(x, y) }
	case ir.RMWFMinimum:
		return func(x, y float64) float64 { return min(x, y) }
	}
	return nil
}

func intCombiner(kind ir.RMW) arith.IntFunc {
	return [...]arith.IntFunc{
		ir.RMWAdd:  func(_ int, a, b, _ uint64) uint64 { return a + b },
		ir.RMWSub:  func(_ int, a, b, _ uint64) uint64 { return a - b },
		ir.RMWAnd:  func(_ int, a, b, _ uint64) uint64 { return a & b },
		ir.RMWNand: func(_ int, a, b, _ uint64) uint64 { return ^(a & b) },
		ir.RMWOr:   func(_ int, a, b, _ uint64) uint64 { return a | b },
		ir.RMWXor:  func(_ int, a, b, _ uint64) uint64 { return a ^ b },
		ir.RMWMax:  arith.SMax, ir.RMWMin: arith.SMin, ir.RMWUMax: arith.UMax, ir.RMWUMin: arith.UMin,
		ir.RMWUIncWrap: func(_ int, a, b, _ uint64) uint64 { return (a + 1) * arith.Bool(a < b) },
		ir.RMWUDecWrap: func(_ int, a, b, _ uint64) uint64 { return min(a-1, b) },
		ir.RMWUSubCond: func(_ int, a, b, _ uint64) uint64 { return a - b*arith.Bool(a >= b) },
		ir.RMWUSubSat:  arith.Saturating(ir.OpSub, false),
	}[kind]
}

func (d *decoder) compareExchange(t *ir.Type, pointer reg, expected, replacement []reg) (old []reg, swapped reg) {
	old = d.loadValue(t, pointer)
	swapped = d.compare(ir.EQ, t, old, expected)
	d.when(swapped, func() { d.storeValue(t, pointer, replacement) })
	return old, swapped
}
