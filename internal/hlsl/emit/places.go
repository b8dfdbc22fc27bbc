package emit

import (
	"slices"

	"github.com/gpulower/gpulower/internal/hlsl/types"
	"github.com/gpulower/gpulower/internal/ir"
)

// place is where a variable, or a part of one, has its value.
type place interface {
	load(e *emitter) value
	store(e *emitter, v value)
	// part returns a field, element, row or lane. The index of a field is a constant.
	part(e *emitter, index *ir.Value) place
	// isConstant reports whether the value is known now.
	isConstant(e *emitter) bool
	eachSlot(visit func(int))
}

// elsewhere has the methods of a place that is in no slot.
type elsewhere struct{}

func (elsewhere) isConstant(*emitter) bool { return false }

func (elsewhere) eachSlot(func(int)) {}

func (elsewhere) store(e *emitter, _ value) { e.failf("this changes an object that is read-only") }

// constantIndex returns an index that is known and in bounds. One that is out of bounds is left to the shader.
func constantIndex(index *ir.Value, t *types.Type) (i int, isKnown bool) {
	return int(index.Bits), index.Op == ir.OpInt && index.Bits < uint64(t.NumParts())
}

// known is a value that never changes.
type known struct {
	elsewhere
	item
}

func (e *emitter) placeOf(v value, t *types.Type) place { return &known{item: item{v, t}} }

func (p *known) load(*emitter) value { return p.value }

func (p *known) isConstant(*emitter) bool { return p.value.isConstant() }

func (p *known) part(e *emitter, index *ir.Value) place {
	t := p.t
	i, isKnown := constantIndex(index, t)
	const mostChoices = 4
	switch {
	case isKnown:
		return e.placeOf(e.partOf(p.value, i), t.Part(i))
	case t.Kind == types.VectorKind:
		return e.placeOf(of(e.laneAt(p.ir, index)), t.Indexed())
	case t.Kind == types.MatrixKind || t.HoldsObjects() || t.Len <= mostChoices && t.Elem.Count() <= 4 && !p.value.isConstant():
		return &choice{base: p, t: t, index: index}
	}
	return e.table(p.value, t).part(e, index)
}

func (e *emitter) laneAt(v, index *ir.Value) *ir.Value {
	switch {
	case !v.Type.IsVector():
		return v
	case index.Op == ir.OpInt:
		return e.lane(v, int(index.Bits%uint64(v.Type.Len)))
	}
	return e.b.Emit(ir.OpExtractElement, v.Type.Elem, v, index)
}

// inSlot is a scalar, vector, matrix or object whose value the emitter keeps.
type inSlot struct {
	t    *types.Type
	slot int
}

func (p *inSlot) load(e *emitter) value { return e.slots[p.slot].value }

func (p *inSlot) store(e *emitter, v value) {
	name := e.slots[p.slot].name
	if name != "" {
		label(v, p.t, name)
	}
	e.set(p.slot, v)
}

func (p *inSlot) part(_ *emitter, index *ir.Value) place { return &within{p, p.t, index} }

func (p *inSlot) isConstant(e *emitter) bool { return p.load(e).isConstant() }

func (p *inSlot) eachSlot(visit func(int)) { visit(p.slot) }

// group is a struct, or an array of objects, whose parts each have a place.
type group struct {
	t     *types.Type
	parts []place
}

func (p *group) load(e *emitter) value {
	return e.fromParts(p.t, func(i int) value { return p.parts[i].load(e) })
}

func (p *group) store(e *emitter, v value) {
	for i, part := range p.parts {
		part.store(e, v.parts[i])
	}
}

func (p *group) part(_ *emitter, index *ir.Value) place {
	i, isKnown := constantIndex(index, p.t)
	if !isKnown {
		return &choice{base: p, t: p.t, index: index}
	}
	return p.parts[i]
}

func (p *group) isConstant(e *emitter) bool {
	return !slices.ContainsFunc(p.parts, func(part place) bool { return !part.isConstant(e) })
}

func (p *group) eachSlot(visit func(int)) {
	for _, part := range p.parts {
		part.eachSlot(visit)
	}
}

// within is a row or lane of a number that is only loaded and stored whole. t is the type of that.
type within struct {
	base  place
	t     *types.Type
	index *ir.Value
}

func (p *within) load(e *emitter) value {
	return e.placeOf(p.base.load(e), p.t).part(e, p.index).load(e)
}

func (p *within) store(e *emitter, v value) {
	whole := e.oriented(p.base.load(e), false)
	i, isKnown := constantIndex(p.index, p.t)
	switch {
	case whole.ir == nil:
		rows := whole.parts
		whole = e.fromParts(p.t, func(row int) value { return of(e.pick(e.isIndex(p.index, row), v.ir, rows[row].ir)) })
	case !whole.ir.Type.IsVector():
		whole = v
	case isKnown:
		whole = of(e.b.InsertMember(whole.ir, v.ir, i))
	case p.index.Op != ir.OpInt:
		whole = of(e.b.Emit(ir.OpInsertElement, whole.ir.Type, whole.ir, v.ir, p.index))
	}
	p.base.store(e, whole)
}

