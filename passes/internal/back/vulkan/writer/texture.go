package writer

import (
	"cmp"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
)

// textureCall writes an intrinsic that has the trait Texture.
func (w *writer) textureCall(v *ir.Value) spirv.ID {
	a, _ := handle.CheckedTextureAccess(v)
	r := w.resource(a.Texture)
	id := v.IntrinsicID()
	switch {
	case id == intrinsic.CalculateLOD || id == intrinsic.CalculateLODUnclamped:
		w.needDerivatives()
		w.Require(spirv.CapabilityImageQuery)
		levels := w.op(spirv.OpImageQueryLod, w.Module.VectorOf(ir.Float, 2), w.sampledImage(r, a), w.Value(a.Coordinate))
		return w.Extract(ir.Float, levels, int(bit(id == intrinsic.CalculateLODUnclamped)))
	case id == intrinsic.Gather || id == intrinsic.GatherCmp:
		return w.gather(v, r, a)
	case a.Sampler != nil:
		return w.sample(v, r, a)
	case a.Stored != nil:
		w.writeTexel(r, w.Value(a.Coordinate), a.Stored, w.Value(a.Sample))
		return 0
	case a.Coordinate != nil:
		return w.fetch(v, r, a)
	}
	return w.sizeAndCount(v, r, a)
}

func (w *writer) sampledImage(r resource, a handle.TextureAccess) spirv.ID {
	s, samplerType := w.resource(a.Sampler), w.DeclareType(spirv.OpTypeSampler)
	sampler := w.mark(s.nonUniform, w.Emit(spirv.OpLoad, samplerType, w.resourcePointer(s, samplerType)))
	combined := w.DeclareType(spirv.OpTypeSampledImage, w.image(r.kind).id)
	return w.mark(r.nonUniform || s.nonUniform, w.Emit(spirv.OpSampledImage, combined, w.loadImage(r), sampler))
}

// imageOperands is a mask and then the operands of its bits, which must be added in rising order.
type imageOperands []uint32

func (o *imageOperands) add(flag uint32, operands ...spirv.ID) {
	if *o == nil {
		*o = imageOperands{0}
	}
	(*o)[0] |= flag
	*o = append(*o, operands...)
}

func (w *writer) sample(v *ir.Value, r resource, a handle.TextureAccess) spirv.ID {
	var operands imageOperands
	op := spirv.OpImageSampleExplicitLod
	switch {
	case a.Level != nil:
		operands.add(spirv.ImageOperandsLod, w.Value(a.Level))
	case a.GradientX != nil:
		operands.add(spirv.ImageOperandsGrad, w.Value(a.GradientX), w.Value(a.GradientY))
	default:
		w.needDerivatives()
		op = spirv.OpImageSampleImplicitLod
		if a.Bias != nil {
			operands.add(spirv.ImageOperandsBias, w.Value(a.Bias))
		}
	}
	if a.Offset != nil && !a.Offset.IsConstant() {
		w.need("maintenance8")
		w.Require(spirv.CapabilityImageGatherExtended)
		operands.add(spirv.ImageOperandsOffset, w.Value(a.Offset))
	} else if a.Offset != nil {
		operands.add(spirv.ImageOperandsConstOffset, w.Value(a.Offset))
	}
	if a.MinLOD != nil {
		w.Require(spirv.CapabilityMinLod)
		operands.add(spirv.ImageOperandsMinLod, w.Value(a.MinLOD))
	}
	im, args := w.image(r.kind), []spirv.ID{w.sampledImage(r, a), w.Value(a.Coordinate)}
	if a.Reference == nil {
		return w.fromTexel(r, w.readImage(v, op, w.fourChannels(im), append(args, operands...)...), v.Type)
	}
	if im.channel != ir.Float || !v.Type.Scalar().IsFloat() {
		w.Failf("a comparison needs a texture of floats")
	}
	op += spirv.OpImageSampleDrefImplicitLod - spirv.OpImageSampleImplicitLod
	passed := w.readImage(v, op, w.Type(ir.Float), append(append(args, w.Value(a.Reference)), operands...)...)
	return w.Splat(v.Type, w.convert(spirv.OpFConvert, passed, ir.Float, v.Type.Scalar()))
}

func (w *writer) gather(v *ir.Value, r resource, a handle.TextureAccess) spirv.ID {
	var operands imageOperands
	if a.Offset != nil && a.Offset.IsConstant() {
		operands.add(spirv.ImageOperandsConstOffset, w.Value(a.Offset))
	} else if a.Offset != nil {
		w.Require(spirv.CapabilityImageGatherExtended)
		operands.add(spirv.ImageOperandsOffset, w.Value(a.Offset))
	}
	op, last := spirv.OpImageGather, a.Component
	if a.Reference != nil {
		if a.Component != nil && !a.Component.IsZero() {
			w.Failf("Vulkan compares only the red channel in a gather")
		}
		op, last = spirv.OpImageDrefGather, a.Reference
	}
	args := append([]spirv.ID{w.sampledImage(r, a), w.Value(a.Coordinate), w.Value(last)}, operands...)
	return w.fromTexel(r, w.readImage(v, op, w.fourChannels(w.image(r.kind)), args...), v.Type)
}

func (w *writer) fetch(v *ir.Value, r resource, a handle.TextureAccess) spirv.ID {
	texel := w.Value(a.Coordinate)
	switch {
	case r.kind.Kind.IsMultisampled():
		return w.readTexel(v, r, texel, spirv.ImageOperandsSample, w.Value(cmp.Or(a.Sample, a.Level)))
	case r.kind.Class == handle.UAV:
		return w.readTexel(v, r, texel)
	}
	return w.readTexel(v, r, texel, spirv.ImageOperandsLod, w.Value(a.Level))
}

func (w *writer) sizeType(r resource) *ir.Type {
	lanes := r.kind.Kind.SizeLanes()
	if lanes > 1 {
		return w.Module.VectorOf(ir.I32, lanes)
	}
	return ir.I32
}

func hasLevels(t handle.Type) bool {
	return t.Kind.IsTexture() && !t.Kind.IsMultisampled() && t.Class != handle.UAV
}

func (w *writer) imageSize(r resource, level spirv.ID) spirv.ID {
	w.Require(spirv.CapabilityImageQuery)
	if hasLevels(r.kind) {
		return w.op(spirv.OpImageQuerySizeLod, w.sizeType(r), w.loadImage(r), level)
	}
	return w.op(spirv.OpImageQuerySize, w.sizeType(r), w.loadImage(r))
}

// sizeAndCount writes the GetDimensions that ends with the count of levels or samples.
func (w *writer) sizeAndCount(v *ir.Value, r resource, a handle.TextureAccess) spirv.ID {
	if v.Type != w.Module.VectorOf(ir.I32, r.kind.Kind.SizeLanes()+1) {
		w.Failf("the sizes of a %s are not a %s", r.kind.Name(), v.Type)
	}
	size, count := w.imageSize(r, w.Value(cmp.Or(a.Level, w.Module.I32(0)))), w.Uint(1)
	if hasLevels(r.kind) {
		count = w.op(spirv.OpImageQueryLevels, ir.I32, w.loadImage(r))
	} else if r.kind.Kind.IsMultisampled() {
		count = w.op(spirv.OpImageQuerySamples, ir.I32, w.loadImage(r))
	}
	return w.op(spirv.OpCompositeConstruct, v.Type, size, count)
}
