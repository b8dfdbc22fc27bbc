package text

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/report"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// nameBindings comes first, so that no local takes a resource's name.
func (w *writer) nameBindings() {
	handles := map[*shader.Resource]*ir.Value{}
	for _, h := range shader.Handles(w.m) {
		if h.HasUses() {
			handles[shader.ResourceOf(h, h)] = h
		}
	}
	for _, r := range shader.Of(w.m).Resources {
		if handles[r] != nil && r.Layout != nil && r.Slot != nil {
			w.bindings[r] = w.newBinding(r, handles[r])
		}
	}
	for _, r := range shader.Of(w.m).Resources {
		if w.bindings[r] != nil {
			w.takeShape(w.bindings[r])
		}
	}
}

// BindingName is what the text calls a resource, before that is made a unique identifier.
func BindingName(r *shader.Resource) string {
	name := cmp.Or(r.Name, strings.TrimPrefix(r.Label(), "an unnamed "))
	if r.Role == shader.Counter {
		name = r.Name + "_counter"
	}
	if r.Element != nil {
		name += "_" + strconv.Itoa(*r.Element)
	}
	return name
}

func (w *writer) newBinding(r *shader.Resource, h *ir.Value) *variable {
	t, _ := handle.Describe(h.Type)
	x := &variable{name: w.Identifier(BindingName(r)), resource: t, listed: r, holds: t.Elem, atomic: r.Use.Atomic}
	x.pos = logical.DeclarationOf(w.Sources, r, h)
	switch {
	case t.Kind.IsTexture():
		x.compared = r.Use.Sampling == shader.Comparing
		w.readsAndWritesTextures = w.readsAndWritesTextures || r.Use.Read && r.Use.Written
	case t.Kind == handle.CBuffer && len(t.Elem.Fields) == 1:
		x.holds, x.skipsStep = t.Elem.Fields[0], true
	case t.Kind.HasElements():
		x.holds = h.Type.Fields[0]
	}
	return x
}

func (w *writer) binding(h *ir.Value) *variable {
	r := shader.ResourceOf(w.current, h)
	if w.bindings[r] == nil {
		w.failf("%s has no layout; run wgsl-layouts first", r.Label())
	}
	return w.bindings[r]
}

// declareBindings writes the bindings in the order of their slots.
func (w *writer) declareBindings() {
	declared := slices.DeleteFunc(slices.Clone(shader.Of(w.m).Resources), func(r *shader.Resource) bool { return w.bindings[r] == nil })
	slices.SortStableFunc(declared, func(a, b *shader.Resource) int {
		return cmp.Or(cmp.Compare(a.Slot.Set, b.Slot.Set), cmp.Compare(a.Slot.Binding, b.Slot.Binding))
	})
	lines := make([]line, len(declared))
	for i, r := range declared {
		space, typ := w.bindingType(w.bindings[r], r.Layout)
		attributes := "@group(" + strconv.Itoa(r.Slot.Set) + ") @binding(" + strconv.Itoa(r.Slot.Binding) + ")"
		lines[i] = line{text: attributes + " var" + space + " " + w.bindings[r].name + ": " + typ + ";", pos: w.bindings[r].pos}
	}
	w.declarations = append(lines, w.declarations...)
}

func (w *writer) bindingType(x *variable, layout *report.Layout) (space, typ string) {
	kind := x.resource.Kind
	switch {
	case layout.Sampler != nil && layout.Sampler.Type == "comparison":
		return "", "sampler_comparison"
	case layout.Sampler != nil:
		return "", "sampler"
	case layout.Texture != nil && kind.IsTexture():
		return "", w.textureType(x, layout.Texture)
	case layout.StorageTexture != nil && kind.IsTexture():
		return "", w.storageTextureType(layout.StorageTexture)
	case layout.Buffer == nil || x.holds == nil:
		w.failf("the layout of %s does not fit its type", x.listed.Label())
	case layout.Buffer.Type == "uniform":
		return "<uniform>", w.contentsType(x)
	case layout.Buffer.Type == "storage":
		return "<storage, read_write>", w.contentsType(x)
	}
	return "<storage, read>", w.contentsType(x)
}

func shapeOf(viewDimension string) string { return strings.ReplaceAll(viewDimension, "-", "_") }

func (w *writer) textureType(x *variable, layout *report.TextureLayout) string {
	channel := w.spellType(shader.WordFor(x.resource.Elem), x.resource.Signed)
	switch {
	case layout.SampleType == "depth" && layout.Multisampled:
		return "texture_depth_multisampled_2d"
	case layout.SampleType == "depth":
		return "texture_depth_" + shapeOf(layout.ViewDimension)
	case layout.Multisampled:
		return "texture_multisampled_" + shapeOf(layout.ViewDimension) + "<" + channel + ">"
	}
	return "texture_" + shapeOf(layout.ViewDimension) + "<" + channel + ">"
}

// The formats that any device can store to, and those that one with texture-formats-tier2 can both read and write.
const (
	coreFormats = " rgba8unorm rgba8snorm rgba8uint rgba8sint rgba16uint rgba16sint rgba16float " +
		"r32uint r32sint r32float rg32uint rg32sint rg32float rgba32uint rgba32sint rgba32float "
	tier2Formats = " r8unorm r8uint r8sint rgba8unorm rgba8uint rgba8sint r16uint r16sint r16float " +
		"rgba16uint rgba16sint rgba16float rgba32uint rgba32sint rgba32float "
)

func isAmong(formats, format string) bool { return strings.Contains(formats, " "+format+" ") }

// CanReadAndWrite reports whether some device lets a shader both read and write a storage texture of a format.
func CanReadAndWrite(format string) bool {
	return strings.HasPrefix(format, "r32") || isAmong(tier2Formats, format)
}

func (w *writer) storageTextureType(layout *report.StorageTextureLayout) string {
	if !isAmong(coreFormats, layout.Format) {
		w.need("texture-formats-tier1", "")
	}
	if layout.Access == "read-write" && isAmong(tier2Formats, layout.Format) {
		w.need("texture-formats-tier2", "")
	}
	access := strings.ReplaceAll(strings.TrimSuffix(layout.Access, "-only"), "-", "_")
	return "texture_storage_" + shapeOf(layout.ViewDimension) + "<" + layout.Format + ", " + access + ">"
}
