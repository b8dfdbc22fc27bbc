package logical

import (
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/address"
	"github.com/gpulower/gpulower/passes/internal/generic"
)

// offset is a distance in bytes, as the module's data layout counts them.
type offset struct {
	constant int64
	terms    []ir.ScaledIndex
	// align is what the access promises of the whole address.
	align int
}

func (o offset) plus(bytes int) offset {
	return offset{o.constant + int64(bytes), o.terms, generic.AlignAt(o.align, bytes)}
}

// knownAlign returns a power of two, up to 8, that divides the offset. It takes the
// access's word only for terms that count bytes: clang also promises the natural
// alignment of a vector's lane in a packed struct, which the strides then belie.
func (o offset) knownAlign() int {
	align, promised := int64(generic.AlignAt(8, int(o.constant))), int64(min(o.align, 8))
	finer, belied := false, false
	for _, term := range o.terms {
		align = address.Alignment(term, align)
		if address.Alignment(term, promised) < promised {
			finer, belied = true, belied || term.Stride > promised
		}
	}
	if finer && !belied {
		return int(promised)
	}
	return int(align)
}

// sum builds the offset in units that divide its constant and strides.
func (l *lowering) sum(constant int64, terms []ir.ScaledIndex, unit int64) *ir.Value {
	return address.Address{Offset: constant, Terms: terms}.Index(l.Builder, ir.I32, unit)
}

// path leads from the root to a scalar or vector of type t, or to nothing if t is nil.
type path struct {
	// element is the index for getpointer, or nil.
	element *ir.Value
	// indices are valid until the next walk.
	indices []*ir.Value
	t       *ir.Type
	// rest is how far the address lies inside t.
	rest offset
}

func (p path) isWhole() bool { return p.t != nil && p.rest.constant == 0 && len(p.rest.terms) == 0 }

// walk follows an offset down to a scalar, or to a vector that can stand for wanted.
func (l *lowering) walk(at offset, wanted *ir.Type) path {
	p := path{indices: append(l.indices[:0], l.Module.I32(0)), t: l.root.holds, rest: at}
	if l.root.element {
		p.element = l.intoElement(&p, p.t, p.t.NumMembers() == 0)
	}
	for p.t != nil && (p.t.IsAggregate() || p.t.IsVector()) && (!p.isWhole() || !l.reinterprets(p.t, wanted)) {
		if p.t.Kind == ir.StructKind {
			l.intoStruct(&p)
		} else {
			l.intoArray(&p, p.t.Elem, p.t.Len)
		}
	}
	l.indices = p.indices
	switch {
	case p.t == nil:
	case p.t.IsPadding() || len(p.rest.terms) == 0 && uint64(p.rest.constant) >= uint64(l.layout.StoreSize(p.t)):
		p.t = nil
	case p.t.Scalar().Bits == 0:
		ir.Failf(l.old, "Vulkan cannot keep a %.80s in memory", p.t)
	case len(p.rest.terms) > 0 && at.knownAlign() >= l.layout.Size(p.t):
		p.rest = offset{}
	}
	return p
}

// reinterprets reports whether an access of wanted can move a t and cast it.
func (l *lowering) reinterprets(t, wanted *ir.Type) bool {
	if t.IsAggregate() || t.IsVector() && !IsNativeVector(t) {
		return false
	}
	width, wantedWidth := t.Scalar().Bits, wanted.Scalar().Bits
	// An i64 that only carries other bits should not cost the device feature.
	return t == wanted || width >= 16 && wantedWidth >= 16 && width*t.Lanes() == wantedWidth*wanted.Lanes() &&
		wanted != ir.I64 && (!wanted.IsVector() || IsNativeVector(wanted))
}

// innermost looks through arrays.
func innermost(t *ir.Type) *ir.Type {
	for t.Kind == ir.ArrayKind {
		t = t.Elem
	}
	return t
}

