package handle

import (
	"strings"

	"github.com/gpulower/gpulower/internal/ir"
)

// The operands of a binding call. An implicit one has its order first and its space second.
const (
	IndexOperand = 3
	NameOperand  = 4
)

// Binding is the register range or descriptor that a binding call names.
type Binding struct {
	// Implicit bindings have an Order, and a Register of -1.
	Implicit               bool
	Space, Register, Order int
	// Count is the array size: 1 for a single resource, -1 for an unbounded array.
	Count int
	Name  string
}

// IsBindingFunction reports whether f is handlefrombinding or
// handlefromimplicitbinding of either target, with a signature that fits.
func IsBindingFunction(f *ir.Function) bool {
	switch f.Intrinsic {
	case "llvm.dx.resource.handlefrombinding", "llvm.dx.resource.handlefromimplicitbinding":
	case "llvm.spv.resource.handlefrombinding", "llvm.spv.resource.handlefromimplicitbinding":
	default:
		return false
	}
	params := f.ElemType.Fields
	return len(params) > IndexOperand && Is(f.Result()) &&
		params[0] == ir.I32 && params[1] == ir.I32 && params[2] == ir.I32 && params[IndexOperand] == ir.I32
}

// IsBinding reports whether v is a binding call.
func IsBinding(v *ir.Value) bool {
	f := v.CalledFunction()
	return f != nil && v.ElemType == f.ElemType && IsBindingFunction(f)
}

// IsCounterBinding reports whether v makes the handle of a Vulkan buffer's counter from the buffer's.
func IsCounterBinding(v *ir.Value) bool {
	name := v.Intrinsic()
	return (name == "llvm.spv.resource.counterhandlefrombinding" || name == "llvm.spv.resource.counterhandlefromimplicitbinding") &&
		v.NumArgs() == 3 && Is(v.Type) && Is(v.Operand(0).Type)
}

// IsGetPointer reports whether v is getpointer(handle, index) of either target.
func IsGetPointer(v *ir.Value) bool {
	name := v.Intrinsic()
	return (name == "llvm.dx.resource.getpointer" || name == "llvm.spv.resource.getpointer") &&
		v.NumArgs() == 2 && v.Type.IsPointer() && Is(v.Operand(0).Type) && v.Operand(1).Type.Scalar().IsInt()
}

// Calls returns the binding calls of a module.
func Calls(m *ir.Module) []*ir.Value {
	var calls []*ir.Value
	for _, f := range m.Functions() {
		if !IsBindingFunction(f) {
			continue
		}
		for _, call := range f.Calls() {
			if call.ElemType == f.ElemType {
				calls = append(calls, call)
			}
		}
	}
	return calls
}

// BindingOf reads a binding call. known is false unless its space, register
// and count are constants; those that are not read as -1.
func BindingOf(call *ir.Value) (b Binding, known bool) {
	return ReadBinding(call.CalledFunction(), call.Args())
}

// CounterBindingOf reads a counter binding whose buffer is a binding call. It has the buffer's count and name.
func CounterBindingOf(call *ir.Value) (b Binding, known bool) {
	args := call.Operand(0).Args()
	args[0], args[1] = call.Operand(1), call.Operand(2)
	return ReadBinding(call.CalledFunction(), args)
}

// ReadBinding is BindingOf for a call of f with other arguments.
func ReadBinding(f *ir.Function, args []*ir.Value) (b Binding, known bool) {
	known = true
	number := func(v *ir.Value) int {
		if v.Op != ir.OpInt {
			known = false
			return -1
		}
		return int(v.Bits)
	}
	if b.Implicit = strings.HasSuffix(f.Intrinsic, "implicitbinding"); b.Implicit {
		b.Order, b.Space, b.Register = number(args[0]), number(args[1]), -1
	} else {
		b.Space, b.Register = number(args[0]), number(args[1])
	}
	if b.Count = number(args[2]); int32(b.Count) <= 0 {
		b.Count = -1
	}
	// Older IR has no name, or a flag before it.
	if last := args[len(args)-1]; last.Type.IsPointer() && last.IsConstant() {
		b.Name, _ = ir.CString(last)
	}
	return b, known
}

// Unbound is the error for an access through an undefined handle.
const Unbound = "this uses a resource that has no binding: a variable that was never set, or a copy of a whole global array, which clang 22 leaves empty"
