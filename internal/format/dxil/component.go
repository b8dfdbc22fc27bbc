package dxil

import (
	"strconv"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

// Component is a scalar type with its sign, numbered as in DXIL.
type Component uint8

// The component types.
const (
	NoComponent Component = iota
	I1
	I16
	U16
	I32
	U32
	I64
	U64
	F16
	F32
	F64
	// The signed and unsigned normalized floats of 16, 32 and 64 bits follow.
	lastNormalized = F64 + 6
)

// Scalar returns the type of a component, or nil. A bool takes a word.
func (c Component) Scalar() *ir.Type {
	if c > lastNormalized {
		return nil
	}
	if c > F64 {
		c = F16 + (c-F64-1)/2
	}
	return [...]*ir.Type{nil, ir.I32, ir.I16, ir.I16, ir.I32, ir.I32, ir.I64, ir.I64, ir.Half, ir.Float, ir.Double}[c]
}

// IsSigned reports whether c is an integer with a sign.
func (c Component) IsSigned() bool { return c == I16 || c == I32 || c == I64 }

// Normalization tells unorm and snorm floats from other components.
func (c Component) Normalization() handle.Normalization {
	switch {
	case c <= F64 || c > lastNormalized:
		return handle.NotNormalized
	case (c-F64)%2 == 1:
		return handle.SNorm
	}
	return handle.UNorm
}

// Normalized returns the unorm or snorm form of a float.
func (c Component) Normalized(norm handle.Normalization) Component {
	if norm == handle.NotNormalized || c < F16 || c > F64 {
		return c
	}
	return F64 + 1 + 2*(c-F16) + Component(bit(norm == handle.UNorm))
}

// HLSL returns the scalar that a shader declares the component as.
func (c Component) HLSL() shader.Scalar {
	switch {
	case c == I1:
		return shader.Bool
	case c.Scalar() == nil:
		return shader.UnknownScalar
	}
	return shader.ScalarOf(c.Scalar(), c.IsSigned())
}

func (c Component) String() string {
	if norm := c.Normalization(); norm != handle.NotNormalized {
		return norm.String() + "_f" + strconv.Itoa(c.Scalar().Bits)
	}
	return [...]string{"invalid", "i1", "i16", "u16", "i32", "u32", "i64", "u64", "f16", "f32", "f64"}[c]
}

// ComponentOf returns the component type of a scalar, or NoComponent.
func ComponentOf(t *ir.Type, signed bool) Component {
	var unsigned Component
	if !signed {
		unsigned = 1
	}
	switch t {
	case ir.I16:
		return I16 + unsigned
	case ir.I32:
		return I32 + unsigned
	case ir.I64:
		return I64 + unsigned
	case ir.Half:
		return F16
	case ir.Float:
		return F32
	case ir.Double:
		return F64
	}
	return NoComponent
}
