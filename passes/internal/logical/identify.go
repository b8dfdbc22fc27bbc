package logical

import (
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/resource"
)

// identifyResources replaces upstream's binding calls with calls that name a resource of the interface by its ID.
func identifyResources(m *ir.Module) {
	counters, bindings := m.CallsOf(intrinsic.CounterFromBinding, intrinsic.CounterFromImplicitBinding), handle.Calls(m)
	if len(counters)+len(bindings) == 0 {
		return
	}
	listed, isSurveyed := resource.NewIndex(m), false
	find := func(call *ir.Value) *shader.Resource {
		r := FindResource(listed, call)
		if r == nil && !isSurveyed {
			// Passes that ran alone may have made a binding known.
			resource.Survey(m)
			listed, isSurveyed = resource.NewIndex(m), true
			r = FindResource(listed, call)
		}
		if r == nil || r.Register.Index == shader.Unassigned {
			ir.Failf(call, "the set, binding and count of a resource must be constants")
		}
		return r
	}
	for _, call := range counters {
		buffer := call.Operand(0)
		if !handle.IsCounterBinding(call) || !handle.IsBinding(buffer) {
			ir.Failf(call, "only a buffer that has a register can have a counter, not one from a descriptor heap")
		}
		if !call.HasUses() {
			call.Erase()
			continue
		}
		counter := find(call)
		counter.Buffer = find(buffer).ID
		call.ReplaceWith(Handle(ir.Before(call), call.Type, counter, handle.Index(buffer)))
	}
	for _, call := range bindings {
		call.ReplaceWith(Handle(ir.Before(call), call.Type, find(call), handle.Index(call)))
	}
}

// FindResource is shader.ResourceOf for a pass that may run before place-bindings. It returns nil if it cannot tell.
func FindResource(listed resource.Index, h *ir.Value) *shader.Resource {
	if handle.IsByID(h) {
		return shader.ResourceOf(h, h)
	}
	binding, known := bindingOf(h)
	if !known {
		return nil
	}
	return listed.Find(h.Type, binding)
}

// FailAt stops the job because of a resource, at the first place where the shader makes a handle of it.
func FailAt(m *ir.Module, r *shader.Resource, format string, args ...any) {
	for _, h := range handlesOf(m, r) {
		ir.Failf(h, format, args...)
	}
	diag.Failf(diag.Pos{}, format, args...)
}

// handlesOf returns the calls that make a handle of a resource, whether by its ID or by its binding.
func handlesOf(m *ir.Module, r *shader.Resource) []*ir.Value {
	listed := resource.NewIndex(m)
	handles := append(shader.Handles(m), handle.Calls(m)...)
	return slices.DeleteFunc(handles, func(h *ir.Value) bool { return FindResource(listed, h) != r })
}
