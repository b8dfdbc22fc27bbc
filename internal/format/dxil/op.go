package dxil

import (
	"fmt"
	"math"
	"strings"

	"github.com/gpulower/gpulower/internal/format/dxil/operand"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

// Op is one DXIL operation.
type Op struct {
	Code Code
	Name string
	// Class is the middle of the function name dx.op.CLASS.OVERLOAD.
	Class     string
	Overloads Overloads
	Traits    Traits
	// Stages are those that have the operation. With Library among them, a function that a library exports may use it.
	Stages shader.Stages
	// Model is the first shader model that has the operation.
	Model  Model
	Result Type
	// Operands follow the code, which is the first argument of a call.
	Operands []Operand
	// From lists the intrinsics that become this operation and nothing more.
	From []Source
}

// Operand is an argument of an operation, or a run of Count arguments with one name and one type.
type Operand struct {
	Name  operand.Name
	Type  Type
	Count uint8
}

// Source is an intrinsic whose arguments are an operation's first operands.
type Source struct {
	Intrinsic intrinsic.ID
	// Constants are the remaining operands.
	Constants []int
}

// Traits are an operation's effects.
type Traits uint8

// The traits. An operation without Pure or Reads may write memory.
const (
	Pure Traits = 1 << iota
	Reads
	NoDuplicate
	Wave
	Derivative
)

// MaxArgs is the most arguments that the call of an operation has, with its code.
const MaxArgs = 18

// layout says where the operands of an operation stand among the arguments of its calls.
type layout struct {
	// The first of an operand that the operation lacks is 0, where the code stands.
	operands [operand.Count]struct{ first, count uint8 }
	numArgs  uint8
}

var (
	// byCode holds one more than the row of each operation. Those of stageOps follow those of ops.
	byCode [NumCodes]uint8
	// layouts is indexed as byCode says.
	layouts [len(ops) + len(stageOps) + 1]layout
)

func opAt(row int) *Op {
	if row < len(ops) {
		return &ops[row]
	}
	return &stageOps[row-len(ops)]
}

func init() {
	for row := range len(ops) + len(stageOps) {
		op := opAt(row)
		byCode[op.Code] = uint8(row + 1)
		l := &layouts[row+1]
		l.numArgs = 1
		for _, o := range op.Operands {
			l.operands[o.Name].first, l.operands[o.Name].count = l.numArgs, o.Count
			l.numArgs += o.Count
		}
	}
}

// layout is behind the methods below. They are not inlined, since their bounds checks would add to the wasm module at every call.
func (op *Op) layout() *layout { return &layouts[byCode[op.Code]] }

// NumArgs counts the arguments of a call, with its code.
func (op *Op) NumArgs() int { return int(op.layout().numArgs) }

// Count returns how many arguments have a name.
//
//go:noinline
func (op *Op) Count(name operand.Name) int { return int(op.layout().operands[name].count) }

// Has reports whether the operation has an operand.
func (op *Op) Has(name operand.Name) bool { return op.Count(name) != 0 }

// Index returns which argument of a call is the first with a name. The operation must have that operand.
//
//go:noinline
func (op *Op) Index(name operand.Name) int {
	first := op.layout().operands[name].first
	if first == 0 {
		panic("the DXIL operation has no such operand")
	}
	return int(first)
}

// Arg returns the first argument with a name in a call of the operation.
//
//go:noinline
func (op *Op) Arg(call *ir.Value, name operand.Name) *ir.Value { return call.Operand(op.Index(name)) }

// MakesHandle reports whether the result is a handle.
func (op *Op) MakesHandle() bool { return op.Result == handleType }

// Lookup returns the operation with that code, or nil.
func Lookup(code Code) *Op {
	if int(code) >= len(byCode) || byCode[code] == 0 {
		return nil
	}
	return opAt(int(byCode[code]) - 1)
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
// For a library it checks only the model, as the stage that will call the function is not known.
func (op *Op) Missing(model Model, stage shader.Stage) string {
	const unavailable = "%s is not available in a %s shader of model %s; "
	if stage != shader.Library && !op.Stages.Has(stage) {
		return fmt.Sprintf(unavailable+"only %s shaders have it", op.Name, stage, model, op.Stages.Join("and"))
	}
	first := op.Model
	if op.Traits&Derivative != 0 && stage.HasThreadGroups() {
		first = max(first, derivativesInGroups)
	}
	if model < first {
		return fmt.Sprintf(unavailable+"it needs shader model %s", op.Name, stage, model, first)
	}
	return ""
}

// SynchronizesGroup reports whether a call of Barrier does more than order accesses to the device's memory.
func SynchronizesGroup(barrier *ir.Value) bool {
	const deviceMemory = 2
	return Lookup(Barrier).Arg(barrier, operand.Flags).Bits != deviceMemory
}

// BreakCondition names the constant of DXC's branches that are always taken.
const BreakCondition = "dx.break.cond"

// OpFor returns the operation that decides where an intrinsic is available, or nil.
func OpFor(id intrinsic.ID) *Op {
	if sample := SampleOpFor(id); sample != nil {
		return Lookup(sample.Code)
	}
	switch id {
	case intrinsic.CalculateLOD, intrinsic.CalculateLODUnclamped:
		return Lookup(CalculateLOD)
	case intrinsic.StoreSample:
		return Lookup(TextureStoreSample)
	case intrinsic.IsHelperLane:
		// Earlier models tell it from the coverage.
		return nil
	}
	op, _ := ForIntrinsic(id)
	return op
}
