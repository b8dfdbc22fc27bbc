package handle

import "github.com/gpulower/gpulower/internal/ir"

// RowBytes is the size of a cbuffer row.
const RowBytes = 16

// Rule is a way of placing a type's members in a buffer.
type Rule uint8

const (
	// Structured is HLSL's rule for buffer elements: everything is aligned as its
	// scalars are. It drops the bytes with which clang fills three lanes up to four.
	Structured Rule = iota
	// Explicit adds nothing to the padding fields that a cbuffer layout spells out.
	Explicit
	// Rows is HLSL's rule for cbuffers: arrays, their elements and structs start
	// a row, and a vector does not cross one.
	Rows
)

// Packing says where a buffer really holds the members of a type, which the
// module's data layout does not. It serves one module.
type Packing struct {
	Rule   Rule
	shapes []shape
}

// shape is the packing of one type. An align of 0 is not computed yet.
type shape struct {
	size, align int
	offsets     []int
}

// maxSize is past every real buffer, and keeps products from overflowing.
const maxSize = 1 << 31

// Stride returns the bytes of one element of a structured buffer of elem.
func Stride(elem *ir.Type) int { return (&Packing{Rule: Structured}).Size(elem) }

// Size returns how many bytes t takes.
func (p *Packing) Size(t *ir.Type) int { return p.shapeOf(t).size }

// Align returns the alignment of t.
func (p *Packing) Align(t *ir.Type) int { return p.shapeOf(t).align }

// Offset returns where field, element or lane i of t starts.
func (p *Packing) Offset(t *ir.Type, i int) int {
	switch {
	case t.Kind == ir.StructKind:
		return p.shapeOf(t).offsets[i]
	case t.Kind == ir.ArrayKind && p.Rule == Rows:
		return i * ir.AlignUp(p.Size(t.Elem), RowBytes)
	}
	return i * p.Size(t.Elem)
}

// IsFiller reports whether field i of a struct holds no data.
func IsFiller(t *ir.Type, i int) bool { return t.Fields[i].IsPadding() || isFourthLane(t, i) }

func isFourthLane(t *ir.Type, i int) bool {
	if field := t.Fields[i]; i == 0 || field.Kind != ir.ArrayKind || field.Elem != ir.I8 {
		return false
	}
	return HasThreeLanes(t.Fields[i-1])
}

// HasThreeLanes reports whether t is a vector of three, or an array of such.
func HasThreeLanes(t *ir.Type) bool {
	for t.Kind == ir.ArrayKind {
		t = t.Elem
	}
	return t.IsVector() && t.Len == 3
}

// IsLayout reports whether t is the older target("dx.Layout", struct, size, offsets...).
func IsLayout(t *ir.Type) bool {
	return (t.IsTarget("dx.Layout") || t.IsTarget("spirv.Layout")) && len(t.Fields) == 1 &&
		t.Fields[0].Kind == ir.StructKind && len(t.Ints) == 1+len(t.Fields[0].Fields)
}

func (p *Packing) shapeOf(t *ir.Type) shape {
	if t.IsInt() || t.IsFloat() {
		size := ir.AlignUp(t.Bits, 8) / 8
		if t == ir.I1 {
			size = 4
		}
		return shape{size: size, align: size & -size}
	}
	if int(t.ID) >= len(p.shapes) {
		p.shapes = append(p.shapes, make([]shape, int(t.ID)+1-len(p.shapes))...)
	}
	if p.shapes[t.ID].align == 0 {
		// The placeholder ends the walk in a struct that holds itself.
		p.shapes[t.ID].align = 1
		s := p.measure(t)
		s.size = min(s.size, maxSize)
		p.shapes[t.ID] = s
	}
	return p.shapes[t.ID]
}

func (p *Packing) measure(t *ir.Type) shape {
	switch {
	case t.Kind == ir.StructKind:
		return p.measureStruct(t)
	case t.IsPadding():
		return shape{size: t.Ints[0], align: 1}
	case IsLayout(t):
		return shape{size: t.Ints[0], align: RowBytes}
	case t.Len == 0:
		return shape{align: 1}
	}
	s := p.shapeOf(t.Elem)
	s.size += p.Offset(t, min(t.Len, maxSize)-1)
	if t.Kind == ir.ArrayKind && p.Rule == Rows {
		s.align = RowBytes
	}
	return shape{size: s.size, align: s.align}
}

func (p *Packing) measureStruct(t *ir.Type) shape {
	s := shape{align: 1, offsets: make([]int, len(t.Fields))}
	for i, field := range t.Fields {
		inner := p.shapeOf(field)
		switch {
		case p.Rule == Explicit:
			inner.align = 1
		case isFourthLane(t, i):
			inner.size = 0
		case field.IsInt() && inner.size%2 != 0:
			// HLSL has no such integer: clang has cut the word of some bit fields short.
			inner.size, inner.align = ir.AlignUp(inner.size, 4), 4
		case p.Rule == Rows && ir.AlignUp(s.size, inner.align)%RowBytes+inner.size > RowBytes:
			inner.align = RowBytes
		}
		s.offsets[i] = ir.AlignUp(s.size, inner.align)
		s.size, s.align = s.offsets[i]+inner.size, max(s.align, inner.align)
	}
	if p.Rule == Rows {
		s.align = RowBytes
	} else {
		s.size = ir.AlignUp(s.size, s.align)
	}
	return s
}
