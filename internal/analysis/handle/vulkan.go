package handle

import "github.com/gpulower/gpulower/internal/ir"

// The parameters of Vulkan's handle types.
const (
	uniformClass, storageClass = 2, 12
	sampledImage, storageImage = 1, 2
	unknownDepth, readWrite    = 2, 2
	// These flags follow clang's parameters, for what only DXIL says.
	coherentFlag, orderedFlag = 1, 2
	normShift                 = 2
)

// VulkanType returns the handle type of Vulkan IR that Describe reads as t.
func (t Type) VulkanType(m *ir.Module) *ir.Type {
	flags := bit(t.Coherent)*coherentFlag | bit(t.ROV)*orderedFlag | int(t.Norm)<<normShift
	switch {
	case t.Comparison:
		return m.TargetType("spirv.Sampler", nil, []int{1})
	case t.Kind == SamplerState:
		return m.TargetType("spirv.Sampler", nil, nil)
	case t.Kind == AccelerationStructure:
		return m.TargetType("spirv.AccelerationStructure", nil, nil)
	case t.Kind == CBuffer:
		return m.TargetType("spirv.VulkanBuffer", []*ir.Type{t.Elem}, []int{uniformClass, 0})
	case t.Kind.IsTyped():
		return t.imageType(m, flags)
	}
	contents, ints := t.Elem, []int{storageClass, bit(t.Class == UAV)}
	if !t.Counter {
		contents = m.ArrayOf(t.Elem, 0)
	}
	if flags != 0 {
		ints = append(ints, flags)
	}
	return m.TargetType("spirv.VulkanBuffer", []*ir.Type{contents}, ints)
}

func (t Type) imageType(m *ir.Module, flags int) *ir.Type {
	name, usage := "spirv.Image", sampledImage
	if t.Signed {
		name = "spirv.SignedImage"
	}
	if t.Class == UAV {
		usage = storageImage
	}
	ints := []int{t.Kind.Dim(), unknownDepth, bit(t.Kind.IsArray()), bit(t.Kind.IsMultisampled()), usage, t.Format}
	if flags != 0 {
		ints = append(ints, readWrite, flags)
	}
	return m.TargetType(name, []*ir.Type{t.Elem}, ints)
}

// Dim returns SPIR-V's dimensionality of a typed resource.
func (k Kind) Dim() int {
	const cube, buffer = 3, 5
	switch {
	case k.IsCube():
		return cube
	case k == TypedBuffer:
		return buffer
	}
	return k.Axes() - 1
}

func bit(set bool) int {
	if set {
		return 1
	}
	return 0
}
