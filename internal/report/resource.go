package report

import (
	"reflect"
	"slices"
)

// Resource is a buffer, texture, sampler or push-constant block that a shader declares.
type Resource struct {
	// Name is "" where the IR has none.
	Name string `json:"name" js:"name"`
	// Kind is the HLSL type, such as "RWStructuredBuffer" or "ConstantBuffer", or else
	// "PushConstant", or "Counter" for the descriptor of a Vulkan buffer's counter.
	Kind string `json:"kind" js:"kind"`
	// Class is the DirectX register class: "cbv", "srv", "uav" or "sampler". It is "" for Vulkan.
	Class string `json:"class,omitempty" js:"class"`
	// Space is the register space or descriptor set.
	Space int `json:"space" js:"space"`
	// Binding is the first register or the binding number, or -1 if there is none yet.
	Binding int `json:"binding" js:"binding"`
	// Count is the array size: 1 for a single resource, -1 for an unbounded array.
	Count int `json:"count" js:"count"`
	// Size is the bytes of a cbuffer or push-constant block, or of one buffer element.
	Size int `json:"size,omitempty" js:"size"`
	// Members are those of a block, or of a structured buffer's element.
	Members []Member `json:"members,omitempty" js:"members"`
	// Type and HLSLType are those of one element or texel, where the input holds them.
	Type     string `json:"type,omitempty" js:"type"`
	HLSLType string `json:"hlslType,omitempty" js:"hlslType"`
	// From says where the resource was, if it was converted or moved. Space and Binding are then the output's.
	From *Origin `json:"from,omitempty" js:"from"`
	// RootParameter is the index of the root signature's parameter that has the resource, and TableOffset its place in that table.
	RootParameter *int `json:"rootParameter,omitempty" js:"rootParameter"`
	TableOffset   *int `json:"tableOffset,omitempty" js:"tableOffset"`
	// Offset is the place of root constants among the push constants.
	Offset int `json:"offset,omitempty" js:"offset"`
	// Sampler is the state of a static sampler.
	Sampler *StaticSampler `json:"sampler,omitempty" js:"sampler"`
	// LODRange is the least and greatest level that CalculateLevelOfDetail takes a sampler to have, in WGSL.
	LODRange []float64 `json:"lodRange,omitempty" js:"lodRange"`
	// OnlyGathers says that a sampler whose layout is "non-filtering" serves only gathers, to which its filters make no difference.
	OnlyGathers bool `json:"onlyGathers,omitempty" js:"onlyGathers"`
	// Format is that of a storage texture or typed buffer, such as "rgba8unorm", where the output depends on one.
	Format string `json:"format,omitempty" js:"format"`
	// Element is the index in an array of resources, each of which has its own binding in WGSL.
	// In SPIR-V it is the first index of a resource within the array that a range of the root signature has become.
	Element *int `json:"element,omitempty" js:"element"`
	// Layout is set in WGSL, for each binding that the text declares.
	Layout *Layout `json:"layout,omitempty" js:"layout"`
	// Stages are those of a linked pipeline that have the resource.
	Stages []string `json:"stages,omitempty" js:"stages"`
}

// IsSame reports whether two stages mean one resource by their records of one register. In Direct3D each stage has registers
// of its own. The root signature knows best; without it, or names, two resources of one kind are taken to be the same.
func (r *Resource) IsSame(other *Resource) bool {
	switch {
	case r.Kind != other.Kind:
		return false
	case r.RootParameter != nil && other.RootParameter != nil:
		return *r.RootParameter == *other.RootParameter
	case r.Sampler != nil && other.Sampler != nil:
		return reflect.DeepEqual(r.Sampler, other.Sampler)
	case r.Name == "" || other.Name == "":
		return true
	}
	// One stage may declare only the first members.
	shared := min(len(r.Members), len(other.Members))
	return r.Name == other.Name && slices.EqualFunc(r.Members[:shared], other.Members[:shared], func(a, b Member) bool {
		return a.Name == b.Name && a.Offset == b.Offset
	})
}

// Member is a field of a block or struct.
type Member struct {
	// Name is "" where the IR has none.
	Name string `json:"name" js:"name"`
	Type string `json:"type" js:"type"`
	// HLSLType is set where the input holds it, and lacks the brackets of an array.
	HLSLType string `json:"hlslType,omitempty" js:"hlslType"`
	// Offset, from the start of the block or struct that holds it, and Size are in bytes.
	Offset int `json:"offset" js:"offset"`
	Size   int `json:"size" js:"size"`
	// Dimensions are the lengths of an array, outermost first. Stride is the bytes between its innermost elements.
	Dimensions []int `json:"dimensions,omitempty" js:"dimensions"`
	Stride     int   `json:"stride,omitempty" js:"stride"`
	// Matrix is set where the input tells a matrix from an array of vectors, as DXC's does.
	Matrix *Matrix `json:"matrix,omitempty" js:"matrix"`
	// Members are those of a struct, or of each struct in an array.
	Members []Member `json:"members,omitempty" js:"members"`
}

// Matrix is the shape of a matrix in a buffer.
type Matrix struct {
	Rows     int  `json:"rows" js:"rows"`
	Columns  int  `json:"columns" js:"columns"`
	RowMajor bool `json:"rowMajor" js:"rowMajor"`
	// Stride is the bytes between its columns, or if it is RowMajor between its rows.
	Stride int `json:"stride" js:"stride"`
}
