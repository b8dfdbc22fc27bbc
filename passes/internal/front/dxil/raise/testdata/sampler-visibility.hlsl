// dxil: -T ps_6_0
// vs.dxil: -T vs_6_0 -E vertex
// Each stage has a sampler of its own at s0.
#define ROOT "DescriptorTable(SRV(t1)), " \
  "StaticSampler(s0, filter = FILTER_MIN_MAG_MIP_POINT, visibility = SHADER_VISIBILITY_PIXEL), " \
  "StaticSampler(s0, filter = FILTER_MIN_MAG_MIP_LINEAR, visibility = SHADER_VISIBILITY_VERTEX)"
Texture2D<float> Image : register(t1);
SamplerState Own : register(s0);
float4 cover(uint id) { return float4(id == 1 ? 3 : -1, id == 2 ? -3 : 1, 0.5, 1); }
[RootSignature(ROOT)]
float4 vertex(uint id : SV_VertexID, out float blended : BLENDED) : SV_Position {
  blended = Image.SampleLevel(Own, float2(0.375, 0.5), 0);
  return cover(id);
}
[RootSignature(ROOT)]
float4 main(float blended : BLENDED) : SV_Target { return float4(blended, Image.SampleLevel(Own, float2(0.375, 0.5), 0), 0, 0); }

/* [
  {
    "job": {
      "draw": {"vertices": 3, "target": {"name": "Target", "format": "Float32", "channels": 4, "size": [1, 1]}},
      "resources": [
        {
          "name": "Image",
          "kind": "Texture2D",
          "dx": {"register": 1},
          "format": "Float32",
          "data": [1, 9],
          "channels": 1,
          "size": [2, 1]
        }
      ],
      "expect": [{"name": "Target", "data": [3, 1, 0, 0], "rule": "epsilon", "tolerance": 0.001}]
    }
  },
  {"unlinked": true, "refused": {"webgpu": "in two ways"}}
] */
