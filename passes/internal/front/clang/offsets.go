package clang

import (
	"cmp"
	"fmt"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/ir"
)

// cbufferLayouts compares the offsets that clang 22 gives the members of cbuffers with HLSL's.
// Clang aligns a vector to its whole size, and keeps a matrix as a flat array:
//
//	cbuffer { uint a; uint2 b; }   HLSL: b at 4            clang: <{ i32, Padding 4, <2 x i32> }>
//	cbuffer { float2x2 m; }        HLSL: a row per column  clang: <{ [4 x float] }>
//
// Neither can be repaired: packoffset(c0.z) and float4x1 give the same IR, and are right.
type cbufferLayouts struct {
	layout  *ir.Layout
	packing handle.Packing
	// inner holds the result of doubtWithin for each struct.
	inner map[*ir.Type]string
}

func newCBufferLayouts(m *ir.Module, vulkan bool) *cbufferLayouts {
	return &cbufferLayouts{layout: m.Layout(), packing: handle.CBufferPacking(m, vulkan), inner: map[*ir.Type]string{}}
}

// doubtsOf says, for each field of a struct, why its bytes may lie elsewhere in HLSL, or "".
func (l *cbufferLayouts) doubtsOf(t *ir.Type) []string {
	doubts := make([]string, len(t.Fields))
	// shifted says why the offsets have parted from HLSL's, and resized why HLSL's are no longer known.
	shifted, resized := "", ""
	end, hlslEnd, lastPlacedByHand := 0, 0, -1
	for i, field := range t.Fields {
		if field.IsPadding() {
			continue
		}
		offset, size := l.packing.Offset(t, i), l.packing.Size(field)
		hlslOffset := l.firstFit(field, hlslEnd)
		switch {
		case offset <= l.firstFit(field, end):
		case l.isOverAligned(t, i):
			const message = "clang 22 puts a %s at offset %d, where HLSL has it at %d unless packoffset says otherwise"
			shifted = cmp.Or(shifted, fmt.Sprintf(message, field, offset, hlslOffset))
		default:
			// Only packoffset leaves such a gap. Members without one come last, so all up to here have one.
			hlslOffset, resized, lastPlacedByHand = offset, "", i
		}
		if offset == hlslOffset {
			shifted = ""
		}
		doubts[i] = cmp.Or(resized, shifted)
		resized = cmp.Or(resized, l.doubtWithin(field))
		end, hlslEnd = offset+size, hlslOffset+size
	}
	for i, field := range t.Fields {
		if i <= lastPlacedByHand {
			doubts[i] = ""
		}
		doubts[i] = cmp.Or(l.doubtWithin(field), doubts[i])
	}
	return doubts
}

// firstFit returns where HLSL puts a field behind the bytes up to end.
func (l *cbufferLayouts) firstFit(field *ir.Type, end int) int {
	offset := ir.AlignUp(end, l.packing.Align(field))
	if field.IsAggregate() || offset%handle.RowBytes+l.packing.Size(field) > handle.RowBytes {
		return ir.AlignUp(offset, handle.RowBytes)
	}
	return offset
}

// isOverAligned reports whether the alignment that clang gives field i explains the padding in front of it.
func (l *cbufferLayouts) isOverAligned(t *ir.Type, i int) bool {
	align := l.layout.Align(t.Fields[i])
	if i == 0 || !t.Fields[i-1].IsPadding() || l.packing.Size(t.Fields[i-1]) >= align {
		return false
	}
	// Behind a three-lane vector clang's count of bytes drifts from ours, so a multiple of 32 in its count may be none here.
	return align > handle.RowBytes || l.packing.Offset(t, i)%align == 0
}

// doubtWithin says why the inside of a member, and so its size, may differ from HLSL's, or "".
func (l *cbufferLayouts) doubtWithin(t *ir.Type) string {
	array, _ := handle.ArrayOf(t)
	switch {
	case array == t && isFlatMatrix(t):
		return "clang 22 packs a matrix (" + t.String() + ") without starting a row for each column"
	case array == t:
		return l.doubtWithin(t.Elem)
	case array != nil:
		return l.doubtWithin(t.Fields[1])
	case t.Kind != ir.StructKind:
		return ""
	}
	doubt, isKnown := l.inner[t]
	if !isKnown {
		doubt = cmp.Or(l.doubtsOf(t)...)
		l.inner[t] = doubt
	}
	return doubt
}

// isFlatMatrix reports whether an array is a matrix whose columns may not fill their rows. A true array of scalars has padding.
func isFlatMatrix(array *ir.Type) bool {
	const fourByFour = 16
	isScalar := array.Elem.IsInt() || array.Elem.IsFloat()
	fillsRows := array.Len == fourByFour && array.Elem.Bits != 16
	return isScalar && array.Len > 1 && !fillsRows
}
