package types

import (
	"github.com/gpulower/gpulower/internal/hlsl/token"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

// Scalar is the type of one number.
type Scalar uint8

// The scalars. A literal has a type of its own until it meets another.
const (
	NoScalar Scalar = iota
	Bool
	LiteralInt
	Min16Int
	Min16Uint
	Int16
	Uint16
	Int
	Uint
	Int64
	Uint64
	LiteralFloat
	Min16Float
	Float16
	// Half is what half means without 16-bit types: a float that overloads tell from Float.
	Half
	Float
	Double
	numScalars
)

var scalars = [numScalars]struct {
	name string
	// bits is the width in which it is computed.
	bits      int
	reflected shader.Scalar
}{
	Bool:         {"bool", 1, shader.Bool},
	LiteralInt:   {"literal int", 64, shader.Int},
	Min16Int:     {"min16int", 16, shader.Min16Int},
	Min16Uint:    {"min16uint", 16, shader.Min16Uint},
	Int16:        {"int16_t", 16, shader.Int16},
	Uint16:       {"uint16_t", 16, shader.Uint16},
	Int:          {"int", 32, shader.Int},
	Uint:         {"uint", 32, shader.Uint},
	Int64:        {"int64_t", 64, shader.Int64},
	Uint64:       {"uint64_t", 64, shader.Uint64},
	LiteralFloat: {"literal float", 64, shader.Float},
	Min16Float:   {"min16float", 16, shader.Min16Float},
	Float16:      {"half", 16, shader.Half},
	Half:         {"half", 32, shader.Float},
	Float:        {"float", 32, shader.Float},
	Double:       {"double", 64, shader.Double},
}

func (s Scalar) String() string { return scalars[s].name }

// Bits is the width in which the scalar is computed.
func (s Scalar) Bits() int { return scalars[s].bits }

// Reflected returns the scalar as a shader's interface has it.
func (s Scalar) Reflected() shader.Scalar { return scalars[s].reflected }

// IsFloat reports whether s has fractions.
func (s Scalar) IsFloat() bool { return s >= LiteralFloat }

// IsInteger is false for a float and for Bool.
func (s Scalar) IsInteger() bool { return s >= LiteralInt && s <= Uint64 }

// IsUnsigned is true of Bool too.
func (s Scalar) IsUnsigned() bool {
	return s == Bool || s == Min16Uint || s == Uint16 || s == Uint || s == Uint64
}

// IsSigned reports whether s is an integer with a sign.
func (s Scalar) IsSigned() bool { return s.IsInteger() && !s.IsUnsigned() }

// IsLiteral reports whether s has yet to meet a type.
func (s Scalar) IsLiteral() bool { return s == LiteralInt || s == LiteralFloat }

// IsMinimum reports whether s has at least its bits, and takes a word in memory.
func (s Scalar) IsMinimum() bool { return s == Min16Int || s == Min16Uint || s == Min16Float }

// Concrete returns what a literal becomes where nothing else decides.
func (s Scalar) Concrete() Scalar {
	switch s {
	case LiteralInt:
		return Int
	case LiteralFloat:
		return Float
	}
	return s
}

// Stored returns the scalar in which a buffer holds s.
func (s Scalar) Stored() Scalar {
	switch s {
	case Bool, Min16Uint:
		return Uint
	case Min16Int:
		return Int
	case Min16Float:
		return Float
	}
	return s.Concrete()
}

// Bytes is the size of s in a buffer.
func (s Scalar) Bytes() int { return s.Stored().Bits() / 8 }

// Unsigned returns the integer without a sign that is as wide as s, or NoScalar.
func (s Scalar) Unsigned() Scalar {
	switch {
	case !s.IsInteger() || s.IsLiteral():
		return NoScalar
	case s.IsUnsigned():
		return s
	}
	return s + 1
}

// IR returns the type in which s is computed.
func (s Scalar) IR() *ir.Type {
	bits := s.Bits()
	switch {
	case bits == 1:
		return ir.I1
	case s.IsFloat():
		return [...]*ir.Type{ir.Half, ir.Float, ir.Double}[bits/32]
	default:
		return [...]*ir.Type{ir.I16, ir.I32, ir.I64}[bits/32]
	}
}

// Combine returns the scalar in which an operation on a and b is computed. Unlike C, HLSL does not widen to int.
func Combine(a, b Scalar) Scalar {
	if a > b {
		a, b = b, a
	}
	switch {
	case a == b, a == Bool && b != LiteralInt && b != LiteralFloat, a == LiteralInt:
		return b
	case a == Bool, b == LiteralFloat:
		return b.Concrete()
	case a == Min16Float && b == Half:
		return Float
	case a.IsUnsigned() && b.IsInteger():
		return b.Unsigned()
	}
	return b
}

var operations = [...]struct{ signed, unsigned, float ir.Op }{
	token.Add: {ir.OpAdd, ir.OpAdd, ir.OpFAdd},
	token.Sub: {ir.OpSub, ir.OpSub, ir.OpFSub},
	token.Mul: {ir.OpMul, ir.OpMul, ir.OpFMul},
	token.Div: {ir.OpSDiv, ir.OpUDiv, ir.OpFDiv},
	token.Rem: {ir.OpSRem, ir.OpURem, ir.OpFRem},
	token.And: {signed: ir.OpAnd, unsigned: ir.OpAnd},
	token.Or:  {signed: ir.OpOr, unsigned: ir.OpOr},
	token.Xor: {signed: ir.OpXor, unsigned: ir.OpXor},
	token.Shl: {signed: ir.OpShl, unsigned: ir.OpShl},
	token.Shr: {signed: ir.OpAShr, unsigned: ir.OpLShr},
}

// Operation returns the instruction for an arithmetic or bitwise operator on s.
func (s Scalar) Operation(operator token.Kind) ir.Op {
	row := operations[operator]
	return Choose(s, row.signed, row.unsigned, row.float)
}

var predicates = [...]struct{ signed, unsigned, float ir.Predicate }{
	token.Less:         {ir.SLT, ir.ULT, ir.OLT},
	token.Greater:      {ir.SGT, ir.UGT, ir.OGT},
	token.LessEqual:    {ir.SLE, ir.ULE, ir.OLE},
	token.GreaterEqual: {ir.SGE, ir.UGE, ir.OGE},
	token.Equal:        {ir.EQ, ir.EQ, ir.OEQ},
	token.NotEqual:     {ir.NE, ir.NE, ir.UNE},
}

// Predicate returns the condition for a comparison of s.
func (s Scalar) Predicate(operator token.Kind) ir.Predicate {
	row := predicates[operator]
	return Choose(s, row.signed, row.unsigned, row.float)
}

// Choose picks the one of three that suits a scalar.
func Choose[T any](s Scalar, signed, unsigned, float T) T {
	switch {
	case s.IsFloat():
		return float
	case s.IsUnsigned():
		return unsigned
	}
	return signed
}
