package types

import (
	"cmp"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/ir"
)

// Layout places types in one kind of buffer, as DXC does for Direct3D. Objects take no room.
type Layout struct {
	// InRows is the packing of cbuffers, in rows of 16 bytes. Otherwise everything is aligned as its scalars are.
	InRows bool
	// Default is the order of a matrix that states none.
	Default Order
	// TakesOffsets says that [[vk::offset]] counts.
	TakesOffsets bool
	structs      map[*Record]*structLayout
}

type structLayout struct {
	offsets     []int
	size, align int
}

// largest is past any buffer. Sizes stop there, so that they cannot overflow.
const largest = 1 << 32

// IsRowMajor reports whether the rows of a matrix are the vectors that are stored.
func (l *Layout) IsRowMajor(matrix *Type) bool { return cmp.Or(matrix.Order, l.Default) == RowMajor }

// Vectors tells how a number is stored: as count vectors of some lanes.
func (l *Layout) Vectors(t *Type) (count, lanes int) {
	if t.Kind == MatrixKind && !l.IsRowMajor(t) {
		return t.Columns, t.Rows
	}
	return t.Rows, t.Columns
}

// Stride returns the bytes between the elements of an array, or between the vectors of a matrix.
func (l *Layout) Stride(t *Type) int {
	size := 0
	if t.Kind == ArrayKind {
		size = l.Size(t.Elem)
	} else {
		_, lanes := l.Vectors(t)
		size = lanes * t.Scalar.Bytes()
	}
	if l.InRows {
		return ir.AlignUp(size, handle.RowBytes)
	}
	return size
}

// Size returns the bytes of t. In rows, that leaves out the padding at its end.
func (l *Layout) Size(t *Type) int {
	switch {
	case t.Kind == StructKind:
		return l.ofStruct(t.Record).size
	case t.Kind == ArrayKind && t.Len > 0:
		last := l.Size(t.Elem)
		stride := last
		if l.InRows {
			stride = ir.AlignUp(last, handle.RowBytes)
		}
		return min((t.Len-1)*stride+last, largest)
	case t.IsNumber():
		count, lanes := l.Vectors(t)
		bytes := t.Scalar.Bytes()
		if l.InRows && t.Kind == MatrixKind {
			// DXC leaves a word for each lane of the last vector, even for 16 bits.
			bytes = max(bytes, 4)
		}
		return (count-1)*l.Stride(t) + lanes*bytes
	}
	return 0
}

// Align returns the size of the widest scalar in t.
func (l *Layout) Align(t *Type) int {
	t = t.Innermost()
	switch {
	case t.Kind == StructKind:
		return l.ofStruct(t.Record).align
	case t.IsNumber():
		return t.Scalar.Bytes()
	}
	return 1
}

// Offset returns where a field of a struct starts.
func (l *Layout) Offset(t *Type, field int) int { return l.ofStruct(t.Record).offsets[field] }

// StartsRow reports whether a cbuffer has t only at the start of a row.
func (l *Layout) StartsRow(t *Type) bool {
	count, _ := l.Vectors(t)
	return t.IsAggregate() || count > 1
}

// Place returns the first offset from end on at which t may start.
func (l *Layout) Place(t *Type, end int) int {
	size := l.Size(t)
	if size == 0 {
		return end
	}
	offset := ir.AlignUp(end, l.Align(t))
	if l.InRows && (l.StartsRow(t) || offset%handle.RowBytes+size > handle.RowBytes) {
		return ir.AlignUp(offset, handle.RowBytes)
	}
	return offset
}

func (l *Layout) ofStruct(r *Record) *structLayout {
	if l.structs[r] != nil {
		return l.structs[r]
	}
	s := &structLayout{offsets: make([]int, len(r.Fields)), align: 1}
	for i, f := range r.Fields {
		switch {
		case f.Shift > 0:
			s.offsets[i] = s.offsets[i-1]
		case f.Offset != nil && l.TakesOffsets:
			s.offsets[i] = *f.Offset
		default:
			s.offsets[i] = l.Place(f.Type, s.size)
		}
		s.size, s.align = min(max(s.size, s.offsets[i]+l.Size(f.Type)), largest), max(s.align, l.Align(f.Type))
	}
	if !l.InRows {
		s.size = ir.AlignUp(s.size, s.align)
	}
	if l.structs == nil {
		l.structs = map[*Record]*structLayout{}
	}
	l.structs[r] = s
	return s
}
