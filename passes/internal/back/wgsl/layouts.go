package wgsl

import (
	"cmp"
	"strings"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/report"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/back/wgsl/text"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// WebGPU's default limits on bind groups.
const groups, bindingsPerGroup = 4, 1000

// chooseLayouts is wgsl-layouts. It gives each resource in use the entry that it needs in a GPUBindGroupLayout,
// from which the writer spells its type.
func chooseLayouts(c *pass.Context) {
	stage := soleEntry(c.Module).Stage
	handles := map[*shader.Resource]*ir.Value{}
	for _, h := range shader.Handles(c.Module) {
		if h.HasUses() {
			handles[shader.ResourceOf(h, h)] = h
		}
	}
	for _, r := range shader.Of(c.Module).Resources {
		h := handles[r]
		if h == nil {
			continue
		}
		checkBindable(h, r, stage)
		r.Layout = layoutOf(h, r, stage)
		if r.Layout != nil {
			fitToNextStage(c, h, r)
		}
	}
}

func checkBindable(h *ir.Value, r *shader.Resource, stage shader.Stage) {
	t := describe(h)
	switch {
	case r.Slot == nil || !t.Vulkan:
		ir.Failf(h, "cannot tell which resource this uses")
	case r.Slot.Set >= groups || r.Slot.Binding >= bindingsPerGroup:
		ir.Failf(h, "%s would be at group %d, binding %d, but WebGPU has %d groups of %d bindings; "+
			"move it with bindings.map, or set bindings.fromRootSignature",
			r.Label(), r.Slot.Set, r.Slot.Binding, groups, bindingsPerGroup)
	case t.ROV:
		ir.Failf(h, "WebGPU lacks rasterizer-ordered views, which %s is", r.Label())
	case r.Use.Written && stage.ReadsAttributes():
		ir.Failf(h, "WebGPU lacks writes to resources in a vertex shader, which writes %s", r.Label())
	case !t.Kind.IsTexture():
	case t.Elem.Scalar().Bits > 32:
		ir.Failf(h, "WebGPU lacks textures of 64-bit numbers, which %s is", r.Label())
	case t.Kind.IsMultisampled() && (t.Kind.IsArray() || t.Class == handle.UAV):
		ir.Failf(h, "WebGPU lacks the type %s, which %s has", t.Name(), r.Label())
	}
}

// layoutOf gives nil for a sampler that serves only queries of the level.
func layoutOf(h *ir.Value, r *shader.Resource, stage shader.Stage) *report.Layout {
	t := describe(h)
	buffer := func(kind string) *report.Layout {
		return &report.Layout{Buffer: &report.BufferLayout{Type: kind, MinBindingSize: leastSize(h)}}
	}
	switch {
	case t.Kind == handle.SamplerState && r.Use.Sampling == shader.Unsampled:
		return nil
	case t.Kind == handle.SamplerState:
		return &report.Layout{Sampler: &report.SamplerLayout{Type: r.Use.Sampling.Names()[r.Use.Sampling]}}
	case t.Kind.IsTexture() && t.Class == handle.UAV:
		return &report.Layout{StorageTexture: storageTextureLayout(h, r)}
	case t.Kind.IsTexture():
		return &report.Layout{Texture: textureLayout(t, r)}
	case t.Kind == handle.CBuffer:
		return buffer("uniform")
	}
	// Only atomics let other groups see a write in WebGPU, and those need a buffer that can be written.
	r.Use.Atomic = r.Use.Atomic || t.Coherent && !stage.ReadsAttributes()
	if t.Class == handle.UAV && (r.Use.Written || r.Use.Atomic || stage.HasThreadGroups()) {
		return buffer("storage")
	}
	return buffer("read-only-storage")
}

// leastSize returns the bytes of a cbuffer, or of one element of another buffer.
func leastSize(h *ir.Value) int {
	layout, t := h.Parent().Module.Layout(), describe(h)
	switch {
	case t.Elem == nil:
		return 0
	case t.Kind == handle.CBuffer:
		return max(ir.AlignUp(layout.Size(t.Elem), handle.RowBytes), handle.RowBytes)
	}
	return max(layout.Size(t.Elem), 4)
}

// viewDimension gives a 1D texture one row of a 2D one, since WebGPU's own have neither levels nor layers.
func viewDimension(kind handle.Kind) string {
	dimension := "2d"
	if kind.IsCube() {
		dimension = "cube"
	} else if kind == handle.Texture3D {
		dimension = "3d"
	}
	if kind.IsArray() {
		dimension += "-array"
	}
	return dimension
}

func textureLayout(t handle.Type, r *shader.Resource) *report.TextureLayout {
	layout := &report.TextureLayout{ViewDimension: viewDimension(t.Kind), Multisampled: t.Kind.IsMultisampled()}
	layout.SampleType = logical.FormatSuffix(t.Elem.Scalar(), t.Signed)
	if r.Use.Sampling == shader.Comparing {
		layout.SampleType = "depth"
	} else if layout.SampleType == "float" && r.Use.Sampling != shader.Filtering {
		layout.SampleType = "unfilterable-float"
	}
	return layout
}

func storageTextureLayout(h *ir.Value, r *shader.Resource) *report.StorageTextureLayout {
	t := describe(h)
	r.Format = logical.FormatName(t.Format)
	layout := &report.StorageTextureLayout{ViewDimension: viewDimension(t.Kind), Format: r.Format, Access: "read-write"}
	switch {
	case strings.HasPrefix(r.Format, "r64"):
		ir.Failf(h, "WebGPU lacks textures of 64-bit integers, which %s is", r.Label())
	case !r.Use.Written:
		layout.Access = "read-only"
	case !r.Use.Read:
		layout.Access = "write-only"
	case !text.CanReadAndWrite(r.Format):
		ir.Failf(h, "WebGPU lacks %s textures that are both read and written, as %s is; "+
			"give it another format, or set wgsl.splitStorageTextures", r.Format, r.Label())
	}
	return layout
}

// fitToNextStage gives a resource a binding of its own if no one layout serves it in both stages.
func fitToNextStage(c *pass.Context, h *ir.Value, r *shader.Resource) {
	other := logical.InNextStage(c, r)
	if other == nil || other.Layout == nil {
		return
	}
	isWritten := other.Layout.Buffer != nil && other.Layout.Buffer.Type == "storage" ||
		other.Layout.StorageTexture != nil && other.Layout.StorageTexture.Access != "read-only"
	if isWritten {
		ir.Failf(h, "WebGPU lacks a resource that a vertex shader reads while the pixel shader writes it, as %s is", r.Label())
	}
	if r.Layout.Merged(other.Layout) == nil || isOtherElement(r, other) {
		r.Slot = logical.FreeSlot(c, r.Slot.Set)
	}
}

// isOtherElement reports whether the elements of an array have run into the binding of another resource.
func isOtherElement(r *shader.Resource, other *report.Resource) bool {
	element, otherElement := *cmp.Or(r.Element, new(0)), *cmp.Or(other.Element, new(0))
	if r.Root != nil && other.RootParameter != nil && other.From != nil && other.From.Register != nil && other.From.Space != nil {
		return r.Root.Parameter != *other.RootParameter ||
			r.Register.Space != *other.From.Space || r.Register.Index+element != *other.From.Register+otherElement
	}
	return (r.Element != nil || other.Element != nil) && (other.Name != r.Name || element != otherElement)
}
