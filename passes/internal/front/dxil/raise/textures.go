package raise

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// raiseTextureCall handles the operations that only textures have, and reports whether the call is one.
func (r *raiser) raiseTextureCall() bool {
	hasTexels := func(kind handle.Kind) bool { return kind.IsTexture() && !kind.IsCube() }
	switch r.op.Code {
	case dxil.TextureLoad:
		r.loadTexture(r.handleOf(hasTexels))
	case dxil.TextureStore:
		h := r.handleOf(hasTexels)
		r.storeTexel(h, r.vector(1, h.Type.Kind.Coordinates()), 4)
	case dxil.TextureStoreSample:
		h := r.handleOf(handle.Kind.IsMultisampled)
		r.intrinsic(intrinsic.StoreSample, ir.Void, r.typedView(h), r.vector(1, h.Type.Kind.Coordinates()), r.arg(9), r.texel(h, 4))
		r.call.Erase()
	case dxil.CalculateLOD:
		h, id := r.handleOf(handle.Kind.IsTexture), intrinsic.CalculateLOD
		if r.constant(5, 2) == 0 {
			id = intrinsic.CalculateLODUnclamped
		}
		r.finish(r.intrinsic(id, ir.Float, r.typedView(h), r.sampler(), r.convertLanes(r.vector(2, h.Type.Kind.Axes()), ir.Float)))
	case dxil.Texture2DMSGetSamplePosition:
		sizes := r.sizesAndCount(r.handleOf(handle.Kind.IsMultisampled), nil)
		r.samplePosition(r.Extract(sizes, sizes.Type.Len-1), r.arg(1))
	default:
		at := slices.IndexFunc(dxil.SampleOps[:], func(op dxil.SampleOp) bool { return op.Code == r.op.Code })
		if at < 0 {
			return false
		}
		r.sample(&dxil.SampleOps[at])
	}
	return true
}

func (r *raiser) convertLanes(v *ir.Value, scalar *ir.Type) *ir.Value {
	return r.convert(v, r.m.WithScalar(v.Type, scalar), false)
}

// channel is the scalar in which texels move. Only a typed buffer keeps 16 bits, which WGSL needs for its layout.
func (r *raiser) channel(h boundHandle) *ir.Type {
	switch {
	case h.Type.Kind == handle.TBuffer:
		return ir.I32
	case h.Type.Elem.Scalar().Bits == 16 && r.shader.Native16 && h.Type.Kind == handle.TypedBuffer:
		return h.Type.Elem.Scalar()
	}
	return shader.WordFor(h.Type.Elem.Scalar())
}

// typedView returns the handle of a texture or typed buffer. One with 64-bit atomics holds such integers, which other accesses see as pairs.
func (r *raiser) typedView(h boundHandle) *ir.Value {
	if h.atomicBits == 64 {
		return r.view(h, ir.I64)
	}
	return r.view(h, r.lanesOf(r.channel(h), cmp.Or(h.Lanes, 4)))
}

func (r *raiser) sampler() *ir.Value {
	h := r.handle(1)
	if h.Type.Kind != handle.SamplerState {
		ir.Failf(r.call, "the DXIL operation %s needs a sampler, not a %s", r.op.Name, h.Type.Name())
	}
	return r.view(h, nil)
}

// readType has the channels up to the last one in use.
func (r *raiser) readType(h boundHandle) *ir.Type {
	return r.lanesOf(r.channel(h), max(bits.Len(r.usedFields()&0xF), 1))
}

func (r *raiser) finishTexel(h boundHandle, texel *ir.Value) {
	r.finishFields(func(i int) *ir.Value {
		if i >= statusField && r.Accepts(pass.Residency) {
			return r.m.I32(1)
		} else if i >= statusField {
			return r.Cast(ir.OpZExt, r.intrinsic(intrinsic.IsResident, ir.I1, texel), ir.I32)
		}
		value := r.lane(texel, i)
		if value.Type.Bits == r.overload.Bits {
			return r.Cast(ir.OpBitCast, value, r.overload)
		}
		return r.convert(value, r.overload, h.Type.Signed)
	})
}

func (r *raiser) loadTexel(h boundHandle, coordinates *ir.Value) {
	r.finishTexel(h, r.Load(r.readType(h), logical.GetPointer(r.Builder, r.typedView(h), coordinates), 0))
}

// texel puts together all four channels, since the view may have more than the resource declares.
func (r *raiser) texel(h boundHandle, first int) *ir.Value {
	lanes := 4
	if h.atomicBits == 64 {
		lanes = h.Lanes
	}
	texel := r.vector(first, lanes)
	t := r.m.WithScalar(texel.Type, r.channel(h))
	if t.Scalar().Bits == texel.Type.Scalar().Bits {
		return r.Cast(ir.OpBitCast, texel, t)
	}
	return r.convert(texel, t, h.Type.Signed)
}

func (r *raiser) storeTexel(h boundHandle, coordinates *ir.Value, first int) {
	r.Store(r.texel(h, first), logical.GetPointer(r.Builder, r.typedView(h), coordinates), 0)
	r.call.Erase()
}

