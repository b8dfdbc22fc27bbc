package writer

import (
	"math"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// layout is the SPIR-V type for an IR type in a buffer. The offsets are the IR's, which lay-out-buffers has made exact.
type layout struct {
	id spirv.ID
	// members maps a struct's IR fields to SPIR-V's, which have no padding.
	members []uint32
	// align is that of the widest scalar. standardAlign is what Vulkan asks for without scalarBlockLayout.
	align, standardAlign int
}

type layoutKey struct {
	t     *ir.Type
	class uint32
}

func (w *writer) layoutOf(t *ir.Type, class uint32) *layout {
	key := layoutKey{t, class}
	l := w.layouts[key]
	if l != nil {
		return l
	}
	peeled := handle.PeeledArray(t)
	switch {
	case peeled != nil:
		l = w.arrayLayout(t.Fields[1], peeled.Len+1, w.sizeOf(peeled.Elem), class)
	case t.Kind == ir.StructKind:
		l = w.structLayout(t, w.NewID(), class)
	case t.Kind == ir.ArrayKind || t.IsVector() && !logical.IsNativeVector(t):
		l = w.arrayLayout(t.Elem, max(t.Len, 1), w.sizeOf(t.Elem), class)
	default:
		l = w.numberLayout(t, class)
	}
	w.layouts[key] = l
	return l
}

func (w *writer) numberLayout(t *ir.Type, class uint32) *layout {
	bytes := t.Scalar().Bits / 8
	if bytes == 0 {
		w.Failf("a Vulkan buffer cannot hold a %.80s", t)
	}
	if bytes < 4 {
		narrow := [2]uint32{spirv.CapabilityStorageBuffer8BitAccess, spirv.CapabilityStorageBuffer16BitAccess}
		switch class {
		case spirv.StorageClassUniform:
			narrow = [2]uint32{spirv.CapabilityUniformAndStorageBuffer8BitAccess, spirv.CapabilityUniformAndStorageBuffer16BitAccess}
		case spirv.StorageClassPushConstant:
			narrow = [2]uint32{spirv.CapabilityStoragePushConstant8, spirv.CapabilityStoragePushConstant16}
		}
		w.Require(narrow[bytes/2])
	}
	return &layout{id: w.Type(t), align: bytes, standardAlign: bytes * [...]int{1: 1, 2, 4, 4}[t.Lanes()]}
}

// aggregateAlign is the least standard alignment of an array or struct.
func aggregateAlign(class uint32) int {
	if class == spirv.StorageClassUniform {
		return 16
	}
	return 1
}

// arrayLayout lays out n elements, or a run-time array if n is 0.
func (w *writer) arrayLayout(t *ir.Type, n, stride int, class uint32) *layout {
	elem := w.layoutOf(t, class)
	l := &layout{id: w.NewID(), align: elem.align, standardAlign: max(elem.standardAlign, aggregateAlign(class))}
	if stride == 0 || stride%elem.align != 0 {
		w.Failf("a Vulkan buffer cannot hold an array whose elements are %d bytes apart", stride)
	}
	if n == 0 {
		w.DefineType(spirv.OpTypeRuntimeArray, l.id, elem.id)
	} else {
		w.DefineType(spirv.OpTypeArray, l.id, elem.id, w.Length(n))
	}
	w.Decorate(l.id, spirv.DecorationArrayStride, uint32(stride))
	w.needScalarLayoutIf(stride%l.standardAlign != 0)
	return l
}

func (w *writer) structLayout(t *ir.Type, id spirv.ID, class uint32) *layout {
	l := &layout{id: id, align: 1, standardAlign: aggregateAlign(class), members: make([]uint32, len(t.Fields))}
	var types []spirv.ID
	standardEnd := 0
	for i, field := range t.Fields {
		offset, size := w.Module.Layout().Offset(t, i), w.sizeOf(field)
		if size == 0 || field.IsPadding() {
			continue
		}
		member := w.layoutOf(field, class)
		if offset%member.align != 0 {
			w.Failf("field %d of %.80s is at offset %d, where Vulkan cannot put a %.80s", i, t, offset, field)
		}
		w.DecorateMember(id, len(types), spirv.DecorationOffset, uint32(offset))
		l.members[i], types = uint32(len(types)), append(types, member.id)
		l.align, l.standardAlign = max(l.align, member.align), max(l.standardAlign, member.standardAlign)

		w.needScalarLayoutIf(offset < standardEnd || !isStandardOffset(field, member, offset, size))
		standardEnd = offset + size
		if !logical.IsNativeVector(field) {
			standardEnd = ir.AlignUp(standardEnd, member.standardAlign)
		}
	}
	w.DefineType(spirv.OpTypeStruct, id, types...)
	w.Name(id, t.Name)
	return l
}

// isStandardOffset applies Vulkan 1.1's relaxed rules, by which a vector may stand anywhere within a row of 16 bytes.
func isStandardOffset(t *ir.Type, l *layout, offset, size int) bool {
	if logical.IsNativeVector(t) {
		return offset%16 == 0 || offset%16+size <= 16 && (offset%l.standardAlign == 0 || l.standardAlign == 16)
	}
	return offset%l.standardAlign == 0
}

func (w *writer) needScalarLayoutIf(needed bool) {
	if needed {
		w.need("scalarBlockLayout")
	}
}

// block returns the type of a buffer variable that holds contents. A struct is
// the block itself; anything else is its only member.
func (w *writer) block(contents *ir.Type, class uint32, readOnly bool) *layout {
	element := contents
	if isRuntimeArray(contents, class) {
		element = contents.Elem
	}
	if w.sizeOf(element) > math.MaxInt32 {
		w.Failf("the type %.80s is too large for a Vulkan buffer", contents)
	}
	id := w.NewID()
	w.Decorate(id, spirv.DecorationBlock)
	if isBlock(contents, class) {
		return w.structLayout(contents, id, class)
	}
	var member *layout
	if isRuntimeArray(contents, class) {
		member = w.arrayLayout(element, 0, w.sizeOf(element), class)
	} else {
		member = w.layoutOf(contents, class)
	}
	w.DefineType(spirv.OpTypeStruct, id, member.id)
	w.DecorateMember(id, 0, spirv.DecorationOffset, 0)
	if readOnly {
		w.DecorateMember(id, 0, spirv.DecorationNonWritable)
	}
	return &layout{id: id}
}

func isBlock(contents *ir.Type, class uint32) bool {
	return contents.Kind == ir.StructKind && class != spirv.StorageClassStorageBuffer && handle.PeeledArray(contents) == nil
}

func isRuntimeArray(contents *ir.Type, class uint32) bool {
	return contents.Kind == ir.ArrayKind && contents.Len == 0 && class == spirv.StorageClassStorageBuffer
}

func (w *writer) sizeOf(t *ir.Type) int { return w.Module.Layout().Size(t) }
