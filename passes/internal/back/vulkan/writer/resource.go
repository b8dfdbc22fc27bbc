package writer

import (
	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/report"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// resourceKey tells variables apart. A resource has one for each type through which the shader sees it.
type resourceKey struct {
	t      *ir.Type
	record *shader.Resource
}

// resource is what a handle stands for: a variable, or one element of it.
type resource struct {
	*variable
	handle *ir.Type
	kind   handle.Type
	// element is the index into an array of resources, or nil.
	element    *ir.Value
	nonUniform bool
}

// arrayIndexing holds the capabilities for a dynamic and for a non-uniform index into an array of resources.
type arrayIndexing struct{ dynamic, nonUniform uint32 }

func indexingOf(d handle.Type) arrayIndexing {
	switch {
	case d.Kind == handle.AccelerationStructure:
		return arrayIndexing{spirv.CapabilityShader, spirv.CapabilityShader}
	case d.Kind == handle.CBuffer:
		return arrayIndexing{spirv.CapabilityUniformBufferArrayDynamicIndexing, spirv.CapabilityUniformBufferArrayNonUniformIndexing}
	case d.Kind.IsTexture() && d.Class == handle.UAV:
		return arrayIndexing{spirv.CapabilityStorageImageArrayDynamicIndexing, spirv.CapabilityStorageImageArrayNonUniformIndexing}
	case d.Kind.IsTexture() || d.Kind == handle.SamplerState:
		return arrayIndexing{spirv.CapabilitySampledImageArrayDynamicIndexing, spirv.CapabilitySampledImageArrayNonUniformIndexing}
	case d.Kind != handle.TypedBuffer:
		return arrayIndexing{spirv.CapabilityStorageBufferArrayDynamicIndexing, spirv.CapabilityStorageBufferArrayNonUniformIndexing}
	case d.Class == handle.UAV:
		return arrayIndexing{
			spirv.CapabilityStorageTexelBufferArrayDynamicIndexing, spirv.CapabilityStorageTexelBufferArrayNonUniformIndexing,
		}
	}
	return arrayIndexing{spirv.CapabilityUniformTexelBufferArrayDynamicIndexing, spirv.CapabilityUniformTexelBufferArrayNonUniformIndexing}
}

// resource declares the variable of a handle on its first use.
func (w *writer) resource(h *ir.Value) resource {
	record := shader.ResourceOf(w.Current(), h)
	if record.Slot == nil {
		w.Failf("%s has no binding; run place-bindings first", record.Label())
	}
	d, _ := handle.Describe(h.Type)
	key := resourceKey{h.Type, record}
	if w.resources[key] == nil {
		w.resources[key], w.declared = w.declareResource(h.Type, d, record), append(w.declared, key)
	}
	r := resource{variable: w.use(w.resources[key]), handle: h.Type, kind: d}
	if record.Count == 1 {
		return r
	}
	r.element = handle.Index(h)
	if !r.element.IsConstant() {
		w.Require(indexingOf(d).dynamic)
	}
	r.nonUniform = w.nonUniform != nil && r.element.IsLocal() && w.nonUniform[r.element.ID]
	if r.nonUniform {
		w.Require(spirv.CapabilityShaderNonUniform)
		w.Require(indexingOf(d).nonUniform)
	}
	return r
}

// decorateResources says which writable resources are only read, which have several variables, and which are coherent.
func (w *writer) decorateResources() {
	views := map[report.Slot]int{}
	for _, key := range w.declared {
		if key.record.Class == handle.UAV {
			views[*key.record.Slot]++
		}
	}
	for _, key := range w.declared {
		v := w.resources[key]
		switch {
		case v.record.Class != handle.UAV:
			continue
		case !v.record.Use.Written && stages[w.entry.Stage].storeFeature != "":
			// Without it, even a read would need the feature for stores.
			w.Decorate(v.id, spirv.DecorationNonWritable)
		case views[*key.record.Slot] > 1:
			w.Decorate(v.id, spirv.DecorationAliased)
		}
		if v.record.Use.Coherent {
			w.Decorate(v.id, spirv.DecorationCoherent)
		}
	}
}

func (w *writer) declareResource(t *ir.Type, d handle.Type, record *shader.Resource) *variable {
	var block *layout
	var typ spirv.ID
	class := uint32(spirv.StorageClassUniformConstant)
	switch {
	case !d.Vulkan:
		w.Failf("a resource of type %.80s cannot be written for Vulkan", t)
	case d.Kind == handle.SamplerState:
		typ = w.DeclareType(spirv.OpTypeSampler)
	case d.Kind == handle.AccelerationStructure:
		typ = w.sceneType()
	case d.Kind.IsTyped():
		typ = w.image(d).id
	default:
		class = spirv.StorageClassStorageBuffer
		if d.Kind == handle.CBuffer {
			class = spirv.StorageClassUniform
		}
		block = w.block(t.Fields[0], class, d.Class == handle.SRV)
		typ = block.id
	}
	if record.Count == shader.Unbounded {
		w.Require(spirv.CapabilityRuntimeDescriptorArray)
		typ = w.DeclareType(spirv.OpTypeRuntimeArray, typ)
	} else if record.Count > 1 {
		typ = w.DeclareType(spirv.OpTypeArray, typ, w.Length(record.Count))
	}
	name := record.Name
	if record.Role == shader.Counter {
		name += report.CounterSuffix
	}
	v := w.declare(name, logical.DeclarationOf(w.Sources, record, w.Current()), class, typ, nil)
	if len(t.Fields) > 0 {
		v.holds = t.Fields[0]
	}
	v.block, v.record = block, record
	w.Decorate(v.id, spirv.DecorationDescriptorSet, uint32(record.Slot.Set))
	w.Decorate(v.id, spirv.DecorationBinding, uint32(record.Slot.Binding))
	return v
}

// resourcePointer returns a pointer to the block or image of a resource, which has the type typ.
func (w *writer) resourcePointer(r resource, typ spirv.ID) spirv.ID {
	if r.element == nil {
		return r.id
	}
	return w.mark(r.nonUniform, w.Emit(spirv.OpAccessChain, w.PointerType(r.class, typ), r.id, w.Value(r.element)))
}

// mark decorates what comes from a non-uniform index.
func (w *writer) mark(nonUniform bool, id spirv.ID) spirv.ID {
	if nonUniform {
		w.Decorate(id, spirv.DecorationNonUniform)
	}
	return id
}

func (w *writer) nonUniformIndex(v *ir.Value) spirv.ID {
	w.Require(spirv.CapabilityShaderNonUniform)
	if w.vulkan < "1.2" {
		// No feature stands for the decoration alone.
		w.need("VK_EXT_descriptor_indexing")
	}
	return w.mark(true, w.op(spirv.OpCopyObject, ir.I32, w.Operand(v, 0)))
}

func (w *writer) needStores() {
	if feature := stages[w.entry.Stage].storeFeature; feature != "" {
		w.need(feature)
	}
}

// dimensions writes GetDimensions: the count of texels or elements.
func (w *writer) dimensions(v *ir.Value) spirv.ID {
	r := w.resource(v.Operand(0))
	if r.block == nil {
		return w.resize(w.imageSize(r, w.Uint(0)), w.sizeType(r), v.Type)
	}
	if !isRuntimeArray(r.holds, r.class) || v.Type != ir.I32 {
		w.Failf("only a buffer of elements has dimensions")
	}
	return w.op(spirv.OpArrayLength, ir.I32, w.resourcePointer(r, r.block.id), 0)
}