func (r *raiser) loadTexture(h boundHandle) {
	kind, id := h.Type.Kind, intrinsic.LoadLevel
	if kind.IsMultisampled() {
		id = intrinsic.LoadSample
	} else if h.Class == handle.UAV {
		r.loadTexel(h, r.vector(2, kind.Coordinates()))
		return
	}
	r.finishTexel(h, r.intrinsic(id, r.readType(h), r.typedView(h), r.vector(2, kind.Coordinates()), r.vector(1, 1), r.vector(5, kind.Axes())))
}

func (r *raiser) sample(op *dxil.SampleOp) {
	const firstCoordinate, firstOffset = 2, 6
	h := r.handleOf(handle.Kind.IsTexture)
	kind := h.Type.Kind
	a := handle.TextureAccess{
		Texture: r.typedView(h), Sampler: r.sampler(),
		Coordinate: r.vector(firstCoordinate, kind.Coordinates()), Offset: r.vector(firstOffset, min(kind.Axes(), op.Offsets)),
	}
	next := firstOffset + op.Offsets
	for _, role := range op.Rest {
		switch {
		case role == intrinsic.GradientX || role == intrinsic.GradientY:
			*a.Operand(role) = r.vector(next, kind.Axes())
			next += 2
		case role != intrinsic.MinLOD || !r.arg(next).IsUndefined():
			*a.Operand(role) = r.vector(next, 1)
		}
		next++
	}
	id, t := op.Plain, r.readType(h)
	if a.MinLOD != nil {
		id = op.Clamped
	}
	if a.Component != nil {
		t = r.m.VectorOf(t.Scalar(), 4)
	}
	r.finishTexel(h, r.intrinsic(id, t, a.Arguments(id)...))
}

// sizesAndCount calls the GetDimensions that ends with the count of levels or samples.
func (r *raiser) sizesAndCount(h boundHandle, level *ir.Value) *ir.Value {
	lanes := h.Type.Kind.SizeLanes()
	t := r.m.VectorOf(ir.I32, lanes+1)
	if h.Type.Kind.IsMultisampled() {
		return r.intrinsic([...]intrinsic.ID{2: intrinsic.DimensionsSamples2, intrinsic.DimensionsSamples3}[lanes], t, r.typedView(h))
	}
	id := [...]intrinsic.ID{1: intrinsic.DimensionsLevels, intrinsic.DimensionsLevels2, intrinsic.DimensionsLevels3}[lanes]
	return r.intrinsic(id, t, r.typedView(h), level)
}

func (r *raiser) textureDimensions(h boundHandle) {
	const countField = 3
	zero := r.m.I32(0)
	if !h.Type.Kind.IsTexture() {
		r.finishWith(r.intrinsic(intrinsic.Dimensions, ir.I32, r.typedView(h)), zero, zero, zero)
		return
	}
	sizes := r.sizesAndCount(h, r.vector(1, 1))
	r.finishFields(func(i int) *ir.Value {
		switch last := sizes.Type.Len - 1; {
		case i == countField:
			return r.Extract(sizes, last)
		case i < last:
			return r.Extract(sizes, i)
		}
		return zero
	})
}

// standardPositions has Direct3D's patterns for 1, 2, 4, 8 and 16 samples, in sixteenths of a pixel.
// That of n samples starts at pair n. Pair 0 stands for a sample that does not exist.
var standardPositions = [64]int8{
	0, 0, 0, 0, 4, 4, -4, -4,
	-2, -6, 6, -2, -6, 2, 2, 6,
	1, -3, -1, 3, 5, 1, -3, -5, -5, 5, -7, -1, 3, 7, 7, -7,
	1, 1, -1, -3, -3, 2, 4, -1, -5, -2, 2, 5, 5, 3, 3, -5, -2, 6, 0, -7, -4, -6, -6, 4, -8, 0, 7, -4, 6, 7, -7, -8,
}

func (r *raiser) samplePosition(count, sample *ir.Value) {
	m, name := r.m, "gpulower.sample.positions"
	table := m.Lookup(name)
	if table == nil || table.ElemType != m.ArrayOf(ir.Float, len(standardPositions)) {
		entries := make([]*ir.Value, len(standardPositions))
		for i, sixteenths := range standardPositions {
			entries[i] = m.Float(ir.Float, float64(sixteenths)/16)
		}
		g := m.NewGlobal(name, m.ArrayOf(ir.Float, len(entries)), shader.PrivateSpace)
		g.Linkage, g.ReadOnly, table = "private", true, &g.Value
		g.SetInitializer(m.Aggregate(g.ElemType, entries))
	}
	exists := r.Binary(ir.OpAnd, r.Compare(ir.ULT, sample, count), r.Compare(ir.ULE, count, m.I32(16)))
	first := r.Scale(r.Select(exists, r.Add(count, sample), m.I32(0)), 2)
	r.finishFields(func(i int) *ir.Value {
		return r.Load(ir.Float, r.GEP(table.ElemType, table, m.I32(0), r.Add(first, m.I32(i%2))), 0)
	})
}
