package ir

import (
	"strconv"

	"github.com/gpulower/gpulower/internal/diag"
)

// TypeKind tells the families of Type apart.
type TypeKind uint8

// The kinds of type.
const (
	VoidKind TypeKind = iota
	LabelKind
	MetadataKind
	TokenKind
	IntKind
	FloatKind
	PointerKind
	VectorKind
	ArrayKind
	StructKind
	FunctionKind
	TargetKind
)

// Type is an LLVM type. Types are interned in their module, so == compares them.
// They never change, except that a named struct gets its body once.
type Type struct {
	Kind     TypeKind
	Packed   bool // struct
	Opaque   bool // named struct without a body
	Variadic bool // function
	// ID is dense within a module; see Module.NumTypes.
	ID        int32
	Bits      int      // int, float
	Len       int      // vector, array
	AddrSpace int      // pointer
	Elem      *Type    // element; pointee (nil for an opaque pointer); function result
	Fields    []*Type  // struct fields; function parameters; type parameters of a target type
	Ints      []int    // integer parameters of a target type
	Name      string   // named struct, target type
	Pos       diag.Pos // where the input defines a named struct
	// text is spelled when it is first asked for. textLen is about its length.
	text    string
	textLen int
}

// builtinTypes are shared by all modules.
var builtinTypes []*Type

//go:noinline
func builtin(kind TypeKind, bits int, text string) *Type {
	t := &Type{Kind: kind, Bits: bits, text: text, textLen: len(text), ID: int32(len(builtinTypes))}
	builtinTypes = append(builtinTypes, t)
	return t
}

// The types that need no module.
var (
	Void         = builtin(VoidKind, 0, "void")
	Label        = builtin(LabelKind, 0, "label")
	MetadataType = builtin(MetadataKind, 0, "metadata")
	Token        = builtin(TokenKind, 0, "token")
	I1           = builtin(IntKind, 1, "i1")
	I8           = builtin(IntKind, 8, "i8")
	I16          = builtin(IntKind, 16, "i16")
	I32          = builtin(IntKind, 32, "i32")
	I64          = builtin(IntKind, 64, "i64")
	Half         = builtin(FloatKind, 16, "half")
	BFloat       = builtin(FloatKind, 16, "bfloat")
	Float        = builtin(FloatKind, 32, "float")
	Double       = builtin(FloatKind, 64, "double")
	FP80         = builtin(FloatKind, 80, "x86_fp80")
	FP128        = builtin(FloatKind, 128, "fp128")
	PPCFP128     = builtin(FloatKind, 128, "ppc_fp128")
	// Ptr is the opaque pointer of address space 0.
	Ptr = builtin(PointerKind, 0, "ptr")
)

// String gives the type as LLVM spells it.
func (t *Type) String() string {
	if t.text == "" {
		t.spell()
	}
	return t.text
}

func (t *Type) spell() {
	var buffer [96]byte
	t.text = string(t.appendText(buffer[:0]))
}

func (t *Type) guessTextLen() int {
	const punctuation = 8
	length := punctuation*(1+len(t.Ints)) + len(t.Name)
	if t.Elem != nil {
		length += t.Elem.textLen
	}
	for _, field := range t.Fields {
		length += field.textLen + len(", ")
	}
	return length
}

// IsInt reports whether t is a scalar integer.
func (t *Type) IsInt() bool { return t.Kind == IntKind }

// IsFloat reports whether t is a scalar floating-point type.
func (t *Type) IsFloat() bool { return t.Kind == FloatKind }

// IsPointer reports whether t is a scalar pointer.
func (t *Type) IsPointer() bool { return t.Kind == PointerKind }

// IsVector reports whether t is a vector.
func (t *Type) IsVector() bool { return t.Kind == VectorKind }

// IsAggregate reports whether t is an array or a struct.
func (t *Type) IsAggregate() bool { return t.Kind == ArrayKind || t.Kind == StructKind }

// IsComposite reports whether t is a vector, an array or a struct.
func (t *Type) IsComposite() bool { return t.IsVector() || t.IsAggregate() }

