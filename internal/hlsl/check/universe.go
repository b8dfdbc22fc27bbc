package check

import (
	"maps"
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/hlsl/builtin"
	"github.com/gpulower/gpulower/internal/hlsl/syntax"
	"github.com/gpulower/gpulower/internal/hlsl/token"
	"github.com/gpulower/gpulower/internal/hlsl/tree"
	"github.com/gpulower/gpulower/internal/hlsl/types"
)

// definitions has the types that HLSL declares for ray tracing. Each is read when a shader first names it.
var definitions = map[string]string{
	"RayDesc":                               "float3 Origin; float TMin; float3 Direction; float TMax;",
	"BuiltInTriangleIntersectionAttributes": "float2 barycentrics;",
	"GlobalRootSignature":                   "string Data;",
	"LocalRootSignature":                    "string Data;",
	"StateObjectConfig":                     "uint Flags;",
	"SubobjectToExportsAssociation":         "string Subobject; string Exports;",
	"RaytracingShaderConfig":                "uint MaxPayloadSizeInBytes; uint MaxAttributeSizeInBytes;",
	"RaytracingPipelineConfig":              "uint MaxTraceRecursionDepth;",
	"RaytracingPipelineConfig1":             "uint MaxTraceRecursionDepth; uint Flags;",
	"TriangleHitGroup":                      "string AnyHit; string ClosestHit;",
	"ProceduralPrimitiveHitGroup":           "string AnyHit; string ClosestHit; string Intersection;",
}

// flagTypes are names for uint.
var flagTypes = []string{"RAY_FLAG", "RAYQUERY_FLAG", "COMMITTED_STATUS", "CANDIDATE_TYPE", "MEMORY_TYPE_FLAG", "BARRIER_SEMANTIC_FLAG"}

var flags = map[string]uint64{
	"RAY_FLAG_NONE": 0, "RAY_FLAG_FORCE_OPAQUE": 1, "RAY_FLAG_FORCE_NON_OPAQUE": 2, "RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH": 4,
	"RAY_FLAG_SKIP_CLOSEST_HIT_SHADER": 8, "RAY_FLAG_CULL_BACK_FACING_TRIANGLES": 0x10, "RAY_FLAG_CULL_FRONT_FACING_TRIANGLES": 0x20,
	"RAY_FLAG_CULL_OPAQUE": 0x40, "RAY_FLAG_CULL_NON_OPAQUE": 0x80, "RAY_FLAG_SKIP_TRIANGLES": 0x100,
	"RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES": 0x200, "RAYQUERY_FLAG_NONE": 0,
	"COMMITTED_NOTHING": 0, "COMMITTED_TRIANGLE_HIT": 1, "COMMITTED_PROCEDURAL_PRIMITIVE_HIT": 2,
	"CANDIDATE_NON_OPAQUE_TRIANGLE": 0, "CANDIDATE_PROCEDURAL_PRIMITIVE": 1,
	"HIT_KIND_NONE": 0, "HIT_KIND_TRIANGLE_FRONT_FACE": 254, "HIT_KIND_TRIANGLE_BACK_FACE": 255,
	"STATE_OBJECT_FLAGS_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS": 1, "STATE_OBJECT_FLAG_ALLOW_STATE_OBJECT_ADDITIONS": 4,
	"STATE_OBJECT_FLAGS_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS": 2,
	"STATE_OBJECT_FLAG_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS":   1,
	"STATE_OBJECT_FLAG_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS":  2,

	"RAYTRACING_PIPELINE_FLAG_NONE":                       0,
	"RAYTRACING_PIPELINE_FLAG_SKIP_TRIANGLES":             0x100,
	"RAYTRACING_PIPELINE_FLAG_SKIP_PROCEDURAL_PRIMITIVES": 0x200,
	"SAMPLER_FEEDBACK_MIN_MIP":                            0, "SAMPLER_FEEDBACK_MIP_REGION_USED": 1,
	"UAV_MEMORY": 1, "GROUP_SHARED_MEMORY": 2, "NODE_INPUT_MEMORY": 4, "NODE_OUTPUT_MEMORY": 8, "ALL_MEMORY": 15,
	"GROUP_SYNC": 1, "GROUP_SCOPE": 2, "DEVICE_SCOPE": 4,
}

