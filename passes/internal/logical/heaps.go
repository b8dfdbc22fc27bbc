package logical

import (
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/report"
	"github.com/gpulower/gpulower/internal/shader"
)

// heapTypes has one handle type for each type of descriptor that Vulkan has, in the order of their bindings.
var heapTypes = []handle.Type{
	{Kind: handle.SamplerState, Class: handle.Sampler},
	{Kind: handle.CBuffer, Class: handle.CBV},
	{Kind: handle.RawBuffer, Class: handle.UAV},
	{Kind: handle.TypedBuffer, Class: handle.SRV},
	{Kind: handle.TypedBuffer, Class: handle.UAV},
	{Kind: handle.Texture2D, Class: handle.SRV},
	{Kind: handle.Texture2D, Class: handle.UAV},
	{Kind: handle.AccelerationStructure},
	{Kind: handle.StructuredBuffer, Class: handle.UAV, Counter: true},
}

// heapNumber finds the type of descriptor that a resource needs among heapTypes.
func heapNumber(kind handle.Kind, class handle.Class, isCounter bool) int {
	switch {
	case isCounter || kind == handle.AccelerationStructure:
	case kind.HasElements():
		kind, class = handle.RawBuffer, handle.UAV
	case kind != handle.SamplerState && kind != handle.CBuffer && kind != handle.TypedBuffer:
		kind = handle.Texture2D
	}
	return slices.Index(heapTypes, handle.Type{Kind: kind, Class: class, Counter: isCounter})
}

// placeHeaps makes a descriptor heap one unbounded array for each type of descriptor that the shader takes from it.
func placeHeaps(c *pass.Context) {
	m := c.Module
	calls := make([][]*ir.Value, len(heapTypes))
	for _, call := range m.CallsOf(intrinsic.HandleFromHeap) {
		t, _ := handle.Describe(call.Type)
		number := heapNumber(t.Kind, t.Class, t.Counter)
		if number < 0 {
			ir.Failf(call, "a descriptor heap cannot hold a %.80s", call.Type)
		}
		calls[number] = append(calls[number], call)
	}
	for number, t := range heapTypes {
		if calls[number] == nil {
			continue
		}
		heap := shader.Of(m).AddResource(shader.NewResource("ResourceDescriptorHeap", t))
		heap.Role, heap.Count, heap.Slot = shader.Heap, shader.Unbounded, &report.Slot{Binding: HeapBase + number}
		if t.Class == handle.Sampler {
			heap.Name = "SamplerDescriptorHeap"
		}
		if slot, isMapped := c.Bindings.Map[heap.Name+"."+heap.KindName()]; isMapped {
			heap.Slot = &slot
		} else if slot, isMapped := c.Bindings.Map[heap.Name]; isMapped {
			heap.Slot = &report.Slot{Set: slot.Set, Binding: slot.Binding + number}
		}
		for _, call := range calls[number] {
			call.ReplaceWith(Handle(ir.Before(call), call.Type, heap, call.Operand(0)))
		}
	}
}
