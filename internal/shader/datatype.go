package shader

import (
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/ir"
)

// Scalar is one of HLSL's scalar types. Unlike LLVM's it has a sign.
type Scalar uint8

// The scalars. Those of minimum precision take 32 bits in memory.
const (
	UnknownScalar Scalar = iota
	Bool
	Int16
	Uint16
	Int
	Uint
	Int64
	Uint64
	Half
	Float
	Double
	Min16Int
	Min16Uint
	Min16Float
)

var scalarNames = []string{
	"", "bool", "int16_t", "uint16_t", "int", "uint", "int64_t", "uint64_t", "half", "float", "double",
	"min16int", "min16uint", "min16float",
}

// Names spells the scalars as HLSL does.
func (Scalar) Names() []string { return scalarNames }

// ScalarOf returns the scalar of a number or vector, or else UnknownScalar.
func ScalarOf(t *ir.Type, signed bool) Scalar {
	integer := func(withSign, without Scalar) Scalar {
		if signed {
			return withSign
		}
		return without
	}
	switch t.Scalar() {
	case ir.I1:
		return Bool
	case ir.I16:
		return integer(Int16, Uint16)
	case ir.I32:
		return integer(Int, Uint)
	case ir.I64:
		return integer(Int64, Uint64)
	case ir.Half:
		return Half
	case ir.Float:
		return Float
	case ir.Double:
		return Double
	}
	return UnknownScalar
}

// DataType is the type of a member, an element or a texel, as far as the input tells it. Of an array it is the innermost element's.
type DataType struct {
	// IR is LLVM's spelling, with the brackets of an array.
	IR     string
	Scalar Scalar
	Norm   handle.Normalization
	// Lanes is the length of a vector, and 0 for any other type.
	Lanes  int
	Matrix Matrix
	// Struct is the name of a struct.
	Struct string
}

// Matrix is the shape of a matrix in a buffer. It is zero for any other type.
type Matrix struct {
	Rows, Columns int
	RowMajor      bool
	// Stride is the bytes between its columns, or if it is RowMajor between its rows.
	Stride int
}

// Member is a field of a block or struct.
type Member struct {
	Name string
	Type DataType
	// Offset, from the start of the block or struct that holds it, and Size are in bytes.
	Offset, Size int
	// Dimensions are the lengths of an array, outermost first. Stride is the bytes between its innermost elements.
	Dimensions []int
	Stride     int
	Members    []Member
}

// NumberType describes a scalar or vector.
func NumberType(t *ir.Type, signed bool) DataType {
	described := DataType{IR: t.String(), Scalar: ScalarOf(t, signed)}
	if t.IsVector() {
		described.Lanes = t.Len
	}
	return described
}

// HLSL spells the type as a shader does, or as "" if the input does not tell enough.
func (t DataType) HLSL() string {
	name := scalarNames[t.Scalar]
	switch {
	case t.Scalar == UnknownScalar:
		return t.Struct
	case t.Matrix.Rows > 0:
		name += strconv.Itoa(t.Matrix.Rows) + "x" + strconv.Itoa(t.Matrix.Columns)
	case t.Lanes > 0:
		name += strconv.Itoa(t.Lanes)
	}
	if t.Norm != handle.NotNormalized {
		return t.Norm.String() + " " + name
	}
	return name
}

// TypeName spells a scalar or vector as HLSL does, and any other type as "".
func TypeName(t *ir.Type, signed bool) string { return NumberType(t, signed).HLSL() }

// StructName takes off what clang and DXC add to the name of a struct.
func StructName(t *ir.Type) string {
	name := t.Name
	for _, prefix := range []string{"hostlayout.", "dx.alignment.legacy.", "struct.", "class."} {
		name = strings.TrimPrefix(name, prefix)
	}
	name, _, _ = strings.Cut(name, ".")
	return name
}

// IsSignedSpecConstant reads the sign of a specialization constant from the mangled name of its function.
func IsSignedSpecConstant(call *ir.Value) bool {
	name := call.CalledFunction().Name
	return call.Type.IsInt() && strings.ContainsAny(name[len(name)-1:], "acsilx")
}

// WordFor returns the scalar of 32 bits that is of the same kind as t's.
func WordFor(t *ir.Type) *ir.Type {
	if t.Scalar().IsFloat() {
		return ir.Float
	}
	return ir.I32
}
