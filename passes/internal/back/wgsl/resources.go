package wgsl

import (
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/report"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/address"
	"github.com/gpulower/gpulower/passes/internal/back/wgsl/text"
	"github.com/gpulower/gpulower/passes/internal/generic"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// WebGPU's default limits on bind groups.
const groups, bindingsPerGroup = 4, 1000

// longestArray bounds the bindings of one array, far above what a stage may have.
const longestArray = 128

// splitter is one run of wgsl-resources.
type splitter struct {
	*pass.Context
	m *ir.Module
	// placed finds the reflection's entries for the elements of a resource, by where the array was.
	placed map[descriptor][]int
	taken  map[report.Slot]bool
}

// descriptor identifies a resource before the split. Only those of Vulkan IR can share a slot.
type descriptor struct {
	report.Slot
	name    string
	counter bool
}

// splitResources is wgsl-resources. WGSL has no arrays of resources, so an index chooses among bindings:
//
//	handlefrombinding(0, 4, count 2, %i)   =>   select (%i == 1), handlefrombinding(0, 5, ...), handlefrombinding(0, 4, ...)
func splitResources(c *pass.Context) {
	m, f := c.Module, soleEntry(c.Module).Function
	logical.LowerCheckedLoads(m)
	s := splitter{Context: c, m: m, placed: map[descriptor][]int{}, taken: map[report.Slot]bool{}}
	s.placeElements()
	bindings := handle.Calls(m)
	for _, call := range m.CallsOf(intrinsic.CounterFromBinding) {
		b, _ := handle.CounterBindingOf(call)
		s.chooseElement(call, call.Operand(0), descriptor{report.Slot{Set: b.Space, Binding: b.Register}, b.Name, true})
	}
	for _, call := range bindings {
		b, _ := handle.BindingOf(call)
		s.chooseElement(call, call, descriptor{report.Slot{Set: b.Space, Binding: b.Register}, b.Name, false})
	}
	prepareArraySamples(f)
	address.SplitMerges(f, nil)
	generic.RemoveDeadCode(f)
	s.chooseFormats()
	c.Rebound = true
}

// placeElements lists each element of an array as a resource of its own. Those of a converted
// array follow their registers. Any other, and whatever collides, takes the next free binding.
func (s *splitter) placeElements() {
	whole := s.Resources
	s.Resources = nil
	reserved := map[report.Slot]int{}
	for i, r := range slices.Backward(whole) {
		reserved[report.Slot{Set: r.Space, Binding: r.Binding}] = i + 1
	}
	for i, r := range whole {
		switch {
		case r.Count < 0:
			diag.Failf(diag.Pos{}, "%s is an unbounded array or a descriptor heap, which WebGPU lacks", logical.Label(&r))
		case r.Count > longestArray:
			diag.Failf(diag.Pos{}, "%s is an array of %d resources, and WebGPU needs a binding for each; the limit is %d", logical.Label(&r), r.Count, longestArray)
		}
		key := descriptor{report.Slot{Set: r.Space, Binding: r.Binding}, r.Name, r.Kind == "Counter"}
		if r.Binding < 0 {
			r.Space, r.Binding = 0, logical.HeapBase
		} else if r.From == nil {
			r.From = &report.Origin{Set: &key.Set, Binding: &key.Binding}
		}
		for element, slot := 0, (report.Slot{Set: r.Space, Binding: r.Binding}); element < r.Count; element++ {
			for s.taken[slot] || reserved[slot] != 0 && reserved[slot] != i+1 {
				slot.Binding++
			}
			listed := r
			if listed.Binding, listed.Count = slot.Binding, 1; r.Count > 1 {
				listed.Element = new(element)
			}
			s.placed[key] = append(s.placed[key], s.add(listed))
			if unnamed := (descriptor{key.Slot, "", key.counter}); key != unnamed && len(s.placed[unnamed]) == element {
				s.placed[unnamed] = s.placed[key]
			}
		}
	}
}

func (s *splitter) add(r report.Resource) int {
	s.m.Meter.Expand(1)
	s.taken[report.Slot{Set: r.Space, Binding: r.Binding}] = true
	s.Resources = append(s.Resources, r)
	return len(s.Resources) - 1
}

// placesOf finds each resource of the reflection by its binding.
func placesOf(resources []report.Resource) map[report.Slot]int {
	places := make(map[report.Slot]int, len(resources))
	for i, r := range resources {
		places[report.Slot{Set: r.Space, Binding: r.Binding}] = i
	}
	return places
}

// bind makes the handle of a resource of the reflection.
func bind(b *ir.Builder, t *ir.Type, r *report.Resource) *ir.Value {
	m := b.Module
	if r.Space >= groups || r.Binding >= bindingsPerGroup {
		diag.Failf(diag.Pos{}, "%s would be at group %d, binding %d, but WebGPU has %d groups of %d bindings; move it with the option bindings",
			logical.Label(r), r.Space, r.Binding, groups, bindingsPerGroup)
	}
	return logical.Call(b, intrinsic.HandleFromBinding, t, m.I32(r.Space), m.I32(r.Binding), m.I32(1), m.I32(0), m.Zero(ir.Ptr))
}

// chooseElement replaces a handle, whose index is that of the binding call, with a choice among single bindings.
func (s *splitter) chooseElement(h, binding *ir.Value, key descriptor) {
	elements, b, index := s.placed[key], ir.Before(h), binding.Operand(handle.IndexOperand)
	switch {
	case !h.HasUses():
		h.Erase()
		return
	case elements == nil:
		ir.Failf(h, "the set, binding and count of a resource must be constants")
	case index.IntrinsicID() == intrinsic.NonUniformIndex:
		index = index.Operand(0)
	}
	if index.Op == ir.OpInt {
		elements = elements[min(int(index.Bits), len(elements)-1):][:1]
	}
	chosen := bind(b, h.Type, &s.Resources[elements[0]])
	for i, element := range elements[1:] {
		chosen = b.Select(b.Compare(ir.EQ, index, s.m.I32(i+1)), bind(b, h.Type, &s.Resources[element]), chosen)
	}
	h.ReplaceWith(chosen)
}

// storageTexture is what a shader does with one.
type storageTexture struct {
	calls         []*ir.Value
	read, written bool
}

// chooseFormats gives each storage texture a format that holds what the shader declares, unless it has one.
func (s *splitter) chooseFormats() {
	textures := map[report.Slot]*storageTexture{}
	for _, call := range handle.Calls(s.m) {
		if t, _ := handle.Describe(call.Type); t.Kind.IsTexture() && t.Class == handle.UAV {
			slot := text.SlotOf(call)
			if textures[slot] == nil {
				textures[slot] = new(storageTexture)
			}
			read, written := text.Accesses(call)
			texture := textures[slot]
			texture.calls, texture.read, texture.written = append(texture.calls, call), texture.read || read, texture.written || written
		}
	}
	for i := range s.Resources {
		if texture := textures[report.Slot{Set: s.Resources[i].Space, Binding: s.Resources[i].Binding}]; texture != nil {
			s.chooseFormat(i, texture)
		}
	}
}

func (s *splitter) chooseFormat(listed int, texture *storageTexture) {
	r, both := &s.Resources[listed], texture.read && texture.written
	t, _ := handle.Describe(texture.calls[0].Type)
	if r.Format == "" {
		lanes := 1
		for _, call := range texture.calls {
			declared, _ := declaredLanes(call, r)
			lanes = max(lanes, declared)
		}
		if lanes == 3 || lanes == 2 && both && !s.WGSL.SplitStorageTextures {
			lanes = 4
		}
		r.Format = logical.PlainFormat(shader.WordFor(t.Elem), lanes, t.Signed)
	}
	if t.Norm != handle.NotNormalized && logical.ParseFormat(r.Format).Kind != t.Norm.String() {
		clampStores(texture.calls, t.Norm)
	}
	t.Format = logical.FormatCode(r.Format)
	if t.Format < 0 {
		ir.Failf(texture.calls[0], "the texture %s cannot have the format %s, which is for buffers", logical.Label(r), r.Format)
	}
	readView := -1
	if both && s.WGSL.SplitStorageTextures && !strings.HasPrefix(r.Format, "r32") {
		view := *r
		view.Kind, view.Format, view.Binding = handle.Type{Kind: t.Kind}.Name(), "", r.Binding-logical.UAVBase+logical.ReadViewBase
		for s.taken[report.Slot{Set: view.Space, Binding: view.Binding}] {
			view.Binding++
		}
		readView = s.add(view)
	}
	for _, call := range texture.calls {
		if readView >= 0 {
			s.readThrough(call, handle.Type{Kind: t.Kind, Elem: t.Elem, Signed: t.Signed}.VulkanType(s.m), &s.Resources[readView])
		}
		logical.ReplaceHandle(call, bind(ir.Before(call), t.VulkanType(s.m), &s.Resources[listed]))
	}
}

// clampStores keeps the texels of a unorm or snorm texture in their range, where its format holds more.
func clampStores(handles []*ir.Value, norm handle.Normalization) {
	for _, h := range handles {
		for _, pointer := range h.Users() {
			for _, store := range pointer.Users() {
				if handle.IsGetPointer(pointer) && store.Op == ir.OpStore && store.AccessType().Scalar().IsFloat() {
					store.SetOperand(0, clampNormalized(ir.Before(store), store.Operand(0), norm == handle.SNorm))
				}
			}
		}
	}
}

// readThrough moves the loads from a storage texture to another binding.
func (s *splitter) readThrough(call *ir.Value, t *ir.Type, view *report.Resource) {
	for _, pointer := range call.Users() {
		if !handle.IsGetPointer(pointer) {
			continue
		}
		for work := pointer.Users(); len(work) > 0; work = work[1:] {
			if user := work[0]; address.IsStep(user) {
				work = append(work, user.Users()...)
			} else if user.Op == ir.OpLoad {
				b, at := ir.Before(user), address.Of(s.m, user.Pointer())
				at.Root = logical.GetPointer(b, bind(b, t, view), pointer.Operand(1))
				user.SetOperand(0, at.Pointer(b, at.Root.Type))
			}
		}
	}
}
