package dxil

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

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
	} else if c > F64 {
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

// Unbounded is the Count of a range without an end.
const Unbounded = math.MaxUint32

// Range is a run of registers.
type Range struct {
	Class               handle.Class
	Space, First, Count uint32
}

// Last returns the last register.
func (r Range) Last() uint32 {
	if r.Count == Unbounded {
		return Unbounded
	}
	return r.First + r.Count - 1
}

// Fits reports whether the range has registers, and does not run past the last one.
func (r Range) Fits() bool { return r.Count > 0 && r.Last() >= r.First }

// Compare orders ranges by class, space and first register.
func (r Range) Compare(other Range) int {
	return cmp.Or(cmp.Compare(r.Class, other.Class), cmp.Compare(r.Space, other.Space), cmp.Compare(r.First, other.First))
}

// Overlaps reports whether two ranges share a register.
func (r Range) Overlaps(other Range) bool {
	return r.Class == other.Class && r.Space == other.Space && r.First <= other.Last() && other.First <= r.Last()
}

// String gives the range as in "u2", "t0-t3, space1" or "t4 and up".
func (r Range) String() string {
	letter := r.Class.Register()
	text := letter + strconv.FormatUint(uint64(r.First), 10)
	if r.Count == Unbounded {
		text += " and up"
	} else if r.Count > 1 {
		text += "-" + letter + strconv.FormatUint(uint64(r.Last()), 10)
	}
	if r.Space != 0 {
		text += ", space" + strconv.FormatUint(uint64(r.Space), 10)
	}
	return text
}

// Resource is a bound buffer, texture or sampler, or an array of them.
type Resource struct {
	Range
	// ID counts within the class.
	ID   int
	Name string
	Type handle.Type
	// Component and Lanes describe an element of a typed resource.
	Component Component
	Lanes     int
	// Size is the stride of a structured buffer, or the bytes of a cbuffer.
	Size       int
	HasCounter bool
	Atomic64   bool
	// Declared is the struct that stands for its HLSL type in DXIL that was read, or nil.
	Declared *ir.Type
	// Symbol is the variable that stands for it in a finished library.
	Symbol *ir.Global
	// Site is the call that first binds it, for the place of an error.
	Site *ir.Value
}

// IsTyped reports whether elements pass through a format conversion.
func (r *Resource) IsTyped() bool { return r.Type.Kind <= handle.TypedBuffer }

// UnknownMinimumSign is the error for a store whose sign nothing tells.
const UnknownMinimumSign = "DXIL before model 6.2 does not say whether this stores a min16int or a min16uint; compile it for 6.2 or later"

// MinimumSign tells the sign of the integers of minimum precision that a structured buffer holds, if they are
// its whole element. DXC has that only in the name of the type, such as RWStructuredBuffer<vector<min16uint, 2> >.
func (r *Resource) MinimumSign() (signed, known bool) {
	if r.Declared == nil {
		return false, false
	}
	name := r.Declared.Name
	signed = strings.Contains(name, "<min16int") || strings.Contains(name, "<min12int")
	return signed, signed || strings.Contains(name, "<min16uint")
}

// String names the resource for a message.
func (r *Resource) String() string {
	if r.Name == "" {
		return "the resource at " + r.Range.String()
	}
	return r.Name + " (" + r.Range.String() + ")"
}

// Properties returns the two words that AnnotateHandle takes.
func (r *Resource) Properties() (basic, detail int) {
	basic = int(r.Type.Kind) | bit(r.Class == handle.UAV)<<12 | bit(r.Type.ROV)<<13 | bit(r.HasCounter || r.Type.Comparison)<<15
	if r.IsTyped() {
		return basic, int(r.Component) | r.Lanes<<8
	}
	return basic, r.Size
}

// RangeOf returns the registers that a call of handlefrombinding names. ok is false if they are not known.
func RangeOf(call *ir.Value) (r Range, ok bool) {
	if !handle.IsBinding(call) {
		return r, false
	}
	t, _ := handle.Describe(call.Type)
	b, known := handle.BindingOf(call)
	return Range{t.Class, uint32(b.Space), uint32(b.Register), uint32(b.Count)}, known && !b.Implicit
}

// ResourceOf returns the resource behind a handle, before or after it becomes a DXIL operation, or nil.
func (s *Shader) ResourceOf(h *ir.Value) *Resource {
	op := Called(h)
	if op != nil && op.Code == AnnotateHandle {
		h = h.Operand(1)
		op = Called(h)
	}
	var wanted Range
	compare := func(r *Resource, _ *ir.Value) int { return r.Compare(wanted) }
	switch {
	case op == nil:
		var ok bool
		if wanted, ok = RangeOf(h); !ok {
			return nil
		}
	case op.Code == CreateHandleForLib:
		symbol := h.Operand(1).Pointer()
		if symbol.Op == ir.OpGEP {
			symbol = symbol.Pointer()
		}
		return s.Symbols[symbol]
	case op.Code == CreateHandle:
		compare = func(r *Resource, h *ir.Value) int {
			return cmp.Or(int(r.Class)-int(h.Operand(1).Bits), r.ID-int(h.Operand(2).Bits))
		}
	case op.Code == CreateHandleFromBinding && h.Operand(1).IsLiteral():
		field := func(i int) uint32 { return uint32(h.Parent().Module.Member(h.Operand(1), i).Bits) }
		wanted = Range{Class: handle.Class(field(3)), Space: field(2), First: field(0)}
	default:
		return nil
	}
	if at, found := slices.BinarySearchFunc(s.Resources, h, compare); found {
		return s.Resources[at]
	}
	return nil
}

func bit(set bool) int {
	if set {
		return 1
	}
	return 0
}
