package report

// Entry is an entry point.
type Entry struct {
	Name string `json:"name" js:"name"`
	// Stage is "compute", "vertex", "pixel", another stage of HLSL, or "kernel".
	Stage string `json:"stage" js:"stage"`
	// GroupSize is the threads of a group along x, y and z, where the shader states them.
	GroupSize []int `json:"groupSize,omitempty" js:"groupSize"`
	// WaveSize is the least and the greatest lane count that the shader accepts, if it says.
	WaveSize []int `json:"waveSize,omitempty" js:"waveSize"`
	// Primitives describes what a geometry, hull, domain or mesh shader takes and gives.
	Primitives *Primitives `json:"primitives,omitempty" js:"primitives"`
	// PayloadSize is the bytes of a payload or of a callable shader's data, and AttributeSize those of a hit's attributes.
	PayloadSize   int `json:"payloadSize,omitempty" js:"payloadSize"`
	AttributeSize int `json:"attributeSize,omitempty" js:"attributeSize"`
	// LocalRootSignature lays out the shader record of a ray-tracing shader.
	LocalRootSignature *RootSignature `json:"localRootSignature,omitempty" js:"localRootSignature"`
	Inputs             []Variable     `json:"inputs" js:"inputs"`
	Outputs            []Variable     `json:"outputs" js:"outputs"`
	// UsesDrawBases says that a vertex shader in WGSL gives other results if a draw does not start at vertex 0 and instance 0.
	UsesDrawBases bool `json:"usesDrawBases,omitempty" js:"usesDrawBases"`
	// Bindings are those of a pixel shader in SPIR-V or WGSL, in short, for a vertex shader to fit to.
	Bindings []Resource `json:"bindings,omitempty" js:"bindings"`
	// Arguments are those of a kernel.
	Arguments []KernelArgument `json:"arguments,omitempty" js:"arguments"`
}

// Variable is an input or output of a stage. It has a Location or a BuiltIn.
type Variable struct {
	// Semantic is HLSL's, with its index, such as "TEXCOORD1".
	Semantic string `json:"semantic" js:"semantic"`
	// Location is the first one that it takes, or in DXIL its register. Component is its first lane there.
	Location  *int `json:"location,omitempty" js:"location"`
	Component int  `json:"component,omitempty" js:"component"`
	// Packed says that in WGSL its location is a variable of four lanes, which it may share.
	Packed bool `json:"packed,omitempty" js:"packed"`
	// BlendSource is 1 for the second source of a blend.
	BlendSource int `json:"blendSource,omitempty" js:"blendSource"`
	// BuiltIn is the name that SPIR-V has for it, or in DXIL its system value.
	BuiltIn string `json:"builtIn,omitempty" js:"builtIn"`
	// Type and HLSLType are those of one row. Rows counts those of an array or matrix.
	Type     string `json:"type" js:"type"`
	HLSLType string `json:"hlslType,omitempty" js:"hlslType"`
	Rows     int    `json:"rows,omitempty" js:"rows"`
	// Interpolation has HLSL's words, such as "noperspective centroid". The default is "".
	Interpolation string `json:"interpolation,omitempty" js:"interpolation"`
	// Per is "patch" for a patch constant, and "primitive" for an attribute of a mesh shader's primitive.
	Per string `json:"per,omitempty" js:"per"`
	// Stream is that of a geometry shader's output.
	Stream int `json:"stream,omitempty" js:"stream"`
}

// Primitives has HLSL's words and numbers for the primitives of a stage.
type Primitives struct {
	// Input is "point", "line", "triangle", "lineadj", "triangleadj" or "patch".
	Input         string `json:"input,omitempty" js:"input"`
	InputVertices int    `json:"inputVertices,omitempty" js:"inputVertices"`
	// Output is "point", "line", "triangle", "triangle_cw" or "triangle_ccw".
	Output string `json:"output,omitempty" js:"output"`
	// OutputVertices counts a hull shader's control points, or the most vertices that a geometry or mesh shader gives.
	OutputVertices   int     `json:"outputVertices,omitempty" js:"outputVertices"`
	OutputPrimitives int     `json:"outputPrimitives,omitempty" js:"outputPrimitives"`
	Instances        int     `json:"instances,omitempty" js:"instances"`
	Domain           string  `json:"domain,omitempty" js:"domain"`
	Partitioning     string  `json:"partitioning,omitempty" js:"partitioning"`
	MaxTessFactor    float64 `json:"maxTessFactor,omitempty" js:"maxTessFactor"`
}

// RayTracing is what the subobjects of a library say of its pipeline.
type RayTracing struct {
	HitGroups         []HitGroup `json:"hitGroups,omitempty" js:"hitGroups"`
	MaxPayloadSize    int        `json:"maxPayloadSize,omitempty" js:"maxPayloadSize"`
	MaxAttributeSize  int        `json:"maxAttributeSize,omitempty" js:"maxAttributeSize"`
	MaxRecursionDepth int        `json:"maxRecursionDepth,omitempty" js:"maxRecursionDepth"`
	SkipsTriangles    bool       `json:"skipsTriangles,omitempty" js:"skipsTriangles"`
	SkipsProcedural   bool       `json:"skipsProcedural,omitempty" js:"skipsProcedural"`
}

// HitGroup names the shaders for one kind of geometry.
type HitGroup struct {
	Name         string `json:"name" js:"name"`
	Procedural   bool   `json:"procedural,omitempty" js:"procedural"`
	AnyHit       string `json:"anyHit,omitempty" js:"anyHit"`
	ClosestHit   string `json:"closestHit,omitempty" js:"closestHit"`
	Intersection string `json:"intersection,omitempty" js:"intersection"`
}

// KernelArgument is a parameter of a kernel.
type KernelArgument struct {
	Name string `json:"name" js:"name"`
	// Type is LLVM's spelling, and SourceType OpenCL's where the input has it.
	Type       string `json:"type" js:"type"`
	SourceType string `json:"sourceType,omitempty" js:"sourceType"`
	// Space is where a pointer leads: "private", "global", "constant", "local" or "generic". It is "" for a value.
	Space string `json:"space,omitempty" js:"space"`
	// Size is the bytes of a value.
	Size int `json:"size,omitempty" js:"size"`
}

// SpecConstant is a specialization constant, which WGSL calls an override.
type SpecConstant struct {
	ID   int    `json:"id" js:"id"`
	Type string `json:"type" js:"type"`
	// HLSLType tells the sign of an integer.
	HLSLType string `json:"hlslType,omitempty" js:"hlslType"`
	// Default is 0 or 1 for a bool.
	Default float64 `json:"default" js:"default"`
}

// StreamOutput is one buffer that captures vertices.
type StreamOutput struct {
	// Stream is that of a geometry shader.
	Stream int `json:"stream,omitempty" js:"stream"`
	// Semantics names the outputs that the buffer holds, one behind the other.
	Semantics []string `json:"semantics" js:"semantics"`
	// Stride is the bytes of a vertex. The default leaves no gap.
	Stride int `json:"stride,omitempty" js:"stride"`
}
