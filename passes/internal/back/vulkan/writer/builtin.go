package writer

import (
	"slices"

	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/ir"
)

// port is the inputs or the outputs of a stage.
type port uint8

const (
	computeIn port = 1 << iota
	vertexIn
	vertexOut
	pixelIn
	pixelOut
	anyIn = computeIn | vertexIn | pixelIn
)

// builtInRule is what Vulkan asks of a built-in variable.
type builtInRule struct {
	builtIn uint32
	ports   port
	// lanes is 0 for an array of scalars.
	scalar     *ir.Type
	lanes      int
	capability uint32
}

func builtInRules() []builtInRule {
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
		{spirv.BuiltInViewIndex, vertexIn | pixelIn, ir.I32, 1, spirv.CapabilityMultiView},
		{spirv.BuiltInPosition, vertexOut, ir.Float, 4, always},
		{spirv.BuiltInPointSize, vertexOut, ir.Float, 1, always},
		{spirv.BuiltInClipDistance, vertexOut | pixelIn, ir.Float, 0, spirv.CapabilityClipDistance},
		{spirv.BuiltInCullDistance, vertexOut | pixelIn, ir.Float, 0, spirv.CapabilityCullDistance},
		{spirv.BuiltInFragCoord, pixelIn, ir.Float, 4, always},
		{spirv.BuiltInPointCoord, pixelIn, ir.Float, 2, always},
		{spirv.BuiltInFrontFacing, pixelIn, ir.I1, 1, always},
		{spirv.BuiltInHelperInvocation, pixelIn, ir.I1, 1, always},
		{spirv.BuiltInPrimitiveId, pixelIn, ir.I32, 1, spirv.CapabilityGeometry},
		{spirv.BuiltInLayer, pixelIn, ir.I32, 1, spirv.CapabilityGeometry},
		{spirv.BuiltInLayer, vertexOut, ir.I32, 1, spirv.CapabilityShaderLayer},
		{spirv.BuiltInViewportIndex, vertexOut, ir.I32, 1, spirv.CapabilityShaderViewportIndex},
		{spirv.BuiltInViewportIndex, pixelIn, ir.I32, 1, spirv.CapabilityMultiViewport},
		{spirv.BuiltInPrimitiveShadingRateKHR, vertexOut, ir.I32, 1, spirv.CapabilityFragmentShadingRateKHR},
		{spirv.BuiltInShadingRateKHR, pixelIn, ir.I32, 1, spirv.CapabilityFragmentShadingRateKHR},
		{spirv.BuiltInBaryCoordKHR, pixelIn, ir.Float, 3, spirv.CapabilityFragmentBarycentricKHR},
		{spirv.BuiltInBaryCoordNoPerspKHR, pixelIn, ir.Float, 3, spirv.CapabilityFragmentBarycentricKHR},
		{spirv.BuiltInFullyCoveredEXT, pixelIn, ir.I1, 1, spirv.CapabilityFragmentFullyCoveredEXT},
		{spirv.BuiltInFragStencilRefEXT, pixelOut, ir.I32, 1, spirv.CapabilityStencilExportEXT},
		{spirv.BuiltInSampleId, pixelIn, ir.I32, 1, spirv.CapabilitySampleRateShading},
		{spirv.BuiltInSamplePosition, pixelIn, ir.Float, 2, spirv.CapabilitySampleRateShading},
		{spirv.BuiltInSampleMask, pixelIn | pixelOut, ir.I32, 0, always},
		{spirv.BuiltInFragDepth, pixelOut, ir.Float, 1, always},
	}
}

func (w *writer) port(class uint32) port {
	if class == spirv.StorageClassOutput {
		return stages[w.entry.Stage].outputs
	}
	return stages[w.entry.Stage].inputs
}

// checkBuiltIn refuses a built-in that the stage lacks or that has the wrong type, and declares its capability.
func (w *writer) checkBuiltIn(builtIn, class uint32, t *ir.Type) {
	rules := builtInRules()
	at := slices.IndexFunc(rules, func(rule builtInRule) bool { return rule.builtIn == builtIn && rule.ports&w.port(class) != 0 })
	if at < 0 {
		w.Failf("SPIR-V's built-in %d is not available in this stage and direction", builtIn)
	}
	rule := rules[at]
	wanted := rule.scalar
	if rule.lanes == 0 {
		wanted = w.Module.ArrayOf(wanted, max(t.Len, 1))
	} else if rule.lanes > 1 {
		wanted = w.Module.VectorOf(wanted, rule.lanes)
	}
	if t != wanted {
		w.Failf("SPIR-V's built-in %d has the type %s, not %.80s", builtIn, wanted, t)
	}
	w.requireBuiltIn(rule.capability)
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
