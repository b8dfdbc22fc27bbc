package resource

import (
	"cmp"
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
)

// numRegisters is how many a space has of each class.
const numRegisters = 1 << 32

// span is the registers from first up to, and without, end.
type span struct{ first, end int64 }

type registerSpace struct {
	class handle.Class
	space int
}

type bindingCall struct {
	handle.Binding
	call *ir.Value
	in   registerSpace
}

// assignImplicitBindings is dxil-resource-implicit-binding. In their order of
// declaration, resources without a register get the lowest free ones of their class and space:
//
//	handlefromimplicitbinding(order, space, size, index, name)
//	->  handlefrombinding(space, register, size, index, name)
func assignImplicitBindings(c *pass.Context) {
	m := c.Module
	implicit := implicitCalls(m)
	taken, listed := takenRegisters(m), NewIndex(m)
	var register int64
	for i, at := range implicit {
		if i == 0 || at.Order != implicit[i-1].Order || at.in != implicit[i-1].in || at.Count != implicit[i-1].Count {
			taken[at.in], register = allocate(taken[at.in], at)
		}
		listed.Assign(at.call.Type, at.Binding, int(register))
		args := at.call.Args()
		args[0], args[1] = m.I32(at.Space), m.I32(int(register))
		binder, t := at.call.CalledFunction(), at.call.Type
		at.call.ReplaceWith(ir.Before(at.call).Intrinsic("llvm.dx.resource.handlefrombinding", []*ir.Type{t}, binder.Attrs, t, args...))
	}
	eraseUnusedIntrinsic(m, intrinsic.HandleFromImplicitBinding)
	// Finished DXIL has no binding calls, and still has its resources.
	if m.Named("dx.resources") == nil {
		Resurvey(m)
	}
}

// implicitCalls returns the calls in the order in which they get registers.
// Unbounded arrays come last, as nothing fits behind them.
func implicitCalls(m *ir.Module) []bindingCall {
	var calls []bindingCall
	for _, call := range handle.Calls(m) {
		if call.IntrinsicID() != intrinsic.HandleFromImplicitBinding {
			continue
		}
		args := call.Args()
		for i := range args {
			args[i] = throughSlots(args[i])
		}
		binding, known := handle.ReadBinding(call.CalledFunction(), args)
		if !known {
			ir.Failf(call, "the order, space and size of %s must be constants; inline functions first", nameOf(binding))
		}
		t, _ := handle.Describe(call.Type)
		calls = append(calls, bindingCall{binding, call, registerSpace{t.Class, binding.Space}})
	}
	slices.SortStableFunc(calls, func(x, y bindingCall) int {
		return cmp.Or(cmp.Compare(min(y.Count, 0), min(x.Count, 0)), cmp.Compare(x.Order, y.Order))
	})
	return calls
}

func nameOf(b handle.Binding) string {
	if b.Name == "" {
		return "a resource"
	}
	return "the resource " + b.Name
}

// takenRegisters returns the spans of the explicit bindings, by their first register.
func takenRegisters(m *ir.Module) map[registerSpace][]span {
	taken := map[registerSpace][]span{}
	all := declarations(m)
	slices.SortStableFunc(all, func(x, y declared) int { return cmp.Compare(x.Register, y.Register) })
	for _, d := range all {
		if t, _ := handle.Describe(d.typ); d.Register >= 0 && !t.Vulkan {
			in := registerSpace{t.Class, d.Space}
			taken[in] = append(taken[in], spanAt(int64(d.Register), d.Count))
		}
	}
	return taken
}

func spanAt(first int64, count int) span {
	if count < 0 {
		return span{first, numRegisters}
	}
	return span{first, first + int64(count)}
}

// allocate adds the first gap that fits a resource to taken, and returns its first register.
func allocate(taken []span, at bindingCall) ([]span, int64) {
	first, i := int64(0), 0
	for ; i < len(taken) && taken[i].first < spanAt(first, at.Count).end; i++ {
		first = max(first, taken[i].end)
	}
	at.call.Parent().Module.Meter.Expand(i / 64)
	found := spanAt(first, at.Count)
	if first >= numRegisters || found.end > numRegisters {
		ir.Failf(at.call, "space %d has no free %s registers for %s", at.Space, at.in.class.Register(), nameOf(at.Binding))
	}
	if i > 0 {
		// Growing the span before keeps the list short.
		taken[i-1].end = found.end
		return taken, first
	}
	return slices.Insert(taken, 0, found), first
}
