package passes_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/passes"
)

// npm/test/limits.test.js has Dawn judge WebGPU's limits. These are from the table of required limits in Vulkan's specification.
func TestVulkanLimits(t *testing.T) {
	const out = "RWStructuredBuffer<float> Out;"
	for source, want := range map[string]string{
		out + "[numthreads(128, 1, 1)] void main() { Out[0] = 1; }": "null",
		out + "[numthreads(2, 256, 1)] void main() { Out[0] = 1; }": "{maxComputeWorkGroupInvocations:512,maxComputeWorkGroupSize[1]:256}",
		out + `groupshared float3 cells[1025];
			[numthreads(1, 1, 1)] void main(uint i : SV_GroupID) {
				cells[i] = i; Out[0] = cells[i / 2].y;
			}`: "{maxComputeSharedMemorySize:16400}",
		out + `cbuffer C : register(b0, space5) { float4 rows[2000]; };
			[numthreads(1, 1, 1)] void main(uint i : SV_GroupID) {
				Out[0] = rows[i].x;
			}`: "{maxBoundDescriptorSets:6,maxUniformBufferRange:32000}",
		out + `StructuredBuffer<float> In[4]; Texture2D<float> T[17];
			[numthreads(1, 1, 1)] void main(uint i : SV_GroupID) { Out[0] = In[i][0] + T[i].Load(0); }`: "{" +
			"maxPerStageDescriptorSampledImages:17,maxPerStageDescriptorStorageBuffers:5}",
		"struct P { float4 rows[9]; }; [[vk::push_constant]] P p; float4 main() : SV_Target5 { return p.rows[8]; }": "{" +
			"maxFragmentOutputAttachments:6,maxPushConstantsSize:144}",
		"float4 main(float4 v[18] : V) : SV_Target { return v[17]; }": "{maxFragmentInputComponents:72}",
		"float4 main(float4 v[18] : V, out float4 w[17] : W) : SV_Position { w = (float4[17])v; return v[17]; }": "{" +
			"maxVertexInputAttributes:18,maxVertexOutputComponents:72}",
	} {
		if got := asJSON(mustLower(t, []byte(source), passes.Options{Emit: "spirv"}).Limits); got != want {
			t.Errorf("got %s, want %s, for\n%s", got, want, source)
		}
	}
}

func TestFeaturesNameTheRobustnessInUse(t *testing.T) {
	for declaration, want := range map[string]string{
		"static const float4 T[1] = { 1, 2, 3, 4 };": "",
		"StructuredBuffer<float4> T;":                "VK_EXT_robustness2 nullDescriptor robustBufferAccess robustBufferAccess2",
		"Texture1D T;":                               "VK_EXT_robustness2 nullDescriptor robustImageAccess2",
	} {
		source := declaration + "float4 main() : SV_Target { return T[0]; }"
		features := mustLower(t, []byte(source), passes.Options{Emit: "spirv"}).Features
		if !slices.Equal(features, strings.Fields(want)) {
			t.Errorf("with %s, got %q", declaration, features)
		}
	}
}
