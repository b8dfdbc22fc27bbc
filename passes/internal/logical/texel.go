package logical

import (
	"strconv"

	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/ir"
)

// texel rewrites an access to a typed buffer so that it moves a whole texel.
//
//	store float %y, ptr %lane1   =>   %old = load <4 x float>, ptr %texel
//	                                  %new = insertelement <4 x float> %old, float %y, i32 1
//	                                  store <4 x float> %new, ptr %texel
func (l *lowering) texel(pointer *ir.Value, at offset) *ir.Value {
	image, t := pointer.Operand(0).Type, l.old.AccessType()
	channelBits, accessBits := 0, t.Scalar().Bits*t.Lanes()
	if len(image.Fields) > 0 {
		channelBits = image.Fields[0].Scalar().Bits
	}
	if channelBits < 16 || accessBits == 0 || accessBits > 4*channelBits {
		ir.Failf(l.old, "a texel of %.80s cannot be accessed as %.80s", image, t)
	}
	if image.Fields[0].Scalar().Bits != t.Scalar().Bits {
		return l.punnedTexel(pointer, at)
	}
	channel, atStart := image.Fields[0].Scalar(), at.constant == 0 && len(at.terms) == 0
	if l.old.Ordering != ir.NotAtomic {
		l.root = root{pointer: pointer, holds: channel}
		return l.atomic(at)
	}
	lanes, channels := l.Module.WithScalar(t, channel), ChannelCount(pointer)
	if l.old.Op == ir.OpLoad && atStart {
		return l.Cast(ir.OpBitCast, l.loadFrom(lanes, pointer), t)
	}
	if atStart && t.Lanes() >= channels {
		l.storePath(l.Cast(ir.OpBitCast, l.old.Operand(0), lanes), pointer)
		return nil
	}
	whole := l.loadFrom(l.Module.VectorOf(channel, max(channels, 2)), pointer)
	first := l.Binary(ir.OpUDiv, l.sum(at.constant, at.terms, 1), l.Module.I32(channel.Bits/8))
	if l.old.Op == ir.OpLoad {
		members := make([]*ir.Value, t.Lanes())
		for i := range members {
			members[i] = l.Emit(ir.OpExtractElement, channel, whole, l.Add(first, l.Module.I32(i)))
		}
		if !t.IsVector() {
			return l.Cast(ir.OpBitCast, members[0], t)
		}
		return l.Cast(ir.OpBitCast, l.Compose(lanes, members), t)
	}
	value := l.Cast(ir.OpBitCast, l.old.Operand(0), lanes)
	for i := range t.Lanes() {
		member := value
		if t.IsVector() {
			member = l.Extract(value, i)
		}
		whole = l.Emit(ir.OpInsertElement, whole.Type, whole, member, l.Add(first, l.Module.I32(i)))
	}
	l.storePath(whole, pointer)
	return nil
}

// punnedTexel serves an access whose lanes have another width than the channels, as the optimiser makes of asuint
// and of casts between vectors. The texel passes through a variable, whose accesses may have any type.
func (l *lowering) punnedTexel(pointer *ir.Value, at offset) *ir.Value {
	if l.old.Ordering != ir.NotAtomic {
		ir.Failf(l.old, "an atomic must cover one whole channel of a texel")
	}
	channel := pointer.Operand(0).Type.Fields[0].Scalar()
	whole, t := l.Module.VectorOf(channel, max(ChannelCount(pointer), 2)), l.old.AccessType()
	slot := ir.Named("texel", ir.AtStart(l.old.Parent().Entry()).Alloca(whole))
	l.root = root{pointer: slot, holds: whole}
	storesFromStart := l.old.Op == ir.OpStore && at.constant == 0 && len(at.terms) == 0
	isCovered := storesFromStart && t.Lanes()*t.Scalar().Bits >= ChannelCount(pointer)*channel.Bits
	if isCovered {
		l.Store(l.Module.Zero(whole), slot, 0)
	} else {
		l.Store(l.loadFrom(whole, pointer), slot, 0)
	}
	result := l.access(at)
	if l.old.Op == ir.OpStore {
		l.storePath(l.Load(whole, slot, 0), pointer)
	}
	return result
}

// ChannelCount returns how many channels a texel has at most. The handle's type
// names only their scalar, but its format or the size that clang promises may tell.
func ChannelCount(getPointer *ir.Value) int {
	image := getPointer.Operand(0).Type
	channel := image.Fields[0].Scalar()
	if image.Fields[0].IsVector() {
		return image.Fields[0].Len
	}
	if len(image.Ints) > 5 {
		switch image.Ints[5] {
		case spirv.ImageFormatR32f, spirv.ImageFormatR32i, spirv.ImageFormatR32ui, spirv.ImageFormatR64i, spirv.ImageFormatR64ui:
			return 1
		case spirv.ImageFormatRg32f, spirv.ImageFormatRg32i, spirv.ImageFormatRg32ui:
			return 2
		}
	}
	if getPointer.Attrs != nil {
		if bytes, err := strconv.Atoi(getPointer.Attrs.Ret.Get("dereferenceable")); err == nil {
			return min(max(8*bytes/channel.Bits, 1), 4)
		}
	}
	if channel == ir.Double {
		return 2
	}
	return 4
}
