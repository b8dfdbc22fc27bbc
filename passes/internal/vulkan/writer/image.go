package writer

import (
	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/ir"
)

// image is the type of a texel buffer.
type image struct {
	id spirv.ID
	// channel is what the device reads and writes: 16-bit elements are widened to 32 bits.
	channel *ir.Type
	// sampled is channel's SPIR-V type, which has a sign if the format has.
	sampled         spirv.ID
	signed, storage bool
	format          uint32
}

func (w *writer) image(t *ir.Type) image {
	if len(t.Ints) < 6 || t.Ints[5] > spirv.ImageFormatR64i {
		w.Failf("%.80s needs a dimension, depth, arrayed, multisampled, sampled and format parameter", t)
	}
	im := image{channel: t.Fields[0].Scalar(), storage: t.Ints[4] == 2, format: uint32(t.Ints[5])}
	switch im.channel {
	case ir.Half:
		im.channel = ir.Float
	case ir.I16:
		im.channel = ir.I32
	case ir.I64:
		w.Require(spirv.CapabilityInt64ImageEXT)
	case ir.I32, ir.Float:
	default:
		w.Failf("a Vulkan texel buffer cannot hold %s", im.channel)
	}
	im.signed = t.Name == "spirv.SignedImage" && im.channel.IsInt()
	if im.format != spirv.ImageFormatUnknown {
		var channel *ir.Type
		if channel, im.signed = channelOf(im.format); channel != im.channel {
			w.Failf("the format of %.80s has channels of %s", t, channel)
		}
	}
	if im.sampled = w.Type(im.channel); im.signed {
		im.sampled = w.DeclareType(spirv.OpTypeInt, uint32(im.channel.Bits), 1)
	}
	if isExtendedFormat(im.format) {
		w.Require(spirv.CapabilityStorageImageExtendedFormats)
	}
	usage, capability := uint32(1), uint32(spirv.CapabilitySampledBuffer)
	if im.storage {
		usage, capability = 2, spirv.CapabilityImageBuffer
	}
	w.Require(capability)
	const unknownDepth = 2
	im.id = w.DeclareType(spirv.OpTypeImage, im.sampled, spirv.DimBuffer, unknownDepth, 0, 0, usage, im.format)
	return im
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
	typ := w.image(r.handle).id
	return w.mark(r.nonUniform, w.Emit(spirv.OpLoad, typ, w.resourcePointer(r, typ)))
}

// texelType checks what an access moves, and returns the same lanes of channels.
func (w *writer) texelType(r resource, im image, t *ir.Type) *ir.Type {
	if t.Scalar() != r.holds.Scalar() || t.IsVector() && !IsNativeVector(t) {
		w.Failf("a texel of %s cannot be accessed as %.80s", r.holds, t)
	}
	return w.Module.WithScalar(t, im.channel)
}

func resizing(t *ir.Type, signed bool) spirv.Op {
	switch {
	case t.Scalar().IsFloat():
		return spirv.OpFConvert
	case signed:
		return spirv.OpSConvert
	}
	return spirv.OpUConvert
}

func (w *writer) readTexel(r resource, index spirv.ID, t *ir.Type) spirv.ID {
	im, op := w.image(r.handle), spirv.OpImageFetch
	lanes := w.texelType(r, im, t)
	if im.storage {
		if op = spirv.OpImageRead; im.format == spirv.ImageFormatUnknown {
			w.Require(spirv.CapabilityStorageImageReadWithoutFormat)
		}
	}
	texel := w.Emit(op, w.DeclareType(spirv.OpTypeVector, im.sampled, 4), w.loadImage(r), index)
	if im.signed {
		texel = w.op(spirv.OpBitcast, w.Module.VectorOf(im.channel, 4), texel)
	}
	if t.Lanes() == 1 {
		texel = w.Extract(lanes, texel, 0)
	} else if t.Lanes() < 4 {
		texel = w.op(spirv.OpVectorShuffle, lanes, []uint32{texel, texel, 0, 1, 2}[:2+t.Lanes()]...)
	}
	return w.convert(resizing(t, im.signed), texel, lanes, t)
}

// writeTexel always gives four channels, since Vulkan asks for as many as the bound view has.
func (w *writer) writeTexel(r resource, index spirv.ID, value *ir.Value) {
	w.noteWrite(r)
	im, t := w.image(r.handle), value.Type
	lanes, four := w.texelType(r, im, t), w.Module.VectorOf(im.channel, 4)
	if im.format == spirv.ImageFormatUnknown {
		w.Require(spirv.CapabilityStorageImageWriteWithoutFormat)
	}
	texel := w.convert(resizing(t, im.signed), w.Value(value), t, lanes)
	if t.Lanes() < 4 {
		zero := w.Value(w.Module.Zero(im.channel))
		texel = w.op(spirv.OpCompositeConstruct, four, []spirv.ID{texel, zero, zero, zero}[:5-t.Lanes()]...)
	}
	if im.signed {
		texel = w.Emit(spirv.OpBitcast, w.DeclareType(spirv.OpTypeVector, im.sampled, 4), texel)
	}
	w.Code.Add(spirv.OpImageWrite, w.loadImage(r), index, texel)
}

func (w *writer) texelAccess(v *ir.Value, r resource, index spirv.ID) spirv.ID {
	switch {
	case v.Ordering == ir.NotAtomic && v.Op == ir.OpLoad:
		return w.readTexel(r, index, v.Type)
	case v.Ordering == ir.NotAtomic:
		w.writeTexel(r, index, v.Operand(0))
		return 0
	}
	w.noteWrite(r)
	im := w.image(r.handle)
	switch im.format {
	case spirv.ImageFormatR32i, spirv.ImageFormatR32ui, spirv.ImageFormatR32f, spirv.ImageFormatR64i, spirv.ImageFormatR64ui:
	default:
		w.Failf("an atomic needs a texel buffer whose format has one channel of 32 or 64 bits")
	}
	if v.AccessType() != im.channel {
		w.Failf("a texel of %s cannot be accessed as %.80s", r.holds, v.AccessType())
	}
	pointer := w.Emit(spirv.OpImageTexelPointer, w.PointerType(spirv.StorageClassImage, im.sampled), w.resourcePointer(r, im.id), index, w.Uint(0))
	return w.atomic(v, w.mark(r.nonUniform, pointer), spirv.StorageClassImage, im.sampled)
}

func (w *writer) texelBuffer(h *ir.Value) resource {
	r := w.resource(h)
	if r.block != nil {
		w.Failf("this takes the handle of a texel buffer")
	}
	return r
}

func (w *writer) loadTyped(v *ir.Value) spirv.ID {
	return w.readTexel(w.texelBuffer(v.Operand(0)), w.Operand(v, 1), v.Type)
}

func (w *writer) storeTyped(v *ir.Value) spirv.ID {
	w.writeTexel(w.texelBuffer(v.Operand(0)), w.Operand(v, 1), v.Operand(2))
	return 0
}