// Predeclared tells the parser which of HLSL's own names are types.
func Predeclared(name string) syntax.Class {
	object := types.Objects()[name]
	switch {
	case name == "vector" || name == "matrix" || object != nil && object.TakesArguments():
		return syntax.TypeTemplate
	case name == "void" || name == "string" || object != nil, types.ParseNumber(name) != nil:
		return syntax.Type
	case definitions[name] != "" || slices.Contains(flagTypes, name):
		return syntax.Type
	}
	return 0
}

func (c *checker) lookUpPredeclared(name *token.Name) symbol {
	known := c.universe.names[name].symbol
	if known != nil {
		return known
	}
	return c.predeclared(name)
}

// predeclared puts one of HLSL's own names in the outermost scope, and returns it. It returns nil for any other, and for a function.
func (c *checker) predeclared(name *token.Name) symbol {
	found := c.newPredeclared(name.Text)
	if found != nil {
		c.universe.set(name, 0, found)
	}
	return found
}

func (c *checker) newPredeclared(name string) symbol {
	switch name {
	case "void":
		return types.Void
	case "string":
		return types.String
	case "vector":
		return shapeTemplate(types.VectorKind)
	case "matrix":
		return shapeTemplate(types.MatrixKind)
	case "ResourceDescriptorHeap":
		return c.newExpr(tree.Bad, types.ResourceHeap, 0)
	case "SamplerDescriptorHeap":
		return c.newExpr(tree.Bad, types.SamplerHeap, 0)
	}
	number, object := types.ParseNumber(name), types.Objects()[name]
	value, isFlag := flags[name]
	switch {
	case number != nil && (c.Native16 || !needsNative16(number.Scalar)):
		return c.numberNamed(name, number)
	case object != nil:
		return object
	case isFlag:
		return c.constant(types.Uint.Type(), value, 0)
	case slices.Contains(flagTypes, name):
		return types.Uint.Type()
	case definitions[name] != "":
		var t *types.Type
		c.within(context{scope: &scope{outer: c.universe}}, func() {
			t = c.typeOf(c.Parser.Text("struct " + name + "{" + definitions[name] + "};").List[0].(*syntax.VarDecl).Type)
		})
		return t
	}
	return nil
}

func (c *checker) numberNamed(name string, t *types.Type) *types.Type {
	if c.Native16 {
		t = t.WithScalar(t.Scalar.Native16())
	}
	variant := *t
	switch {
	case strings.HasPrefix(name, "min10") || strings.HasPrefix(name, "min12") || strings.HasPrefix(name, "int8"):
		variant.Variant = 2
	case strings.HasPrefix(name, "min16") && c.Native16 || strings.HasPrefix(name, "uint8"):
		variant.Variant = 1
	default:
		return t
	}
	return &variant
}

func needsNative16(s types.Scalar) bool {
	return s == types.Int16 || s == types.Uint16 || s == types.Float16
}

func predeclaredNames() []string {
	names := slices.Concat(builtin.Names(nil), slices.Sorted(maps.Keys(types.Objects())), slices.Sorted(maps.Keys(flags)))
	for _, scalar := range types.ScalarNames() {
		names = append(names, scalar, scalar+"2", scalar+"3", scalar+"4", scalar+"3x3", scalar+"4x4")
	}
	return append(names, "void", "vector", "matrix", "RayDesc", "ResourceDescriptorHeap", "SamplerDescriptorHeap")
}

// obsolete explains a name that some HLSL has and this one lacks. It returns "" for any other.
func obsolete(name string) string {
	hasShape := func(prefix string) bool {
		rest, found := strings.CutPrefix(name, prefix)
		return found && slices.ContainsFunc([]string{"1D", "2D", "3D", "CUBE"}, func(s string) bool { return strings.HasPrefix(rest, s) })
	}
	switch {
	case types.ParseNumber(name) != nil:
		return "needs the option -enable-16bit-types"
	case hasShape("sampler") || name == "texture" || name == "Texture" || hasShape("texture"):
		return "is a type of Direct3D 9; declare a Texture2D or the like, and a SamplerState"
	case hasShape("tex"):
		return "is a function of Direct3D 9; use the Sample method of a texture, with a SamplerState"
	case slices.Contains([]string{"BlendState", "DepthStencilState", "RasterizerState", "VertexShader", "PixelShader"}, name):
		return syntax.NoEffects
	case strings.HasPrefix(name, "SubpassInput") || name == "vk":
		return "belongs to DXC's extensions for Vulkan, of which only the attributes are supported"
	case strings.Contains(name, "NodeInputRecord") || strings.Contains(name, "NodeOutput") || name == "EmptyNodeInput":
		return "belongs to work graphs, which are not supported"
	}
	return ""
}
