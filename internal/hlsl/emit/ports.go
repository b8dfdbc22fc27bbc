package emit

import (
	"cmp"

	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/hlsl/types"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

// atPort is an input or output of the entry point, or a part of one.
type atPort struct {
	elsewhere
	l    *linked
	t    *types.Type
	side dxil.Side
	// needsVertex says that t is the array of all vertices or primitives.
	needsVertex bool
	// row counts through the arrays that lead to the part. Any of these may be nil.
	vertex, row, lane *ir.Value
	// isAcross says that the lanes of a vector lie in successive rows, as do those of a row of a column-major matrix.
	isAcross bool
}

// portOf returns the patch or stream that a value names.
func (e *emitter) portOf(number *ir.Value) *atPort {
	if number.Op != ir.OpInt || number.Bits >= uint64(len(e.ports)) {
		e.failf("a patch or stream must be a parameter of the entry point, and cannot be chosen while the shader runs")
	}
	return e.ports[number.Bits]
}

// isOutput reports whether a place is an output of a mesh shader, which cannot be read.
func isOutput(p place) bool {
	switch p := p.(type) {
	case *atPort:
		return p.side.IsOutput() && p.side.Stage != shader.Hull
	case *atIndices:
		return true
	}
	return false
}

func isWholeOutput(p place) bool {
	port, isPort := p.(*atPort)
	indices, areIndices := p.(*atIndices)
	return isPort && port.needsVertex || areIndices && indices.primitive == nil
}

// rowAt returns the row that is some steps into the part, which takes count of them.
func (p *atPort) rowAt(e *emitter, count int, steps *ir.Value) *ir.Value {
	if p.row == nil {
		return steps
	}
	return e.binary(ir.OpAdd, e.binary(ir.OpMul, p.row, e.m.I32(count)), steps)
}

func (p *atPort) part(e *emitter, index *ir.Value) place {
	// No target allows a constant past the end, as code that never runs may have.
	if index.Op == ir.OpInt {
		index = e.m.I32(int(index.Bits % uint64(p.t.NumParts())))
	}
	inner := *p
	inner.t = p.t.Part(int(index.Bits))
	switch {
	case p.needsVertex:
		inner.vertex, inner.needsVertex = index, false
	case p.t.Kind == types.StructKind:
		inner.l = p.l.fields[index.Bits]
	case p.t.Kind == types.ArrayKind && p.l.copies != nil:
		if index.Op != ir.OpInt {
			return &choice{base: p, t: p.t, index: index}
		}
		inner.l = p.l.copies[index.Bits]
	case p.t.Kind == types.MatrixKind && !e.packed.IsRowMajor(p.t):
		inner.row, inner.lane, inner.isAcross = p.rowAt(e, p.t.Columns, e.m.I32(0)), index, true
	case p.t.Kind != types.VectorKind:
		inner.row = p.rowAt(e, p.t.NumParts(), index)
	case p.isAcross:
		inner.row, inner.isAcross = p.rowAt(e, 1, index), false
	default:
		inner.lane = index
	}
	return &inner
}

// vectorOf returns one of the vectors in which a signature holds a matrix.
func (p *atPort) vectorOf(e *emitter, i int) *atPort {
	count, lanes := e.packed.Vectors(p.t)
	inner := *p
	inner.t, inner.row = p.t.Scalar.Lanes(lanes), p.rowAt(e, count, e.m.I32(i))
	return &inner
}

func (p *atPort) operands(e *emitter, code dxil.Code) []*ir.Value {
	lane := cmp.Or(p.lane, e.m.I32(0))
	return []*ir.Value{
		e.m.I32(int(code)), e.m.I32(p.l.element), cmp.Or(p.row, e.m.I32(0)), e.cast(ir.OpTrunc, lane, ir.I8),
		cmp.Or(p.vertex, e.m.Poison(ir.I32)),
	}
}

func (p *atPort) load(e *emitter) value {
	t := p.t
	switch {
	case isOutput(p):
		e.failf("a mesh shader cannot read its outputs")
	case t.IsAggregate():
		return e.fromParts(t, func(i int) value { return p.part(e, e.m.I32(i)).load(e) })
	case p.l.element < 0:
		return e.readSystemInput(p.l.system, t, p.l.name)
	case t.Kind == types.MatrixKind:
		count, _ := e.packed.Vectors(t)
		vectors := make([]value, count)
		for i := range vectors {
			vectors[i] = p.vectorOf(e, i).load(e)
		}
		return value{parts: vectors, byColumns: !e.packed.IsRowMajor(t)}
	case p.isAcross:
		return of(e.eachLane(t, func(i int) *ir.Value { return p.part(e, e.m.I32(i)).load(e).ir }))
	}
	code, s := [...]dxil.Code{dxil.LoadInput, dxil.LoadOutputControlPoint, dxil.LoadPatchConstant}[p.side.Part], inCell(t.Scalar)
	return of(e.convertLanes(e.call(intrinsic.LoadInput, e.lanesOf(s.IR(), t.Columns), p.operands(e, code)...), s, t.Scalar))
}

func (e *emitter) eachLane(t *types.Type, lane func(i int) *ir.Value) *ir.Value {
	lanes := make([]*ir.Value, t.Columns)
	for i := range lanes {
		lanes[i] = lane(i)
	}
	return e.vector(lanes)
}

func (p *atPort) store(e *emitter, v value) {
	t := p.t
	switch {
	case !p.side.IsOutput() || p.side.Stage == shader.Hull && p.vertex != nil:
		p.elsewhere.store(e, v)
	case t.IsAggregate() || p.isAcross:
		for i := range t.NumParts() {
			p.part(e, e.m.I32(i)).store(e, e.partOf(v, i))
		}
	case t.Kind == types.MatrixKind:
		for i, vector := range e.oriented(v, !e.packed.IsRowMajor(t)).parts {
			p.vectorOf(e, i).store(e, vector)
		}
	default:
		row := e.convertLanes(v.ir, t.Scalar, inCell(t.Scalar))
		e.call(intrinsic.StoreOutput, ir.Void, append(p.operands(e, p.storeCode()), row)...)
		if e.elements[p.side.Part][p.l.element].Semantic.Kind == dxil.Position {
			e.position = row
		}
	}
}

func (p *atPort) storeCode() dxil.Code {
	switch {
	case p.side.IsPerPatch():
		return dxil.StorePatchConstant
	case p.side.IsPerPrimitive():
		return dxil.StorePrimitiveOutput
	case p.side.Stage == shader.Mesh:
		return dxil.StoreVertexOutput
	}
	return dxil.StoreOutput
}

// atIndices is the array with the vertices of each primitive of a mesh, or one element of it.
type atIndices struct {
	t *types.Type
	// primitive is nil for the array.
	primitive *ir.Value
	elsewhere
}

func (p *atIndices) load(e *emitter) value {
	e.failf("the indices of a primitive can only be written, all at once")
	return value{}
}

func (p *atIndices) part(e *emitter, index *ir.Value) place {
	if p.primitive != nil {
		p.load(e)
	}
	return &atIndices{t: p.t.Elem, primitive: index}
}

func (p *atIndices) store(e *emitter, v value) {
	if p.primitive == nil {
		for i, element := range v.parts {
			p.part(e, e.m.I32(i)).store(e, element)
		}
		return
	}
	indices := append(e.lanes(v.ir), e.m.I32(0))
	e.operation(dxil.EmitIndices, nil, p.primitive, indices[0], indices[1], indices[2])
}
