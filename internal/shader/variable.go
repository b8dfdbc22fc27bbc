package shader

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/ir"
)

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

// CBufferSpace holds the members of cbuffers in DirectX IR.
const CBufferSpace = 2

// None is the Location of a built-in, and the BuiltIn of any other variable.
const None = -1

// Variable is an input or output of a stage in Vulkan IR: a global with !spirv.Decorations.
type Variable struct {
	Global *ir.Global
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
}

// Packing tells how a variable shares its location in WGSL, which has only one variable there.
type Packing uint8

// A Packed variable travels in some lanes of the Carrier at its location.
const (
	Alone Packing = iota
	Packed
	Carrier
)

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

func (i *Interpolation) modes() [4]mode {
	return [...]mode{
		{&i.Flat, "nointerpolation", spirv.DecorationFlat}, {&i.NoPerspective, "noperspective", spirv.DecorationNoPerspective},
		{&i.Centroid, "centroid", spirv.DecorationCentroid}, {&i.Sample, "sample", spirv.DecorationSample},
	}
}

const (
	decorationsKey = "spirv.Decorations"
	// semanticKey holds what SPIR-V has no decoration for: !{!"TEXCOORD1", i1 signed, i32 packing}.
	semanticKey = "gpulower.semantic"
)

// Decoration returns the first operand of an entry of !spirv.Decorations.
func Decoration(g *ir.Global, wanted int) (operand int, found bool) {
	list := g.Metadata(decorationsKey)
	for i := range list.Len() {
		if kind, ok := list.At(i).At(0).Int(); ok && int(kind) == wanted {
			n, _ := list.At(i).At(1).Int()
			return int(n), true
		}
	}
	return 0, false
}

// Variables returns the inputs and outputs of a module, in their order of declaration.
func Variables(m *ir.Module) []Variable {
	var variables []Variable
	for _, g := range m.Globals() {
		if space := g.Type.AddrSpace; (space == InputSpace || space == OutputSpace) && !g.Alias {
			variables = append(variables, ReadVariable(g))
		}
	}
	return variables
}

// ReadVariable reads a global of the input or output space.
func ReadVariable(g *ir.Global) Variable {
	v := Variable{Global: g, BuiltIn: None, Location: None}
	if builtIn, ok := Decoration(g, spirv.DecorationBuiltIn); ok {
		v.BuiltIn = builtIn
	} else if location, ok := Decoration(g, spirv.DecorationLocation); ok {
		v.Location = location
	}
	v.Component, _ = Decoration(g, spirv.DecorationComponent)
	v.BlendSource, _ = Decoration(g, spirv.DecorationIndex)
	_, v.Invariant = Decoration(g, spirv.DecorationInvariant)
	for _, mode := range v.modes() {
		_, *mode.on = Decoration(g, mode.decoration)
	}
	if node := g.Metadata(semanticKey); node != nil {
		signed, _ := node.At(1).Int()
		packing, _ := node.At(2).Int()
		v.Semantic, v.Signed, v.Packing = node.At(0).Str(), signed != 0, Packing(packing)
	} else {
		// Clang names the variable after its semantic, and LLVM adds a suffix if that is taken.
		v.Semantic, _, _ = strings.Cut(g.Name, ".")
	}
	return v
}

// IsOutput reports whether the stage writes v.
func (v Variable) IsOutput() bool { return v.Global.Type.AddrSpace == OutputSpace }

