package vulkan_test

import (
	"encoding/binary"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/testkit"
	"github.com/gpulower/gpulower/internal/testkit/vulkan"
	"github.com/gpulower/gpulower/passes"
)

var spirvMinors = map[string]byte{"1.1": 3, "1.2": 5, "1.3": 6, "1.4": 6}

func mustLower(t *testing.T, input []byte, options passes.Options) *passes.Result {
	t.Helper()
	result, err := passes.Lower(t.Context(), input, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func requireVersion(t *testing.T, result *passes.Result, version string) {
	t.Helper()
	if minor := result.Binary[5]; minor != spirvMinors[version] {
		t.Errorf("Vulkan %s gets SPIR-V 1.%d", version, minor)
	}
	vulkan.Validate(t, result.Binary, "vulkan"+version, result.Features)
}

func isExtension(name string) bool {
	return strings.HasPrefix(name, "VK_EXT_") || strings.HasPrefix(name, "VK_KHR_")
}

func extensionsOf(result *passes.Result) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(result.Features), func(name string) bool { return !isExtension(name) }), " ")
}

const (
	wordBuffer = "RWStructuredBuffer<uint> B; "
	oneGroup   = "[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) "
)

// extensionCases give what is needed in any version, what only before 1.3, and what only in 1.1.
var extensionCases = []struct{ name, profile, source, always, before13, before12 string }{
	{name: "nothing", profile: "ps", source: "float4 main() : SV_Target { return 1; }"},
	{name: "discard", profile: "ps", source: "float main(float x : X) : SV_Target { clip(x); return IsHelperLane(); }",
		before13: "VK_EXT_shader_demote_to_helper_invocation"},
	{name: "layer", profile: "vs", source: "float4 main(out uint l : SV_RenderTargetArrayIndex) : SV_Position { l = 1; return 0; }",
		before12: "VK_EXT_shader_viewport_index_layer"},
	{name: "viewport", profile: "vs", source: "float4 main(out uint v : SV_ViewportArrayIndex) : SV_Position { v = 1; return 0; }",
		before12: "VK_EXT_shader_viewport_index_layer"},
	{name: "shading rate", profile: "ps", source: "uint main(uint r : SV_ShadingRate) : SV_Target { return r; }",
		always: "VK_KHR_fragment_shading_rate", before12: "VK_KHR_create_renderpass2"},
	{name: "barycentrics", profile: "ps", source: "float3 main(float3 b : SV_Barycentrics) : SV_Target { return b; }",
		always: "VK_KHR_fragment_shader_barycentric"},
	{name: "precise", profile: "ps", source: "float main(float x : X) : SV_Target { precise float y = x * x + 1; return y; }",
		before12: "VK_KHR_shader_float_controls"},
	{name: "half in waves", profile: "cs", source: "RWStructuredBuffer<half> B; " + oneGroup + "{ B[i] = WaveActiveSum(B[i]); }",
		always: "VK_EXT_robustness2", before12: "VK_KHR_shader_float16_int8 VK_KHR_shader_subgroup_extended_types"},
	{name: "helpers in waves", profile: "ps",
		source: "[WaveOpsIncludeHelperLanes] uint main(uint x : X) : SV_Target { return WaveActiveSum(x); }",
		always: "VK_KHR_shader_maximal_reconvergence VK_KHR_shader_quad_control", before12: "VK_KHR_vulkan_memory_model"},
	{name: "ordered view", profile: "ps", source: "RasterizerOrderedBuffer<uint> B; void main() { B[0] = 1; }",
		always: "VK_EXT_fragment_shader_interlock VK_EXT_robustness2"},
	{name: "bindless", profile: "ps",
		source: "Texture2D T[]; float4 main(uint i : I) : SV_Target { return T[NonUniformResourceIndex(i)][uint2(0, 0)]; }",
		always: "VK_EXT_robustness2", before12: "VK_EXT_descriptor_indexing"},
	{name: "wide atomics", profile: "cs", source: "RWStructuredBuffer<uint64_t> B; " + oneGroup + "{ InterlockedAdd(B[0], 1); }",
		always: "VK_EXT_robustness2", before12: "VK_KHR_shader_atomic_int64"},
	{name: "wide texels", profile: "cs", source: "RWTexture1D<uint64_t> T; " + oneGroup + "{ InterlockedAdd(T[0], 1); }",
		always: "VK_EXT_robustness2 VK_EXT_shader_image_atomic_int64"},
	{name: "wave size", profile: "cs", source: wordBuffer + "[WaveSize(8)] " + oneGroup + "{ B[i] = WaveGetLaneCount(); }",
		always: "VK_EXT_robustness2", before13: "VK_EXT_subgroup_size_control"},
	{name: "derivatives", profile: "cs", source: wordBuffer + oneGroup + "{ B[i] = ddx((float)i); }",
		always: "VK_EXT_robustness2 VK_KHR_compute_shader_derivatives"},
}

func TestFeaturesNameTheExtensionsOfEachVersion(t *testing.T) {
	for _, c := range extensionCases {
		t.Run(c.name, func(t *testing.T) {
			hlsl := passes.HLSLOptions{Profile: c.profile + "_6_7", Enable16BitTypes: true}
			container := mustLower(t, []byte(c.source), passes.Options{Emit: "dxil", HLSL: hlsl}).Binary
			for version, needed := range map[string]string{"1.1": c.before13 + " " + c.before12, "1.2": c.before13, "1.3": "", "1.4": ""} {
				want := strings.Join(slices.Sorted(strings.FieldsSeq(c.always+" "+needed)), " ")
				for _, result := range []*passes.Result{
					mustLower(t, []byte(c.source), passes.Options{Emit: "spirv", VulkanVersion: version, HLSL: hlsl}),
					mustLower(t, container, passes.Options{Emit: "spirv", VulkanVersion: version}),
				} {
					requireVersion(t, result, version)
					if got := extensionsOf(result); got != want {
						t.Errorf("%s needs %q for %s, want %q", result.Pipeline, got, version, want)
					}
				}
			}
		})
	}
}

