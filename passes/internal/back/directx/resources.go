package directx

import (
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/rootsig"
)

// readResources lists what the binding calls name, and numbers each class in order of registers.
func (s *description) readResources(m *ir.Module) {
	type identity struct {
		dxil.Range
		handle *ir.Type
		name   string
	}
	seen := map[identity]bool{}
	for _, call := range handle.Calls(m) {
		binding, known := handle.BindingOf(call)
		registers, placed := dxil.RangeOf(call)
		if !known {
			ir.Failf(call, "the space, register and count of a binding must be constants")
		}
		if key := (identity{registers, call.Type, binding.Name}); placed && !seen[key] {
			seen[key] = true
			s.Resources = append(s.Resources, newResource(call, registers, binding.Name))
		}
	}
	s.readDeclared(m)
	slices.SortStableFunc(s.Resources, func(a, b *dxil.Resource) int { return a.Compare(b.Range) })
	var counts [handle.Sampler + 1]int
	for _, r := range s.Resources {
		r.ID = counts[r.Class]
		counts[r.Class]++
	}
	for _, call := range m.CallsOf(intrinsic.UpdateCounter) {
		if r := s.ResourceOf(call.Operand(0)); r != nil {
			r.HasCounter = true
		}
	}
	// Clang has one handle type for both kinds of sampler.
	for _, call := range m.CallsOf(intrinsic.SampleCmp, intrinsic.SampleCmpClamp, intrinsic.SampleCmpLevelZero, intrinsic.GatherCmp) {
		if r := s.ResourceOf(call.Operand(1)); r != nil && r.Class == handle.Sampler {
			r.Type.Comparison = true
		}
	}
}

// readDeclared adds the resources that handles name by their IDs.
func (s *description) readDeclared(m *ir.Module) {
	s.ByID = map[int]*dxil.Resource{}
	for _, h := range shader.Handles(m) {
		record := shader.ResourceOf(h, h)
		switch {
		case s.ByID[record.ID] != nil:
			continue
		case record.Stated.IsPushConstant:
			ir.Failf(h, "DXIL has no push constants; compile the source for DXIL, which ignores [[vk::push_constant]]")
		case record.Role == shader.Declared && record.Register.Index == shader.Unassigned:
			ir.Failf(h, "%s has no register yet; run allot-registers first", record.Label())
		}
		r := dxil.DeclaredResource(record, h)
		s.ByID[record.ID] = r
		if !r.InHeap {
			s.Resources = append(s.Resources, r)
		}
	}
}

func newResource(call *ir.Value, registers dxil.Range, name string) *dxil.Resource {
	t, _ := handle.Describe(call.Type)
	r := &dxil.Resource{Range: registers, Name: name, Type: t, Site: call}
	switch {
	case t.Vulkan || t.Kind > handle.SamplerState:
		ir.Failf(call, "%s has the type %s, which cannot be lowered to DXIL", r, call.Type)
	case t.Kind == handle.StructuredBuffer:
		packing := handle.BufferPacking(call.Parent().Module)
		r.Size = packing.Size(t.Elem)
	case t.Kind == handle.CBuffer:
		r.Size = (&handle.Packing{Rule: handle.Explicit}).Size(t.Elem)
	case r.IsTyped():
		scalar := t.Elem.Scalar()
		r.Component, r.Lanes = dxil.ComponentOf(scalar, t.Signed), t.Elem.Lanes()
		if scalar == ir.I1 {
			r.Component = dxil.U32
		}
		if r.Component == dxil.NoComponent || r.Lanes > 4 || r.Lanes*scalar.Bits > 128 {
			ir.Failf(call, "%s cannot hold %s: an element is at most four numbers in 16 bytes", r, t.Elem)
		}
		if scalar.Bits == 64 {
			// No format has 64-bit channels, so they are stored as pairs of words.
			r.Component = dxil.U32
		}
	}
	return r
}

// validateBindings is dxil-post-optimization-validation. It changes nothing.
func validateBindings(c *pass.Context) {
	s := describe(c)
	s.checkOverlaps()
	s.checkCounters(c.Module)
	for _, entry := range s.Entries {
		signature := s.rootSignature(entry)
		if signature != nil && s.Stage != shader.Library {
			signature.CheckResources(entry.Stage, s.Resources)
			parsed, _ := rootsig.Parse(signature.Bytes())
			parsed.Describe(c.Module, entry.Stage)
		}
	}
}

func (s *description) checkOverlaps() {
	for i, r := range s.Resources {
		if !r.Fits() {
			ir.Failf(r.Site, "the array %s runs past the last register", r.Name)
		}
		if i > 0 && r.Overlaps(s.Resources[i-1].Range) {
			ir.Failf(r.Site, "%s overlaps %s", r, s.Resources[i-1])
		}
	}
}

func (s *description) checkCounters(m *ir.Module) {
	steps := map[*dxil.Resource]int64{}
	for _, call := range m.CallsOf(intrinsic.UpdateCounter) {
		r := s.ResourceOf(call.Operand(0))
		if r == nil || call.Operand(1).Op != ir.OpInt {
			continue // dxil-op-lower reports these
		}
		step := call.Operand(1).Signed()
		if steps[r]*step < 0 {
			ir.Failf(call, "the counter of %s is both incremented and decremented", r)
		}
		steps[r] = step
	}
}
