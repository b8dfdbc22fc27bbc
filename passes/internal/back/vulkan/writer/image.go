package writer

import (
	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// image is the type of a texture or texel buffer.
type image struct {
	id spirv.ID
	// channel is what the device reads and writes: 16-bit elements are widened to 32 bits.
	channel *ir.Type
	// sampled is channel's SPIR-V type, which has a sign if the format has.
	sampled         spirv.ID
	signed, storage bool
	format          uint32
}

func (w *writer) image(t handle.Type) image {
	if !t.Kind.IsTyped() || t.Format > spirv.ImageFormatR64i {
		w.Failf("this takes a texture or typed buffer whose format SPIR-V has, not a %s", t.Name())
	}
	im := image{channel: t.Elem.Scalar(), storage: t.Class == handle.UAV, format: uint32(t.Format)}
	switch im.channel {
	case ir.Half:
		im.channel = ir.Float
	case ir.I16, ir.Double:
		// As in Direct3D, a double takes two channels.
		im.channel = ir.I32
	case ir.I64:
		w.Require(spirv.CapabilityInt64ImageEXT)
	case ir.I32, ir.Float:
	default:
		w.Failf("a texel in Vulkan cannot hold %s", im.channel)
	}
	im.signed = t.Signed && im.channel.IsInt()
	if im.format != spirv.ImageFormatUnknown {
		var channel *ir.Type
		channel, im.signed = channelOf(im.format)
		if channel != im.channel {
			w.Failf("the format of this %s has channels of %s, not %s", t.Name(), channel, im.channel)
		}
	}
	im.sampled = w.Type(im.channel)
	if im.signed {
		im.sampled = w.DeclareType(spirv.OpTypeInt, uint32(im.channel.Bits), 1)
	}
	if isExtendedFormat(im.format) {
		w.Require(spirv.CapabilityStorageImageExtendedFormats)
	}
	usage := uint32(1)
	if im.storage {
		usage = 2
	}
	w.Require(shapeCapability(t.Kind, im.storage))
	if im.storage && t.Kind == handle.Texture2DMSArray {
		w.Require(spirv.CapabilityImageMSArray)
	}
	const unknownDepth = 2
	arrayed, multisampled := bit(t.Kind.IsArray()), bit(t.Kind.IsMultisampled())
	im.id = w.DeclareType(spirv.OpTypeImage, im.sampled, uint32(t.Kind.Dim()), unknownDepth, arrayed, multisampled, usage, im.format)
	return im
}

func shapeCapability(kind handle.Kind, storage bool) uint32 {
	capabilities := [2]uint32{spirv.CapabilityShader, spirv.CapabilityShader}
	switch {
	case kind == handle.TypedBuffer:
		capabilities = [2]uint32{spirv.CapabilitySampledBuffer, spirv.CapabilityImageBuffer}
	case kind.Axes() == 1:
		capabilities = [2]uint32{spirv.CapabilitySampled1D, spirv.CapabilityImage1D}
	case kind == handle.TextureCubeArray:
		capabilities = [2]uint32{spirv.CapabilitySampledCubeArray, spirv.CapabilityImageCubeArray}
	case kind.IsMultisampled():
		capabilities[1] = spirv.CapabilityStorageImageMultisample
	}
	return capabilities[bit(storage)]
}

func bit(set bool) uint32 {
	if set {
		return 1
	}
	return 0
}

// channelOf returns what the device gives for a known format.
func channelOf(format uint32) (channel *ir.Type, signed bool) {
	switch {
	case format < spirv.ImageFormatRgba32i:
		return ir.Float, false
	case format < spirv.ImageFormatR64ui:
		return ir.I32, format < spirv.ImageFormatRgba32ui
	}
	return ir.I64, format == spirv.ImageFormatR64i
}

func isExtendedFormat(format uint32) bool {
	return format >= spirv.ImageFormatRg32f && format <= spirv.ImageFormatR8Snorm ||
		format >= spirv.ImageFormatRg32i && format <= spirv.ImageFormatR8i ||
		format >= spirv.ImageFormatRgb10a2ui && format <= spirv.ImageFormatR8ui
}

func (w *writer) loadImage(r resource) spirv.ID {
	typ := w.image(r.kind).id
	return w.mark(r.nonUniform, w.Emit(spirv.OpLoad, typ, w.resourcePointer(r, typ)))
}

// texelType checks what an access moves, and returns the same lanes of channels.
func (w *writer) texelType(r resource, im image, t *ir.Type) *ir.Type {
	if t.Scalar() != r.holds.Scalar() || t.IsVector() && !logical.IsNativeVector(t) {
		w.Failf("a texel of %s cannot be accessed as %.80s", r.holds, t)
	}
	if t.Scalar() != ir.Double {
		return w.Module.WithScalar(t, im.channel)
	} else if t.Lanes() > 2 {
		w.Failf("a texel holds at most two doubles")
	}
	return w.Module.VectorOf(im.channel, 2*t.Lanes())
}

func resizing(t *ir.Type, signed bool) spirv.Op {
	switch {
	case t.Scalar() == ir.Double:
		return spirv.OpBitcast
	case t.Scalar().IsFloat():
		return spirv.OpFConvert
	case signed:
		return spirv.OpSConvert
	}
	return spirv.OpUConvert
}

// readTexel reads with the given image operands. Without any it takes the first level or sample.
func (w *writer) readTexel(v *ir.Value, r resource, index spirv.ID, operands ...uint32) spirv.ID {
	im, op := w.image(r.kind), spirv.OpImageFetch
	if im.storage {
		op = spirv.OpImageRead
		if im.format == spirv.ImageFormatUnknown {
			w.Require(spirv.CapabilityStorageImageReadWithoutFormat)
		}
	}
	switch kind := r.kind.Kind; {
	case operands != nil:
	case kind.IsMultisampled():
		operands = []uint32{spirv.ImageOperandsSample, w.Uint(0)}
	case kind.IsTexture() && !im.storage:
		operands = []uint32{spirv.ImageOperandsLod, w.Uint(0)}
	}
	return w.fromTexel(r, w.readImage(v, op, w.fourChannels(im), append([]uint32{w.loadImage(r), index}, operands...)...), v.Type)
}

func (w *writer) fourChannels(im image) spirv.ID {
	return w.DeclareType(spirv.OpTypeVector, im.sampled, 4)
}

// fromTexel turns the four channels that the device gives into a t.
func (w *writer) fromTexel(r resource, texel spirv.ID, t *ir.Type) spirv.ID {
	im := w.image(r.kind)
	lanes, four := w.texelType(r, im, t), w.Module.VectorOf(im.channel, 4)
	if im.signed {
		texel = w.op(spirv.OpBitcast, four, texel)
	}
	return w.convert(resizing(t, im.signed), w.resize(texel, four, lanes), lanes, t)
}

// resize keeps the leading lanes of a vector, or pads it with zeros.
func (w *writer) resize(x spirv.ID, from, to *ir.Type) spirv.ID {
	switch {
	case from.Lanes() == to.Lanes():
		return x
	case to.Lanes() == 1:
		return w.Extract(to, x, 0)
	case to.Lanes() < from.Lanes():
		operands := []uint32{x, x}
		for lane := range uint32(to.Len) {
			operands = append(operands, lane)
		}
		return w.op(spirv.OpVectorShuffle, to, operands...)
	}
	parts := []spirv.ID{x}
	for range to.Len - from.Lanes() {
		parts = append(parts, w.Value(w.Module.Zero(to.Elem)))
	}
	return w.op(spirv.OpCompositeConstruct, to, parts...)
}

// writeTexel always gives four channels, since Vulkan asks for as many as the bound view has.
func (w *writer) writeTexel(r resource, index spirv.ID, value *ir.Value, sample spirv.ID) {
	w.needStores()
	im, t := w.image(r.kind), value.Type
	lanes := w.texelType(r, im, t)
	if im.format == spirv.ImageFormatUnknown {
		w.Require(spirv.CapabilityStorageImageWriteWithoutFormat)
	}
	texel := w.resize(w.convert(resizing(t, im.signed), w.Value(value), t, lanes), lanes, w.Module.VectorOf(im.channel, 4))
	if im.signed {
		texel = w.Emit(spirv.OpBitcast, w.fourChannels(im), texel)
	}
	if r.kind.Kind.IsMultisampled() {
		w.Code.Add(spirv.OpImageWrite, w.loadImage(r), index, texel, spirv.ImageOperandsSample, sample)
	} else {
		w.Code.Add(spirv.OpImageWrite, w.loadImage(r), index, texel)
	}
}

func (w *writer) texelAccess(v *ir.Value) spirv.ID {
	r := w.resource(v.Pointer().Operand(0))
	index, coordinates := w.Operand(v.Pointer(), 1), v.Pointer().Operand(1).Type
	switch {
	case !r.kind.Kind.IsTyped() || r.kind.Kind.IsCube() || coordinates.Lanes() != r.kind.Kind.Coordinates():
		w.Failf("a %s cannot be indexed with %s", r.kind.Name(), coordinates)
	case v.Ordering == ir.NotAtomic && v.Op == ir.OpLoad:
		return w.readTexel(v, r, index)
	case v.Ordering == ir.NotAtomic:
		w.writeTexel(r, index, v.Operand(0), w.Uint(0))
		return 0
	}
	w.needStores()
	im := w.image(r.kind)
	switch im.format {
	case spirv.ImageFormatR32i, spirv.ImageFormatR32ui, spirv.ImageFormatR32f, spirv.ImageFormatR64i, spirv.ImageFormatR64ui:
	default:
		w.Failf("an atomic needs texels whose format has one channel of 32 or 64 bits")
	}
	if v.AccessType() != im.channel {
		w.Failf("a texel of %s cannot be accessed as %.80s", r.holds, v.AccessType())
	}
	pointerType := w.PointerType(spirv.StorageClassImage, im.sampled)
	pointer := w.Emit(spirv.OpImageTexelPointer, pointerType, w.resourcePointer(r, im.id), index, w.Uint(0))
	return w.atomic(v, w.mark(r.nonUniform, pointer), spirv.StorageClassImage, im.sampled)
}
