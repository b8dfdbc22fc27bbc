// Package types has HLSL's types, their names, and their places in buffers.
package types

import (
	"cmp"
	"sort"
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/hlsl/source"
)

// Kind tells the families of Type apart.
type Kind uint8

// The kinds. InvalidKind is that of an expression with an error, which causes no further ones.
const (
	InvalidKind Kind = iota
	VoidKind
	StringKind
	ScalarKind
	VectorKind
	MatrixKind
	EnumKind
	ArrayKind
	StructKind
	ObjectKind
)

// Order is how a matrix lies in a buffer or signature.
type Order uint8

// With DefaultOrder, the compiler's options decide.
const (
	DefaultOrder Order = iota
	ColumnMajor
	RowMajor
)

// Unbounded is the Len of an array that is declared with [].
const Unbounded = -1

// Type is a type of HLSL. Compare types with Identical.
type Type struct {
	Kind Kind
	// Scalar, Rows and Columns are the shape of a number or enum. A scalar or vector has one row.
	Scalar        Scalar
	Rows, Columns int
	// Order, Norm and IsCoherent say how a number or resource is stored, and are no part of its identity.
	Order      Order
	Norm       handle.Normalization
	IsCoherent bool
	// Variant is not 0 for a number that only overloads tell from another, as they tell min10float from min16float.
	Variant uint8
	// Elem is the element of an array, or the first argument of an object.
	Elem *Type
	// Len is that of an array, or the second argument of an object.
	Len    int
	Record *Record
	Object *Object
}

// Record is what a struct or enum declares.
type Record struct {
	Name string
	// Fields are in the order of their declaration. A base comes first, as a field without a name.
	Fields []*Field
	// IsComplete says that the definition has ended.
	IsComplete, IsScoped bool
	// Declaration belongs to package check.
	Declaration any

	scalars, weight, depth    int
	holdsObjects, holdsArrays bool
}

// Field is a member of a struct that takes room.
type Field struct {
	Name string
	Pos  source.Pos
	Type *Type
	Linkage
	IsBase, IsPrecise, IsConst bool
	// Width is the bits of a bit field, or 0. One with a Shift shares the word of the field before it.
	Width, Shift int
	// IsSigned says that the top bit of a bit field is its sign.
	IsSigned bool
	// Offset is what [[vk::offset]] says, or nil.
	Offset *int
	// firstScalar counts those of the fields before it.
	firstScalar int
}

// Linkage is how a declaration meets another stage.
type Linkage struct {
	Semantic    string
	SemanticPos source.Pos
	// Interpolation has the modes as they are spelled.
	Interpolation []string
	// Location, BlendSource and BuiltIn come from [[vk::location]], [[vk::index]] and [[vk::builtin]].
	Location    *int
	BlendSource int
	BuiltIn     string
}

// The types that take no arguments.
var (
	Invalid = &Type{}
	Void    = &Type{Kind: VoidKind}
	String  = &Type{Kind: StringKind}
)

// numbers has each scalar in all shapes: a row for itself and its vectors, and one for each height of matrix.
var numbers = func() (all [numScalars][5][5]Type) {
	for s := range numScalars {
		all[s][0][0] = Type{Kind: ScalarKind, Scalar: s, Rows: 1, Columns: 1}
		for columns := 1; columns <= 4; columns++ {
			all[s][0][columns] = Type{Kind: VectorKind, Scalar: s, Rows: 1, Columns: columns}
			for rows := 1; rows <= 4; rows++ {
				all[s][rows][columns] = Type{Kind: MatrixKind, Scalar: s, Rows: rows, Columns: columns}
			}
		}
	}
	return all
}()

// Type returns the type of one s.
func (s Scalar) Type() *Type { return &numbers[s][0][0] }

// Vector returns a vector of one to four.
func (s Scalar) Vector(n int) *Type { return &numbers[s][0][n] }

// Lanes is Vector, but gives a scalar for one.
func (s Scalar) Lanes(n int) *Type {
	if n == 1 {
		return s.Type()
	}
	return s.Vector(n)
}

// Matrix returns a matrix of one to four rows and columns.
func (s Scalar) Matrix(rows, columns int) *Type { return &numbers[s][rows][columns] }

// ArrayOf returns an array.
func ArrayOf(elem *Type, length int) *Type { return &Type{Kind: ArrayKind, Elem: elem, Len: length} }

// WithScalar returns a number of the same shape as t.
func (t *Type) WithScalar(s Scalar) *Type {
	switch t.Kind {
	case VectorKind:
		return s.Vector(t.Columns)
	case MatrixKind:
		return s.Matrix(t.Rows, t.Columns)
	}
	return s.Type()
}

// IsNumber reports whether t is a scalar, vector, matrix or enum.
func (t *Type) IsNumber() bool { return t.Kind >= ScalarKind && t.Kind <= EnumKind }

// IsAggregate reports whether t is an array or a struct.
func (t *Type) IsAggregate() bool { return t.Kind == ArrayKind || t.Kind == StructKind }

// IsInvalid reports whether t stands for an error.
func (t *Type) IsInvalid() bool { return t.Kind == InvalidKind }

// Innermost returns the element of an array of any rank, or else t.
func (t *Type) Innermost() *Type {
	for t.Kind == ArrayKind {
		t = t.Elem
	}
	return t
}

