package ir

import (
	"math/bits"
	"slices"

	"github.com/gpulower/gpulower/internal/diag"
)

// Layout answers questions of size and alignment, in bytes, by LLVM's rules.
type Layout struct {
	text string
	// rules has the defaults, and then the entries of the text. A later one overrides an earlier.
	rules          []layoutRule
	aggregateAlign int
	// AllocaSpace is the address space of stack slots.
	AllocaSpace int
	// VectorsByElement is the entry "ve" of LLVM 23: a vector is aligned as its lanes are, so three lanes
	// take the room of three. IR that has it needs none of the repairs for clang 22's offsets.
	VectorsByElement bool
	// shapes has those that have been measured, and places one more than the index of each, by the ID of its type.
	shapes []shape
	places []int32
}

// layoutRule aligns the integers, floats or vectors of a width in bits, or the pointers of an address space.
type layoutRule struct {
	letter          byte
	key, align      int32
	bits, indexBits int32
}

var defaultRules = [...]layoutRule{
	{'i', 1, 1, 0, 0}, {'i', 8, 1, 0, 0}, {'i', 16, 2, 0, 0}, {'i', 32, 4, 0, 0}, {'i', 64, 4, 0, 0},
	{'f', 16, 2, 0, 0}, {'f', 32, 4, 0, 0}, {'f', 64, 8, 0, 0}, {'f', 128, 16, 0, 0},
	{'v', 64, 8, 0, 0}, {'v', 128, 16, 0, 0}, {'p', 0, 8, 64, 64},
}

// mostRules bounds a list that is searched for each type.
const mostRules = 256

// shape is the layout of one type.
type shape struct {
	storeSize, size, align int
	offsets                []int
}

// maxTypeSize keeps sums and products of sizes far from overflow.
const maxTypeSize = 1 << 48

// Layout returns the module's data layout.
func (m *Module) Layout() *Layout {
	if m.layout == nil || m.layout.text != m.DataLayout {
		m.SetDataLayout(m.DataLayout, diag.Pos{})
	}
	return m.layout
}

// SetDataLayout sets DataLayout to a string found at pos, and checks it at once.
func (m *Module) SetDataLayout(text string, pos diag.Pos) {
	l := &Layout{text: text, aggregateAlign: 1, rules: append(make([]layoutRule, 0, 32), defaultRules[:]...)}
	for start, at := 0, 0; at <= len(text); at++ {
		if at < len(text) && text[at] != '-' {
			continue
		}
		spec := text[start:at]
		start = at + 1
		if spec == "ve" {
			l.VectorsByElement = true
		} else if spec != "" && !l.apply(spec) {
			diag.Failf(pos, "malformed data layout entry %q", spec)
		}
		if len(l.rules) > len(defaultRules)+mostRules {
			diag.Failf(pos, "the data layout has more than %d entries", mostRules)
		}
	}
	m.DataLayout, m.layout = text, l
}

func (l *Layout) apply(spec string) bool {
	letter := spec[0]
	if letter != 'i' && letter != 'f' && letter != 'v' && letter != 'a' && letter != 'p' && letter != 'A' {
		return true
	}
	n, count := layoutNumbers(spec[1:])
	align := max(1, n[1]/8)
	switch letter {
	case 'A':
		l.AllocaSpace = int(n[0])
		return count > 0
	case 'a':
		l.aggregateAlign = int(align)
	case 'p':
		align = max(1, n[2]/8)
		if count < 5 {
			n[4] = n[1]
		}
		if n[1] == 0 || n[4] == 0 {
			return false
		}
		l.rules = append(l.rules, layoutRule{letter, n[0], align, n[1], n[4]})
	default:
		l.rules = append(l.rules, layoutRule{letter: letter, key: n[0], align: align})
	}
	return count > 1 && align&(align-1) == 0
}

