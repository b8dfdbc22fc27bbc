package shader

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/ir"
)

// None is the Location of a built-in, and the BuiltIn of any other variable.
const None = -1

// Variable is an input or output of a stage.
type Variable struct {
	// Global holds the variable in Vulkan IR. It is nil in DXIL, where operations reach the rows of a signature.
	Global *ir.Global
	Output bool
	// Semantic is HLSL's, with its index.
	Semantic string
	// BuiltIn is numbered as in SPIR-V.
	BuiltIn             int
	Location, Component int
	Interpolation
	// Signed says that integers have a sign, which a vertex attribute or render target must agree on.
	Signed bool
	// Invariant says that shaders which compute it alike must get the same bits.
	Invariant bool
	// BlendSource is 1 for the second source of a blend.
	BlendSource int
	Packing     Packing
	// Arrayed says that the outermost array of Global has an element for each vertex or primitive.
	Arrayed bool
	// PerPatch marks a patch constant, and PerPrimitive an attribute of a mesh shader's primitive.
	PerPatch, PerPrimitive bool
	// AtVertices says that a pixel shader gets the values of the triangle's three vertices.
	AtVertices bool
	// Stream is that of a geometry shader's output.
	Stream int
	// Capture is nil but for an output that is also written to a buffer.
	Capture *Capture

	// The rest stands for Global and BuiltIn in DXIL. Owner is the entry whose signature has the variable,
	// and Row the type of each of its Rows.
	Owner       *ir.Function
	Row         *ir.Type
	Rows        int
	SystemValue string
}

// Capture is a place in the buffers of stream output, in bytes.
type Capture struct{ Buffer, Stride, Offset int }

// Type returns what Global holds for one vertex or primitive.
func (v *Variable) Type() *ir.Type {
	if v.Arrayed {
		return v.Global.ElemType.Elem
	}
	return v.Global.ElemType
}

// Packing tells how a variable shares its location in WGSL, which has only one variable there.
type Packing uint8

// A Packed variable travels in some lanes of the Carrier at its location.
const (
	Alone Packing = iota
	Packed
	Carrier
)

// Names lists the ways of packing in their order.
func (Packing) Names() []string { return []string{"alone", "packed", "carrier"} }

// Interpolation is how a pixel's value comes from its vertices.
type Interpolation struct{ Flat, NoPerspective, Centroid, Sample bool }

// String spells the modes as HLSL does. The default is "".
func (i Interpolation) String() string {
	var words []string
	for _, mode := range i.modes() {
		if *mode.on {
			words = append(words, mode.word)
		}
	}
	return strings.Join(words, " ")
}

// ParseInterpolation picks the modes from the words of an HLSL declaration.
func ParseInterpolation(words []string) (i Interpolation) {
	for _, mode := range i.modes() {
		*mode.on = slices.Contains(words, mode.word)
	}
	return i
}

type mode struct {
	on         *bool
	word       string
	decoration int
}

const numModes = 4

func (i *Interpolation) modes() [numModes]mode {
	return [...]mode{
		{&i.Flat, "nointerpolation", spirv.DecorationFlat}, {&i.NoPerspective, "noperspective", spirv.DecorationNoPerspective},
		{&i.Centroid, "centroid", spirv.DecorationCentroid}, {&i.Sample, "sample", spirv.DecorationSample},
	}
}

// IsStageVariable reports whether a global of Vulkan IR is an input or output.
func IsStageVariable(g *ir.Global) bool {
	return (g.Type.AddrSpace == InputSpace || g.Type.AddrSpace == OutputSpace) && !g.Alias
}

// AddVariable lists the variable that a global holds.
func AddVariable(g *ir.Global, v Variable) *Variable {
	i := Of(g.Module)
	if i.byGlobal == nil {
		i.byGlobal = map[*ir.Global]*Variable{}
	}
	v.Global, v.Output = g, g.Type.AddrSpace == OutputSpace
	i.byGlobal[g], i.Variables = &v, append(i.Variables, &v)
	return &v
}

