package dxil

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

// Op is one DXIL operation.
type Op struct {
	Code Code
	Name string
	// Class is the middle of the function name dx.op.CLASS.OVERLOAD.
	Class string
	// Shape has a letter for the result, then one for each operand after the code. See typeOf.
	Shape string
	// Overloads has a letter for each type that o in Shape may stand for, or is empty.
	Overloads string
	Traits    Traits
	// Model is the first shader model that has the operation.
	Model Model
	// From lists the intrinsics that become this operation and nothing more.
	From []Source
}

// Source is an intrinsic whose arguments are an operation's first operands.
type Source struct {
	Intrinsic intrinsic.ID
	// Constants are the remaining operands.
	Constants []int
}

// Traits are an operation's effects, and the stages that have it.
type Traits uint8

// The traits. An operation without Pure or Reads may write memory.
const (
	Pure Traits = 1 << iota
	Reads
	NoDuplicate
	Wave
	Quad
	Derivative
	PixelOnly
	GroupsOnly
)

// byCode holds one more than the place of each operation in ops.
var byCode = func() (places [StartInstanceLocation + 1]uint8) {
	for i := range ops {
		places[ops[i].Code] = uint8(i + 1)
	}
	return places
}()

// Lookup returns the operation with that code, or nil.
func Lookup(code Code) *Op {
	if int(code) >= len(byCode) || byCode[code] == 0 {
		return nil
	}
	return &ops[byCode[code]-1]
}

// ForIntrinsic returns the operation that an intrinsic becomes, with its constant operands, or nil.
func ForIntrinsic(id intrinsic.ID) (*Op, []int) {
	for i := range ops {
		for _, source := range ops[i].From {
			if source.Intrinsic == id {
				return &ops[i], source.Constants
			}
		}
	}
	return nil, nil
}

// IsCall reports whether v calls a dx.op function, whether or not Called knows its operation.
func IsCall(v *ir.Value) bool { return strings.HasPrefix(v.Intrinsic(), "dx.op.") }

// Called returns the operation that an instruction calls, or nil.
func Called(v *ir.Value) *Op {
	if !IsCall(v) || v.Operand(0).Op != ir.OpInt || v.Operand(0).Bits > math.MaxUint16 {
		return nil
	}
	return Lookup(Code(v.Operand(0).Bits))
}

// Missing says why a shader cannot use the operation, or returns "".
func (op *Op) Missing(model Model, stage shader.Stage) string {
	stages, first := "", op.Model
	switch {
	case stage == shader.Library:
	case op.Traits&PixelOnly != 0 && stage != shader.Pixel:
		stages = "pixel"
	case op.Traits&GroupsOnly != 0 && !stage.HasThreadGroups():
		stages = "compute, mesh and amplification"
	case op.Traits&Derivative != 0 && stage.HasThreadGroups():
		first = 6
	case op.Traits&(Derivative|Quad) != 0 && stage != shader.Pixel && !stage.HasThreadGroups():
		stages = "pixel, compute, mesh and amplification"
	}
	switch {
	case stages != "":
		return fmt.Sprintf("%s is not available in a %s shader of model %s; only %s shaders have it", op.Name, stage, model, stages)
	case model < first:
		return fmt.Sprintf("%s is not available in a %s shader of model %s; it needs shader model %s", op.Name, stage, model, first)
	}
	return ""
}

// SynchronizesGroup reports whether a call of Barrier does more than order accesses to the device's memory.
func SynchronizesGroup(barrier *ir.Value) bool {
	const deviceMemory = 2
	return barrier.Operand(1).Bits != deviceMemory
}

var scalars = [...]*ir.Type{nil, ir.I1, ir.I8, ir.I16, ir.I32, ir.I64, ir.Half, ir.Float, ir.Double}

// scalarLetters gives the place in scalars of each letter of Shape and Overloads.
var scalarLetters = [128]uint8{'1': 1, 'b': 2, 'w': 3, 'i': 4, 'l': 5, 'h': 6, 'f': 7, 'd': 8}

