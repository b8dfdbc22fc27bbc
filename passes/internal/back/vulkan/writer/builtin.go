package writer

import (
	"slices"
	"sync"

	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

// ports has a bit for the inputs of each stage, and then one for the outputs.
type ports uint32

const outputs = 16

const (
	vertexIn   ports = 1 << shader.Vertex
	hullIn     ports = 1 << shader.Hull
	domainIn   ports = 1 << shader.Domain
	geometryIn ports = 1 << shader.Geometry
	meshIn     ports = 1 << shader.Mesh
	pixelIn    ports = 1 << shader.Pixel
	computeIn        = 1<<shader.Compute | 1<<shader.Amplification | meshIn
	hitIn      ports = 1<<shader.Intersection | 1<<shader.AnyHit | 1<<shader.ClosestHit
	rayIn            = hitIn | 1<<shader.Miss
	launchIn         = rayIn | 1<<shader.RayGeneration | 1<<shader.Callable
	anyIn            = ports(shader.All)

	// verticesIn are the stages that take the vertices of another.
	verticesIn = hullIn | domainIn | geometryIn
	vertexOut  = (vertexIn | verticesIn | meshIn) << outputs
	// lastOut may come just before the rasterizer, and has no capability of its own for layers.
	lastOut     = (vertexIn | domainIn) << outputs
	geometryOut = geometryIn << outputs
	meshOut     = meshIn << outputs
	pixelOut    = pixelIn << outputs
)

// builtInRule is what Vulkan asks of a built-in variable.
type builtInRule struct {
	builtIn uint32
	ports   ports
	// lanes is 0 for an array of scalars.
	scalar     *ir.Type
	lanes      int
	capability uint32
}

var builtInRules = sync.OnceValue(func() []builtInRule {
	const always = spirv.CapabilityShader
	return []builtInRule{
		{spirv.BuiltInGlobalInvocationId, computeIn, ir.I32, 3, always},
		{spirv.BuiltInLocalInvocationId, computeIn, ir.I32, 3, always},
		{spirv.BuiltInLocalInvocationIndex, computeIn, ir.I32, 1, always},
		{spirv.BuiltInWorkgroupId, computeIn, ir.I32, 3, always},
		{spirv.BuiltInNumWorkgroups, computeIn, ir.I32, 3, always},
		{spirv.BuiltInSubgroupId, computeIn, ir.I32, 1, spirv.CapabilityGroupNonUniform},
		{spirv.BuiltInNumSubgroups, computeIn, ir.I32, 1, spirv.CapabilityGroupNonUniform},
		{spirv.BuiltInSubgroupSize, anyIn, ir.I32, 1, spirv.CapabilityGroupNonUniform},
		{spirv.BuiltInSubgroupLocalInvocationId, anyIn, ir.I32, 1, spirv.CapabilityGroupNonUniform},
		{spirv.BuiltInSubgroupEqMask, anyIn, ir.I32, 4, spirv.CapabilityGroupNonUniformBallot},
		{spirv.BuiltInSubgroupGeMask, anyIn, ir.I32, 4, spirv.CapabilityGroupNonUniformBallot},
		{spirv.BuiltInSubgroupGtMask, anyIn, ir.I32, 4, spirv.CapabilityGroupNonUniformBallot},
		{spirv.BuiltInSubgroupLeMask, anyIn, ir.I32, 4, spirv.CapabilityGroupNonUniformBallot},
		{spirv.BuiltInSubgroupLtMask, anyIn, ir.I32, 4, spirv.CapabilityGroupNonUniformBallot},
		{spirv.BuiltInVertexIndex, vertexIn, ir.I32, 1, always},
		{spirv.BuiltInInstanceIndex, vertexIn, ir.I32, 1, always},
		{spirv.BuiltInBaseVertex, vertexIn, ir.I32, 1, spirv.CapabilityDrawParameters},
		{spirv.BuiltInBaseInstance, vertexIn, ir.I32, 1, spirv.CapabilityDrawParameters},
		{spirv.BuiltInDrawIndex, vertexIn, ir.I32, 1, spirv.CapabilityDrawParameters},
		{spirv.BuiltInViewIndex, vertexIn | verticesIn | meshIn | pixelIn, ir.I32, 1, spirv.CapabilityMultiView},
		{spirv.BuiltInPosition, vertexOut | verticesIn, ir.Float, 4, always},
		{spirv.BuiltInPointSize, vertexOut | verticesIn, ir.Float, 1, always},
		{spirv.BuiltInClipDistance, vertexOut | verticesIn | pixelIn, ir.Float, 0, spirv.CapabilityClipDistance},
		{spirv.BuiltInCullDistance, vertexOut | verticesIn | pixelIn, ir.Float, 0, spirv.CapabilityCullDistance},
		{spirv.BuiltInFragCoord, pixelIn, ir.Float, 4, always},
		{spirv.BuiltInPointCoord, pixelIn, ir.Float, 2, always},
		{spirv.BuiltInFrontFacing, pixelIn, ir.I1, 1, always},
		{spirv.BuiltInHelperInvocation, pixelIn, ir.I1, 1, always},
		{spirv.BuiltInPrimitiveId, pixelIn, ir.I32, 1, spirv.CapabilityGeometry},
		{spirv.BuiltInLayer, pixelIn, ir.I32, 1, spirv.CapabilityGeometry},
		{spirv.BuiltInLayer, lastOut, ir.I32, 1, spirv.CapabilityShaderLayer},
		{spirv.BuiltInViewportIndex, lastOut, ir.I32, 1, spirv.CapabilityShaderViewportIndex},
		{spirv.BuiltInViewportIndex, pixelIn | geometryOut | meshOut, ir.I32, 1, spirv.CapabilityMultiViewport},
		{spirv.BuiltInPrimitiveShadingRateKHR, vertexIn<<outputs | geometryOut | meshOut, ir.I32, 1,
			spirv.CapabilityFragmentShadingRateKHR},
		{spirv.BuiltInShadingRateKHR, pixelIn, ir.I32, 1, spirv.CapabilityFragmentShadingRateKHR},
		{spirv.BuiltInBaryCoordKHR, pixelIn, ir.Float, 3, spirv.CapabilityFragmentBarycentricKHR},
		{spirv.BuiltInBaryCoordNoPerspKHR, pixelIn, ir.Float, 3, spirv.CapabilityFragmentBarycentricKHR},
		{spirv.BuiltInFullyCoveredEXT, pixelIn, ir.I1, 1, spirv.CapabilityFragmentFullyCoveredEXT},
		{spirv.BuiltInFragStencilRefEXT, pixelOut, ir.I32, 1, spirv.CapabilityStencilExportEXT},
		{spirv.BuiltInSampleId, pixelIn, ir.I32, 1, spirv.CapabilitySampleRateShading},
		{spirv.BuiltInSamplePosition, pixelIn, ir.Float, 2, spirv.CapabilitySampleRateShading},
		{spirv.BuiltInSampleMask, pixelIn | pixelOut, ir.I32, 0, always},
		{spirv.BuiltInFragDepth, pixelOut, ir.Float, 1, always},

		{spirv.BuiltInPrimitiveId, verticesIn | hitIn | geometryOut | meshOut, ir.I32, 1, always},
		{spirv.BuiltInLayer, geometryOut | meshOut, ir.I32, 1, always},
		{spirv.BuiltInInvocationId, hullIn | geometryIn, ir.I32, 1, always},
		{spirv.BuiltInTessCoord, domainIn, ir.Float, 3, always},
		{spirv.BuiltInTessLevelOuter, hullIn<<outputs | domainIn, ir.Float, 0, always},
		{spirv.BuiltInTessLevelInner, hullIn<<outputs | domainIn, ir.Float, 0, always},
		{spirv.BuiltInPrimitiveLineIndicesEXT, meshOut, ir.I32, 2, always},
		{spirv.BuiltInPrimitiveTriangleIndicesEXT, meshOut, ir.I32, 3, always},
		{spirv.BuiltInCullPrimitiveEXT, meshOut, ir.I1, 1, always},

		{spirv.BuiltInLaunchIdKHR, launchIn, ir.I32, 3, always},
		{spirv.BuiltInLaunchSizeKHR, launchIn, ir.I32, 3, always},
		{spirv.BuiltInWorldRayOriginKHR, rayIn, ir.Float, 3, always},
		{spirv.BuiltInWorldRayDirectionKHR, rayIn, ir.Float, 3, always},
		{spirv.BuiltInRayTminKHR, rayIn, ir.Float, 1, always},
		{spirv.BuiltInRayTmaxKHR, rayIn, ir.Float, 1, always},
		{spirv.BuiltInIncomingRayFlagsKHR, rayIn, ir.I32, 1, always},
		{spirv.BuiltInObjectRayOriginKHR, hitIn, ir.Float, 3, always},
		{spirv.BuiltInObjectRayDirectionKHR, hitIn, ir.Float, 3, always},
		{spirv.BuiltInObjectToWorldKHR, hitIn, ir.Float, transformLanes, always},
		{spirv.BuiltInWorldToObjectKHR, hitIn, ir.Float, transformLanes, always},
		{spirv.BuiltInInstanceId, hitIn, ir.I32, 1, always},
		{spirv.BuiltInInstanceCustomIndexKHR, hitIn, ir.I32, 1, always},
		{spirv.BuiltInRayGeometryIndexKHR, hitIn, ir.I32, 1, always},
		{spirv.BuiltInHitKindKHR, hitIn &^ (1 << shader.Intersection), ir.I32, 1, always},
	}
})

// builtInRule refuses a built-in that the stage lacks.
func (w *writer) builtInRule(builtIn, class uint32) builtInRule {
	port, rules := ports(1)<<w.entry.Stage, builtInRules()
	if class == spirv.StorageClassOutput {
		port <<= outputs
	}
	at := slices.IndexFunc(rules, func(rule builtInRule) bool { return rule.builtIn == builtIn && rule.ports&port != 0 })
	if at < 0 {
		w.Failf("SPIR-V's built-in %d is not available in this stage and direction", builtIn)
	}
	return rules[at]
}

// typeIn takes the length that an array is to have.
func (rule builtInRule) typeIn(m *ir.Module, length int) *ir.Type {
	switch rule.lanes {
	case 0:
		return m.ArrayOf(rule.scalar, max(length, 1))
	case 1:
		return rule.scalar
	}
	return m.VectorOf(rule.scalar, rule.lanes)
}

// checkBuiltIn refuses a built-in that has the wrong type, and declares what it needs.
func (w *writer) checkBuiltIn(builtIn, class uint32, t *ir.Type) {
	rule := w.builtInRule(builtIn, class)
	wanted := rule.typeIn(w.Module, t.Len)
	if t != wanted {
		w.Failf("SPIR-V's built-in %d has the type %s, not %.80s", builtIn, wanted, t)
	}
	w.requireBuiltIn(rule.capability)
	switch feature := stages[w.entry.Stage].viewFeature; {
	case builtIn == spirv.BuiltInViewIndex && feature != "":
		w.need(feature)
	case builtIn == spirv.BuiltInPrimitiveShadingRateKHR && w.entry.Stage == shader.Mesh:
		w.need("primitiveFragmentShadingRateMeshShader")
	}
}

// isVolatile reports whether a built-in may change while the shader runs: a ray's thread may move to another wave.
func (w *writer) isVolatile(builtIn uint32) bool {
	stage := w.entry.Stage
	return builtIn == spirv.BuiltInRayTmaxKHR && stage == shader.Intersection ||
		stage.TracesRays() && w.builtInRule(builtIn, spirv.StorageClassInput).ports == anyIn
}

// requireBuiltIn knows that before SPIR-V 1.5, one extension lets a vertex shader choose both its layer and its viewport.
func (w *writer) requireBuiltIn(capability uint32) {
	switch {
	case w.Version < spirv.V15 && capability == spirv.CapabilityShaderLayer:
		w.Require(spirv.CapabilityShaderViewportIndexLayerEXT)
	case w.Version < spirv.V15 && capability == spirv.CapabilityShaderViewportIndex:
		w.Require(spirv.CapabilityShaderViewportIndexLayerEXT)
		w.Require(spirv.CapabilityMultiViewport)
	default:
		w.Require(capability)
	}
}
