package ir

import (
	"math/bits"
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/diag"
)

// Layout answers questions of size and alignment, in bytes, by LLVM's rules.
type Layout struct {
	text string
	// Alignments by width in bits.
	ints, floats, vectors map[int]int
	aggregateAlign        int
	pointers              map[int]pointerLayout
	// AllocaSpace is the address space of stack slots.
	AllocaSpace int
	// VectorsByElement is the entry "ve" of LLVM 23: a vector is aligned as its lanes are, so three lanes
	// take the room of three. IR that has it needs none of the repairs for clang 22's offsets.
	VectorsByElement bool
	shapes           []shape
}

type pointerLayout struct{ bits, align, indexBits int }

// shape is the layout of one type. An align of 0 is not computed yet.
type shape struct {
	storeSize, size, align int
	offsets                []int
}

// maxTypeSize keeps sums and products of sizes far from overflow.
const maxTypeSize = 1 << 48

// Layout returns the module's data layout.
func (m *Module) Layout() *Layout {
	if m.layout == nil || m.layout.text != m.DataLayout {
		m.layout = ParseLayout(m.DataLayout, diag.Pos{})
	}
	return m.layout
}

// ParseLayout reads a data layout string found at pos. The result serves one module.
func ParseLayout(text string, pos diag.Pos) *Layout {
	l := &Layout{
		text: text, aggregateAlign: 1,
		ints:     map[int]int{1: 1, 8: 1, 16: 2, 32: 4, 64: 4},
		floats:   map[int]int{16: 2, 32: 4, 64: 8, 128: 16},
		vectors:  map[int]int{64: 8, 128: 16},
		pointers: map[int]pointerLayout{0: {64, 8, 64}},
	}
	for spec := range strings.SplitSeq(text, "-") {
		if spec == "ve" {
			l.VectorsByElement = true
		} else if spec != "" && strings.IndexByte("ifvapA", spec[0]) >= 0 && !l.apply(spec) {
			diag.Failf(pos, "malformed data layout entry %q", spec)
		}
	}
	return l
}

func (l *Layout) apply(spec string) bool {
	var n [5]int
	count := 0
	for field := range strings.SplitSeq(strings.TrimLeft(spec[1:], "ue"), ":") {
		value, err := strconv.ParseUint(field, 10, 24)
		if count == len(n) || err != nil && (field != "" || count > 0) {
			return false
		}
		n[count] = int(value)
		count++
	}
	align := max(1, n[1]/8)
	switch spec[0] {
	case 'A':
		l.AllocaSpace = n[0]
		return true
	case 'i':
		l.ints[n[0]] = align
	case 'f':
		l.floats[n[0]] = align
	case 'v':
		l.vectors[n[0]] = align
	case 'a':
		l.aggregateAlign = align
	case 'p':
		if align = max(1, n[2]/8); count < 5 {
			n[4] = n[1]
		}
		if n[1] == 0 || n[4] == 0 {
			return false
		}
		l.pointers[n[0]] = pointerLayout{n[1], align, n[4]}
	}
	return count > 1 && align&(align-1) == 0
}

func (l *Layout) pointer(space int) pointerLayout {
	if p, ok := l.pointers[space]; ok {
		return p
	}
	return l.pointers[0]
}

// PointerBits returns the width of a pointer into an address space.
func (l *Layout) PointerBits(space int) int { return l.pointer(space).bits }

// IndexBits returns the width in which GEPs compute in an address space.
func (l *Layout) IndexBits(space int) int { return l.pointer(space).indexBits }

// Size returns the distance between array elements of type t.
func (l *Layout) Size(t *Type) int { return l.shapeOf(t).size }

// StoreSize returns how many bytes a store of t writes.
func (l *Layout) StoreSize(t *Type) int { return l.shapeOf(t).storeSize }

// Align returns the ABI alignment of t.
func (l *Layout) Align(t *Type) int { return l.shapeOf(t).align }

// Offset returns where field or element i of a struct, array or vector starts.
func (l *Layout) Offset(t *Type, i int) int {
	if t.Kind == StructKind {
		return l.shapeOf(t).offsets[i]
	}
	return i * l.Size(t.Elem)
}

// AlignUp rounds n up to a multiple of align.
func AlignUp(n, align int) int { return (n + align - 1) / align * align }

