package dxil

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/format/dxil/operand"
	"github.com/gpulower/gpulower/internal/ir"
)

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
	// InHeap marks a type of descriptor, which has no registers and no place among a shader's Resources.
	InHeap bool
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
	if r.InHeap {
		return "the " + r.Type.Name() + " from a heap"
	}
	if r.Name == "" {
		return "the resource at " + r.Range.String()
	}
	return r.Name + " (" + r.Range.String() + ")"
}

// Properties returns the two words that AnnotateHandle takes.
func (r *Resource) Properties() (basic, detail int) {
	basic = int(r.Type.Kind) | bit(r.Class == handle.UAV)<<12 | bit(r.Type.ROV)<<13 |
		bit(r.Type.Coherent)<<14 | bit(r.HasCounter || r.Type.Comparison)<<15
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
	op, annotation := Called(h), h
	if op != nil && op.Code == AnnotateHandle {
		h = op.Arg(h, operand.Handle)
		op = Called(h)
		if op != nil && op.Code == CreateHandleFromHeap {
			return annotatedResource(annotation)
		}
	}
	if handle.IsByID(h) {
		return s.ByID[int(h.Operand(0).Bits)]
	}
	if op == nil {
		registers, ok := RangeOf(h)
		if !ok {
			return nil
		}
		return s.resourceAt(registers)
	}
	switch op.Code {
	case CreateHandleForLib:
		symbol := op.Arg(h, operand.Symbol).Pointer()
		if symbol.Op == ir.OpGEP {
			symbol = symbol.Pointer()
		}
		return s.Symbols[symbol]
	case CreateHandle:
		class, id := int(op.Arg(h, operand.Class).Bits), int(op.Arg(h, operand.RangeID).Bits)
		return s.search(func(r *Resource) int { return cmp.Or(int(r.Class)-class, r.ID-id) })
	case CreateHandleFromBinding:
		bound := op.Arg(h, operand.Binding)
		if !bound.IsLiteral() || bound.Type.NumMembers() <= BindingClass {
			return nil
		}
		field := func(i int) uint32 { return uint32(h.Parent().Module.Member(bound, i).Bits) }
		return s.resourceAt(Range{Class: handle.Class(field(BindingClass)), Space: field(BindingSpace), First: field(BindingFirst)})
	}
	return nil
}

// annotatedResource describes what a call of AnnotateHandle takes from a heap, or returns nil.
func annotatedResource(call *ir.Value) *Resource {
	m, properties := call.Parent().Module, Called(call).Arg(call, operand.Properties)
	basic, detail := m.Member(properties, BasicProperties), m.Member(properties, DetailProperties)
	if basic == nil || detail == nil {
		return nil
	}
	r := FromProperties(m, uint32(basic.Bits), uint32(detail.Bits))
	r.InHeap, r.Site = true, call
	return r
}

// resourceAt returns the resource that starts where a range does, or nil.
func (s *Shader) resourceAt(registers Range) *Resource {
	return s.search(func(r *Resource) int { return r.Compare(registers) })
}

// search returns the first resource for which order gives 0, or nil.
func (s *Shader) search(order func(*Resource) int) *Resource {
	at, found := slices.BinarySearchFunc(s.Resources, 0, func(r *Resource, _ int) int { return order(r) })
	if !found {
		return nil
	}
	return s.Resources[at]
}

func bit(set bool) int {
	if set {
		return 1
	}
	return 0
}