// VariableOf returns the variable that a global holds, or nil.
func VariableOf(g *ir.Global) *Variable { return Of(g.Module).byGlobal[g] }

// Variables returns a new list of the variables that globals hold, in their order of declaration.
func Variables(m *ir.Module) []*Variable {
	return slices.DeleteFunc(slices.Clone(Of(m).Variables), func(v *Variable) bool { return v.Global == nil || v.Global.IsErased() })
}

// SplitSemantic parts a semantic such as TEXCOORD1 into its name and its index.
func SplitSemantic(semantic string) (name string, index int) {
	name = strings.TrimRight(semantic, "0123456789")
	index, _ = strconv.Atoi(semantic[len(name):])
	return name, index
}

// SameSemantic compares as HLSL does: without case, and a missing index is 0.
func SameSemantic(a, b string) bool {
	aName, aIndex := SplitSemantic(a)
	bName, bIndex := SplitSemantic(b)
	return aIndex == bIndex && strings.EqualFold(aName, bName)
}

// LocationCount returns how many locations a variable of type t takes.
func LocationCount(t *ir.Type) (n int) {
	switch {
	case t.Kind == ir.ArrayKind || t.Lanes() > 4:
		return min(max(t.Len, 1), 1<<16) * min(LocationCount(t.Elem), 1<<16)
	case t.Kind != ir.StructKind:
		return (t.Scalar().Bits*t.Lanes() + 127) / 128
	}
	for _, field := range t.Fields {
		n += LocationCount(field)
	}
	return n
}

var builtInNames = map[int]string{
	spirv.BuiltInPosition: "Position", spirv.BuiltInPointSize: "PointSize", spirv.BuiltInClipDistance: "ClipDistance",
	spirv.BuiltInCullDistance: "CullDistance", spirv.BuiltInPrimitiveId: "PrimitiveId", spirv.BuiltInLayer: "Layer",
	spirv.BuiltInViewportIndex: "ViewportIndex", spirv.BuiltInFragCoord: "FragCoord", spirv.BuiltInPointCoord: "PointCoord",
	spirv.BuiltInFrontFacing: "FrontFacing", spirv.BuiltInSampleId: "SampleId", spirv.BuiltInSampleMask: "SampleMask",
	spirv.BuiltInFragDepth: "FragDepth", spirv.BuiltInVertexIndex: "VertexIndex", spirv.BuiltInInstanceIndex: "InstanceIndex",
	spirv.BuiltInBaseVertex: "BaseVertex", spirv.BuiltInBaseInstance: "BaseInstance", spirv.BuiltInViewIndex: "ViewIndex",
	spirv.BuiltInFragStencilRefEXT: "FragStencilRefEXT", spirv.BuiltInFullyCoveredEXT: "FullyCoveredEXT",
	spirv.BuiltInBaryCoordKHR: "BaryCoordKHR", spirv.BuiltInBaryCoordNoPerspKHR: "BaryCoordNoPerspKHR",
	spirv.BuiltInShadingRateKHR: "ShadingRateKHR", spirv.BuiltInPrimitiveShadingRateKHR: "PrimitiveShadingRateKHR",
	spirv.BuiltInInvocationId: "InvocationId", spirv.BuiltInTessCoord: "TessCoord", spirv.BuiltInCullPrimitiveEXT: "CullPrimitiveEXT",
	spirv.BuiltInTessLevelOuter: "TessLevelOuter", spirv.BuiltInTessLevelInner: "TessLevelInner",
	spirv.BuiltInPrimitiveLineIndicesEXT:     "PrimitiveLineIndicesEXT",
	spirv.BuiltInPrimitiveTriangleIndicesEXT: "PrimitiveTriangleIndicesEXT",
}

// BuiltInName returns SPIR-V's name for a built-in.
func BuiltInName(builtIn int) string {
	if name := builtInNames[builtIn]; name != "" {
		return name
	}
	return "BuiltIn" + strconv.Itoa(builtIn)
}
