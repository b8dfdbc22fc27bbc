package raise

import (
	"cmp"
	"math/bits"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/format/dxil/operand"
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
		r.storeTexel(h, r.coordinates(h))
	case dxil.TextureStoreSample:
		h := r.handleOf(handle.Kind.IsMultisampled)
		r.intrinsic(intrinsic.StoreSample, ir.Void, r.typedView(h), r.coordinates(h), r.arg(operand.Sample), r.texel(h))
		r.call.Erase()
	case dxil.CalculateLOD:
		h, id := r.handleOf(handle.Kind.IsTexture), intrinsic.CalculateLOD
		if r.constant(operand.Clamped, 2) == 0 {
			id = intrinsic.CalculateLODUnclamped
		}
		texture, sampler := r.typedView(h), r.sampler()
		coordinates := r.convertLanes(r.vector(operand.Coordinates, h.Type.Kind.Axes()), ir.Float)
		r.finish(r.intrinsic(id, ir.Float, texture, sampler, coordinates))
	case dxil.Texture2DMSGetSamplePosition:
		sizes := r.sizesAndCount(r.handleOf(handle.Kind.IsMultisampled), nil)
		r.finishFields(logical.SamplePosition(r.Builder, r.Extract(sizes, sizes.Type.Len-1), r.arg(operand.Sample)))
	default:
		forms := r.op.AsSample()
		if forms == nil {
			return false
		}
		r.sample(forms)
	}
	return true
}

// coordinates puts together as many coordinates as a resource has.
func (r *raiser) coordinates(h boundHandle) *ir.Value {
	return r.vector(operand.Coordinates, h.Type.Kind.Coordinates())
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

// typedView returns the handle of a texture or typed buffer.
// One with 64-bit atomics holds such integers, which other accesses see as pairs.
func (r *raiser) typedView(h boundHandle) *ir.Value {
	if h.atomicBits == 64 {
		return r.view(h, ir.I64)
	}
	return r.view(h, r.lanesOf(r.channel(h), cmp.Or(h.Lanes, 4)))
}

func (r *raiser) sampler() *ir.Value {
	h := r.handle(operand.Sampler)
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
		if i >= dxil.StatusField {
			if r.Accepts(pass.Residency) {
				return r.m.I32(1)
			}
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
func (r *raiser) texel(h boundHandle) *ir.Value {
	lanes := 4
	if h.atomicBits == 64 {
		lanes = h.Lanes
	}
	texel := r.vector(operand.Values, lanes)
	t := r.m.WithScalar(texel.Type, r.channel(h))
	if t.Scalar().Bits == texel.Type.Scalar().Bits {
		return r.Cast(ir.OpBitCast, texel, t)
	}
	return r.convert(texel, t, h.Type.Signed)
}

func (r *raiser) storeTexel(h boundHandle, coordinates *ir.Value) {
	r.Store(r.texel(h), logical.GetPointer(r.Builder, r.typedView(h), coordinates), 0)
	r.call.Erase()
}

func (r *raiser) loadTexture(h boundHandle) {
	kind, id := h.Type.Kind, intrinsic.LoadLevel
	if kind.IsMultisampled() {
		id = intrinsic.LoadSample
	} else if h.Class == handle.UAV {
		r.loadTexel(h, r.coordinates(h))
		return
	}
	t, texture := r.readType(h), r.typedView(h)
	coordinates, level, offsets := r.coordinates(h), r.whole(operand.Level), r.vector(operand.Offsets, kind.Axes())
	r.finishTexel(h, r.intrinsic(id, t, texture, coordinates, level, offsets))
}

func (r *raiser) sample(forms *dxil.SampleOp) {
	h := r.handleOf(handle.Kind.IsTexture)
	var a handle.TextureAccess
	for _, o := range r.op.Operands {
		*a.Operand(o.SampleRole()) = r.sampleOperand(h, o)
	}
	id, t := forms.Plain, r.readType(h)
	if a.MinLOD != nil {
		id = forms.Clamped
	}
	if a.Component != nil {
		t = r.m.VectorOf(t.Scalar(), 4)
	}
	r.finishTexel(h, r.intrinsic(id, t, a.Arguments(id)...))
}

// sampleOperand returns an operand as the intrinsic takes it, or nil if the sample goes without.
func (r *raiser) sampleOperand(h boundHandle, o dxil.Operand) *ir.Value {
	switch o.Name {
	case operand.Handle:
		return r.typedView(h)
	case operand.Sampler:
		return r.sampler()
	case operand.Coordinates:
		return r.coordinates(h)
	case operand.Offsets, operand.GradientX, operand.GradientY:
		return r.vector(o.Name, min(h.Type.Kind.Axes(), int(o.Count)))
	case operand.MinLOD:
		if r.arg(o.Name).IsUndefined() {
			return nil
		}
	}
	return r.whole(o.Name)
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
	zero := r.m.I32(0)
	if !h.Type.Kind.IsTexture() {
		r.finishWith(r.intrinsic(intrinsic.Dimensions, ir.I32, r.typedView(h)), zero, zero, zero)
		return
	}
	sizes := r.sizesAndCount(h, r.whole(operand.Level))
	r.finishFields(func(i int) *ir.Value {
		last := sizes.Type.Len - 1
		switch {
		case i == dxil.CountField:
			return r.Extract(sizes, last)
		case i < last:
			return r.Extract(sizes, i)
		}
		return zero
	})
}
