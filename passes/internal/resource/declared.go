package resource

import (
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/ir"
)

// declared is one resource that binding calls name.
type declared struct {
	handle.Binding
	typ *ir.Type
}

// Bounds on the search for a binding's operands, which must stay cheap on any input.
const (
	maxSlotUses  = 16
	maxSlotChain = 16
	maxCallDepth = 8
)

// declarations returns the resources of a module's binding calls, each once.
func declarations(m *ir.Module) []declared {
	calls := handle.Calls(m)
	t := tracer{seen: map[declared]bool{}, budget: 16*len(calls) + 4096}
	for _, call := range calls {
		t.trace(call.CalledFunction(), call.Args(), call.Parent(), 0)
	}
	t.findCounters(m)
	return t.found
}

type tracer struct {
	found  []declared
	seen   map[declared]bool
	budget int
}

// trace records a call of binder whose arguments are values of the function in.
// Unoptimised code passes them through stack slots and parameters.
func (t *tracer) trace(binder *ir.Function, args []*ir.Value, in *ir.Function, depth int) {
	fromCaller := false
	for i := range args {
		args[i] = throughSlots(args[i])
		fromCaller = fromCaller || args[i].Op == ir.OpParam && i != handle.IndexOperand(binder)
	}
	if fromCaller && depth < maxCallDepth && t.budget > 0 {
		calls := slices.DeleteFunc(in.Calls(), func(call *ir.Value) bool { return call.ElemType != in.ElemType })
		t.budget -= len(calls) + 1
		for _, call := range calls {
			passed := slices.Clone(args)
			for i, arg := range args {
				if arg.Op == ir.OpParam && arg.Parent() == in {
					passed[i] = call.Operand(int(arg.ID))
				}
			}
			t.trace(binder, passed, call.Parent(), depth+1)
		}
		// A constructor that nothing calls declares no resource.
		if len(calls) > 0 || args[len(args)-1].Op == ir.OpParam {
			return
		}
	}
	binding, _ := handle.ReadBinding(binder, args)
	t.add(declared{binding, binder.Result()})
}

func (t *tracer) add(d declared) {
	if !t.seen[d] {
		t.seen[d], t.found = true, append(t.found, d)
	}
}

// findCounters records the counters in use. In Vulkan each has a descriptor of its own.
func (t *tracer) findCounters(m *ir.Module) {
	isUse := func(user *ir.Value) bool { return user.Op != ir.OpStore }
	for _, f := range m.Functions() {
		if !handle.Is(f.Result()) || handle.IsBindingFunction(f) {
			continue
		}
		for _, call := range f.Calls() {
			if handle.IsCounterBinding(call) && handle.IsBinding(call.Operand(0)) && slices.ContainsFunc(call.Users(), isUse) {
				binding, _ := handle.CounterBindingOf(call)
				t.add(declared{binding, call.Type})
			}
		}
	}
}

// throughSlots returns the value that v reads from a stack slot that is set once, or v.
func throughSlots(v *ir.Value) *ir.Value {
	for range maxSlotChain {
		if v.Op != ir.OpLoad || v.Pointer().Op != ir.OpAlloca {
			break
		}
		store := soleStore(v.Pointer())
		if store == nil || store.AccessType() != v.Type {
			break
		}
		v = store.Operand(0)
	}
	return v
}

func soleStore(slot *ir.Value) (store *ir.Value) {
	uses := 0
	for use := range slot.Uses() {
		uses++
		switch {
		case uses > maxSlotUses:
			return nil
		case use.User.Op == ir.OpStore && store == nil && use.User.Operand(0) != slot:
			store = use.User
		case use.User.Op != ir.OpLoad && !isHint(use.User):
			return nil
		}
	}
	return store
}