// Mark gives the global the metadata from which ReadVariable reads v again. Other decorations stay.
func (v Variable) Mark() {
	m := v.Global.Module
	var list []*ir.Metadata
	set := func(decoration int, on bool, operand ...*ir.Metadata) {
		list = slices.DeleteFunc(list, func(node *ir.Metadata) bool {
			kind, _ := node.At(0).Int()
			return int(kind) == decoration
		})
		if on {
			list = append(list, m.MDTuple(append([]*ir.Metadata{m.MDInt(decoration)}, operand...)...))
		}
	}
	if old := v.Global.Metadata(decorationsKey); old != nil {
		list = slices.Clone(old.Ops)
	}
	set(spirv.DecorationBuiltIn, v.BuiltIn != None, m.MDInt(v.BuiltIn))
	set(spirv.DecorationLocation, v.Location != None, m.MDInt(v.Location))
	set(spirv.DecorationComponent, v.Component != 0, m.MDInt(v.Component))
	set(spirv.DecorationIndex, v.BlendSource != 0, m.MDInt(v.BlendSource))
	set(spirv.DecorationInvariant, v.Invariant)
	for _, mode := range v.modes() {
		set(mode.decoration, *mode.on)
	}
	v.Global.SetMetadata(decorationsKey, m.MDTuple(list...))
	v.Global.SetMetadata(semanticKey, m.MDTuple(m.MDString(v.Semantic), m.MDValue(m.Bool(v.Signed)), m.MDInt(int(v.Packing))))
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

// TypeName spells a scalar or vector as HLSL does, and any other type as "".
func TypeName(t *ir.Type, signed bool) string {
	var name string
	switch lane := t.Scalar(); lane {
	case ir.I1:
		name = "bool"
	case ir.Half, ir.Float, ir.Double:
		name = lane.String()
	case ir.I16, ir.I32, ir.I64:
		if name = "int"; !signed {
			name = "uint"
		}
		if lane != ir.I32 {
			name += strconv.Itoa(lane.Bits) + "_t"
		}
	default:
		return ""
	}
	if t.IsVector() {
		name += strconv.Itoa(t.Len)
	}
	return name
}

// BuiltInName returns SPIR-V's name for a built-in.
func BuiltInName(builtIn int) string {
	names := map[int]string{
		spirv.BuiltInPosition: "Position", spirv.BuiltInPointSize: "PointSize", spirv.BuiltInClipDistance: "ClipDistance",
		spirv.BuiltInCullDistance: "CullDistance", spirv.BuiltInPrimitiveId: "PrimitiveId", spirv.BuiltInLayer: "Layer",
		spirv.BuiltInViewportIndex: "ViewportIndex", spirv.BuiltInFragCoord: "FragCoord", spirv.BuiltInPointCoord: "PointCoord",
		spirv.BuiltInFrontFacing: "FrontFacing", spirv.BuiltInSampleId: "SampleId", spirv.BuiltInSampleMask: "SampleMask",
		spirv.BuiltInFragDepth: "FragDepth", spirv.BuiltInVertexIndex: "VertexIndex", spirv.BuiltInInstanceIndex: "InstanceIndex",
		spirv.BuiltInBaseVertex: "BaseVertex", spirv.BuiltInBaseInstance: "BaseInstance", spirv.BuiltInViewIndex: "ViewIndex",
		spirv.BuiltInFragStencilRefEXT: "FragStencilRefEXT", spirv.BuiltInFullyCoveredEXT: "FullyCoveredEXT",
		spirv.BuiltInBaryCoordKHR: "BaryCoordKHR", spirv.BuiltInBaryCoordNoPerspKHR: "BaryCoordNoPerspKHR",
		spirv.BuiltInShadingRateKHR: "ShadingRateKHR", spirv.BuiltInPrimitiveShadingRateKHR: "PrimitiveShadingRateKHR",
	}
	return cmp.Or(names[builtIn], "BuiltIn"+strconv.Itoa(builtIn))
}

// IsSignedSpecConstant reads the sign of a specialization constant from the mangled name of its function.
func IsSignedSpecConstant(call *ir.Value) bool {
	name := call.CalledFunction().Name
	return call.Type.IsInt() && strings.ContainsAny(name[len(name)-1:], "acsilx")
}

// WordFor returns the scalar of 32 bits that is of the same kind as t's.
func WordFor(t *ir.Type) *ir.Type {
	if t.Scalar().IsFloat() {
		return ir.Float
	}
	return ir.I32
}
