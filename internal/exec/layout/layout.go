// Package layout says where the executor finds the parts of a value. It repeats
// the work of ir.Layout on purpose: a judge that shared the passes' sums would
// share their mistakes.
package layout

import (
	"cmp"
	"math/bits"
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/ir"
)

// maxSize keeps every offset within a region of the executor's memory.
const maxSize = 1 << 36

// Layout is a module's data layout.
type Layout struct {
	// entries holds the numbers that follow each key, such as "i64" or "p1", in bits.
	entries map[string][]int
	types   map[*ir.Type]*Info
	shapes  map[shapeKey]*Shape
}

// Info is the layout of one type, in bytes.
type Info struct {
	Size, Align int
	// Scalars counts the registers that a value takes.
	Scalars int
	// Offsets and Firsts give the byte and the register at which each field of a struct starts.
	Offsets, Firsts []int
}

// New reads a data layout string.
func New(text string) *Layout {
	l := &Layout{entries: map[string][]int{}, types: map[*ir.Type]*Info{}, shapes: map[shapeKey]*Shape{}}
	for entry := range strings.SplitSeq("p:64:64-i1:8-i8:8-i16:16-i32:32-i64:32-"+text, "-") {
		key, rest, _ := strings.Cut(entry, ":")
		var numbers []int
		for field := range strings.SplitSeq(rest, ":") {
			n, _ := strconv.ParseUint(field, 10, 24)
			numbers = append(numbers, int(n))
		}
		if key == "p" {
			key = "p0"
		}
		l.entries[key] = numbers
	}
	return l
}

func (l *Layout) entry(letter string, n int) []int { return l.entries[letter+strconv.Itoa(n)] }

// AlignsVectorsByElement tells the IR of clang 23, which has no fourth lane behind three.
func (l *Layout) AlignsVectorsByElement() bool { return l.entries["ve"] != nil }

func (l *Layout) pointer(space int) []int {
	if entry := l.entry("p", space); len(entry) > 1 {
		return entry
	}
	return l.entries["p0"]
}

// PointerBits returns the width of a pointer or handle.
func (l *Layout) PointerBits(t *ir.Type) int { return min(max(l.pointer(t.AddrSpace)[0], 8), 64) }

// Bits returns the width of a scalar.
func (l *Layout) Bits(t *ir.Type) int {
	if t.Kind == ir.PointerKind || t.Kind == ir.TargetKind {
		return l.PointerBits(t)
	}
	return t.Bits
}

// Plain returns the struct that a dx.Layout type describes, and any other type itself.
func Plain(t *ir.Type) *ir.Type {
	if (t.IsTarget("dx.Layout") || t.IsTarget("spirv.Layout")) && len(t.Fields) == 1 && t.Fields[0].Kind == ir.StructKind {
		return t.Fields[0]
	}
	return t
}

// Of returns the layout of t.
func (l *Layout) Of(t *ir.Type) *Info {
	info := l.types[t]
	if info == nil {
		info = l.measure(Plain(t))
		info.Size = alignUp(info.Size, info.Align)
		l.types[t] = info
	}
	return info
}

// Member returns the byte and the register at which a field, element or lane starts.
func (l *Layout) Member(t *ir.Type, i int) (offset, first int) {
	if t = Plain(t); t.Kind == ir.StructKind {
		return l.Of(t).Offsets[i], l.Of(t).Firsts[i]
	}
	elem := l.Of(t.Elem)
	if t.IsVector() {
		return i * l.Bits(t.Elem) / 8, i * elem.Scalars
	}
	return i * elem.Size, i * elem.Scalars
}

func alignUp(n, align int) int { return (n + align - 1) / align * align }

func bounded(t *ir.Type, count, size int) int {
	if size > 0 && count > maxSize/size {
		diag.Raisef(diag.LimitReached, "the type %.80s is too large to run", t)
	}
	return count * size
}

// sized lays out a scalar or vector; without an entry it has its natural alignment.
func sized(width, scalars int, entry []int) *Info {
	size := (width + 7) / 8
	if entry == nil {
		return &Info{Size: size, Align: 1 << bits.Len(uint(max(size, 1)-1)), Scalars: scalars}
	}
	return &Info{Size: size, Align: max(1, entry[0]/8), Scalars: scalars}
}

func (l *Layout) measure(t *ir.Type) *Info {
	switch t.Kind {
	case ir.IntKind:
		entry := l.entry("i", 64)
		for width := 128; width >= max(t.Bits, 1); width /= 2 {
			if wider := l.entry("i", width); wider != nil {
				entry = wider
			}
		}
		return sized(t.Bits, (t.Bits+63)/64, entry)
	case ir.FloatKind:
		return sized(t.Bits, (t.Bits+63)/64, l.entry("f", t.Bits))
	case ir.VectorKind:
		width := bounded(t, t.Len, l.Bits(t.Elem))
		entry := l.entry("v", width)
		if l.AlignsVectorsByElement() {
			entry = []int{8 * l.Of(t.Elem).Align}
		}
		return sized(width, t.Len*l.Of(t.Elem).Scalars, entry)
	case ir.ArrayKind:
		elem := l.Of(t.Elem)
		return &Info{Size: bounded(t, t.Len, elem.Size), Align: elem.Align, Scalars: bounded(t, t.Len, elem.Scalars)}
	case ir.StructKind:
		return l.measureStruct(t)
	case ir.PointerKind, ir.TargetKind:
		if t.IsPadding() {
			return &Info{Size: t.Ints[0], Align: 1}
		}
		entry := l.pointer(t.AddrSpace)
		return sized(l.PointerBits(t), 1, entry[min(1, len(entry)-1):])
	}
	return &Info{Align: 1}
}

func (l *Layout) measureStruct(t *ir.Type) *Info {
	info := &Info{Align: 1}
	for _, field := range t.Fields {
		inner := l.Of(field)
		if !t.Packed {
			info.Size, info.Align = alignUp(info.Size, inner.Align), max(info.Align, inner.Align)
		}
		info.Offsets, info.Firsts = append(info.Offsets, info.Size), append(info.Firsts, info.Scalars)
		info.Size, info.Scalars = bounded(t, 1, info.Size+inner.Size), bounded(t, 1, info.Scalars+inner.Scalars)
	}
	if entry := l.entries["a"]; entry != nil && !t.Packed {
		info.Align = max(info.Align, cmp.Or(entry[0]/8, 1))
	}
	return info
}
