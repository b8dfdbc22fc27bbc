package report

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"github.com/gpulower/gpulower/internal/strictjson"
)

// Bindings places resources in SPIR-V and WGSL. A key that names no resource of the shader is ignored,
// so one value serves all stages of a pipeline.
type Bindings struct {
	// Shift makes the binding of each register of a class its number plus this, as DXC's -fvk-t-shift does.
	// The keys are "cbv", "srv", "uav" and "sampler", or "b", "t", "u" and "s".
	Shift map[string]int `json:"shift,omitempty" js:"shift"`
	// Map places single resources, and goes before Shift. A key is a name, or a register
	// such as "t0" or "t0,space1". With ".counter" behind it, it places that buffer's counter.
	Map map[string]Slot `json:"map,omitempty" js:"map"`
	// CountUnused lets the resources of Vulkan IR that name no binding keep their place in the source's
	// order, so that the stages of one file agree. By default they take the lowest free bindings.
	CountUnused bool `json:"countUnused,omitempty" js:"countUnused"`
	// FromRootSignature gives each register the binding that follows from its place in the root signature,
	// and in SPIR-V turns root constants into push constants. Map goes before it.
	FromRootSignature bool `json:"fromRootSignature,omitempty" js:"fromRootSignature"`
}

// UnmarshalJSON refuses what would silently become binding 0: a null, a missing binding, or a mistyped field.
func (b *Bindings) UnmarshalJSON(data []byte) error {
	type withoutMethods Bindings
	// As with any option, null for the whole is the default.
	if string(data) == "null" {
		return nil
	}
	err := strictjson.Check(data, reflect.TypeFor[Bindings]())
	if err != nil {
		return fmt.Errorf("in the option bindings, %w", err)
	}
	return json.Unmarshal(data, (*withoutMethods)(b))
}

// WGSLOptions choose how to bridge what only some WebGPU devices have.
type WGSLOptions struct {
	// HalfAsFloat computes half in f32, so that no device needs shader-f16. Buffers keep their bytes.
	HalfAsFloat bool `json:"halfAsFloat,omitempty" js:"halfAsFloat"`
	// SplitStorageTextures reads a storage texture of several channels that is also written through a second binding,
	// so that no device needs texture-formats-tier2. Bind a copy there: reads then do not see this dispatch's writes.
	SplitStorageTextures bool `json:"splitStorageTextures,omitempty" js:"splitStorageTextures"`
	// UncheckedBounds leaves out the checks that keep Direct3D's results for an access past the end of a resource.
	UncheckedBounds bool `json:"uncheckedBounds,omitempty" js:"uncheckedBounds"`
	// DrawBases adds the cbuffer DrawBases, from which a vertex shader takes the first vertex and instance of its draw.
	DrawBases bool `json:"drawBases,omitempty" js:"drawBases"`
	// SampleTypes says what is bound at textures, by name or register: "float", "unfilterable-float" or "depth".
	SampleTypes map[string]string `json:"sampleTypes,omitempty" js:"sampleTypes"`
	// NonFilteringSamplers names the samplers, or their registers, at which one is bound whose filters are all "nearest".
	NonFilteringSamplers []string `json:"nonFilteringSamplers,omitempty" js:"nonFilteringSamplers"`
	// ArrayLengths says how many elements of resource arrays are in use, by name or register. An unbounded array needs it.
	ArrayLengths map[string]int `json:"arrayLengths,omitempty" js:"arrayLengths"`
	// LODRanges gives samplers their least and greatest level, by name or register, for CalculateLevelOfDetail.
	LODRanges map[string][]float64 `json:"lodRanges,omitempty" js:"lodRanges"`
}

// Slot is a descriptor set and a binding, or in WGSL a group and a binding.
type Slot struct {
	Set     int `json:"set" js:"set"`
	Binding int `json:"binding" js:"binding" required:"true"`
}

