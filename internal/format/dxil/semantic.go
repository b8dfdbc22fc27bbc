package dxil

import (
	"strings"

	"github.com/gpulower/gpulower/internal/shader"
)

// role is how a semantic is treated at one side of one stage.
type role uint8

const (
	forbidden role = iota
	// arbitrary is a value that means nothing to the pipeline.
	arbitrary
	// clipCull, system and generated values share rows with others only in that order.
	clipCull
	system
	generated
	// target has the row of its index.
	target
	// unpacked has no register.
	unpacked
)

// Semantic is a system value, or the one entry for all other names.
type Semantic struct {
	Name string
	// Kind is its number in metadata and PSV0, and partKind in ISG1 and OSG1.
	Kind     int
	partKind uint32
	// needs is the HLSL type that it must have: "float" with any number of lanes, "float1", "float4", "uint1" or "".
	needs string
	// roles are for vertex inputs, vertex outputs, pixel inputs and pixel outputs.
	roles [4]role
	model Model
}

// The kinds of semantic that code names.
const (
	Arbitrary              = 0
	VertexID               = 1
	InstanceID             = 2
	Position               = 3
	RenderTargetArrayIndex = 4
	ViewportArrayIndex     = 5
	ClipDistance           = 6
	CullDistance           = 7
	PrimitiveID            = 10
	SampleIndexKind        = 12
	IsFrontFace            = 13
	CoverageKind           = 14
	Target                 = 16
	Depth                  = 17
	DepthLessEqual         = 18
	DepthGreaterEqual      = 19
	StencilRefKind         = 20
	Barycentrics           = 28
	ShadingRateKind        = 29
)

var semantics = [...]Semantic{
	{"", Arbitrary, 0, "", [4]role{arbitrary, arbitrary, arbitrary, forbidden}, 0},
	{"SV_VertexID", 1, 6, "uint1", [4]role{system}, 0},
	{"SV_InstanceID", 2, 8, "uint1", [4]role{system, arbitrary, arbitrary}, 0},
	{"SV_Position", Position, 1, "float4", [4]role{arbitrary, system, system}, 0},
	{"SV_RenderTargetArrayIndex", RenderTargetArrayIndex, 4, "uint1", [4]role{arbitrary, system, system}, 0},
	{"SV_ViewportArrayIndex", ViewportArrayIndex, 5, "uint1", [4]role{arbitrary, system, system}, 0},
	{"SV_ClipDistance", 6, 2, "float", [4]role{arbitrary, clipCull, clipCull}, 0},
	{"SV_CullDistance", 7, 3, "float", [4]role{arbitrary, clipCull, clipCull}, 0},
	{"SV_PrimitiveID", 10, 7, "uint1", [4]role{2: generated}, 0},
	{"SV_SampleIndex", SampleIndexKind, 10, "uint1", [4]role{2: unpacked}, 0},
	{"SV_IsFrontFace", 13, 9, "uint1", [4]role{2: generated}, 0},
	{"SV_Coverage", 14, 66, "uint1", [4]role{3: unpacked}, 0},
	{"SV_Target", Target, 64, "", [4]role{3: target}, 0},
	{"SV_Depth", Depth, 65, "float1", [4]role{3: unpacked}, 0},
	{"SV_DepthLessEqual", DepthLessEqual, 68, "float1", [4]role{3: unpacked}, 0},
	{"SV_DepthGreaterEqual", DepthGreaterEqual, 67, "float1", [4]role{3: unpacked}, 0},
	{"SV_StencilRef", StencilRefKind, 69, "uint1", [4]role{3: unpacked}, 0},
	{"SV_ShadingRate", ShadingRateKind, 24, "uint1", [4]role{1: system, 2: system}, 4},
}

// Side is the inputs or outputs of a stage that has signatures.
type Side uint8

// The sides.
const (
	VertexIn Side = iota
	VertexOut
	PixelIn
	PixelOut
)

func (s Side) String() string {
	return [...]string{"vertex input", "vertex output", "pixel input", "pixel output"}[s]
}

// Interpolation is how a pixel's value comes from its vertices, numbered as in DXIL.
type Interpolation uint8

// The modes. The others add centroid or sample to these.
const (
	constant      Interpolation = 1
	linear        Interpolation = 2
	noPerspective Interpolation = 4
	perSample     Interpolation = 6
)

// Modes takes the number apart.
func (i Interpolation) Modes() shader.Interpolation {
	return shader.ParseInterpolation(strings.Fields(i.String()))
}

func (i Interpolation) String() string {
	return [...]string{
		"", "nointerpolation", "linear", "centroid", "noperspective", "noperspective centroid", "sample", "noperspective sample",
	}[i]
}
