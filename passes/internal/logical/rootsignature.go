package logical

import (
	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/rootsig"
)

// applyRootSignature is apply-root-signature. It tells each resource its root parameter or its static sampler.
// With the option bindings.fromRootSignature, it also states their bindings, and for Vulkan makes push constants.
func applyRootSignature(c *pass.Context) {
	m, owned := c.Module, shader.Of(c.Module)
	signature := rootsig.Of(m)
	if owned.RootLayout != shader.NoRootLayout {
		return
	}
	if signature != nil {
		signature.Describe(m, owned.Entries[0].Stage)
	}
	switch {
	case !c.Bindings.FromRootSignature:
		return
	case signature == nil:
		diag.Failf(diag.Pos{},
			"bindings.fromRootSignature is set, but the shader has no root signature; give one as the option rootSignature")
	}
	signature.Check()
	owned.RootLayout = shader.RootLayoutForVulkan
	if c.BoolOption("webgpu") {
		owned.RootLayout = shader.RootLayoutForWebGPU
	}
	b := rootBinder{Context: c, signature: signature, layout: signature.Layout(owned.RootLayout), shifts: map[*shader.Resource]int{}}
	for _, r := range owned.Resources {
		b.bind(r)
	}
	b.shiftIndices()
	pushCBuffers(c, b.constants)
}

type rootBinder struct {
	*pass.Context
	signature *rootsig.Signature
	layout    *rootsig.Layout
	// shifts has the place in its range of each resource that has become part of the range's array.
	shifts    map[*shader.Resource]int
	constants []*shader.Resource
}

func (b *rootBinder) bind(r *shader.Resource) {
	owned := shader.Of(b.Module)
	stage := owned.Entries[0].Stage
	_, isMapped := LookUp(b.Bindings.Map, r)
	switch {
	case isMapped || r.Role == shader.Heap || r.Role == shader.InRecord || r.Sampler != nil && r.StaticSampler == shader.Unassigned:
		return
	case r.Sampler != nil:
		r.Stated.Slot = new(b.signature.SamplerSlot(r.StaticSampler))
		return
	case r.Root == nil:
		FailAt(b.Module, r, "no range of the root signature that the %s stage sees covers %s (%s)", stage, r.Label(), r.Register)
	}
	parameter := b.signature.Parameters[r.Root.Parameter]
	if parameter.Type == rootsig.Constants && owned.RootLayout == shader.RootLayoutForVulkan {
		r.Offset, b.constants = b.layout.PushOffsets[r.Root.Parameter], append(b.constants, r)
		return
	}
	if parameter.Type != rootsig.Table && (r.Role == shader.Counter || r.Kind.IsTyped()) {
		FailAt(b.Module, r, "%s needs a descriptor table, but parameter %d of the root signature is a root descriptor",
			r.Label(), r.Root.Parameter)
	}
	registers, place := parameter.Ranges[r.Root.Range], b.layout.Ranges[r.Root.Parameter][r.Root.Range]
	index := r.Register.Index - int(registers.First)
	r.Stated.Slot = new(place.SlotOf(r, index))
	switch {
	case place.IsArray:
		if index > 0 || r.Count == 1 {
			r.Element, b.shifts[r] = &index, index
		}
		r.Count = registers.Length()
	case r.Count == shader.Unbounded && registers.Length() != shader.Unbounded:
		r.Count = registers.Length() - index
	}
}

// shiftIndices makes each index count from the start of the range.
func (b *rootBinder) shiftIndices() {
	for _, h := range shader.Handles(b.Module) {
		r := shader.ResourceOf(h, h)
		if b.shifts[r] > 0 {
			index := ir.Before(h).Binary(ir.OpAdd, handle.Index(h), b.Module.I32(b.shifts[r]))
			h.SetOperand(handle.IndexOperand(h.CalledFunction()), index)
			b.Unrunnable = r.Label() + " is now part of its range's array"
		}
	}
}