const packedDotSource = wordBuffer + oneGroup + "{ B[i] = i < 2 ? dot4add_i8packed(B[i], B[i], 1) : dot4add_u8packed(B[i], B[i], 1); }"

func TestPackedDotIsTheSameInEachVersion(t *testing.T) {
	for version := range spirvMinors {
		options := passes.Options{Emit: "spirv", VulkanVersion: version, HLSL: passes.HLSLOptions{Profile: "cs_6_4"}}
		result := mustLower(t, []byte(packedDotSource), options)
		requireVersion(t, result, version)
		if slices.Contains(result.Features, "shaderIntegerDotProduct") != (version >= "1.3") {
			t.Errorf("Vulkan %s needs %v", version, result.Features)
		}
		data, _ := binary.Append(nil, binary.LittleEndian, []uint32{0x01020304, 0xFF80, 0x01020304, 0xFF80})
		buffer := vulkan.Binding{Binding: result.Resources[0].Binding, Type: vulkan.Storage, Data: [][]byte{data}}
		if err := vulkan.Run(t, result.Binary, vulkan.Job{Bindings: []vulkan.Binding{buffer}}); err != nil {
			t.Fatal(err)
		}
		want, _ := binary.Append(nil, binary.LittleEndian, []uint32{31, 1 + 1 + 128*128, 31, 1 + 255*255 + 128*128})
		if !slices.Equal(data, want) {
			t.Errorf("Vulkan %s gives %x, want %x", version, data, want)
		}
	}
}

func discardingIR(triple string) []byte {
	return []byte(`target triple = "` + triple + `-pixel"
declare void @llvm.spv.discard()
define void @main() "hlsl.shader"="pixel" {
  call void @llvm.spv.discard()
  ret void
}`)
}

func TestVersionGoesBeforeTheTriple(t *testing.T) {
	for _, c := range []struct{ triple, option, want string }{
		{"spirv1.6-unknown-vulkan1.3", "1.1", "1.1"},
		{"spirv1.3-unknown-vulkan1.1", "1.4", "1.4"},
		{"spirv1.0-unknown-vulkan1.0", "1.2", "1.2"},
		{"spirv1.3-unknown-vulkan", "", "1.1"},
		{"spirv-unknown-vulkan", "", "1.2"},
		{"spirv1.6-unknown-vulkan", "", "1.3"},
	} {
		result := mustLower(t, discardingIR(c.triple), passes.Options{Emit: "spirv", VulkanVersion: c.option})
		requireVersion(t, result, c.want)
		if (extensionsOf(result) != "") != (c.want < "1.3") {
			t.Errorf("%+v needs %v", c, result.Features)
		}
		asJSON := mustLower(t, discardingIR(c.triple), passes.Options{Emit: "json", VulkanVersion: c.option})
		if !slices.Equal(asJSON.Features, result.Features) {
			t.Errorf("%+v needs %v in JSON, but %v", c, asJSON.Features, result.Features)
		}
	}
}

func TestPrintedIRKeepsItsVersion(t *testing.T) {
	options := passes.Options{Emit: "spirv", VulkanVersion: "1.1", Trace: true, HLSL: passes.HLSLOptions{Profile: "cs_6_4"}}
	trace := mustLower(t, []byte(packedDotSource), options).Trace
	requireVersion(t, mustLower(t, []byte(trace[0].IR), passes.Options{Emit: "spirv", VulkanVersion: "1.1"}), "1.1")
	last := ""
	for _, step := range trace[1:] {
		if step.Changed {
			last = step.IR
			requireVersion(t, mustLower(t, []byte(last), passes.Options{Emit: "spirv"}), "1.1")
		}
	}
	_, err := passes.Lower(t.Context(), []byte(last), passes.Options{Emit: "spirv", VulkanVersion: "1.3"})
	if !errors.Is(err, passes.ErrUsage) {
		t.Errorf("another version at the end of the pipeline gives %v", err)
	}

	printed := mustLower(t, discardingIR("spirv1.6-unknown-vulkan1.3"), passes.Options{VulkanVersion: "1.1"}).IR
	requireVersion(t, mustLower(t, []byte(printed), passes.Options{Emit: "spirv"}), "1.1")
	requireVersion(t, mustLower(t, []byte(printed), passes.Options{Emit: "spirv", VulkanVersion: "1.2"}), "1.2")
}

func TestLinkedStagesHaveTheVersion(t *testing.T) {
	shaders := []passes.Shader{{Input: testkit.Read(t, testkit.Root(t)+"/examples/shaders/mesh.hlsl")}}
	linked, err := passes.Link(t.Context(), shaders, passes.Options{Emit: "spirv", VulkanVersion: "1.1"})
	if err != nil {
		t.Fatal(err)
	}
	requireVersion(t, linked.Vertex, "1.1")
	requireVersion(t, linked.Pixel, "1.1")
}

func TestBadVersionIsAUsageError(t *testing.T) {
	for _, version := range []string{"1.0", "1.5", "1", "vulkan1.1", "1.10"} {
		_, err := passes.Lower(t.Context(), discardingIR("spirv-unknown-vulkan"), passes.Options{Emit: "spirv", VulkanVersion: version})
		if !errors.Is(err, passes.ErrUsage) || !strings.Contains(err.Error(), "vulkanVersion must be") {
			t.Errorf("%q gives %v", version, err)
		}
	}
}
