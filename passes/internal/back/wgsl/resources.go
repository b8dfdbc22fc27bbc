package wgsl

import (
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/report"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/address"
	"github.com/gpulower/gpulower/passes/internal/generic"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// longestArray bounds the bindings of one array, far above what a stage may have.
const longestArray = 128

// splitter is one run of wgsl-resources.
type splitter struct {
	*pass.Context
	m *ir.Module
	// elements has the resources into which each array was split.
	elements map[*shader.Resource][]*shader.Resource
	taken    map[report.Slot]bool
	// shortened marks the arrays that the caller has given a length.
	shortened map[*shader.Resource]bool
	// hasChoices says that some handle is now chosen at run time.
	hasChoices bool
}

// splitResources is wgsl-resources. WGSL has no arrays of resources, so an index chooses among bindings:
//
//	handle(id 4, %i)   =>   select (%i == 1), handle(id 9, 0), handle(id 4, 0)
func splitResources(c *pass.Context) {
	m, f := c.Module, soleEntry(c.Module).Function
	logical.LowerCheckedLoads(m)
	s := splitter{
		Context: c, m: m, elements: map[*shader.Resource][]*shader.Resource{},
		taken: map[report.Slot]bool{}, shortened: map[*shader.Resource]bool{},
	}
	s.placeElements()
	for _, h := range shader.Handles(m) {
		s.chooseElement(h)
	}
	if s.hasChoices {
		prepareArraySamples(f)
		address.SplitMerges(f, nil)
	}
	generic.RemoveDeadCode(f)
	s.chooseFormats()
	chooseBufferFormats(m)
}

// placeElements lists each element of an array as a resource of its own. Those of a converted
// array follow their registers. Any other, and whatever collides, takes the next free binding.
func (s *splitter) placeElements() {
	owned := shader.Of(s.m)
	whole := owned.Resources
	for _, r := range whole {
		s.boundLength(r)
	}
	owned.Resources = nil
	owners := map[report.Slot]*shader.Resource{}
	for _, r := range slices.Backward(whole) {
		if r.Slot != nil {
			owners[*r.Slot] = r
		}
	}
	for _, r := range whole {
		slot, count := report.Slot{Binding: logical.HeapBase}, r.Count
		if r.Slot != nil {
			slot = *r.Slot
		}
		for i := range count {
			s.m.Meter.Expand(1)
			for s.taken[slot] || owners[slot] != nil && owners[slot] != r {
				slot.Binding++
			}
			element := r
			if i == 0 {
				owned.Resources = append(owned.Resources, r)
			} else {
				element = owned.AddResource(new(*r))
			}
			element.Slot, element.Count, s.taken[slot] = new(slot), 1, true
			if count > 1 || s.shortened[r] {
				element.Element = new(i)
			}
			s.elements[r] = append(s.elements[r], element)
		}
	}
}

// boundLength shortens an array to the length that the option arrayLengths gives it.
func (s *splitter) boundLength(r *shader.Resource) {
	array := r
	if r.Role == shader.Counter && shader.Of(s.m).Resource(r.Buffer) != nil {
		array = shader.Of(s.m).Resource(r.Buffer)
	}
	length, isGiven := logical.LookUp(s.WGSL.ArrayLengths, array)
	switch {
	case r.Role == shader.Heap:
		logical.FailAt(s.m, r, "%s is a descriptor heap, which WebGPU lacks", r.Label())
	case isGiven && (r.Count == shader.Unbounded || length < r.Count):
		r.Count, s.shortened[r] = length, true
	case r.Count == shader.Unbounded:
		logical.FailAt(s.m, r, "%s is an unbounded array, which WebGPU lacks; give it a length in wgsl.arrayLengths", r.Label())
	}
	if r.Count > longestArray {
		logical.FailAt(s.m, r, "%s is an array of %d resources, and WebGPU needs a binding for each; the limit is %d, "+
			"so give it a shorter length in wgsl.arrayLengths", r.Label(), r.Count, longestArray)
	}
}

// bind makes the handle of a resource that is no array.
func bind(b *ir.Builder, t *ir.Type, r *shader.Resource) *ir.Value {
	return logical.Handle(b, t, r, b.Module.I32(0))
}

// chooseElement replaces a handle with a choice among single bindings.
func (s *splitter) chooseElement(h *ir.Value) {
	array := shader.ResourceOf(h, h)
	elements, b, index := s.elements[array], ir.Before(h), handle.Index(h)
	switch {
	case !h.HasUses():
		h.Erase()
		return
	case elements == nil:
		ir.Failf(h, "this resource is an array without elements")
	case len(elements) == 1 && index.IsZero():
		return
	case index.IntrinsicID() == intrinsic.NonUniformIndex:
		index = index.Operand(0)
	}
	if index.Op == ir.OpInt && s.shortened[array] && index.Bits >= uint64(len(elements)) {
		ir.Failf(h, "the shader uses element %d of %s, to which wgsl.arrayLengths gives only %d", index.Bits, array.Label(), len(elements))
	}
	if index.Op == ir.OpInt {
		elements = elements[min(int(index.Bits), len(elements)-1):][:1]
	}
	s.hasChoices = s.hasChoices || len(elements) > 1
	chosen := bind(b, h.Type, elements[0])
	for i, element := range elements[1:] {
		chosen = b.Select(b.Compare(ir.EQ, index, s.m.I32(i+1)), bind(b, h.Type, element), chosen)
	}
	// The array's name would pass on to the index that chooses.
	h.Name = ""
	h.ReplaceWith(chosen)
}

// chooseFormats gives each storage texture a format that holds what the shader declares, unless it has one.
func (s *splitter) chooseFormats() {
	handles := map[*shader.Resource][]*ir.Value{}
	for _, h := range shader.Handles(s.m) {
		t := describe(h)
		if t.Kind.IsTexture() && t.Class == handle.UAV {
			r := shader.ResourceOf(h, h)
			handles[r] = append(handles[r], h)
		}
	}
	for _, r := range shader.Of(s.m).Resources {
		if handles[r] != nil {
			s.chooseFormat(r, handles[r])
		}
	}
}

func (s *splitter) chooseFormat(r *shader.Resource, handles []*ir.Value) {
	var use shader.Use
	lanes := 1
	for _, h := range handles {
		logical.AddUses(&use, h)
		declared, _ := declaredLanes(h, r)
		lanes = max(lanes, declared)
	}
	t, isReadAndWritten := describe(handles[0]), use.Read && use.Written
	if r.Format == "" {
		if lanes == 3 || lanes == 2 && isReadAndWritten && !s.WGSL.SplitStorageTextures {
			lanes = 4
		}
		r.Format = logical.PlainFormat(shader.WordFor(t.Elem), lanes, t.Signed)
	}
	if t.Norm != handle.NotNormalized && logical.ParseFormat(r.Format).Kind != t.Norm.String() {
		clampStores(handles, t.Norm)
	}
	t.Format = logical.FormatCode(r.Format)
	if t.Format < 0 {
		ir.Failf(handles[0], "the texture %s cannot have the format %s, which is for buffers", r.Label(), r.Format)
	}
	if isReadAndWritten && s.WGSL.SplitStorageTextures && !strings.HasPrefix(r.Format, "r32") {
		view := s.addReadView(r)
		for _, h := range handles {
			s.readThrough(h, handle.Type{Kind: t.Kind, Elem: t.Elem, Signed: t.Signed}.VulkanType(s.m), view)
		}
	}
	for _, h := range handles {
		logical.Retype(h, t)
	}
}

// addReadView gives a storage texture a second binding, at which the caller binds a copy.
func (s *splitter) addReadView(texture *shader.Resource) *shader.Resource {
	slot := report.Slot{Set: texture.Slot.Set, Binding: texture.Slot.Binding - logical.UAVBase + logical.ReadViewBase}
	for s.taken[slot] {
		slot.Binding++
	}
	s.taken[slot] = true
	view := shader.Of(s.m).AddResource(new(*texture))
	view.Class, view.ROV, view.Format, view.Slot = handle.SRV, false, "", &slot
	s.Unrunnable = "reads of " + texture.Label() + " now go to a copy"
	return view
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
func (s *splitter) readThrough(call *ir.Value, t *ir.Type, view *shader.Resource) {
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
