package report

// RootSignature is Direct3D 12's description of what an engine binds. Flags have the names of HLSL's root signatures.
type RootSignature struct {
	// Version is "1.0", "1.1" or "1.2".
	Version        string          `json:"version" js:"version"`
	Flags          []string        `json:"flags,omitempty" js:"flags"`
	Parameters     []RootParameter `json:"parameters" js:"parameters"`
	StaticSamplers []RootSampler   `json:"staticSamplers,omitempty" js:"staticSamplers"`
}

// RootParameter is a descriptor table, root constants or a root descriptor. All but a table have one range of one register.
type RootParameter struct {
	// Type is "table", "constants", "cbv", "srv" or "uav".
	Type string `json:"type" js:"type"`
	// Visibility is "all" or a stage.
	Visibility string      `json:"visibility" js:"visibility"`
	Ranges     []RootRange `json:"ranges" js:"ranges"`
	// Size is the bytes of root constants, and Offset their place among the push constants that they have become.
	// In a local root signature, Offset is the place of any parameter in the shader record.
	Size   int  `json:"size,omitempty" js:"size"`
	Offset *int `json:"offset,omitempty" js:"offset"`
}

// RootRange is a run of registers.
type RootRange struct {
	Class    string `json:"class" js:"class"`
	Space    int    `json:"space" js:"space"`
	Register int    `json:"register" js:"register"`
	// Count is -1 for an unbounded range.
	Count int `json:"count" js:"count"`
	// TableOffset counts the descriptors in front of it in its table.
	TableOffset *int     `json:"tableOffset,omitempty" js:"tableOffset"`
	Flags       []string `json:"flags,omitempty" js:"flags"`
	// Slot is that of its first register, where the bindings were made from the root signature.
	Slot *Slot `json:"slot,omitempty" js:"slot"`
	// Stride is the distance between the bindings that one register has for each type of descriptor.
	Stride int `json:"stride,omitempty" js:"stride"`
	// IsArray says that its registers are the elements of an array at one binding.
	IsArray bool `json:"isArray,omitempty" js:"isArray"`
}

// RootSampler is a static sampler.
type RootSampler struct {
	Space      int           `json:"space" js:"space"`
	Register   int           `json:"register" js:"register"`
	Visibility string        `json:"visibility" js:"visibility"`
	Sampler    StaticSampler `json:"sampler" js:"sampler"`
	// Slot is as in RootRange.
	Slot *Slot `json:"slot,omitempty" js:"slot"`
}