// Indexed returns the type of t[i] for an array, vector or matrix.
func (t *Type) Indexed() *Type {
	switch t.Kind {
	case ArrayKind:
		return t.Elem
	case MatrixKind:
		return t.Scalar.Vector(t.Columns)
	}
	return t.Scalar.Type()
}

// NumParts counts the fields of a struct, or what an index picks from.
func (t *Type) NumParts() int {
	switch t.Kind {
	case StructKind:
		return len(t.Record.Fields)
	case ArrayKind:
		return t.Len
	case MatrixKind:
		return t.Rows
	}
	return t.Columns
}

// Part returns the type of a field or element.
func (t *Type) Part(i int) *Type {
	if t.Kind == StructKind {
		return t.Record.Fields[i].Type
	}
	return t.Indexed()
}

// MostScalars is more than any type may hold. Counts stop there, so that they cannot overflow.
const MostScalars = 1 << 28

// Count returns how many numbers and objects t holds, as an initializer list counts them.
func (t *Type) Count() int {
	switch t.Kind {
	case ArrayKind:
		return min(max(t.Len, 0)*t.Elem.Count(), MostScalars)
	case StructKind:
		return t.Record.scalars
	case ObjectKind, StringKind:
		return 1
	}
	return t.Rows * t.Columns
}

// HoldsObjects reports whether there is a resource or other object anywhere in t.
func (t *Type) HoldsObjects() bool {
	t = t.Innermost()
	return t.Kind == ObjectKind || t.Kind == StringKind || t.Kind == StructKind && t.Record.holdsObjects
}

// HoldsArrays reports whether t is an array, or a struct with one anywhere in it.
func (t *Type) HoldsArrays() bool {
	return t.Kind == ArrayKind || t.Kind == StructKind && t.Record.holdsArrays
}

// Depth counts the types that lie one within the other.
func (t *Type) Depth() int {
	switch {
	case t.Kind == StructKind:
		return t.Record.depth + 1
	case t.Elem != nil:
		return t.Elem.Depth() + 1
	}
	return 0
}

// Weight is Count, with empty structs as one each. It bounds the work of visiting all parts of t.
func (t *Type) Weight() int {
	switch t.Kind {
	case ArrayKind:
		return min(max(t.Len, 1)*t.Elem.Weight(), MostScalars)
	case StructKind:
		return t.Record.weight + 1
	}
	return 1
}

// Add appends a field.
func (r *Record) Add(f *Field) {
	r.Fields, f.firstScalar = append(r.Fields, f), r.scalars
	r.scalars, r.weight = min(r.scalars+f.Type.Count(), MostScalars), min(r.weight+f.Type.Weight(), MostScalars)
	r.depth, r.holdsObjects = max(r.depth, f.Type.Depth()), r.holdsObjects || f.Type.HoldsObjects()
	r.holdsArrays = r.holdsArrays || f.Type.HoldsArrays()
}

// ScalarAt returns the type of a number or object in t, as a list counts them.
func (t *Type) ScalarAt(index int) *Type {
	for t.IsAggregate() && t.Count() > 0 {
		if t.Kind == ArrayKind {
			t, index = t.Elem, index%t.Elem.Count()
			continue
		}
		fields := t.Record.Fields
		f := fields[sort.Search(len(fields), func(i int) bool { return fields[i].firstScalar > index })-1]
		t, index = f.Type, index-f.firstScalar
	}
	if t.Kind == VectorKind || t.Kind == MatrixKind {
		return t.Scalar.Type()
	}
	return t
}

// Base returns the struct that t derives from, or nil.
func (t *Type) Base() *Type {
	if t.Kind != StructKind || len(t.Record.Fields) == 0 || !t.Record.Fields[0].IsBase {
		return nil
	}
	return t.Record.Fields[0].Type
}

// DerivesFrom reports whether base is t, or among its bases.
func (t *Type) DerivesFrom(base *Type) bool {
	for t != nil && !Identical(t, base) {
		t = t.Base()
	}
	return t != nil
}

// Identical reports whether two types are one.
func Identical(a, b *Type) bool {
	switch {
	case a == b:
		return true
	case a == nil || b == nil:
		return false
	}
	isSameNumber := a.Scalar == b.Scalar && a.Rows == b.Rows && a.Columns == b.Columns
	return a.Kind == b.Kind && isSameNumber && a.Len == b.Len && a.Record == b.Record && a.Object == b.Object && Identical(a.Elem, b.Elem)
}

// String spells the type as a shader does.
func (t *Type) String() string {
	switch t.Kind {
	case ScalarKind:
		return t.Scalar.String()
	case VectorKind:
		return t.Scalar.String() + strconv.Itoa(t.Columns)
	case MatrixKind:
		return t.Scalar.String() + strconv.Itoa(t.Rows) + "x" + strconv.Itoa(t.Columns)
	case EnumKind, StructKind:
		return cmp.Or(t.Record.Name, "(anonymous)")
	case ArrayKind:
		lengths := ""
		for ; t.Kind == ArrayKind; t = t.Elem {
			lengths += "[" + strings.TrimPrefix(strconv.Itoa(t.Len), "-1") + "]"
		}
		return t.String() + lengths
	case ObjectKind:
		if t.Elem == nil {
			return t.Object.Name
		}
		return t.Object.Name + "<" + t.Elem.String() + ">"
	}
	return [...]string{InvalidKind: "(invalid)", VoidKind: "void", StringKind: "string"}[t.Kind]
}
