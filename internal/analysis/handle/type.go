// Package handle describes the handle types and binding calls of clang's
// DirectX and Vulkan IR. Nothing here fails: what is malformed is not recognised.
package handle

import "github.com/gpulower/gpulower/internal/ir"

// Class is a DirectX register class, numbered as in DXIL.
type Class uint8

// The classes.
const (
	SRV Class = iota
	UAV
	CBV
	Sampler
)

var classNames = []string{"srv", "uav", "cbv", "sampler"}

func (c Class) String() string { return classNames[c] }

// Names lists the classes in their order.
func (Class) Names() []string { return classNames }

// Register returns the letter of the class in HLSL's register().
func (c Class) Register() string { return "tubs"[c : c+1] }

// Kind is the shape of a resource, numbered as in DXIL.
type Kind uint8

// The kinds.
const (
	Invalid Kind = iota
	Texture1D
	Texture2D
	Texture2DMS
	Texture3D
	TextureCube
	Texture1DArray
	Texture2DArray
	Texture2DMSArray
	TextureCubeArray
	TypedBuffer
	RawBuffer
	StructuredBuffer
	CBuffer
	SamplerState
	TBuffer
	AccelerationStructure
	FeedbackTexture2D
	FeedbackTexture2DArray
	// NumKinds is one more than the highest kind.
	NumKinds
)

var kindNames = [NumKinds]string{
	"Invalid", "Texture1D", "Texture2D", "Texture2DMS", "Texture3D", "TextureCube", "Texture1DArray", "Texture2DArray",
	"Texture2DMSArray", "TextureCubeArray", "Buffer", "ByteAddressBuffer", "StructuredBuffer", "ConstantBuffer",
	"SamplerState", "TextureBuffer", "RaytracingAccelerationStructure", "FeedbackTexture2D", "FeedbackTexture2DArray",
}

// Names lists the kinds in their order.
func (Kind) Names() []string { return kindNames[:] }

// IsTexture reports whether k is an image with coordinates.
func (k Kind) IsTexture() bool { return k >= Texture1D && k <= TextureCubeArray }

// IsTyped reports whether elements pass through a format conversion, as those of textures and typed buffers do.
func (k Kind) IsTyped() bool { return k.IsTexture() || k == TypedBuffer }

// HasElements reports whether k is a structured or byte-address buffer.
func (k Kind) HasElements() bool { return k == RawBuffer || k == StructuredBuffer }

// Normalization is the range of a float that is stored as an integer.
type Normalization uint8

// A UNorm runs from 0 to 1, and an SNorm from -1 to 1.
const (
	NotNormalized Normalization = iota
	UNorm
	SNorm
)

func (n Normalization) String() string { return n.Names()[n] }

// Names spells the ranges as HLSL does.
func (Normalization) Names() []string { return []string{"", "unorm", "snorm"} }

// Type is what a handle type says about its resource.
type Type struct {
	Kind  Kind
	Class Class
	// Elem is the element of a buffer or texture, or the layout of a cbuffer. Samplers have none.
	Elem *ir.Type
	// Vulkan is true of the spirv.* types, which get the class and kind of their HLSL source.
	Vulkan bool
	// ROV marks a rasterizer-ordered view, Signed a typed resource of signed
	// integers, and Comparison a comparison sampler.
	ROV, Signed, Comparison bool
	// Counter marks the Vulkan buffer that holds another buffer's counter.
	Counter bool
	// Coherent is HLSL's globallycoherent.
	Coherent bool
	// Norm says that texels are declared unorm or snorm.
	Norm Normalization
	// Format is that of a Vulkan image, numbered as in SPIR-V; 0 is unknown.
	Format int
}

// Name returns the HLSL type, such as "RWStructuredBuffer", or "Counter".
func (t Type) Name() string {
	switch name := kindNames[t.Kind]; {
	case t.Counter:
		return "Counter"
	case t.Comparison:
		return "SamplerComparisonState"
	case t.ROV:
		return "RasterizerOrdered" + name
	case t.Class == UAV && t.Kind < FeedbackTexture2D:
		return "RW" + name
	default:
		return name
	}
}

// Is reports whether t is the type of a resource handle.
func Is(t *ir.Type) bool {
	if t.Kind != ir.TargetKind {
		return false
	}
	_, ok := Describe(t)
	return ok
}

