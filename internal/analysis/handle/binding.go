package handle

import (
	"slices"

	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
)

// IsByID reports whether v makes a handle from the ID of a resource in the module's interface.
// Passes for SPIR-V and WGSL use such calls in place of upstream's binding calls.
func IsByID(v *ir.Value) bool {
	return v.IntrinsicID() == intrinsic.HandleFromID && v.Operand(0).Op == ir.OpInt && Is(v.Type)
}

// IsSource reports whether v makes a handle from a binding or an ID.
func IsSource(v *ir.Value) bool { return IsByID(v) || IsBinding(v) }

// IndexOperand tells where a function that makes handles takes the index into an array of resources.
func IndexOperand(source *ir.Function) int {
	if source.IntrinsicID == intrinsic.HandleFromID {
		return 1
	}
	return 3
}

// Index returns the index into its array of a handle that IsSource.
func Index(h *ir.Value) *ir.Value { return h.Operand(IndexOperand(h.CalledFunction())) }

// Binding is the register range or descriptor that a binding call names.
type Binding struct {
	// Implicit bindings have an Order, and a Register of -1.
	Implicit               bool
	Space, Register, Order int
	// Count is the array size: 1 for a single resource, -1 for an unbounded array.
	Count int
	Name  string
}

// IsBindingFunction reports whether f is handlefrombinding or handlefromimplicitbinding, for a handle type that is known.
func IsBindingFunction(f *ir.Function) bool {
	binds := f.IntrinsicID == intrinsic.HandleFromBinding || f.IntrinsicID == intrinsic.HandleFromImplicitBinding
	return binds && Is(f.Result())
}

// IsBinding reports whether v is a binding call.
func IsBinding(v *ir.Value) bool {
	f := v.CalledFunction()
	return f != nil && v.ElemType == f.ElemType && IsBindingFunction(f)
}

// IsCounterBinding reports whether v makes the handle of a Vulkan buffer's counter from the buffer's.
func IsCounterBinding(v *ir.Value) bool {
	id := v.IntrinsicID()
	return (id == intrinsic.CounterFromBinding || id == intrinsic.CounterFromImplicitBinding) && Is(v.Type) && Is(v.Operand(0).Type)
}

// IsGetPointer reports whether v is getpointer(handle, index).
func IsGetPointer(v *ir.Value) bool {
	return v.IntrinsicID() == intrinsic.GetPointer && Is(v.Operand(0).Type)
}

// IsBasePointer reports whether v is getbasepointer(handle), the start of a ConstantBuffer<T>.
func IsBasePointer(v *ir.Value) bool {
	return v.IntrinsicID() == intrinsic.GetBasePointer && Is(v.Operand(0).Type)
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
	b.Implicit = f.IntrinsicID == intrinsic.HandleFromImplicitBinding || f.IntrinsicID == intrinsic.CounterFromImplicitBinding
	if b.Implicit {
		b.Order, b.Space, b.Register = number(args[0]), number(args[1]), -1
	} else {
		b.Space, b.Register = number(args[0]), number(args[1])
	}
	b.Count = number(args[2])
	if int32(b.Count) <= 0 {
		b.Count = -1
	}
	// Older IR has no name, or a flag before it.
	if last := args[len(args)-1]; last.Type.IsPointer() && last.IsConstant() {
		b.Name, _ = ir.CString(last)
	}
	return b, known
}

// NonUniformValues marks, by ID, the results of NonUniformResourceIndex in f and all that is computed
// from them, also by way of a stack array. It returns nil if there are none.
func NonUniformValues(f *ir.Function) []bool {
	work := slices.DeleteFunc(f.Module.CallsOf(intrinsic.NonUniformIndex), func(call *ir.Value) bool { return call.Parent() != f })
	if len(work) == 0 {
		return nil
	}
	marked := make([]bool, f.NumValues())
	for len(work) > 0 {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		if !v.IsInstruction() || marked[v.ID] || Is(v.Type) {
			continue
		}
		marked[v.ID] = true
		if v.Op == ir.OpStore || v.Op == ir.OpGEP {
			work = append(work, v.Pointer())
		}
		for use := range v.Uses() {
			work = append(work, use.User)
		}
	}
	return marked
}

// Unbound is the error for an access through an undefined handle.
const Unbound = "this uses a resource that has no binding: " +
	"a variable that was never set, or a copy of a whole global array, which clang 22 leaves empty"
