package ir

import (
	"slices"
	"strconv"
)

// intern returns the module's one copy of shape, whose slices it does not keep.
func (m *Module) intern(shape *Type) *Type {
	m.scratch = shape.appendText(m.scratch[:0])
	m.Meter.Search(len(m.scratch) / 16)
	if t := m.types[string(m.scratch)]; t != nil {
		return t
	}
	m.Meter.Expand(1 + len(m.scratch)/64)
	t := &Type{
		Kind: shape.Kind, Packed: shape.Packed, Variadic: shape.Variadic, ID: int32(len(m.allTypes)),
		Bits: shape.Bits, Len: shape.Len, AddrSpace: shape.AddrSpace, Elem: shape.Elem,
		Fields: slices.Clone(shape.Fields), Ints: slices.Clone(shape.Ints), Name: shape.Name,
		text: string(m.scratch),
	}
	m.allTypes = append(m.allTypes, t)
	m.types[t.text] = t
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
	return m.intern(&Type{Kind: IntKind, Bits: bits})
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
	return m.intern(&Type{Kind: PointerKind, Elem: elem, AddrSpace: space})
}

// OpaquePointer returns ptr, whatever the module's style.
func (m *Module) OpaquePointer(space int) *Type {
	if space == 0 {
		return Ptr
	}
	if uint(space) >= uint(len(m.pointers)) {
		return m.intern(&Type{Kind: PointerKind, AddrSpace: space})
	}
	if m.pointers[space] == nil {
		m.pointers[space] = m.intern(&Type{Kind: PointerKind, AddrSpace: space})
	}
	return m.pointers[space]
}

// VectorOf returns <n x elem>.
func (m *Module) VectorOf(elem *Type, n int) *Type {
	if int(elem.ID) >= len(m.vectors) || uint(n) >= uint(len(m.vectors[0])) {
		return m.intern(&Type{Kind: VectorKind, Elem: elem, Len: n})
	}
	cached := &m.vectors[elem.ID][n]
	if *cached == nil {
		*cached = m.intern(&Type{Kind: VectorKind, Elem: elem, Len: n})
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
	return m.intern(&Type{Kind: ArrayKind, Elem: elem, Len: n})
}

// StructOf returns the literal struct { fields }.
func (m *Module) StructOf(fields ...*Type) *Type {
	return m.intern(&Type{Kind: StructKind, Fields: fields})
}

// PackedStructOf returns the literal struct <{ fields }>.
func (m *Module) PackedStructOf(fields ...*Type) *Type {
	return m.intern(&Type{Kind: StructKind, Fields: fields, Packed: true})
}

// FunctionOf returns result (params).
func (m *Module) FunctionOf(result *Type, params []*Type, variadic bool) *Type {
	return m.intern(&Type{Kind: FunctionKind, Elem: result, Fields: params, Variadic: variadic})
}

// TargetType returns target("name", types, ints).
func (m *Module) TargetType(name string, types []*Type, ints []int) *Type {
	return m.intern(&Type{Kind: TargetKind, Name: name, Fields: types, Ints: ints})
}

// NamedStruct returns %name, which is opaque until SetBody if it is new.
// A name of digits alone stands for LLVM's numbered types, such as %0.
func (m *Module) NamedStruct(name string) *Type {
	m.scratch = append(m.scratch[:0], '%')
	if IsNumber(name) {
		m.scratch = append(m.scratch, name...)
	} else {
		m.scratch = AppendName(m.scratch, name)
	}
	t := m.types[string(m.scratch)]
	if t == nil {
		m.Meter.Expand(1)
		t = &Type{Kind: StructKind, Opaque: true, Name: name, ID: int32(len(m.allTypes)), text: string(m.scratch)}
		m.allTypes = append(m.allTypes, t)
		m.types[t.text] = t
		m.Structs = append(m.Structs, t)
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