func (l *Layout) shapeOf(t *Type) *shape {
	if int(t.ID) >= len(l.shapes) {
		l.shapes = append(l.shapes, make([]shape, int(t.ID)+16-len(l.shapes))...)
	}
	if l.shapes[t.ID].align == 0 {
		s := l.measure(t)
		if s.storeSize > maxTypeSize {
			tooLarge(t)
		}
		s.size = AlignUp(s.storeSize, s.align)
		l.shapes[t.ID] = s
	}
	return &l.shapes[t.ID]
}

func tooLarge(t *Type) { diag.Raisef(diag.LimitReached, "the type %.80s is too large", t) }

func naturalAlign(size int) int { return 1 << bits.Len(uint(max(size, 1)-1)) }

func (l *Layout) measure(t *Type) shape {
	sized := func(width int, aligns map[int]int) shape {
		size := (width + 7) / 8
		if align, ok := aligns[width]; ok {
			return shape{storeSize: size, align: align}
		}
		return shape{storeSize: size, align: naturalAlign(size)}
	}
	switch t.Kind {
	case IntKind:
		return shape{storeSize: (t.Bits + 7) / 8, align: l.intAlign(t.Bits)}
	case FloatKind:
		return sized(t.Bits, l.floats)
	case VectorKind:
		width := t.Len * t.Elem.Bits
		if t.Elem.IsPointer() {
			width = t.Len * l.PointerBits(t.Elem.AddrSpace)
		}
		if l.VectorsByElement {
			return shape{storeSize: (width + 7) / 8, align: l.Align(t.Elem)}
		}
		return sized(width, l.vectors)
	case ArrayKind:
		elem := *l.shapeOf(t.Elem)
		if elem.size > 0 && t.Len > maxTypeSize/elem.size {
			tooLarge(t)
		}
		return shape{storeSize: t.Len * elem.size, align: elem.align}
	case StructKind:
		return l.measureStruct(t)
	case PointerKind, TargetKind:
		if t.IsPadding() {
			return shape{storeSize: t.Ints[0], align: 1}
		}
		p := l.pointer(t.AddrSpace)
		return shape{storeSize: (p.bits + 7) / 8, align: p.align}
	}
	return shape{align: 1}
}

// intAlign takes the entry of the next wider integer, or else of the widest.
func (l *Layout) intAlign(width int) int {
	nearest, widest := 0, 0
	for known := range l.ints {
		if widest = max(widest, known); known >= width && (nearest == 0 || known < nearest) {
			nearest = known
		}
	}
	if nearest == 0 {
		nearest = widest
	}
	return l.ints[nearest]
}

func (l *Layout) measureStruct(t *Type) shape {
	s := shape{align: 1, offsets: make([]int, len(t.Fields))}
	for i, field := range t.Fields {
		inner := *l.shapeOf(field)
		if !t.Packed {
			s.storeSize, s.align = AlignUp(s.storeSize, inner.align), max(s.align, inner.align)
		}
		s.offsets[i] = s.storeSize
		if s.storeSize += inner.size; s.storeSize > maxTypeSize {
			tooLarge(t)
		}
	}
	s.storeSize = AlignUp(s.storeSize, s.align)
	if !t.Packed {
		s.align = max(s.align, l.aggregateAlign)
	}
	return s
}

// ScaledIndex is a run-time term of an address: Index, sign-extended, times Stride bytes.
type ScaledIndex struct {
	Index  *Value
	Stride int64
}

// GEPOffset splits what a scalar GEP adds to its pointer into a constant and
// run-time terms, which it appends to terms.
func (l *Layout) GEPOffset(gep *Value, terms []ScaledIndex) (int64, []ScaledIndex) {
	offset, t := int64(0), gep.ElemType
	for i := 1; i < gep.NumOperands(); i++ {
		index := gep.Operand(i)
		if i > 1 && t.Kind == StructKind {
			offset += int64(l.Offset(t, int(index.Bits)))
			t = t.Fields[index.Bits]
			continue
		}
		if i > 1 {
			t = t.Elem
		}
		if stride := int64(l.Size(t)); index.Op == OpInt {
			offset += index.Signed() * stride
		} else {
			terms = append(terms, ScaledIndex{index, stride})
		}
	}
	return offset, terms
}
