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
	tessFactor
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
	roles roles
	model Model
}

// roles is indexed by column. A semantic is forbidden where its row leaves one out.
type roles [numColumns]role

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
	TessFactor             = 25
	InsideTessFactor       = 26
	Barycentrics           = 28
	ShadingRateKind        = 29
	CullPrimitive          = 30
)

var semantics = [...]Semantic{
	{"", Arbitrary, 0, "", roles{
		vertexIn: arbitrary, vertexOut: arbitrary, controlPoints: arbitrary, patchConstants: arbitrary,
		geometryOut: arbitrary, meshOut: arbitrary, primitiveOut: arbitrary, pixelIn: arbitrary,
	}, 0},
	{"SV_VertexID", VertexID, 6, "uint1", roles{vertexIn: system}, 0},
	{"SV_InstanceID", InstanceID, 8, "uint1", roles{
		vertexIn: system, vertexOut: arbitrary, controlPoints: arbitrary, geometryOut: arbitrary, pixelIn: arbitrary,
	}, 0},
	{"SV_Position", Position, 1, "float4", passedOn(system, meshOut), 0},
	{"SV_RenderTargetArrayIndex", RenderTargetArrayIndex, 4, "uint1", passedOn(system, primitiveOut), 0},
	{"SV_ViewportArrayIndex", ViewportArrayIndex, 5, "uint1", passedOn(system, primitiveOut), 0},
	{"SV_ClipDistance", ClipDistance, 2, "float", passedOn(clipCull, meshOut), 0},
	{"SV_CullDistance", CullDistance, 3, "float", passedOn(clipCull, meshOut), 0},
	{"SV_PrimitiveID", PrimitiveID, 7, "uint1", roles{geometryOut: generated, primitiveOut: system, pixelIn: generated}, 0},
	{"SV_SampleIndex", SampleIndexKind, 10, "uint1", roles{pixelIn: unpacked}, 0},
	{"SV_IsFrontFace", IsFrontFace, 9, "uint1", roles{geometryOut: generated, pixelIn: generated}, 0},
	{"SV_Coverage", CoverageKind, 66, "uint1", roles{pixelOut: unpacked}, 0},
	{"SV_Target", Target, 64, "", roles{pixelOut: target}, 0},
	{"SV_Depth", Depth, 65, "float1", roles{pixelOut: unpacked}, 0},
	{"SV_DepthLessEqual", DepthLessEqual, 68, "float1", roles{pixelOut: unpacked}, 0},
	{"SV_DepthGreaterEqual", DepthGreaterEqual, 67, "float1", roles{pixelOut: unpacked}, 0},
	{"SV_StencilRef", StencilRefKind, 69, "uint1", roles{pixelOut: unpacked}, 0},
	{"SV_Barycentrics", Barycentrics, 23, "float3", roles{pixelIn: unpacked}, 1},
	{"SV_ShadingRate", ShadingRateKind, 24, "uint1", roles{
		vertexOut: system, controlPoints: system, geometryOut: system, primitiveOut: system, pixelIn: system,
	}, 4},
	{"SV_TessFactor", TessFactor, 0, "float1", roles{patchConstants: tessFactor}, 0},
	{"SV_InsideTessFactor", InsideTessFactor, 0, "float1", roles{patchConstants: tessFactor}, 0},
	{"SV_CullPrimitive", CullPrimitive, 25, "uint1", roles{primitiveOut: unpacked}, 5},
}

// passedOn gives the roles of a value that any stage before the rasterizer may set. A mesh shader sets it in one column.
func passedOn(r role, inMesh column) roles {
	all := roles{vertexIn: arbitrary, patchConstants: arbitrary, vertexOut: r, controlPoints: r, geometryOut: r, pixelIn: r}
	all[inMesh] = r
	return all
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
