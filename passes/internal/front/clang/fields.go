package clang

import (
	"math"
	"sort"

	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/limit"
)

// fieldNumbering finds the fields of cbuffer structs that clang 22 cannot address. It takes a field's number from
// the struct as other memory holds it, and applies that to the cbuffer's form, which has padding:
//
//	struct { float a; float4 b; float c; }   <{ float, Padding 12, <4 x float>, float }>
//
// So s.b reads the padding and s.c reads b.
// For DirectX the other form may have a filler behind a three-lane vector, which shifts the numbers too.
type fieldNumbering struct {
	layout     *ir.Layout
	meter      *limit.Meter
	hasFillers bool
	safe       map[*ir.Type]bool
}

func newFieldNumbering(m *ir.Module, vulkan bool) *fieldNumbering {
	return &fieldNumbering{layout: m.Layout(), meter: m.Meter, hasFillers: !vulkan, safe: map[*ir.Type]bool{}}
}

// byteRange is the bytes from start up to end.
type byteRange struct{ start, end int }

// wrongReads returns the bytes that clang reads in place of each field that it takes for another.
func (n *fieldNumbering) wrongReads(t *ir.Type) (ranges []byteRange) {
	// Structs without a name are clang's own, for the padding of arrays.
	if t.Name == "" {
		return nil
	}
	// Clang's number for the next field is from lowest to highest.
	lowest, highest, previousEnd := 0, 0, 0
	var previous *ir.Type
	for i, field := range t.Fields {
		if field.IsPadding() {
			continue
		}
		if n.hasFillers && previous != nil && hasThreeLanes(previous) {
			highest++
			if n.needsFiller(previous, field) {
				lowest++
			}
		}
		n.meter.Search(highest - lowest)
		for used := lowest; used <= highest; used++ {
			switch {
			case used == i:
			case used < len(t.Fields):
				start := n.layout.Offset(t, used)
				ranges = append(ranges, byteRange{start, start + n.layout.Size(field)})
			default:
				// For a number past the last field, the optimiser makes an offset up.
				ranges = append(ranges, byteRange{previousEnd, math.MaxInt})
			}
		}
		lowest, highest = lowest+1, highest+1
		previous, previousEnd = field, n.layout.Offset(t, i)+n.layout.Size(field)
	}
	return ranges
}

// needsFiller is false for a field with a larger alignment than the vector before it, which may skip the fourth lane by itself.
func (n *fieldNumbering) needsFiller(previous, field *ir.Type) bool {
	element := innermostElement(field)
	return element.Kind != ir.StructKind && n.layout.Align(element) <= n.layout.Align(innermostElement(previous))
}

// isSafe reports whether clang addresses every field within t rightly.
func (n *fieldNumbering) isSafe(t *ir.Type) bool {
	t = innermostElement(t)
	if t.Kind != ir.StructKind {
		return true
	}
	safe, isKnown := n.safe[t]
	if isKnown {
		return safe
	}
	safe = n.wrongReads(t) == nil
	for _, field := range t.Fields {
		safe = safe && n.isSafe(field)
	}
	n.safe[t] = safe
	return safe
}

// isSafeAt reports whether a read at an offset of the IR can stand for no other field, in each struct on the way there.
func (n *fieldNumbering) isSafeAt(t *ir.Type, offset int) bool {
	switch {
	case n.isSafe(t):
		return true
	case offset < 0 || offset >= n.layout.Size(t):
		return false
	case t.Kind == ir.ArrayKind:
		return n.isSafeAt(t.Elem, offset%n.layout.Size(t.Elem))
	}
	n.meter.Search(len(t.Fields))
	for _, wrong := range n.wrongReads(t) {
		if offset >= wrong.start && offset < wrong.end {
			return false
		}
	}
	field := fieldAt(n.layout, t, offset)
	return n.isSafeAt(t.Fields[field], offset-n.layout.Offset(t, field))
}

// fieldAt returns the last field of a struct that starts at or before an offset.
func fieldAt(layout *ir.Layout, t *ir.Type, offset int) int {
	firstBehind := sort.Search(len(t.Fields), func(i int) bool { return layout.Offset(t, i) > offset })
	return max(firstBehind-1, 0)
}
