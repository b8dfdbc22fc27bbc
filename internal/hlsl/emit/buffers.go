package emit

import (
	"cmp"
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/hlsl/tree"
	"github.com/gpulower/gpulower/internal/hlsl/types"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

// inBuffer is a part of a cbuffer, a tbuffer, a structured buffer or a ByteAddressBuffer.
type inBuffer struct {
	elsewhere
	t          *types.Type
	layout     *types.Layout
	kind       handle.Kind
	isWritable bool
	// handle is made on demand, since a cbuffer that is never read is no part of the interface.
	handle func() *ir.Value
	// index is that of the element of a structured buffer. The part starts at offset plus dynamic, which may be nil.
	index, dynamic *ir.Value
	offset         int
	// steps replace dynamic in a cbuffer, whose rows must stay plain to see.
	steps []ir.ScaledIndex
	// laneStride is the bytes between the lanes of a vector that runs across a matrix, and else 0.
	laneStride int
	// bits is a bit field, or nil.
	bits *types.Field
	// status, unless nil, gets whether the memory of the first load was mapped.
	status **ir.Value
}

func (p *inBuffer) moved(e *emitter, t *types.Type, index *ir.Value, stride int) *inBuffer {
	inner := *p
	inner.t, inner.laneStride = t, 0
	switch {
	case index.Op == ir.OpInt:
		inner.offset += int(index.Bits) * stride
	case p.kind == handle.CBuffer:
		inner.steps = append(slices.Clip(p.steps), ir.ScaledIndex{Index: index, Stride: int64(stride)})
	case p.dynamic == nil:
		inner.dynamic = e.binary(ir.OpMul, index, e.m.I32(stride))
	default:
		inner.dynamic = e.binary(ir.OpAdd, p.dynamic, e.binary(ir.OpMul, index, e.m.I32(stride)))
	}
	return &inner
}

func (p *inBuffer) part(e *emitter, index *ir.Value) place {
	t := p.t
	isAcross := t.Kind == types.MatrixKind && !p.layout.IsRowMajor(t)
	switch {
	case t.Kind == types.StructKind:
		f := t.Record.Fields[index.Bits]
		inner := p.moved(e, f.Type, e.m.I32(1), p.layout.Offset(t, int(index.Bits)))
		if f.Width > 0 {
			inner.bits = f
		}
		return inner
	case p.isUniform() && (t.Kind == types.VectorKind || isAcross):
		// A row is read whole, so its lanes cannot be addressed.
		return &within{p, t, index}
	case t.Kind == types.VectorKind:
		return p.moved(e, t.Indexed(), index, cmp.Or(p.laneStride, t.Scalar.Bytes()))
	case isAcross:
		row := p.moved(e, t.Indexed(), index, t.Scalar.Bytes())
		row.laneStride = p.layout.Stride(t)
		return row
	}
	return p.moved(e, t.Indexed(), index, p.layout.Stride(t))
}

func (p *inBuffer) isUniform() bool { return !p.kind.HasElements() }

// canNarrow reports whether some lanes lie in a row, so that one access moves just those.
func (p *inBuffer) canNarrow(lanes []int) bool {
	isRun := lanes[0]+len(lanes) <= len(inOrder) && slices.Equal(lanes, inOrder[lanes[0]:][:len(lanes)])
	return p.t.Kind == types.VectorKind && !p.isUniform() && isRun
}

func (p *inBuffer) narrowed(lanes []int) *inBuffer {
	inner := *p
	inner.t = p.t.Scalar.Vector(len(lanes))
	inner.offset += lanes[0] * cmp.Or(p.laneStride, p.t.Scalar.Bytes())
	return &inner
}

// vector returns one of those in which a matrix is stored.
func (p *inBuffer) vector(e *emitter, i int) *inBuffer {
	_, lanes := p.layout.Vectors(p.t)
	return p.moved(e, p.t.Scalar.Vector(lanes), e.m.I32(i), p.layout.Stride(p.t))
}

// address returns the operands of an access to a structured buffer or a ByteAddressBuffer.
func (p *inBuffer) address(e *emitter) (index, offset *ir.Value) {
	if p.kind == handle.RawBuffer {
		return p.byteOffset(e), e.m.Poison(ir.I32)
	}
	return p.index, p.byteOffset(e)
}

func (p *inBuffer) byteOffset(e *emitter) *ir.Value {
	if p.dynamic == nil {
		return e.m.I32(p.offset)
	}
	return e.binary(ir.OpAdd, p.dynamic, e.m.I32(p.offset))
}

func (p *inBuffer) load(e *emitter) value {
	t := p.t
	switch {
	case t.IsAggregate():
		return e.fromParts(t, func(i int) value { return p.part(e, e.m.I32(i)).load(e) })
	case t.Kind == types.MatrixKind:
		count, _ := p.layout.Vectors(t)
		matrix := value{parts: make([]value, count), byColumns: !p.layout.IsRowMajor(t)}
		for i := range matrix.parts {
			matrix.parts[i] = p.vector(e, i).load(e)
		}
		return matrix
	case p.laneStride != 0:
		lanes := make([]*ir.Value, t.Columns)
		for i := range lanes {
			lanes[i] = p.part(e, e.m.I32(i)).load(e).ir
		}
		return of(e.vector(lanes))
	}
	stored := p.loadStored(e)
	if p.bits != nil {
		stored = e.extractBits(stored, p.bits.Shift, p.bits.Width, p.bits.IsSigned)
	}
	return of(e.convertLanes(stored, t.Scalar.Stored(), t.Scalar))
}

func (p *inBuffer) loadStored(e *emitter) *ir.Value {
	t := e.lanesOf(p.t.Scalar.Stored().IR(), p.t.Columns)
	switch p.kind {
	case handle.CBuffer:
		start := e.call(intrinsic.GetBasePointer, e.m.OpaquePointer(shader.CBufferSpace), p.handle())
		for _, step := range p.steps {
			start = e.b.GEP(e.m.ArrayOf(ir.I8, int(step.Stride)), start, step.Index)
		}
		if p.offset != 0 {
			start = e.b.GEP(ir.I8, start, e.m.I32(p.offset))
		}
		return e.b.Load(t, start, p.t.Scalar.Bytes())
	case handle.TBuffer:
		return p.loadFromTexels(e, t)
	}
	index, offset := p.address(e)
	loaded := e.call(intrinsic.LoadRawBuffer, e.m.StructOf(t, ir.I1), p.handle(), index, offset)
	if p.status != nil && *p.status == nil {
		*p.status = e.b.Extract(loaded, 1)
	}
	return e.b.Extract(loaded, 0)
}

// loadFromTexels reads a tbuffer, whose rows are texels of four words.
func (p *inBuffer) loadFromTexels(e *emitter, t *ir.Type) *ir.Value {
	word := func(offset int) *ir.Value {
		row := e.m.I32(offset / handle.RowBytes)
		if p.dynamic != nil {
			row = e.binary(ir.OpAdd, e.binary(ir.OpLShr, p.dynamic, e.m.I32(4)), row)
		}
		loaded := e.call(intrinsic.LoadTypedBuffer, e.m.StructOf(e.m.VectorOf(ir.I32, 4), ir.I1), p.handle(), row)
		return e.lane(e.b.Extract(loaded, 0), offset%handle.RowBytes/4)
	}
	scalar, lanes := t.Scalar(), make([]*ir.Value, t.Lanes())
	for i := range lanes {
		offset := p.offset + i*scalar.Bits/8
		bits := word(offset)
		switch scalar.Bits {
		case 16:
			bits = e.cast(ir.OpTrunc, e.binary(ir.OpLShr, bits, e.m.I32(offset%4*8)), ir.I16)
		case 64:
			high := e.binary(ir.OpShl, e.cast(ir.OpZExt, word(offset+4), ir.I64), e.m.Int(ir.I64, 32))
			bits = e.binary(ir.OpOr, e.cast(ir.OpZExt, bits, ir.I64), high)
		}
		lanes[i] = e.cast(ir.OpBitCast, bits, scalar)
	}
	return e.vector(lanes)
}

func (p *inBuffer) store(e *emitter, v value) {
	t := p.t
	switch {
	case !p.isWritable:
		p.elsewhere.store(e, v)
	case t.Kind == types.MatrixKind:
		for i, vector := range e.oriented(v, !p.layout.IsRowMajor(t)).parts {
			p.vector(e, i).store(e, vector)
		}
	case t.Kind == types.StructKind:
		p.storeFields(e, v)
	case t.Kind == types.ArrayKind || p.laneStride != 0:
		for i := range t.NumParts() {
			p.part(e, e.m.I32(i)).store(e, e.partOf(v, i))
		}
	case p.bits != nil:
		p.storeStored(e, e.withBits(p.loadStored(e), p.bits, v))
	default:
		p.storeStored(e, e.convertLanes(v.ir, t.Scalar, t.Scalar.Stored()))
	}
}

// storeFields writes each word of bit fields once.
func (p *inBuffer) storeFields(e *emitter, v value) {
	fields := p.t.Record.Fields
	var word *ir.Value
	for i, f := range fields {
		inner := p.part(e, e.m.I32(i)).(*inBuffer)
		if f.Width == 0 {
			inner.store(e, v.parts[i])
			continue
		}
		if f.Shift == 0 {
			word = e.m.Zero(f.Type.Scalar.Stored().IR())
		}
		word = e.withBits(word, f, v.parts[i])
		if i+1 == len(fields) || fields[i+1].Shift == 0 {
			inner.storeStored(e, word)
		}
	}
}

func (e *emitter) withBits(word *ir.Value, f *types.Field, v value) *ir.Value {
	shift, mask := e.m.Int(word.Type, int64(f.Shift)), e.m.Int(word.Type, int64(uint64(1)<<f.Width-1)<<f.Shift)
	bits := e.binary(ir.OpShl, e.convertLanes(v.ir, f.Type.Scalar, f.Type.Scalar.Stored()), shift)
	return e.binary(ir.OpOr, e.binary(ir.OpAnd, word, e.not(mask)), e.binary(ir.OpAnd, bits, mask))
}

func (p *inBuffer) storeStored(e *emitter, v *ir.Value) {
	index, offset := p.address(e)
	e.call(intrinsic.StoreRawBuffer, ir.Void, p.handle(), index, offset, v)
}

// inside returns the place of an element of a structured buffer, or of a t at an offset of a ByteAddressBuffer.
func (e *emitter) inside(h *ir.Value, object, t *types.Type, index *ir.Value) *inBuffer {
	described := object.Object.Handle
	p := &inBuffer{t: t, layout: &e.packed, kind: described.Kind, isWritable: described.Class == handle.UAV, index: index}
	p.handle = func() *ir.Value { return h }
	if described.Kind == handle.RawBuffer {
		p.index, p.dynamic = nil, index
	}
	return p
}

// contents is the struct in a ConstantBuffer or TextureBuffer.
func (e *emitter) contents(x *tree.Expr) place {
	h := e.value(x.X).ir
	p := e.inside(h, x.X.Type, x.Type, nil)
	p.layout = &e.inRows
	v := x.X.Root()
	if v != nil && v.Placement != nil && v.IsPacked() {
		p.layout = &e.packed
	}
	return p
}