// IsTarget reports whether t is target("name", ...).
func (t *Type) IsTarget(name string) bool { return t.Kind == TargetKind && t.Name == name }

// IsPadding reports whether t is the filler that clang puts in explicit layouts.
func (t *Type) IsPadding() bool {
	return t.Kind == TargetKind && len(t.Ints) == 1 && (t.Name == "dx.Padding" || t.Name == "spirv.Padding")
}

// Scalar returns the lane type of a vector, and any other type itself.
func (t *Type) Scalar() *Type {
	if t.Kind == VectorKind {
		return t.Elem
	}
	return t
}

// Lanes returns the length of a vector, and 1 for any other type.
func (t *Type) Lanes() int {
	if t.Kind == VectorKind {
		return t.Len
	}
	return 1
}

// NumMembers counts the fields of a struct or the elements of an array or vector.
func (t *Type) NumMembers() int {
	if t.Kind == StructKind {
		return len(t.Fields)
	}
	return t.Len
}

// Member returns the type of field or element i.
func (t *Type) Member(i int) *Type {
	if t.Kind == StructKind {
		return t.Fields[i]
	}
	return t.Elem
}

func (t *Type) appendText(out []byte) []byte {
	switch t.Kind {
	case IntKind:
		return strconv.AppendInt(append(out, 'i'), int64(t.Bits), 10)
	case PointerKind:
		if t.Elem == nil {
			return AppendAddrSpace(append(out, "ptr"...), t.AddrSpace)
		}
		return append(AppendAddrSpace(append(out, t.Elem.String()...), t.AddrSpace), '*')
	case VectorKind:
		return append(t.appendSequence(append(out, '<')), '>')
	case ArrayKind:
		return append(t.appendSequence(append(out, '[')), ']')
	case FunctionKind:
		out = appendTypes(append(append(out, t.Elem.String()...), " ("...), t.Fields)
		if t.Variadic {
			if len(t.Fields) > 0 {
				out = append(out, ", "...)
			}
			out = append(out, "..."...)
		}
		return append(out, ')')
	case TargetKind:
		out = AppendQuoted(append(out, "target("...), t.Name)
		for _, param := range t.Fields {
			out = append(append(out, ", "...), param.String()...)
		}
		for _, n := range t.Ints {
			out = strconv.AppendInt(append(out, ", "...), int64(n), 10)
		}
		return append(out, ')')
	}
	switch {
	case IsNumber(t.Name):
		return append(append(out, '%'), t.Name...)
	case t.Name != "":
		return AppendName(append(out, '%'), t.Name)
	}
	return t.AppendBody(out)
}

// AppendBody spells the fields of a struct, named or not.
func (t *Type) AppendBody(out []byte) []byte {
	if t.Opaque {
		return append(out, "opaque"...)
	}
	if t.Packed {
		out = append(out, '<')
	}
	if len(t.Fields) == 0 {
		out = append(out, "{}"...)
	} else {
		out = append(appendTypes(append(out, "{ "...), t.Fields), " }"...)
	}
	if t.Packed {
		out = append(out, '>')
	}
	return out
}

func (t *Type) appendSequence(out []byte) []byte {
	return append(append(strconv.AppendInt(out, int64(t.Len), 10), " x "...), t.Elem.String()...)
}

//go:noinline
func appendTypes(out []byte, types []*Type) []byte {
	for i, t := range types {
		if i > 0 {
			out = append(out, ", "...)
		}
		out = append(out, t.String()...)
	}
	return out
}

// GroupSharedSpace is the address space of groupshared memory, in DirectX and Vulkan alike.
const GroupSharedSpace = 3

// AppendAddrSpace spells " addrspace(n)", or nothing for space 0.
//
//go:noinline
func AppendAddrSpace(out []byte, space int) []byte {
	if space == 0 {
		return out
	}
	return append(strconv.AppendInt(append(out, " addrspace("...), int64(space), 10), ')')
}
