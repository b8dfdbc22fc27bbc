package shader

import (
	"strings"

	"github.com/gpulower/gpulower/internal/ir"
)

// FinishedTriple is the triple of finished DXIL.
const FinishedTriple = "dxil-ms-dx"

// IsDirectX reports whether m is clang's IR for DirectX, or finished DXIL.
func IsDirectX(m *ir.Module) bool { return strings.HasPrefix(m.Triple, "dxil") }

// IsVulkan reports whether m is IR for Vulkan, from clang or raised from DXIL.
func IsVulkan(m *ir.Module) bool {
	return strings.HasPrefix(m.Triple, "spirv") && strings.Contains(m.Triple, "-vulkan")
}

// The address spaces of Vulkan IR.
const (
	WorkgroupSpace    = ir.GroupSharedSpace
	InputSpace        = 7
	OutputSpace       = 8
	PrivateSpace      = 10
	BufferSpace       = 11
	UniformSpace      = 12
	PushConstantSpace = 13
)

// The address spaces of the structs that shaders hand each other, and of a ray-tracing shader's record. Clang has none for these.
const (
	TaskPayloadSpace = 20 + iota
	PayloadSpace
	IncomingPayloadSpace
	HitAttributeSpace
	CallableSpace
	IncomingCallableSpace
	RecordSpace
)

// IsHandedOver reports whether an address space is one of those, but the record's.
func IsHandedOver(space int) bool { return space >= TaskPayloadSpace && space < RecordSpace }

// CBufferSpace holds the members of cbuffers in DirectX IR.
const CBufferSpace = 2