func scalarOf(letter byte) *ir.Type { return scalars[scalarLetters[letter]] }

// HasOverload reports whether the operation comes in a type.
func (op *Op) HasOverload(t *ir.Type) bool {
	for i := range len(op.Overloads) {
		if scalarOf(op.Overloads[i]) == t {
			return true
		}
	}
	return false
}

// OverloadTypes returns the types that the operation comes in.
func (op *Op) OverloadTypes() []*ir.Type {
	types := make([]*ir.Type, len(op.Overloads))
	for i := range types {
		types[i] = scalarOf(op.Overloads[i])
	}
	return types
}

// OverloadFor returns the type that a call with this result and these operands asks for, or nil.
func (op *Op) OverloadFor(result *ir.Type, operands []*ir.Value) *ir.Type {
	if at := strings.IndexByte(op.Shape[1:], 'o'); at >= 0 && at < len(operands) {
		return operands[at].Type
	}
	if op.Overloads == "" {
		return nil
	}
	return result
}

// functionName returns the name of one overload, which is nil for an operation that has none.
func (op *Op) functionName(overload *ir.Type) string {
	if overload == nil {
		return "dx.op." + op.Class
	}
	if overload.Kind == ir.StructKind {
		return "dx.op." + op.Class + "." + overload.Name
	}
	return ir.Mangle("dx.op."+op.Class, overload)
}

// Declare returns the function for one overload.
func (op *Op) Declare(m *ir.Module, overload *ir.Type) *ir.Function {
	params := []*ir.Type{ir.I32}
	for i := 1; i < len(op.Shape); i++ {
		params = append(params, typeOf(m, op.Shape[i], overload))
	}
	keywords := []string{"nounwind"}
	switch {
	case op.Traits&Pure != 0:
		keywords = append(keywords, "memory(none)")
	case op.Traits&Reads != 0:
		keywords = append(keywords, "memory(read)")
	case op.Traits&NoDuplicate != 0:
		keywords = []string{"noduplicate", "nounwind"}
	}
	return m.Declare(op.functionName(overload), m.FunctionOf(typeOf(m, op.Shape[0], overload), params, false), ir.FunctionAttrs(keywords...))
}

// typeOf reads a letter of Op.Shape.
func typeOf(m *ir.Module, letter byte, o *ir.Type) *ir.Type {
	named := func(name string, fields ...*ir.Type) *ir.Type { return m.DefineStruct("dx.types."+name, fields, false) }
	switch letter {
	case 'v':
		return ir.Void
	case 'o':
		return o
	case 'H':
		return named("Handle", m.PointerTo(ir.I8, 0))
	case 'R':
		return named(ir.Mangle("ResRet", o), o, o, o, o, ir.I32)
	case 'C':
		name := ir.Mangle("CBufRet", o)
		if o.Bits == 16 {
			name += ".8"
		}
		return named(name, slices.Repeat([]*ir.Type{o}, 128/o.Bits)...)
	case 'D':
		return named("Dimensions", ir.I32, ir.I32, ir.I32, ir.I32)
	case 'F':
		return named("fouri32", ir.I32, ir.I32, ir.I32, ir.I32)
	case 'S':
		return named("splitdouble", ir.I32, ir.I32)
	case 'T':
		return named("twoi32", ir.I32, ir.I32)
	case 'Q':
		return named("SamplePos", ir.Float, ir.Float)
	case 'V':
		return named("fouri"+strconv.Itoa(o.Bits), o, o, o, o)
	case 'K':
		return named("i32c", ir.I32, ir.I1)
	case 'B':
		return named("ResBind", ir.I32, ir.I32, ir.I32, ir.I8)
	case 'P':
		return named("ResourceProperties", ir.I32, ir.I32)
	}
	return scalarOf(letter)
}
