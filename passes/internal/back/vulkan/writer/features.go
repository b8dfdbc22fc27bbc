package writer

import (
	"slices"

	"github.com/gpulower/gpulower/internal/format/spirv"
)

// capabilities tells what each optional capability asks of a device, by the
// names of Vulkan's feature structures and subgroup bits.
var capabilities = [...]struct {
	capability uint32
	feature    string
	// extension is needed before the version core, or always if that is 0.
	extension string
	core      spirv.Version
}{
	{spirv.CapabilityInt8, "shaderInt8", "", 0},
	{spirv.CapabilityInt16, "shaderInt16", "", 0},
	{spirv.CapabilityInt64, "shaderInt64", "", 0},
	{spirv.CapabilityFloat16, "shaderFloat16", "", 0},
	{spirv.CapabilityFloat64, "shaderFloat64", "", 0},
	{spirv.CapabilityStorageBuffer16BitAccess, "storageBuffer16BitAccess", "", 0},
	{spirv.CapabilityUniformAndStorageBuffer16BitAccess, "uniformAndStorageBuffer16BitAccess", "", 0},
	{spirv.CapabilityStoragePushConstant16, "storagePushConstant16", "", 0},
	{spirv.CapabilityStorageInputOutput16, "storageInputOutput16", "", 0},
	{spirv.CapabilityStorageBuffer8BitAccess, "storageBuffer8BitAccess", "SPV_KHR_8bit_storage", spirv.V15},
	{spirv.CapabilityUniformAndStorageBuffer8BitAccess, "uniformAndStorageBuffer8BitAccess", "SPV_KHR_8bit_storage", spirv.V15},
	{spirv.CapabilityStoragePushConstant8, "storagePushConstant8", "SPV_KHR_8bit_storage", spirv.V15},
	{spirv.CapabilityInt64ImageEXT, "shaderImageInt64Atomics", "SPV_EXT_shader_image_int64", 0},
	{spirv.CapabilityAtomicFloat32AddEXT, "", "SPV_EXT_shader_atomic_float_add", 0},
	{spirv.CapabilityAtomicFloat64AddEXT, "", "SPV_EXT_shader_atomic_float_add", 0},
	{spirv.CapabilityAtomicFloat32MinMaxEXT, "", "SPV_EXT_shader_atomic_float_min_max", 0},
	{spirv.CapabilityAtomicFloat64MinMaxEXT, "", "SPV_EXT_shader_atomic_float_min_max", 0},
	{spirv.CapabilityStorageImageExtendedFormats, "shaderStorageImageExtendedFormats", "", 0},
	{spirv.CapabilityStorageImageReadWithoutFormat, "shaderStorageImageReadWithoutFormat", "", 0},
	{spirv.CapabilityStorageImageWriteWithoutFormat, "shaderStorageImageWriteWithoutFormat", "", 0},
	{spirv.CapabilityUniformBufferArrayDynamicIndexing, "shaderUniformBufferArrayDynamicIndexing", "", 0},
	{spirv.CapabilityStorageBufferArrayDynamicIndexing, "shaderStorageBufferArrayDynamicIndexing", "", 0},
	{spirv.CapabilityUniformTexelBufferArrayDynamicIndexing, "shaderUniformTexelBufferArrayDynamicIndexing", indexing, spirv.V15},
	{spirv.CapabilityStorageTexelBufferArrayDynamicIndexing, "shaderStorageTexelBufferArrayDynamicIndexing", indexing, spirv.V15},
	{spirv.CapabilityUniformBufferArrayNonUniformIndexing, "shaderUniformBufferArrayNonUniformIndexing", indexing, spirv.V15},
	{spirv.CapabilityStorageBufferArrayNonUniformIndexing, "shaderStorageBufferArrayNonUniformIndexing", indexing, spirv.V15},
	{spirv.CapabilityUniformTexelBufferArrayNonUniformIndexing, "shaderUniformTexelBufferArrayNonUniformIndexing", indexing, spirv.V15},
	{spirv.CapabilityStorageTexelBufferArrayNonUniformIndexing, "shaderStorageTexelBufferArrayNonUniformIndexing", indexing, spirv.V15},
	{spirv.CapabilityShaderNonUniform, "", indexing, spirv.V15},
	{spirv.CapabilityRuntimeDescriptorArray, "runtimeDescriptorArray", indexing, spirv.V15},
	{spirv.CapabilityGroupNonUniform, "VK_SUBGROUP_FEATURE_BASIC_BIT", "", 0},
	{spirv.CapabilityGroupNonUniformVote, "VK_SUBGROUP_FEATURE_VOTE_BIT", "", 0},
	{spirv.CapabilityGroupNonUniformArithmetic, "VK_SUBGROUP_FEATURE_ARITHMETIC_BIT", "", 0},
	{spirv.CapabilityGroupNonUniformBallot, "VK_SUBGROUP_FEATURE_BALLOT_BIT", "", 0},
	{spirv.CapabilityGroupNonUniformShuffle, "VK_SUBGROUP_FEATURE_SHUFFLE_BIT", "", 0},
	{spirv.CapabilityDemoteToHelperInvocation, "shaderDemoteToHelperInvocation", "SPV_EXT_demote_to_helper_invocation", spirv.V16},
	{spirv.CapabilityDotProduct, "shaderIntegerDotProduct", "", 0},
	{spirv.CapabilityComputeDerivativeGroupQuadsNV, "computeDerivativeGroupQuads", "SPV_KHR_compute_shader_derivatives", 0},
	{spirv.CapabilityComputeDerivativeGroupLinearNV, "computeDerivativeGroupLinear", "SPV_KHR_compute_shader_derivatives", 0},
	{spirv.CapabilityClipDistance, "shaderClipDistance", "", 0},
	{spirv.CapabilityCullDistance, "shaderCullDistance", "", 0},
	{spirv.CapabilityGeometry, "geometryShader", "", 0},
	{spirv.CapabilityGeometryStreams, "geometryStreams", "", 0},
	{spirv.CapabilityTransformFeedback, "transformFeedback", "", 0},
	{spirv.CapabilityTessellation, "tessellationShader", "", 0},
	{spirv.CapabilityMeshShadingEXT, "meshShader", "SPV_EXT_mesh_shader", 0},
	{spirv.CapabilityRayTracingKHR, "rayTracingPipeline", "SPV_KHR_ray_tracing", 0},
	{spirv.CapabilityRayQueryKHR, "rayQuery", "SPV_KHR_ray_query", 0},
	{spirv.CapabilityRayTraversalPrimitiveCullingKHR, "rayTraversalPrimitiveCulling", "", 0},
	{spirv.CapabilitySampleRateShading, "sampleRateShading", "", 0},
	{spirv.CapabilityDrawParameters, "shaderDrawParameters", "", 0},
	{spirv.CapabilityMultiView, "multiview", "", 0},
	{spirv.CapabilityMultiViewport, "multiViewport", "", 0},
	{spirv.CapabilityShaderLayer, "shaderOutputLayer", "", 0},
	{spirv.CapabilityShaderViewportIndex, "shaderOutputViewportIndex", "", 0},
	{spirv.CapabilityShaderViewportIndexLayerEXT, "VK_EXT_shader_viewport_index_layer", "SPV_EXT_shader_viewport_index_layer", 0},
	{spirv.CapabilityInterpolationFunction, "sampleRateShading", "", 0},
	{spirv.CapabilityFragmentShadingRateKHR, "primitiveFragmentShadingRate", "SPV_KHR_fragment_shading_rate", 0},
	{spirv.CapabilityFragmentBarycentricKHR, "fragmentShaderBarycentric", "SPV_KHR_fragment_shader_barycentric", 0},
	{spirv.CapabilityFragmentFullyCoveredEXT, "VK_EXT_conservative_rasterization", "SPV_EXT_fragment_fully_covered", 0},
	{spirv.CapabilityStencilExportEXT, "VK_EXT_shader_stencil_export", "SPV_EXT_shader_stencil_export", 0},
	{spirv.CapabilityFragmentShaderPixelInterlockEXT, "fragmentShaderPixelInterlock", "SPV_EXT_fragment_shader_interlock", 0},
	{spirv.CapabilitySignedZeroInfNanPreserve, "", "SPV_KHR_float_controls", spirv.V14},
	{spirv.CapabilityDenormPreserve, "shaderDenormPreserveFloat32", "SPV_KHR_float_controls", spirv.V14},
	{spirv.CapabilityDenormFlushToZero, "shaderDenormFlushToZeroFloat32", "SPV_KHR_float_controls", spirv.V14},
	{spirv.CapabilityQuadControlKHR, "shaderQuadControl", "SPV_KHR_quad_control", 0},
	{spirv.CapabilityGroupNonUniformQuad, "VK_SUBGROUP_FEATURE_QUAD_BIT", "", 0},
	{spirv.CapabilityImageCubeArray, "imageCubeArray", "", 0},
	{spirv.CapabilitySampledCubeArray, "imageCubeArray", "", 0},
	{spirv.CapabilityImageGatherExtended, "shaderImageGatherExtended", "", 0},
	{spirv.CapabilitySparseResidency, "shaderResourceResidency", "", 0},
	{spirv.CapabilityMinLod, "shaderResourceMinLod", "", 0},
	{spirv.CapabilityStorageImageMultisample, "shaderStorageImageMultisample", "", 0},
	{spirv.CapabilitySampledImageArrayDynamicIndexing, "shaderSampledImageArrayDynamicIndexing", "", 0},
	{spirv.CapabilityStorageImageArrayDynamicIndexing, "shaderStorageImageArrayDynamicIndexing", "", 0},
	{spirv.CapabilitySampledImageArrayNonUniformIndexing, "shaderSampledImageArrayNonUniformIndexing", indexing, spirv.V15},
	{spirv.CapabilityStorageImageArrayNonUniformIndexing, "shaderStorageImageArrayNonUniformIndexing", indexing, spirv.V15},
}

const indexing = "SPV_EXT_descriptor_indexing"

// Require declares a capability with the extension that it needs.
func (w *writer) Require(capability uint32) {
	if slices.Contains(w.Capabilities, capability) {
		return
	}
	needsVersion14 := capability == spirv.CapabilityMeshShadingEXT || capability == spirv.CapabilityRayTracingKHR ||
		capability == spirv.CapabilityRayQueryKHR
	if needsVersion14 && w.Version < spirv.V14 {
		w.Failf("mesh shaders and rays need SPIR-V 1.4, so vulkanVersion must be 1.2 or later")
	}
	w.Writer.Require(capability)
	for _, row := range &capabilities {
		if row.capability == capability && row.extension != "" && (row.core == 0 || w.Version < row.core) {
			w.Extend(row.extension)
		}
	}
}

// need notes a feature that no capability stands for.
func (w *writer) need(feature string) {
	if !slices.Contains(w.features, feature) {
		w.features = append(w.features, feature)
	}
}

func (w *writer) neededFeatures() []string {
	for _, row := range &capabilities {
		if row.feature != "" && slices.Contains(w.Capabilities, row.capability) {
			w.need(row.feature)
		}
	}
	slices.Sort(w.features)
	return w.features
}