// Origin says where a resource was before it was placed: at a register of
// Direct3D, in one of its descriptor heaps, or at another binding of Vulkan.
type Origin struct {
	Class    string `json:"class,omitempty" js:"class"`
	Space    *int   `json:"space,omitempty" js:"space"`
	Register *int   `json:"register,omitempty" js:"register"`
	// Heap is "resource" or "sampler".
	Heap    string `json:"heap,omitempty" js:"heap"`
	Set     *int   `json:"set,omitempty" js:"set"`
	Binding *int   `json:"binding,omitempty" js:"binding"`
}

// Layout is what WebGPU's GPUBindGroupLayoutEntry needs to know of a binding. One field is set.
type Layout struct {
	Buffer         *BufferLayout         `json:"buffer,omitempty" js:"buffer"`
	Sampler        *SamplerLayout        `json:"sampler,omitempty" js:"sampler"`
	Texture        *TextureLayout        `json:"texture,omitempty" js:"texture"`
	StorageTexture *StorageTextureLayout `json:"storageTexture,omitempty" js:"storageTexture"`
}

// Merged returns the entry of a bind group's layout that serves both, or nil. A texture that can be filtered serves one that need not be.
func (l *Layout) Merged(other *Layout) *Layout {
	a, b := *l, *other
	if a.Buffer != nil && b.Buffer != nil {
		size := max(a.Buffer.MinBindingSize, b.Buffer.MinBindingSize)
		a.Buffer, b.Buffer = &BufferLayout{a.Buffer.Type, size}, &BufferLayout{b.Buffer.Type, size}
	}
	if a.Texture != nil && b.Texture != nil && a.Texture.SampleType != b.Texture.SampleType {
		a.Texture, b.Texture = a.Texture.filterable(), b.Texture.filterable()
	}
	if !reflect.DeepEqual(a, b) {
		return nil
	}
	return &a
}

func (t TextureLayout) filterable() *TextureLayout {
	t.SampleType = strings.TrimPrefix(t.SampleType, "unfilterable-")
	return &t
}

// BufferLayout is a GPUBufferBindingLayout.
type BufferLayout struct {
	Type           string `json:"type" js:"type"`
	MinBindingSize int    `json:"minBindingSize" js:"minBindingSize"`
}

// SamplerLayout is a GPUSamplerBindingLayout.
type SamplerLayout struct {
	Type string `json:"type" js:"type"`
}

// TextureLayout is a GPUTextureBindingLayout.
type TextureLayout struct {
	ViewDimension string `json:"viewDimension" js:"viewDimension"`
	SampleType    string `json:"sampleType" js:"sampleType"`
	Multisampled  bool   `json:"multisampled,omitempty" js:"multisampled"`
}

// StorageTextureLayout is a GPUStorageTextureBindingLayout.
type StorageTextureLayout struct {
	ViewDimension string `json:"viewDimension" js:"viewDimension"`
	Access        string `json:"access" js:"access"`
	Format        string `json:"format" js:"format"`
}

// StaticSampler is the state that a root signature gives a sampler, in the words of a job.
type StaticSampler struct {
	// The filters are "nearest" or "linear".
	MinFilter string `json:"minFilter" js:"minFilter"`
	MagFilter string `json:"magFilter" js:"magFilter"`
	MipFilter string `json:"mipFilter" js:"mipFilter"`
	// MaxAnisotropy is 0 unless the filter is anisotropic.
	MaxAnisotropy int `json:"maxAnisotropy,omitempty" js:"maxAnisotropy"`
	// Reduction is "minimum" or "maximum" for a filter that does not average.
	Reduction string `json:"reduction,omitempty" js:"reduction"`
	// Address has the modes along u, v and w.
	Address []string `json:"address" js:"address"`
	// Compare is set for a comparison filter.
	Compare string  `json:"compare,omitempty" js:"compare"`
	Border  string  `json:"border" js:"border"`
	MinLOD  float64 `json:"minLOD" js:"minLOD"`
	MaxLOD  float64 `json:"maxLOD" js:"maxLOD"`
	Bias    float64 `json:"bias" js:"bias"`
}