// Describe reads a handle type.
func Describe(t *ir.Type) (d Type, ok bool) {
	if t.Kind != ir.TargetKind {
		return d, false
	}
	// Parameters that a type leaves out read as zero.
	var n [8]int
	copy(n[:], t.Ints)
	if len(t.Fields) > 0 {
		d.Elem = t.Fields[0]
	}
	switch t.Name {
	case "dx.Sampler", "spirv.Sampler":
		return Type{Kind: SamplerState, Class: Sampler, Comparison: n[0] == 1, Vulkan: t.Name != "dx.Sampler"}, true
	case "dx.AccelerationStructure", "spirv.AccelerationStructure":
		return Type{Kind: AccelerationStructure, Vulkan: t.Name != "dx.AccelerationStructure"}, true
	case "dx.FeedbackTexture":
		return Type{Kind: Kind(n[1]), Class: UAV}, n[1] == int(FeedbackTexture2D) || n[1] == int(FeedbackTexture2DArray)
	case "dx.CBuffer":
		d.Kind, d.Class = CBuffer, CBV
	case "dx.TypedBuffer":
		d.Kind, d.Class, d.ROV, d.Signed = TypedBuffer, viewClass(n[0] != 0), n[1] != 0, n[2] != 0
	case "dx.RawBuffer":
		d.Kind, d.Class, d.ROV = bufferKind(d.Elem), viewClass(n[0] != 0), n[1] != 0
	case "dx.Texture", "dx.MSTexture":
		d.Class, d.ROV, d.Signed = viewClass(n[0] != 0), n[1] != 0 && t.Name == "dx.Texture", n[2] != 0
		if n[3] <= int(TextureCubeArray) {
			d.Kind = Kind(n[3])
		}
	case "spirv.VulkanBuffer":
		d.describeVulkanBuffer(n[0], n[1] != 0)
		d.Coherent, d.ROV = n[2]&coherentFlag != 0, n[2]&orderedFlag != 0
	case "spirv.Image", "spirv.SignedImage":
		d.Kind, d.Class = imageKind(n[0], n[2] != 0, n[3] != 0), viewClass(n[4] == storageImage)
		d.Vulkan, d.Signed, d.Format = true, t.Name == "spirv.SignedImage", n[5]
		d.Coherent, d.ROV = n[7]&coherentFlag != 0, n[7]&orderedFlag != 0
		d.Norm = min(Normalization(n[7]>>normShift), SNorm)
	}
	return d, d.Kind != Invalid && d.Elem != nil
}

func viewClass(writable bool) Class {
	if writable {
		return UAV
	}
	return SRV
}

func bufferKind(elem *ir.Type) Kind {
	if elem == ir.I8 || elem == ir.Void {
		return RawBuffer
	}
	return StructuredBuffer
}

func (t *Type) describeVulkanBuffer(storageClass int, writable bool) {
	t.Vulkan, t.Class = true, viewClass(writable)
	switch {
	case t.Elem == nil:
	case storageClass == uniformClass:
		t.Kind, t.Class = CBuffer, CBV
	case t.Elem.Kind == ir.ArrayKind:
		t.Elem = t.Elem.Elem
		t.Kind = bufferKind(t.Elem)
	default:
		t.Kind, t.Counter = StructuredBuffer, t.Elem == ir.I32
	}
}

// imageKind maps SPIR-V's Dim, Arrayed and MS.
func imageKind(dim int, arrayed, multisampled bool) Kind {
	byDim := [...][2]Kind{
		{Texture1D, Texture1DArray}, {Texture2D, Texture2DArray}, {Texture3D}, {TextureCube, TextureCubeArray},
		{Texture2D}, {TypedBuffer},
	}
	if dim < 0 || dim >= len(byDim) {
		return Invalid
	}
	kinds := byDim[dim]
	if multisampled {
		kinds = [2]Kind{Texture2DMS, Texture2DMSArray}
	}
	if arrayed {
		return kinds[1]
	}
	return kinds[0]
}

// DirectXType returns the handle type of DirectX IR that Describe reads as t.
func (t Type) DirectXType(m *ir.Module) *ir.Type {
	elem, writable := []*ir.Type{t.Elem}, bit(t.Class == UAV)
	switch {
	case t.Kind == SamplerState:
		return m.TargetType("dx.Sampler", nil, []int{bit(t.Comparison)})
	case t.Kind == AccelerationStructure:
		return m.TargetType("dx.AccelerationStructure", nil, nil)
	case t.Kind == CBuffer:
		return m.TargetType("dx.CBuffer", elem, nil)
	case t.Kind.HasElements():
		return m.TargetType("dx.RawBuffer", elem, []int{writable, bit(t.ROV)})
	case t.Kind == TypedBuffer:
		return m.TargetType("dx.TypedBuffer", elem, []int{writable, bit(t.ROV), bit(t.Signed)})
	case t.Kind.IsMultisampled():
		return m.TargetType("dx.MSTexture", elem, []int{writable, 0, bit(t.Signed), int(t.Kind)})
	}
	return m.TargetType("dx.Texture", elem, []int{writable, bit(t.ROV), bit(t.Signed), int(t.Kind)})
}