func (p *within) part(_ *emitter, index *ir.Value) place { return &within{p, p.t.Indexed(), index} }

func (p *within) isConstant(e *emitter) bool { return p.index.Op == ir.OpInt && p.base.isConstant(e) }

func (p *within) eachSlot(visit func(int)) { p.base.eachSlot(visit) }

func (e *emitter) isIndex(index *ir.Value, i int) *ir.Value {
	return e.compare(ir.EQ, index, e.m.I32(i))
}

// choice is an element at an index that only the shader knows, among parts that have no address. t is the type of the whole,
// and path leads on from the element.
type choice struct {
	base  place
	t     *types.Type
	index *ir.Value
	path  []*ir.Value
}

func (p *choice) option(e *emitter, i int) (place, *types.Type) {
	option, t := p.base.part(e, e.m.I32(i)), p.t.Indexed()
	for _, index := range p.path {
		option, t = option.part(e, index), t.Part(int(index.Bits))
	}
	return option, t
}

func (p *choice) load(e *emitter) value {
	first, t := p.option(e, 0)
	result := first.load(e)
	for i := 1; i < p.t.NumParts(); i++ {
		option, _ := p.option(e, i)
		result = e.choose(e.isIndex(p.index, i), t, option.load(e), result)
	}
	return result
}

func (p *choice) store(e *emitter, v value) {
	for i := range p.t.NumParts() {
		option, t := p.option(e, i)
		option.store(e, e.choose(e.isIndex(p.index, i), t, v, option.load(e)))
	}
}

func (p *choice) part(_ *emitter, index *ir.Value) place {
	return &choice{p.base, p.t, p.index, append(slices.Clip(p.path), index)}
}

func (p *choice) isConstant(*emitter) bool { return false }

func (p *choice) eachSlot(visit func(int)) { p.base.eachSlot(visit) }

// swizzled is some lanes of a number of type t.
type swizzled struct {
	base  place
	t     *types.Type
	lanes []int
}

func (p *swizzled) load(e *emitter) value {
	if buffer, ok := p.base.(*inBuffer); ok && buffer.canNarrow(p.lanes) {
		return buffer.narrowed(p.lanes).load(e)
	}
	if _, isInMemory := p.base.(*inMemory); isInMemory && len(p.lanes) == 1 {
		return p.scalar(e, 0).load(e)
	}
	whole := p.base.load(e)
	if whole.ir != nil {
		return of(e.shuffle(whole.ir, p.lanes))
	}
	lanes := make([]*ir.Value, len(p.lanes))
	for i, lane := range p.lanes {
		lanes[i] = e.scalarOf(whole, p.t, lane)
	}
	return of(e.vector(lanes))
}

// scalar returns the place of lane i of the swizzle.
func (p *swizzled) scalar(e *emitter, i int) place {
	lane := p.lanes[i]
	switch p.t.Kind {
	case types.MatrixKind:
		return p.base.part(e, e.m.I32(lane/p.t.Columns)).part(e, e.m.I32(lane%p.t.Columns))
	case types.VectorKind:
		return p.base.part(e, e.m.I32(lane))
	}
	return p.base
}

// store leaves the other lanes of memory alone, since another thread may be writing those.
func (p *swizzled) store(e *emitter, v value) {
	buffer, isInBuffer := p.base.(*inBuffer)
	switch {
	case isInBuffer && buffer.canNarrow(p.lanes):
		buffer.narrowed(p.lanes).store(e, v)
	case isInBuffer || hasLanesApart(p.base) || p.t.Kind != types.VectorKind:
		for i := range p.lanes {
			p.scalar(e, i).store(e, of(e.lane(v.ir, i)))
		}
	default:
		lanes := make([]*ir.Value, p.t.Columns)
		for i, lane := range p.lanes {
			lanes[lane] = e.lane(v.ir, i)
		}
		var old *ir.Value
		if len(p.lanes) < len(lanes) {
			old = p.base.load(e).ir
		}
		for i := range lanes {
			if lanes[i] == nil {
				lanes[i] = e.lane(old, i)
			}
		}
		p.base.store(e, of(e.vector(lanes)))
	}
}

func (p *swizzled) part(e *emitter, index *ir.Value) place {
	t := p.t.Scalar.Vector(len(p.lanes))
	i, isKnown := constantIndex(index, t)
	if isKnown {
		return p.scalar(e, i)
	}
	return &within{p, t, index}
}

func (p *swizzled) isConstant(e *emitter) bool { return p.base.isConstant(e) }

func (p *swizzled) eachSlot(visit func(int)) { p.base.eachSlot(visit) }

// hasLanesApart reports whether one lane of a place can be written without the others.
func hasLanesApart(p place) bool {
	switch p.(type) {
	case *inMemory, *inStruct, *atPort:
		return true
	}
	return false
}

// bitField is a field of a struct of type t that holds only some bits of what is stored in it.
type bitField struct {
	place
	t     *types.Type
	index int
}

func (p *bitField) store(e *emitter, v value) { p.place.store(e, e.cutToWidth(p.t, p.index, v)) }
