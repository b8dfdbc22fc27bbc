package text

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/report"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/address"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// SlotOf returns the group and binding of a binding call.
func SlotOf(binding *ir.Value) report.Slot {
	return report.Slot{Set: int(binding.Operand(0).Bits), Binding: int(binding.Operand(1).Bits)}
}

// Accesses tells whether a shader reads and writes through a handle or pointer. A store to part of a texel does both.
func Accesses(v *ir.Value) (read, written bool) {
	for use := range v.Uses() {
		switch user := use.User; {
		case address.IsStep(user) || handle.IsGetPointer(user):
			innerRead, innerWritten := Accesses(user)
			read, written = read || innerRead, written || innerWritten
		case user.Op == ir.OpStore:
			isWhole := handle.IsGetPointer(v) && (!isImage(v.Operand(0)) || user.AccessType().Lanes() >= logical.ChannelCount(v))
			read, written = read || !isWhole, true
		case logical.IsAccess(user):
			read, written = true, written || user.Op != ir.OpLoad
		case user.IntrinsicID() == intrinsic.LoadLevel:
			read = true
		}
	}
	return read, written
}

func isImage(h *ir.Value) bool {
	t, _ := handle.Describe(h.Type)
	return t.Kind.IsTyped()
}

// surveyBindings finds out first how each resource is used, since WGSL's types depend on that.
func (w *writer) surveyBindings() {
	listed := make(map[report.Slot]*report.Resource, len(w.Resources))
	for i, r := range w.Resources {
		listed[report.Slot{Set: r.Space, Binding: r.Binding}] = &w.Resources[i]
	}
	for _, call := range handle.Calls(w.m) {
		if w.current = call; !call.HasUses() {
			continue
		}
		slot := SlotOf(call)
		if w.bindings[slot] == nil {
			w.bindings[slot] = w.newBinding(call, listed[slot])
		}
		x := w.bindings[slot]
		read, written := Accesses(call)
		x.read, x.written, x.atomic = x.read || read, x.written || written, x.atomic || isAtomic(call)
		x.atomic = x.atomic || x.resource.Coherent && x.resource.Kind.HasElements() && w.entry.Stage != shader.Vertex
		w.readsAndWritesTextures = w.readsAndWritesTextures || x.resource.Kind.IsTexture() && x.read && x.written
	}
}

func (w *writer) newBinding(call *ir.Value, listed *report.Resource) *variable {
	t, _ := handle.Describe(call.Type)
	if listed == nil || !t.Vulkan {
		w.failf("cannot tell which resource this uses")
	}
	name := cmp.Or(listed.Name, strings.ReplaceAll(logical.Label(listed), "an unnamed ", ""))
	if listed.Kind == "Counter" {
		name = listed.Name + "_counter"
	}
	if listed.Element != nil {
		name += "_" + strconv.Itoa(*listed.Element)
	}
	x := &variable{name: w.identifier(name), resource: t, listed: listed, holds: t.Elem}
	if listed.Layout != nil && listed.Layout.Texture != nil {
		x.compared, x.filtered = listed.Layout.Texture.SampleType == "depth", listed.Layout.Texture.SampleType == "float"
	}
	switch {
	case t.ROV:
		w.failf("WebGPU lacks rasterizer-ordered views, which %s is", logical.Label(listed))
	case t.Kind == handle.CBuffer && len(t.Elem.Fields) == 1:
		x.holds = t.Elem.Fields[0]
	case t.Kind.HasElements():
		x.holds = call.Type.Fields[0]
	}
	return x
}

func (w *writer) binding(h *ir.Value) *variable {
	if h.IsUndefined() {
		w.failf(handle.Unbound)
	}
	if !handle.IsBinding(h) {
		w.failf("cannot tell which resource this uses")
	}
	return w.bindings[SlotOf(h)]
}

// declareBindings writes the bindings in their order, and completes their layouts in the reflection.
func (w *writer) declareBindings() {
	var lines []string
	layouts := map[*report.Resource]*report.Layout{}
	for _, slot := range slices.SortedFunc(maps.Keys(w.bindings), func(a, b report.Slot) int {
		return cmp.Or(cmp.Compare(a.Set, b.Set), cmp.Compare(a.Binding, b.Binding))
	}) {
		x := w.bindings[slot]
		if x.written && w.entry.Stage == shader.Vertex {
			w.failf("WebGPU lacks writes to resources in a vertex shader, which writes %s", logical.Label(x.listed))
		}
		if x.resource.Kind == handle.SamplerState && x.listed.Layout == nil {
			// It serves only queries of the level, which the text computes itself.
			continue
		}
		layout := new(report.Layout)
		space, typ := w.bindingType(x, layout)
		layouts[x.listed] = layout
		w.fitToNextStage(x.listed, layout)
		place := "@group(" + strconv.Itoa(x.listed.Space) + ") @binding(" + strconv.Itoa(x.listed.Binding) + ")"
		lines = append(lines, place+" var"+space+" "+x.name+": "+typ+";")
	}
	for i := range w.Resources {
		w.Resources[i].Layout = layouts[&w.Resources[i]]
	}
	w.declarations = append(lines, w.declarations...)
}

