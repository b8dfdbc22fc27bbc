package types

import (
	"maps"
	"slices"
	"sync"

	"github.com/gpulower/gpulower/internal/analysis/handle"
)

var scalarsByName = map[string]Scalar{
	"bool": Bool, "int": Int, "uint": Uint, "dword": Uint, "half": Half, "float": Float, "double": Double,
	"min16int": Min16Int, "min12int": Min16Int, "min16uint": Min16Uint, "min16float": Min16Float, "min10float": Min16Float,
	"int16_t": Int16, "uint16_t": Uint16, "int32_t": Int, "uint32_t": Uint, "int64_t": Int64, "uint64_t": Uint64,
	"float16_t": Float16, "float32_t": Float, "float64_t": Double, "int8_t4_packed": Uint, "uint8_t4_packed": Uint,
}

// ScalarNames lists the names of the scalars.
func ScalarNames() []string { return slices.Sorted(maps.Keys(scalarsByName)) }

// ParseNumber reads a name such as float, float3 or float4x4, as it is meant without 16-bit types. It returns nil for any other.
func ParseNumber(name string) *Type {
	digit := func(fromEnd int) int {
		if len(name) > fromEnd && name[len(name)-fromEnd]-'1' < 4 {
			return int(name[len(name)-fromEnd] - '0')
		}
		return 0
	}
	var t *Type
	rows, columns := digit(3), digit(1)
	switch {
	case columns == 0:
		t = scalarsByName[name].Type()
	case rows > 0 && name[len(name)-2] == 'x':
		t = scalarsByName[name[:len(name)-3]].Matrix(rows, columns)
	default:
		t = scalarsByName[name[:len(name)-1]].Vector(columns)
	}
	if t.Scalar == NoScalar {
		return nil
	}
	return t
}

// Native16 returns what a scalar means with -enable-16bit-types.
func (s Scalar) Native16() Scalar {
	switch s {
	case Half, Min16Float:
		return Float16
	case Min16Int:
		return Int16
	case Min16Uint:
		return Uint16
	}
	return s
}

// Family is a set of kinds of object, which have the same methods.
type Family uint32

// The families. Heap and MipLevels are only the types of expressions.
const (
	Sampled Family = 1 << iota
	Multisampled
	WritableTexture
	TypedBuffer
	Structured
	WritableStructured
	Append
	Consume
	Bytes
	WritableBytes
	Sampler
	ComparisonSampler
	ConstantBuffer
	AccelerationStructure
	Feedback
	RayQuery
	Patch
	Stream
	Heap
	HeapElement
	MipLevels
	MipLevel
)

// Object is one of HLSL's own classes.
type Object struct {
	Name   string
	Family Family
	// Handle describes a resource. Its Kind is Invalid for any other object.
	Handle handle.Type
}

// Is reports whether t is an object of one of some families.
func (t *Type) Is(families Family) bool { return t.Kind == ObjectKind && t.Object.Family&families != 0 }

// IsResource reports whether t is an object that is bound to a register.
func (t *Type) IsResource() bool {
	return t.Kind == ObjectKind && t.Object.Handle.Kind != handle.Invalid
}

// HasTexels is the families whose argument is a scalar or vector that passes through a format.
const HasTexels = Sampled | Multisampled | WritableTexture | TypedBuffer

// HasElements is the families of structured buffers.
const HasElements = Structured | WritableStructured | Append | Consume

// TakesArguments reports whether the object is a template.
func (o *Object) TakesArguments() bool {
	return o.Family&(HasTexels|HasElements|ConstantBuffer|Feedback|RayQuery|Patch|Stream) != 0
}

// Objects has the classes that a shader can name.
var Objects = sync.OnceValue(func() map[string]*Object {
	objects := map[string]*Object{}
	add := func(name string, family Family, t handle.Type) { objects[name] = &Object{name, family, t} }
	addViews := func(kind handle.Kind, readOnly, writable Family) {
		views := []handle.Type{{Kind: kind}, {Kind: kind, Class: handle.UAV}, {Kind: kind, Class: handle.UAV, ROV: true}}
		add(views[0].Name(), readOnly, views[0])
		if !kind.IsCube() {
			add(views[1].Name(), writable, views[1])
			add(views[2].Name(), writable, views[2])
		}
	}
	for kind := handle.Texture1D; kind <= handle.TextureCubeArray; kind++ {
		if kind.IsMultisampled() {
			addViews(kind, Multisampled, Multisampled)
		} else {
			addViews(kind, Sampled, WritableTexture)
		}
	}
	addViews(handle.TypedBuffer, TypedBuffer, TypedBuffer)
	addViews(handle.StructuredBuffer, Structured, WritableStructured)
	addViews(handle.RawBuffer, Bytes, WritableBytes)
	add("AppendStructuredBuffer", Append, handle.Type{Kind: handle.StructuredBuffer, Class: handle.UAV})
	add("ConsumeStructuredBuffer", Consume, handle.Type{Kind: handle.StructuredBuffer, Class: handle.UAV})
	add("ConstantBuffer", ConstantBuffer, handle.Type{Kind: handle.CBuffer, Class: handle.CBV})
	add("TextureBuffer", ConstantBuffer, handle.Type{Kind: handle.TBuffer})
	add("SamplerState", Sampler, handle.Type{Kind: handle.SamplerState, Class: handle.Sampler})
	add("SamplerComparisonState", ComparisonSampler, handle.Type{Kind: handle.SamplerState, Class: handle.Sampler, Comparison: true})
	add("RaytracingAccelerationStructure", AccelerationStructure, handle.Type{Kind: handle.AccelerationStructure})
	add("FeedbackTexture2D", Feedback, handle.Type{Kind: handle.FeedbackTexture2D, Class: handle.UAV})
	add("FeedbackTexture2DArray", Feedback, handle.Type{Kind: handle.FeedbackTexture2DArray, Class: handle.UAV})
	add("RayQuery", RayQuery, handle.Type{})
	add("InputPatch", Patch, handle.Type{})
	add("OutputPatch", Patch, handle.Type{})
	add("PointStream", Stream, handle.Type{})
	add("LineStream", Stream, handle.Type{})
	add("TriangleStream", Stream, handle.Type{})
	objects["sampler"] = objects["SamplerState"]
	return objects
})

// The objects that have no name in the language.
var (
	// ResourceHeap and SamplerHeap are the types of ResourceDescriptorHeap and SamplerDescriptorHeap.
	ResourceHeap = unnamed("resource heap", Heap)
	SamplerHeap  = unnamed("sampler heap", Heap)
	// Descriptor and SamplerDescriptor are their elements, which become any resource.
	Descriptor        = unnamed("descriptor from a heap", HeapElement)
	SamplerDescriptor = unnamed("sampler from a heap", HeapElement)
	// Levels is the type of texture.mips or texture.sample, and Level that of one of their elements.
	Levels = unnamed("levels of a texture", MipLevels)
	Level  = unnamed("level of a texture", MipLevel)
)

func unnamed(description string, family Family) *Type {
	return &Type{Kind: ObjectKind, Object: &Object{Name: description, Family: family}}
}
