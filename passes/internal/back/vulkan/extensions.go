package vulkan

import (
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/passes/internal/back/vulkan/writer"
)

// extensions lists the device extensions that features come from. One that another depends on stands behind it.
var extensions = [...]struct {
	name string
	// core is the version of Vulkan that needs the extension no more, or "".
	core string
	// servesEndings has the endings of the names of the features and extensions that need it.
	servesEndings string
}{
	{"VK_EXT_robustness2", "", "nullDescriptor Access2"},
	{"VK_EXT_mesh_shader", "", "meshShader"},
	{"VK_EXT_transform_feedback", "", "geometryStreams transformFeedback"},
	{"VK_KHR_ray_query", "", "rayQuery"},
	{"VK_KHR_ray_tracing_pipeline", "", "rayTracingPipeline rayTraversalPrimitiveCulling"},
	{"VK_KHR_acceleration_structure", "", "accelerationStructure ray_query tracing_pipeline"},
	{"VK_KHR_deferred_host_operations", "", "acceleration_structure"},
	{"VK_KHR_maintenance4", "1.3", "maintenance4"},
	{"VK_KHR_maintenance8", "", "maintenance8"},
	{"VK_EXT_fragment_shader_interlock", "", "PixelInterlock"},
	{"VK_EXT_shader_atomic_float2", "", "AtomicMinMax"},
	{"VK_EXT_shader_atomic_float", "", "Float32Atomics Float64Atomics AtomicAdd atomic_float2"},
	{"VK_EXT_shader_image_atomic_int64", "", "ImageInt64Atomics"},
	{"VK_KHR_compute_shader_derivatives", "", "GroupQuads GroupLinear"},
	{"VK_KHR_fragment_shader_barycentric", "", "Barycentric"},
	{"VK_KHR_fragment_shading_rate", "", "ShadingRate"},
	{"VK_KHR_shader_quad_control", "", "QuadControl"},
	{"VK_KHR_shader_maximal_reconvergence", "", "MaximalReconvergence quad_control"},

	{"VK_EXT_shader_demote_to_helper_invocation", "1.3", "HelperInvocation"},
	{"VK_EXT_subgroup_size_control", "1.3", "subgroupSizeControl"},

	{"VK_EXT_descriptor_indexing", "1.2", "NonUniformIndexing TexelBufferArrayDynamicIndexing runtimeDescriptorArray"},
	{"VK_EXT_scalar_block_layout", "1.2", "scalarBlockLayout"},
	{"VK_KHR_8bit_storage", "1.2", "8BitAccess PushConstant8"},
	{"VK_KHR_create_renderpass2", "1.2", "shading_rate"},
	{"VK_KHR_shader_atomic_int64", "1.2", "BufferInt64Atomics SharedInt64Atomics"},
	{"VK_KHR_shader_float16_int8", "1.2", "shaderFloat16 shaderInt8"},
	{"VK_KHR_shader_float_controls", "1.2", "PreserveFloat16 PreserveFloat32 PreserveFloat64 FlushToZeroFloat32"},
	{"VK_KHR_shader_subgroup_extended_types", "1.2", "ExtendedTypes"},
	{"VK_KHR_vulkan_memory_model", "1.2", "quad_control"},
}

// noteExtensions adds to the features the device extensions that they take in the target's version of Vulkan.
func noteExtensions(c *pass.Context) {
	if len(c.Features) == 0 {
		return
	}
	version := writer.VersionsFor(c).Vulkan
	for _, extension := range &extensions {
		isCore := extension.core != "" && version >= extension.core
		if !isCore && anyEndsIn(c.Features, extension.servesEndings) {
			c.Features = append(c.Features, extension.name)
		}
	}
	slices.Sort(c.Features)
	c.Features = slices.Compact(c.Features)
}

func anyEndsIn(names []string, endings string) bool {
	for ending := range strings.FieldsSeq(endings) {
		if slices.ContainsFunc(names, func(name string) bool { return strings.HasSuffix(name, ending) }) {
			return true
		}
	}
	return false
}
