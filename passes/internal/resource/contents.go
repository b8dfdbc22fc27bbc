package resource

import (
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/passes/internal/address"
)

// contents maps the offsets that the IR computes in a type to those of the
// buffer that holds it. It follows an offset down the type, and lays the path out again.
type contents struct {
	layout  *ir.Layout
	packing *handle.Packing
	// root is nil for a buffer of plain bytes.
	root *ir.Type
	// moves is set if the packing differs from the data layout.
	moves bool
}

func newContents(m *ir.Module, packing *handle.Packing, root *ir.Type) *contents {
	c := &contents{layout: m.Layout(), packing: packing, root: root}
	c.moves = root != nil && packing != nil && c.differs(root, map[*ir.Type]bool{})
	return c
}

func (c *contents) differs(t *ir.Type, same map[*ir.Type]bool) bool {
	if same[t] || t.NumMembers() == 0 {
		return false
	}
	same[t] = true
	if t.Kind != ir.StructKind {
		return c.layout.Offset(t, 1) != c.packing.Offset(t, 1) || c.differs(t.Elem, same)
	}
	for i, field := range t.Fields {
		if c.layout.Offset(t, i) != c.packing.Offset(t, i) || c.differs(field, same) {
			return true
		}
	}
	return false
}

// offset returns where the buffer has member i of t.
func (c *contents) offset(t *ir.Type, i int64) int64 {
	switch {
	case t.Kind == ir.StructKind && c.moves:
		return int64(c.packing.Offset(t, int(i)))
	case t.Kind == ir.StructKind:
		return int64(c.layout.Offset(t, int(i)))
	case c.moves:
		return i * int64(c.packing.Offset(t, 1))
	}
	return i * int64(c.layout.Size(t.Elem))
}

// spot is what lies at one offset.
type spot struct {
	// offset is the byte in the buffer.
	offset int64
	// scalar is the type that covers it, which starts inner bytes earlier. It is nil in padding.
	scalar *ir.Type
	inner  int64
	// vector is the type of the vector that starts here, if any.
	vector *ir.Type
	// terms have the buffer's strides. stray has those that index no array on the way.
	terms, stray []ir.ScaledIndex
}

// locate follows an offset and its run-time terms down the type.
func (c *contents) locate(offset int64, terms []ir.ScaledIndex) spot {
	s := spot{stray: slices.Clone(terms)}
	for t := c.root; t != nil; {
		switch {
		case t.Kind == ir.StructKind:
			i := c.fieldFor(t, offset, s.stray)
			if i < 0 || handle.IsFiller(c.layout, t, i) {
				t = nil
				break
			}
			s.offset += c.offset(t, int64(i))
			t, offset = t.Fields[i], offset-int64(c.layout.Offset(t, i))
		case (t.Kind == ir.ArrayKind || t.IsVector()) && c.layout.Size(t.Elem) > 0:
			if offset == 0 && t.IsVector() {
				s.vector = t
			}
			t, offset = c.enterElement(&s, t, offset)
		case (t.IsInt() || t.IsFloat()) && offset >= 0 && offset < c.extent(t):
			s.scalar, s.inner, t = t, offset, nil
		default:
			t = nil
		}
	}
	s.offset += offset
	return s
}

// enterElement moves the terms that index t from s.stray to s.terms. It returns
// the element type and the offset in it, or nil if the offset is outside t.
func (c *contents) enterElement(s *spot, t *ir.Type, offset int64) (*ir.Type, int64) {
	stride, indexed := int64(c.layout.Size(t.Elem)), false
	s.stray = slices.DeleteFunc(s.stray, func(term ir.ScaledIndex) bool {
		if !c.indexes(term, t) {
			return false
		}
		indexed = true
		s.terms = append(s.terms, ir.ScaledIndex{Index: term.Index, Stride: c.offset(t, term.Stride/stride)})
		return true
	})
	i := address.FloorDiv(offset, stride)
	if !indexed && (i < 0 || i >= int64(t.Len)) {
		return nil, offset
	}
	s.offset += c.offset(t, i)
	return t.Elem, offset - i*stride
}

// indexes reports whether a term steps through the elements of an array or vector.
func (c *contents) indexes(term ir.ScaledIndex, t *ir.Type) bool {
	stride := int64(c.layout.Size(t.Elem))
	return stride > 0 && term.Stride%stride == 0 && (term.Stride == stride || term.Stride < int64(c.layout.Size(t)))
}

// fieldFor returns the field that an offset belongs to, or -1. As the optimiser
// folds the 1 of a[i-1] into the offset, that is the nearest one that a term can index.
func (c *contents) fieldFor(t *ir.Type, offset int64, terms []ir.ScaledIndex) int {
	at := address.FieldAt(c.layout, t, offset)
	if len(terms) == 0 || !c.moves {
		return at
	}
	widest := slices.MaxFunc(terms, func(x, y ir.ScaledIndex) int { return int(x.Stride - y.Stride) })
	fits := func(i int) bool {
		return i >= 0 && i < len(t.Fields) && !handle.IsFiller(c.layout, t, i) && c.holdsArray(t.Fields[i], widest, new(int))
	}
	for distance := range len(t.Fields) + 1 {
		if fits(at + distance) {
			return at + distance
		} else if fits(at - distance) {
			return at - distance
		}
	}
	return at
}

// maxVisits bounds a search through a type, whose tree can be far larger than its text.
const maxVisits = 4096

func (c *contents) holdsArray(t *ir.Type, term ir.ScaledIndex, visits *int) bool {
	*visits++
	if *visits > maxVisits {
		return false
	}
	if t.Kind == ir.ArrayKind || t.IsVector() {
		return c.indexes(term, t) || c.holdsArray(t.Elem, term, visits)
	}
	return t.Kind == ir.StructKind && slices.ContainsFunc(t.Fields, func(field *ir.Type) bool { return c.holdsArray(field, term, visits) })
}

// extent returns the bytes that belong to a scalar. What a data layout adds to a number, as i16:32 does, is padding.
func (c *contents) extent(t *ir.Type) int64 {
	if isCellType(t) {
		return bytesOf(t)
	}
	return int64(c.layout.Size(t))
}
