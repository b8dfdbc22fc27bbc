package ir

import (
	"slices"
	"strconv"
)

// typeTable interns the types that have no name of their own. It is open-addressed, as scalarTable is.
type typeTable struct {
	slots []*Type
	count int
}

func (t *typeTable) slot(shape *Type) **Type {
	const factor = 0x9E3779B97F4A7C15
	hash := (uint64(shape.Kind)<<56 ^ uint64(shape.Bits+shape.Len+shape.AddrSpace)) * factor
	if shape.Elem != nil {
		hash = (hash ^ hash>>32 ^ uint64(shape.Elem.ID)) * factor
	}
	for _, field := range shape.Fields {
		hash = (hash ^ hash>>32 ^ uint64(field.ID)) * factor
	}
	for _, n := range shape.Ints {
		hash = (hash ^ hash>>32 ^ uint64(n)) * factor
	}
	for i := range len(shape.Name) {
		hash = (hash ^ uint64(shape.Name[i])) * factor
	}
	for hash >>= 32; ; hash++ {
		slot := &t.slots[hash&uint64(len(t.slots)-1)]
		if *slot == nil || (*slot).hasShape(shape) {
			return slot
		}
	}
}

func (t *typeTable) grow() {
	old := t.slots
	t.slots = make([]*Type, max(128, 4*len(old)))
	for _, known := range old {
		if known != nil {
			*t.slot(known) = known
		}
	}
}

func (t *Type) hasShape(s *Type) bool {
	return t.Kind == s.Kind && t.Elem == s.Elem && t.Len == s.Len && t.Bits == s.Bits && t.AddrSpace == s.AddrSpace &&
		t.Packed == s.Packed && t.Variadic == s.Variadic && t.Name == s.Name &&
		slices.Equal(t.Fields, s.Fields) && slices.Equal(t.Ints, s.Ints)
}

// intern returns the module's one type of a shape. The lists come apart from it, so that they need not leave their caller's stack.
func (m *Module) intern(head *Type, fields []*Type, ints []int) *Type {
	m.Meter.Search(len(fields) + len(ints) + len(head.Name)/4)
	if 2*m.types.count >= len(m.types.slots) {
		m.types.grow()
	}
	shape := *head
	shape.Fields, shape.Ints = fields, ints
	slot := m.types.slot(&shape)
	if *slot != nil {
		return *slot
	}
	t := m.newType(head.Kind, head.Name, shape.guessTextLen())
	t.Packed, t.Variadic, t.Bits, t.Len, t.AddrSpace, t.Elem = head.Packed, head.Variadic, head.Bits, head.Len, head.AddrSpace, head.Elem
	t.Fields, t.Ints = m.copyFields(fields), append([]int(nil), ints...)
	*slot = t
	m.types.count++
	return t
}

func (m *Module) copyFields(fields []*Type) []*Type {
	if len(fields) == 0 {
		return nil
	}
	own := m.fieldSlab.take(len(fields))
	copy(own, fields)
	return own
}

// newType counts the type's spelling too, which holds those of its parts, so that none grows past printing.
func (m *Module) newType(kind TypeKind, name string, textLen int) *Type {
	m.Meter.Expand(1 + textLen/16)
	t := m.typeSlab.one()
	t.Kind, t.Name, t.ID, t.textLen = kind, name, int32(len(m.allTypes)), textLen
	m.allTypes = append(m.allTypes, t)
	return t
}

// NumTypes is one more than the highest Type.ID so far.
func (m *Module) NumTypes() int { return len(m.allTypes) }

// Types returns every type made so far, by ID.
func (m *Module) Types() []*Type { return m.allTypes }

// IntType returns the integer type of the given width.
func (m *Module) IntType(bits int) *Type {
	switch bits {
	case 1:
		return I1
	case 8:
		return I8
	case 16:
		return I16
	case 32:
		return I32
	case 64:
		return I64
	}
	return m.intern(&Type{Kind: IntKind, Bits: bits}, nil, nil)
}