// layoutNumbers reads numbers between colons, of which the first may be left out. It counts none if they are malformed.
func layoutNumbers(text string) (n [5]int32, count int) {
	for text != "" && (text[0] == 'u' || text[0] == 'e') {
		text = text[1:]
	}
	for at := range len(text) {
		switch c := text[at]; {
		case c-'0' <= 9:
			n[count] = 10*n[count] + int32(c-'0')
			if n[count] >= 1<<24 {
				return n, 0
			}
		case c == ':' && count+1 < len(n) && at+1 < len(text) && text[at+1] != ':':
			count++
		default:
			return n, 0
		}
	}
	return n, count + 1
}

func (l *Layout) rule(letter byte, key int) *layoutRule {
	for i := len(l.rules) - 1; i >= 0; i-- {
		if rule := &l.rules[i]; rule.letter == letter && int(rule.key) == key {
			return rule
		}
	}
	return nil
}

func (l *Layout) pointer(space int) *layoutRule {
	if rule := l.rule('p', space); rule != nil {
		return rule
	}
	return l.rule('p', 0)
}

// PointerBits returns the width of a pointer into an address space.
func (l *Layout) PointerBits(space int) int { return int(l.pointer(space).bits) }

// IndexBits returns the width in which GEPs compute in an address space.
func (l *Layout) IndexBits(space int) int { return int(l.pointer(space).indexBits) }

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
	if int(t.ID) >= len(l.places) {
		l.places = append(l.places, make([]int32, int(t.ID)+32-len(l.places))...)
	}
	if l.places[t.ID] == 0 {
		s := l.measure(t)
		if s.storeSize > maxTypeSize {
			tooLarge(t)
		}
		s.size = AlignUp(s.storeSize, s.align)
		l.shapes = append(slices.Grow(l.shapes, 8), s)
		l.places[t.ID] = int32(len(l.shapes))
	}
	return &l.shapes[l.places[t.ID]-1]
}

func tooLarge(t *Type) { diag.Raisef(diag.LimitReached, "the type %.80s is too large", t) }

func naturalAlign(size int) int { return 1 << bits.Len(uint(max(size, 1)-1)) }

func (l *Layout) measure(t *Type) shape {
	sized := func(width int, letter byte) shape {
		size := (width + 7) / 8
		if rule := l.rule(letter, width); rule != nil {
			return shape{storeSize: size, align: int(rule.align)}
		}
		return shape{storeSize: size, align: naturalAlign(size)}
	}
	switch t.Kind {
	case IntKind:
		return shape{storeSize: (t.Bits + 7) / 8, align: l.intAlign(t.Bits)}
	case FloatKind:
		return sized(t.Bits, 'f')
	case VectorKind:
		width := t.Len * t.Elem.Bits
		if t.Elem.IsPointer() {
			width = t.Len * l.PointerBits(t.Elem.AddrSpace)
		}
		if l.VectorsByElement {
			return shape{storeSize: (width + 7) / 8, align: l.Align(t.Elem)}
		}
		return sized(width, 'v')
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
		return shape{storeSize: int(p.bits+7) / 8, align: int(p.align)}
	}
	return shape{align: 1}
}

// intAlign takes the entry of the next wider integer, or else of the widest.
func (l *Layout) intAlign(width int) int {
	nearest, widest := 0, 0
	for _, rule := range l.rules {
		known := int(rule.key)
		if rule.letter != 'i' {
			continue
		}
		widest = max(widest, known)
		if known >= width && (nearest == 0 || known < nearest) {
			nearest = known
		}
	}
	if nearest == 0 {
		nearest = widest
	}
	return int(l.rule('i', nearest).align)
}

func (l *Layout) measureStruct(t *Type) shape {
	s := shape{align: 1, offsets: make([]int, len(t.Fields))}
	for i, field := range t.Fields {
		inner := *l.shapeOf(field)
		if !t.Packed {
			s.storeSize, s.align = AlignUp(s.storeSize, inner.align), max(s.align, inner.align)
		}
		s.offsets[i] = s.storeSize
		s.storeSize += inner.size
		if s.storeSize > maxTypeSize {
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
