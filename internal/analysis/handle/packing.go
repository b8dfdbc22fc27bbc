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
	// Recounted is Explicit for Vulkan. Clang works its padding out from sizes that count
	// three lanes as four, so behind an array or struct that holds such a vector it is Rows.
	Recounted
)

// Packing says where a buffer really holds the members of a type, which the
// module's data layout does not. It serves one module.
type Packing struct {
	Rule Rule
	// Exact says that the IR has no fourth lanes to take out, as that of clang 23 has not.
	Exact  bool
	shapes []shape
}

// shape is the packing of one type. An align of 0 is not computed yet.
type shape struct {
	size, align int
	// excess is what the IR's size has beyond size, under Recounted.
	excess  int
	offsets []int
}

// maxSize is past every real buffer, and keeps products from overflowing.
const maxSize = 1 << 31

// BufferPacking returns the packing of a module's structured buffers and push constants.
func BufferPacking(m *ir.Module) Packing {
	return Packing{Rule: Structured, Exact: m.Layout().VectorsByElement}
}

// CBufferPacking returns the packing of a module's cbuffers.
func CBufferPacking(m *ir.Module, vulkan bool) Packing {
	if vulkan && !m.Layout().VectorsByElement {
		return Packing{Rule: Recounted}
	}
	return Packing{Rule: Explicit}
}

// Size returns how many bytes t takes.
func (p *Packing) Size(t *ir.Type) int { return p.shapeOf(t).size }

// Align returns the alignment of t.
func (p *Packing) Align(t *ir.Type) int { return p.shapeOf(t).align }

// Offset returns where field, element or lane i of t starts.
func (p *Packing) Offset(t *ir.Type, i int) int {
	switch {
	case t.Kind == ir.StructKind:
		return p.shapeOf(t).offsets[i]
	case t.Kind == ir.ArrayKind && (p.Rule == Rows || p.shapeOf(t.Elem).excess != 0):
		return i * ir.AlignUp(p.Size(t.Elem), RowBytes)
	}
	return i * p.Size(t.Elem)
}

// IsFiller reports whether field i of a struct holds no data.
func IsFiller(layout *ir.Layout, t *ir.Type, i int) bool {
	return t.Fields[i].IsPadding() || !layout.VectorsByElement && isFourthLane(t, i)
}

func isFourthLane(t *ir.Type, i int) bool {
	if i == 0 || !isBytes(t.Fields[i]) || !HasThreeLanes(t.Fields[i-1]) {
		return false
	}
	// Bytes of another length hold bit fields.
	vector, count := t.Fields[i-1], 1
	for ; vector.Kind == ir.ArrayKind; vector = vector.Elem {
		count = min(count*min(vector.Len, maxSize), maxSize)
	}
	return t.Fields[i].Len == count*vector.Elem.Bits/8
}

func isBytes(t *ir.Type) bool { return t.Kind == ir.ArrayKind && t.Elem == ir.I8 }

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
	case t.Kind == ir.StructKind && p.Rule == Recounted:
		return p.recountStruct(t)
	case t.Kind == ir.StructKind:
		return p.measureStruct(t)
	case t.IsPadding():
		return shape{size: t.Ints[0], align: 1}
	case IsLayout(t):
		return shape{size: t.Ints[0], align: RowBytes}
	case t.Len == 0:
		return shape{align: 1}
	}
	elem, n := p.shapeOf(t.Elem), min(t.Len, maxSize)
	s := shape{size: elem.size + p.Offset(t, n-1), align: elem.align}
	switch {
	case t.Kind == ir.ArrayKind && p.Rule == Rows:
		s.align = RowBytes
	case p.Rule == Recounted && t.IsVector() && n == 3:
		s.excess = elem.size
	case p.Rule == Recounted:
		s.excess = min(n*(elem.size+elem.excess), maxSize) - min(s.size, maxSize)
	}
	return s
}

// recountStruct keeps clang's padding until its count of bytes drifts from the buffer's.
func (p *Packing) recountStruct(t *ir.Type) shape {
	s := shape{align: 1, offsets: make([]int, len(t.Fields))}
	// counted is clang's offset, and total the IR's size, which has the excess of the struct's own vectors too.
	counted, total, drifted := 0, 0, false
	for i, field := range t.Fields {
		inner, offset := p.shapeOf(field), s.size
		total += inner.size + inner.excess
		counted += inner.size
		if field.IsAggregate() {
			counted += inner.excess
		}
		switch {
		case !drifted:
		case field.IsPadding() && inner.size >= RowBytes:
			// Only packoffset skips a row, and it states where the next field is.
			inner.size, drifted = max(counted-offset, 0), counted < offset
		case field.IsPadding() && i+1 < len(t.Fields):
			inner.size = 0
		case field.IsPadding():
			inner.size = ir.AlignUp(offset, RowBytes) - offset
		case field.IsAggregate() || ir.AlignUp(offset, inner.align)%RowBytes+inner.size > RowBytes:
			offset = ir.AlignUp(offset, RowBytes)
		default:
			offset = ir.AlignUp(offset, inner.align)
		}
		s.offsets[i], s.size = offset, offset+inner.size
		drifted = drifted || field.IsAggregate() && inner.excess != 0
	}
	s.excess = min(total, maxSize) - min(s.size, maxSize)
	return s
}

func (p *Packing) measureStruct(t *ir.Type) shape {
	s := shape{align: 1, offsets: make([]int, len(t.Fields))}
	for i, field := range t.Fields {
		inner := p.shapeOf(field)
		switch {
		case p.Rule == Explicit:
			inner.align = 1
		case !p.Exact && isFourthLane(t, i):
			inner.size = 0
		case (field.IsInt() || isBytes(field)) && inner.size%2 != 0:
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

// PeeledArray recognises <{ [N x <{ T, padding }>], T }>, which is how clang
// spells a cbuffer array of N+1 elements whose last has no padding. It returns the inner array, or nil.
func PeeledArray(t *ir.Type) *ir.Type {
	if t.Kind != ir.StructKind || len(t.Fields) != 2 || t.Fields[0].Kind != ir.ArrayKind {
		return nil
	}
	padded := t.Fields[0].Elem
	if padded.Kind == ir.StructKind && len(padded.Fields) == 2 && padded.Fields[0] == t.Fields[1] && padded.Fields[1].IsPadding() {
		return t.Fields[0]
	}
	return nil
}

// ArrayOf returns the array that t is or stands for, with its true length, or nil.
func ArrayOf(t *ir.Type) (array *ir.Type, length int) {
	if peeled := PeeledArray(t); peeled != nil && t.Name == "" {
		return peeled, peeled.Len + 1
	}
	if t.Kind == ir.ArrayKind {
		return t, t.Len
	}
	return nil, 0
}
