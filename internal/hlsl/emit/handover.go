package emit

import (
	"slices"

	"github.com/gpulower/gpulower/internal/hlsl/tree"
	"github.com/gpulower/gpulower/internal/hlsl/types"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

// inStruct is a part of a struct that shaders hand each other, which lies in memory as one variable.
type inStruct struct {
	elsewhere
	t    *types.Type
	root *ir.Value
	path []*ir.Value
	// Within a matrix, which is an array of scalars, the path ends in the first lane of a row. step leads to the next.
	step       int
	isReadOnly bool
}

// inStructAs returns the scalar in which such a struct holds s.
func inStructAs(s types.Scalar) types.Scalar {
	if s == types.Min16Float {
		return types.Float
	}
	return inCell(s)
}

func (e *emitter) structType(t *types.Type) *ir.Type {
	e.m.Meter.Expand(1)
	switch {
	case t.HoldsObjects():
		e.failf("a %s cannot be handed to another shader, since it holds more than numbers", t)
	case t.Kind == types.ArrayKind:
		return e.m.ArrayOf(e.structType(t.Elem), t.Len)
	case t.Kind == types.MatrixKind:
		return e.m.ArrayOf(inStructAs(t.Scalar).IR(), t.Count())
	case t.Kind == types.StructKind:
		fields := make([]*ir.Type, t.NumParts())
		for i := range fields {
			fields[i] = e.structType(t.Part(i))
		}
		return e.m.StructOf(fields...)
	}
	return e.lanesOf(inStructAs(t.Scalar).IR(), t.Columns)
}

// handedOver returns the place of a parameter that another shader fills.
func (e *emitter) handedOver(param *tree.Variable, space int) place {
	g := e.m.NewGlobal(param.Name, e.structType(param.Type), space)
	g.Pos = e.b.Pos
	if space == shader.HitAttributeSpace {
		e.entry.AttributeSize = e.packed.Size(param.Type)
	} else {
		e.entry.PayloadSize = e.packed.Size(param.Type)
	}
	return &inStruct{t: param.Type, root: &g.Value, isReadOnly: !param.Out}
}

// forHandingOver copies a struct to the stack.
func (e *emitter) forHandingOver(t *types.Type, v value) *inStruct {
	p := &inStruct{t: t, root: ir.AtStart(e.f.Entry()).Alloca(e.structType(t))}
	p.store(e, v)
	return p
}

func (p *inStruct) part(e *emitter, index *ir.Value) place {
	inner := *p
	inner.t, inner.step = p.t.Part(int(index.Bits)), 0
	if index.Op == ir.OpInt {
		index = e.m.I32(int(index.Bits % uint64(p.t.NumParts())))
	}
	switch last := len(p.path) - 1; {
	case p.t.Kind == types.MatrixKind && e.packed.IsRowMajor(p.t):
		index, inner.step = e.binary(ir.OpMul, index, e.m.I32(p.t.Columns)), 1
	case p.t.Kind == types.MatrixKind:
		inner.step = p.t.Rows
	case p.step > 0:
		index, inner.path = e.binary(ir.OpAdd, p.path[last], e.binary(ir.OpMul, index, e.m.I32(p.step))), p.path[:last]
	case p.t.Kind == types.VectorKind && p.t.Columns == 1:
		return &inner
	}
	inner.path = append(slices.Clip(inner.path), index)
	return &inner
}

func (p *inStruct) address(e *emitter) *ir.Value {
	return e.b.GEP(p.root.ElemType, p.root, append([]*ir.Value{e.m.I32(0)}, p.path...)...)
}

func (p *inStruct) load(e *emitter) value {
	switch {
	case hasParts(p.t):
		return e.fromParts(p.t, func(i int) value { return p.part(e, e.m.I32(i)).load(e) })
	case p.step > 0:
		return of(e.eachLane(p.t, func(i int) *ir.Value { return p.part(e, e.m.I32(i)).load(e).ir }))
	}
	return of(e.convertLanes(e.b.Load(e.structType(p.t), p.address(e), 0), inStructAs(p.t.Scalar), p.t.Scalar))
}

func (p *inStruct) store(e *emitter, v value) {
	if !hasParts(p.t) && p.step == 0 {
		e.b.Store(e.convertLanes(v.ir, p.t.Scalar, inStructAs(p.t.Scalar)), p.address(e), 0)
		return
	}
	for i := range p.t.NumParts() {
		p.part(e, e.m.I32(i)).store(e, e.partOf(v, i))
	}
}
