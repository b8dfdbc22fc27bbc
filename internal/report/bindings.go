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
	// DepthTextures names the textures, or their registers, at which a depth buffer is bound though nothing compares it.
	DepthTextures []string `json:"depthTextures,omitempty" js:"depthTextures"`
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
	Buffer         *TypedLayout   `json:"buffer,omitempty" js:"buffer"`
	Sampler        *TypedLayout   `json:"sampler,omitempty" js:"sampler"`
	Texture        *TextureLayout `json:"texture,omitempty" js:"texture"`
	StorageTexture *TextureLayout `json:"storageTexture,omitempty" js:"storageTexture"`
}

// Fits reports whether one entry of a bind group's layout serves both. A texture that can be filtered serves one that need not be.
func (l *Layout) Fits(other *Layout) bool {
	if l.Texture == nil || other.Texture == nil {
		return reflect.DeepEqual(l, other)
	}
	a, b := *l.Texture, *other.Texture
	a.SampleType, b.SampleType = strings.TrimPrefix(a.SampleType, "unfilterable-"), strings.TrimPrefix(b.SampleType, "unfilterable-")
	return a == b
}

// TypedLayout is a GPUBufferBindingLayout or GPUSamplerBindingLayout.
type TypedLayout struct {
	Type string `json:"type" js:"type"`
}

// TextureLayout is a GPUTextureBindingLayout or GPUStorageTextureBindingLayout.
type TextureLayout struct {
	ViewDimension string `json:"viewDimension" js:"viewDimension"`
	SampleType    string `json:"sampleType,omitempty" js:"sampleType"`
	Multisampled  bool   `json:"multisampled,omitempty" js:"multisampled"`
	Access        string `json:"access,omitempty" js:"access"`
	Format        string `json:"format,omitempty" js:"format"`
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
