package report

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
	Size    int      `json:"size,omitempty" js:"size"`
	Members []Member `json:"members,omitempty" js:"members"`
}

// Member is a field of a cbuffer or push-constant block.
type Member struct {
	// Name is "" where the IR has none.
	Name string `json:"name" js:"name"`
	Type string `json:"type" js:"type"`
	// Offset, from the start of the block, and Size are in bytes.
	Offset int `json:"offset" js:"offset"`
	Size   int `json:"size" js:"size"`
}
