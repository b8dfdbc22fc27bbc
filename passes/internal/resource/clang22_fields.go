package resource

import "github.com/gpulower/gpulower/internal/ir"

// fieldNumbering finds the fields of cbuffer structs that clang 22 cannot address. It takes a field's number from
// the struct as other memory holds it, and applies that to the cbuffer's form, which has padding:
//
//	struct { float a; float4 b; float c; }   <{ float, Padding 12, <4 x float>, float }>
//
// So s.b reads the padding and s.c reads b.
// For DirectX the other form has a filler behind each three-lane vector, which shifts the numbers too.
type fieldNumbering struct {
	layout     *ir.Layout
	hasFillers bool
	safe       map[*ir.Type]bool
}

func newFieldNumbering(m *ir.Module, vulkan bool) *fieldNumbering {
	return &fieldNumbering{layout: m.Layout(), hasFillers: !vulkan, safe: map[*ir.Type]bool{}}
}

// firstWrongField returns the lowest number in a struct's IR type that clang uses for another field, or the count of fields.
func (n *fieldNumbering) firstWrongField(t *ir.Type) int {
	// Structs without a name are clang's own, for the padding of arrays.
	if t.Name == "" {
		return len(t.Fields)
	}
	used := 0
	for i, field := range t.Fields {
		if field.IsPadding() {
			continue
		}
		if used != i {
			return min(used, i)
		}
		used++
		if n.hasFillers && hasThreeLanes(field) {
			used++
		}
	}
	return len(t.Fields)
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
	safe = n.firstWrongField(t) == len(t.Fields)
	for _, field := range t.Fields {
		safe = safe && n.isSafe(field)
	}
	n.safe[t] = safe
	return safe
}

// isSafeAt reports whether a read at an offset of the IR lies in front of the wrong fields, in each struct on the way there.
func (n *fieldNumbering) isSafeAt(t *ir.Type, offset int) bool {
	switch {
	case n.isSafe(t):
		return true
	case t.Kind == ir.ArrayKind:
		return n.isSafeAt(t.Elem, offset%max(n.layout.Size(t.Elem), 1))
	}
	field := 0
	for field+1 < len(t.Fields) && n.layout.Offset(t, field+1) <= offset {
		field++
	}
	return field < n.firstWrongField(t) && n.isSafeAt(t.Fields[field], offset-n.layout.Offset(t, field))
}