// partition splits terms into those whose stride is a multiple of unit, and the others.
func partition(terms []ir.ScaledIndex, unit int64) (multiples, others []ir.ScaledIndex) {
	misfit := func(term ir.ScaledIndex) bool { return term.Stride%unit != 0 }
	if !slices.ContainsFunc(terms, misfit) {
		return terms, nil
	}
	for _, term := range terms {
		if misfit(term) {
			others = append(others, term)
		} else {
			multiples = append(multiples, term)
		}
	}
	return multiples, others
}

// intoElement takes from the offset what steps over whole elements, and returns their count.
// With exact, finer terms may leave their element too, so they are divided at run time.
func (l *lowering) intoElement(p *path, elem *ir.Type, exact bool) *ir.Value {
	size := int64(l.layout.Size(elem))
	p.t = elem
	if size == 0 {
		p.t = nil
		return nil
	}
	grain := size
	if inner := innermost(elem); exact && inner.Kind == ir.StructKind {
		grain = int64(l.layout.Size(inner))
	} else if exact {
		grain = 1
	}
	mine, others := partition(p.rest.terms, grain)
	unit := address.Address{Terms: append(mine[:len(mine):len(mine)], ir.ScaledIndex{Stride: size})}.Step()
	whole := address.FloorDiv(p.rest.constant, unit) * unit
	p.rest.constant, p.rest.terms = p.rest.constant-whole, others
	index := l.sum(whole, mine, unit)
	if unit == size {
		return index
	}
	count := l.Module.I32(int(size / unit))
	p.rest.terms = append(others, ir.ScaledIndex{Index: l.Binary(ir.OpURem, index, count), Stride: unit})
	return l.Binary(ir.OpUDiv, index, count)
}

func (l *lowering) intoArray(p *path, elem *ir.Type, length int) {
	if length == 0 {
		ir.Failf(l.old, "only a buffer's own elements can be an array without a length")
	}
	index := l.intoElement(p, elem, true)
	if index == nil || index.Op == ir.OpInt && index.Bits >= uint64(length) {
		p.t = nil
	} else if l.root.pointer.Type.AddrSpace == shader.UniformSpace {
		index = ClampIndex(l.Builder, index, l.layout.Size(elem))
	}
	p.indices = append(p.indices, index)
}

func (l *lowering) intoStruct(p *path) {
	switch t, field := p.t, memberAt(l.layout, p.t, int(p.rest.constant)); {
	case l.stepsThroughPeeled(t, p.rest):
		p.indices = append(p.indices, l.Module.I32(0))
		l.intoArray(p, t.Fields[0].Elem, t.Fields[0].Len+1)
	case field < 0 || handle.IsFiller(l.layout, t, field) && l.root.pointer.Op == ir.OpCall:
		p.t = nil
	default:
		p.indices, p.t = append(p.indices, l.Module.I32(field)), t.Fields[field]
		p.rest.constant -= int64(l.layout.Offset(t, field))
	}
}

// stepsThroughPeeled reports whether a run-time index selects an element of a cbuffer array, perhaps the last.
func (l *lowering) stepsThroughPeeled(t *ir.Type, at offset) bool {
	array := handle.PeeledArray(t)
	return array != nil && l.root.pointer.Op == ir.OpCall && slices.ContainsFunc(at.terms, func(term ir.ScaledIndex) bool {
		return term.Stride%int64(max(1, l.layout.Size(array.Elem))) == 0
	})
}

// pointerTo builds the pointer for a path.
func (l *lowering) pointerTo(p path) *ir.Value {
	pointer := l.root.pointer
	if l.root.bytes || p.element != nil && !p.element.IsZero() {
		pointer = l.Module.Clone(pointer)
		index := l.Resize(p.element, pointer.Operand(1).Type, true)
		if l.root.bytes {
			pointer.SetOperand(1, l.Scale(index, 4))
		} else {
			pointer.SetOperand(1, l.Add(pointer.Operand(1), index))
		}
		pointer.Attrs = nil
		l.Insert(pointer)
	}
	if len(p.indices) == 1 {
		return pointer
	}
	return l.GEP(l.root.holds, pointer, p.indices...)
}
