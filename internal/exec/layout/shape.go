package layout

import (
	"slices"

	"github.com/gpulower/gpulower/internal/ir"
)

// Packing is the way in which a buffer holds a type.
type Packing uint8

// The packings.
const (
	// Structured aligns each member to its largest scalar, and a struct's size too.
	Structured Packing = iota
	// Padded is a Vulkan cbuffer, whose type spells out its padding. Clang works that out from the
	// IR's sizes, so behind an aggregate that holds three lanes it is wrong, and Rows takes over.
	Padded
	// Rows is a cbuffer whose type has no padding: arrays and structs start on
	// 16-byte rows, no vector crosses one, and dx.Layout gives offsets outright.
	Rows
)

const rowSize = 16

// Shape maps the offsets that the IR computes within a type to those of the
// buffer. They differ where the data layout counts three lanes as four.
type Shape struct {
	// Size is the type's size in the buffer, and Span its size in the IR.
	Size, Span int
	// Same says that every byte of the type has the same offset in both.
	Same bool
	// Offsets are those of a struct's fields in the buffer.
	Offsets []int

	align  int
	starts []int
	fields []*Shape
	elem   *Shape
	stride int
}

type shapeKey struct {
	t       *ir.Type
	packing Packing
}

// Shape returns the shape of t in a buffer.
func (l *Layout) Shape(t *ir.Type, packing Packing) *Shape {
	s := l.shapes[shapeKey{t, packing}]
	if s != nil {
		return s
	}
	s = &Shape{Span: l.Of(t).Size, align: 1, Same: true}
	switch plain := Plain(t); {
	case plain.Kind == ir.StructKind:
		l.shapeStruct(s, t, packing)
	case t.Kind == ir.ArrayKind:
		s.elem = l.Shape(t.Elem, packing)
		s.align, s.stride = s.elem.align, s.elem.Size
		if packing == Rows || packing == Padded && !s.elem.Same {
			s.align, s.stride = rowSize, alignUp(s.stride, rowSize)
		}
		if t.Len > 0 {
			s.Size = bounded(t, t.Len-1, s.stride) + s.elem.Size
		}
		s.Same = s.elem.Same && s.stride == s.elem.Span
	case t.IsPadding():
		s.Size = s.Span
	default:
		s.align = max(1, (l.Bits(t.Scalar())+7)/8)
		s.Size = s.align * t.Lanes()
	}
	s.Same = s.Same && s.Size == s.Span
	l.shapes[shapeKey{t, packing}] = s
	return s
}

func (l *Layout) shapeStruct(s *Shape, t *ir.Type, packing Packing) {
	s.starts = l.Of(t).Offsets
	// counted is the offset that clang believes it has reached.
	fields, counted := Plain(t).Fields, 0
	for i, field := range fields {
		inner, drifted := l.Shape(field, packing), packing == Padded && counted != s.Size
		size := inner.Size
		if field.IsAggregate() {
			size = inner.Span
		}
		counted += size
		switch {
		case packing == Structured && i > 0 && !l.AlignsVectorsByElement() && isFiller(field, fields[i-1]):
			inner = &Shape{Span: inner.Span, align: 1}
		case packing == Structured && (field.IsInt() || isBytes(field)) && inner.Size%2 != 0:
			// Bit fields take a whole word, although clang keeps only the bytes in use.
			inner = &Shape{Size: alignUp(inner.Size, 4), Span: inner.Span, align: 4}
		case drifted && field.IsPadding():
			inner = &Shape{Size: truePadding(inner.Size, s.Size, counted, i == len(fields)-1), Span: inner.Span, align: 1}
		}
		offset := alignUp(s.Size, inner.align)
		if (packing == Rows || drifted) && !field.IsPadding() && (field.IsAggregate() || offset%rowSize+inner.Size > rowSize) {
			offset = alignUp(offset, rowSize)
		}
		if i+1 < len(t.Ints) {
			offset = t.Ints[i+1]
		}
		s.Offsets, s.fields = append(s.Offsets, offset), append(s.fields, inner)
		s.Size, s.align = bounded(t, 1, max(s.Size, offset+inner.Size)), max(s.align, inner.align)
		s.Same = s.Same && inner.Same && offset == s.starts[i]
	}
	switch packing {
	case Structured:
		s.Size = alignUp(s.Size, s.align)
	case Rows:
		s.align = rowSize
	}
}

// truePadding returns the bytes that stand in the buffer at offset, for padding that took clang's count to counted.
func truePadding(stated, offset, counted int, endsElement bool) int {
	switch {
	case endsElement:
		return alignUp(offset, rowSize) - offset
	case stated >= rowSize:
		// Only packoffset skips a whole row, and it names the place outright.
		return max(counted-offset, 0)
	}
	return 0
}

// isFiller spots the bytes with which clang's DirectX IR pads three lanes to four. No buffer has them.
func isFiller(field, before *ir.Type) bool {
	missing := 1
	for ; before.Kind == ir.ArrayKind; before = before.Elem {
		missing *= before.Len
	}
	return isBytes(field) && before.Lanes() == 3 && field.Len == missing*before.Elem.Bits/8
}

func isBytes(t *ir.Type) bool { return t.Kind == ir.ArrayKind && t.Elem == ir.I8 }

// Place returns where a byte of the IR lies in the buffer, or -1 for one that
// only the IR has. Past the type's end, further values of it follow.
func (s *Shape) Place(offset int) int {
	if s.Span == 0 || offset < 0 {
		return offset
	}
	place := offset / s.Span * s.Size
	for offset %= s.Span; ; {
		switch {
		case offset >= s.Span:
			return -1
		case s.elem != nil:
			place += offset / s.elem.Span * s.stride
			s, offset = s.elem, offset%s.elem.Span
		case s.fields != nil:
			next, _ := slices.BinarySearch(s.starts, offset+1)
			place += s.Offsets[next-1]
			s, offset = s.fields[next-1], offset-s.starts[next-1]
		case offset < s.Size:
			return place + offset
		default:
			return -1
		}
	}
}