// PointerTo returns a pointer in the module's style: typed, or opaque and ignoring elem.
func (m *Module) PointerTo(elem *Type, space int) *Type {
	if m.TypedPointers {
		return m.TypedPointer(elem, space)
	}
	return m.OpaquePointer(space)
}

// TypedPointer returns elem*, whatever the module's style.
func (m *Module) TypedPointer(elem *Type, space int) *Type {
	return m.intern(&Type{Kind: PointerKind, Elem: elem, AddrSpace: space}, nil, nil)
}

// OpaquePointer returns ptr, whatever the module's style.
func (m *Module) OpaquePointer(space int) *Type {
	if space == 0 {
		return Ptr
	}
	if uint(space) >= uint(len(m.pointers)) {
		return m.intern(&Type{Kind: PointerKind, AddrSpace: space}, nil, nil)
	}
	if m.pointers[space] == nil {
		m.pointers[space] = m.intern(&Type{Kind: PointerKind, AddrSpace: space}, nil, nil)
	}
	return m.pointers[space]
}

// VectorOf returns <n x elem>.
func (m *Module) VectorOf(elem *Type, n int) *Type {
	if int(elem.ID) >= len(m.vectors) || uint(n) >= uint(len(m.vectors[0])) {
		return m.intern(&Type{Kind: VectorKind, Elem: elem, Len: n}, nil, nil)
	}
	cached := &m.vectors[elem.ID][n]
	if *cached == nil {
		*cached = m.intern(&Type{Kind: VectorKind, Elem: elem, Len: n}, nil, nil)
	}
	return *cached
}

// WithScalar returns scalar, or a vector of it if shape is a vector.
func (m *Module) WithScalar(shape, scalar *Type) *Type {
	if shape.Kind == VectorKind {
		return m.VectorOf(scalar, shape.Len)
	}
	return scalar
}

// ArrayOf returns [n x elem].
func (m *Module) ArrayOf(elem *Type, n int) *Type {
	return m.intern(&Type{Kind: ArrayKind, Elem: elem, Len: n}, nil, nil)
}

// StructOf returns the literal struct { fields }.
func (m *Module) StructOf(fields ...*Type) *Type {
	return m.intern(&Type{Kind: StructKind}, fields, nil)
}

// PackedStructOf returns the literal struct <{ fields }>.
func (m *Module) PackedStructOf(fields ...*Type) *Type {
	return m.intern(&Type{Kind: StructKind, Packed: true}, fields, nil)
}

// FunctionOf returns result (params).
func (m *Module) FunctionOf(result *Type, params []*Type, variadic bool) *Type {
	return m.intern(&Type{Kind: FunctionKind, Elem: result, Variadic: variadic}, params, nil)
}

// TargetType returns target("name", types, ints).
func (m *Module) TargetType(name string, types []*Type, ints []int) *Type {
	return m.intern(&Type{Kind: TargetKind, Name: name}, types, ints)
}

// NamedStruct returns %name, which is opaque until SetBody if it is new.
// A name of digits alone stands for LLVM's numbered types, such as %0.
func (m *Module) NamedStruct(name string) *Type {
	t := m.named[name]
	if t == nil {
		t = m.newType(StructKind, name, len(name)+1)
		t.Opaque, m.named[name], m.Structs = true, t, append(m.Structs, t)
	}
	return t
}

// SetBody gives an opaque named struct its fields.
func (t *Type) SetBody(fields []*Type, packed bool) {
	t.Fields, t.Packed, t.Opaque = slices.Clone(fields), packed, false
}

// DefineStruct returns %name with the given body. If that name has another
// body already, the new type gets a numbered suffix.
func (m *Module) DefineStruct(name string, fields []*Type, packed bool) *Type {
	for n, candidate := 0, name; ; n++ {
		t := m.NamedStruct(candidate)
		if t.Opaque {
			t.SetBody(fields, packed)
		}
		if t.Packed == packed && slices.Equal(t.Fields, fields) {
			return t
		}
		candidate = name + "." + strconv.Itoa(n)
	}
}