// fitToNextStage gives a resource a binding of its own if no one layout serves it in both stages.
func (w *writer) fitToNextStage(r *report.Resource, layout *report.Layout) {
	other := logical.InNextStage(w.Context, r)
	if other == nil || other.Layout == nil {
		return
	}
	isWritten := other.Layout.Buffer != nil && other.Layout.Buffer.Type == "storage" ||
		other.Layout.StorageTexture != nil && other.Layout.StorageTexture.Access != "read-only"
	if isWritten {
		w.failf("WebGPU lacks a resource that a vertex shader reads while the pixel shader writes it, as %s is", logical.Label(r))
	}
	if !layout.Fits(other.Layout) || other.Name != r.Name && r.Element != nil {
		r.Binding = logical.FreeSlot(w.Context, r.Space).Binding
	}
}

func (w *writer) bindingType(x *variable, layout *report.Layout) (space, typ string) {
	switch t := x.resource; {
	case t.Kind == handle.SamplerState:
		layout.Sampler = x.listed.Layout.Sampler
		if layout.Sampler.Type == "comparison" {
			return "", "sampler_comparison"
		}
		return "", "sampler"
	case t.Kind.IsTexture():
		return "", w.textureType(x, layout)
	case t.Kind == handle.CBuffer:
		layout.Buffer = &report.TypedLayout{Type: "uniform"}
		return "<uniform>", w.contentsType(x)
	case t.Class == handle.UAV && (x.written || x.atomic || w.entry.Stage == shader.Compute):
		layout.Buffer = &report.TypedLayout{Type: "storage"}
		return "<storage, read_write>", w.contentsType(x)
	}
	layout.Buffer = &report.TypedLayout{Type: "read-only-storage"}
	return "<storage, read>", w.contentsType(x)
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

func (w *writer) textureType(x *variable, layout *report.Layout) string {
	t, label := x.resource, logical.Label(x.listed)
	described := &report.TextureLayout{ViewDimension: viewDimension(t.Kind), Multisampled: t.Kind.IsMultisampled()}
	shape, channel := strings.ReplaceAll(described.ViewDimension, "-", "_"), w.spellType(w.channelOf(x), t.Signed)
	switch {
	case t.Kind.IsMultisampled() && (t.Kind.IsArray() || t.Class == handle.UAV):
		w.failf("WebGPU lacks the type %s, which %s has", t.Name(), label)
	case t.Class == handle.UAV:
		layout.StorageTexture = described
		return "texture_storage_" + shape + "<" + w.storageFormat(x, described) + ">"
	case x.compared:
		layout.Texture, described.SampleType = described, "depth"
		return "texture_depth_" + shape
	case t.Kind.IsMultisampled():
		shape = "multisampled_" + shape
	}
	layout.Texture, described.SampleType = described, logical.FormatSuffix(w.channelOf(x), t.Signed)
	if described.SampleType == "float" && !x.filtered {
		described.SampleType = "unfilterable-float"
	}
	return "texture_" + shape + "<" + channel + ">"
}

// storageFormat returns the format and the access of a storage texture, and notes the features that they need.
func (w *writer) storageFormat(x *variable, layout *report.TextureLayout) string {
	const core = " rgba8unorm rgba8snorm rgba8uint rgba8sint rgba16uint rgba16sint rgba16float " +
		"r32uint r32sint r32float rg32uint rg32sint rg32float rgba32uint rgba32sint rgba32float "
	const readWrite = " r8unorm r8uint r8sint rgba8unorm rgba8uint rgba8sint r16uint r16sint r16float " +
		"rgba16uint rgba16sint rgba16float rgba32uint rgba32sint rgba32float "
	format := logical.FormatName(x.resource.Format)
	if strings.HasPrefix(format, "r64") {
		w.failf("WebGPU lacks textures of 64-bit integers, which %s is", logical.Label(x.listed))
	} else if !strings.Contains(core, " "+format+" ") {
		w.need("texture-formats-tier1", "")
	}
	layout.Format, x.listed.Format = format, format
	switch {
	case !x.written:
		layout.Access = "read-only"
		return format + ", read"
	case !x.read:
		layout.Access = "write-only"
		return format + ", write"
	case strings.Contains(readWrite, " "+format+" "):
		w.need("texture-formats-tier2", "")
	case !strings.HasPrefix(format, "r32"):
		w.failf("WebGPU lacks %s textures that are both read and written, as %s is; give it another format, or set wgsl.splitStorageTextures", format, logical.Label(x.listed))
	}
	layout.Access = "read-write"
	return format + ", read_write"
}
