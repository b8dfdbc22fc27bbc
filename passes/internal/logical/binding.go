package logical

import (
	"cmp"
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/resource"
)

// slot is a descriptor set with a binding, or with the order of a declaration that has none.
type slot struct{ set, number int }

type implicitCall struct {
	slot
	call *ir.Value
}

// assignBindings gives the resources and counters that name no binding the
// lowest free ones of their set, in their order of declaration. An array takes one binding.
//
//	handlefromimplicitbinding(order, set, ...)             =>   handlefrombinding(set, binding, ...)
//	counterhandlefromimplicitbinding(buffer, order, set)   =>   counterhandlefrombinding(buffer, set, binding)
func assignBindings(c *pass.Context) {
	m, taken := c.Module, map[slot]bool{}
	var implicit []implicitCall
	for _, f := range m.Functions() {
		first, isImplicit, ok := bindingOperands(f.IntrinsicID)
		if !ok {
			continue
		}
		for _, call := range f.Calls() {
			isBinding := handle.IsBinding(call) || handle.IsCounterBinding(call)
			if !isBinding || call.Operand(first).Op != ir.OpInt || call.Operand(first+1).Op != ir.OpInt {
				ir.Failf(call, "%s needs a handle type, and constants for the set and the binding or order; inline functions first",
					f.Intrinsic)
			}
			if x, y := int(call.Operand(first).Bits), int(call.Operand(first+1).Bits); isImplicit {
				implicit = append(implicit, implicitCall{slot{y, x}, call})
			} else {
				taken[slot{x, y}] = true
			}
		}
	}
	// A counter may share its buffer's order, and then comes after it.
	compare := func(x, y implicitCall) int {
		return cmp.Or(cmp.Compare(x.set, y.set), cmp.Compare(x.number, y.number), cmp.Compare(y.call.NumArgs(), x.call.NumArgs()))
	}
	slices.SortStableFunc(implicit, compare)
	bindings := make([]int, len(implicit))
	for i, at := range implicit {
		if i > 0 && at.set == implicit[i-1].set {
			bindings[i] = bindings[i-1]
			if compare(at, implicit[i-1]) == 0 {
				continue
			}
		}
		if c.Bindings.CountUnused {
			bindings[i] = max(bindings[i], at.number)
		}
		for taken[slot{at.set, bindings[i]}] {
			bindings[i]++
		}
		taken[slot{at.set, bindings[i]}] = true
	}
	// Counters are known only now, and a counter's call takes the count and name from its buffer's.
	resource.Resurvey(m)
	listed := resource.NewIndex(m)
	for i, at := range implicit {
		binding, _ := bindingOf(at.call)
		listed.Assign(at.call.Type, binding, bindings[i])
	}
	for i, at := range implicit {
		bind(at.call, at.set, bindings[i])
	}
	if len(implicit) > 0 {
		resource.Sort(shader.Of(m).Resources)
	}
}

// bindingOperands tells where an intrinsic has its two numbers, and whether the first is an order.
func bindingOperands(id intrinsic.ID) (first int, isImplicit, ok bool) {
	switch id {
	case intrinsic.HandleFromBinding, intrinsic.HandleFromImplicitBinding:
		return 0, id == intrinsic.HandleFromImplicitBinding, true
	case intrinsic.CounterFromBinding, intrinsic.CounterFromImplicitBinding:
		return 1, id == intrinsic.CounterFromImplicitBinding, true
	}
	return 0, false, false
}

func bind(call *ir.Value, set, binding int) {
	b, old, args := ir.Before(call), call.CalledFunction(), call.Args()
	id, overloads, numbers := intrinsic.HandleFromBinding, []*ir.Type{call.Type}, args
	if handle.IsCounterBinding(call) {
		id, overloads, numbers = intrinsic.CounterFromBinding, append(overloads, args[0].Type), args[1:]
	}
	numbers[0], numbers[1] = b.Module.I32(set), b.Module.I32(binding)
	call.ReplaceWith(b.Intrinsic(id.Name(false), overloads, old.Attrs, call.Type, args...))
	if !old.HasUses() {
		old.Erase()
	}
}

// bindingOf reads the binding call of a resource or a counter. known is false unless its numbers are constants.
func bindingOf(call *ir.Value) (b handle.Binding, known bool) {
	switch {
	case handle.IsBinding(call):
		return handle.BindingOf(call)
	case handle.IsCounterBinding(call) && handle.IsBinding(call.Operand(0)):
		return handle.CounterBindingOf(call)
	}
	return b, false
}
