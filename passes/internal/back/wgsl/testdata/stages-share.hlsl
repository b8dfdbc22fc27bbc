// dxil: -T ps_6_0
// vs.dxil: -T vs_6_0 -E vertex
// DXC gives each stage's cbuffer the register b0. The texture is compared in one stage only, and the UAV only read.
cbuffer Object { float4 tint; };
cbuffer Material { float4 albedo; };
Texture2D<float> Shadow : register(t1);
SamplerComparisonState Less : register(s2);
RWStructuredBuffer<float> Data : register(u3);
float4 cover(uint id) { return float4(id == 1 ? 3 : -1, id == 2 ? -3 : 1, 0.5, 1); }
float4 vertex(uint id : SV_VertexID, out float passed : PASSED) : SV_Position {
  passed = tint.x + Shadow.Load(0) + Data[0];
  return cover(id);
}
float4 main(float passed : PASSED) : SV_Target { return float4(passed, albedo.x, Shadow.SampleCmpLevelZero(Less, 0.5, 0.25), Data[1]); }

/* [
  {
    "has": {"spirv": ["Binding 800"], "wgsl": ["@binding(800) var<uniform> Object"]},
    "job": {
      "draw": {"vertices": 3, "target": {"name": "Target", "format": "Float32", "channels": 4, "size": [1, 1]}},
      "resources": [
        {"name": "Object", "kind": "ConstantBuffer", "dx": {"register": 0}, "format": "Float32", "data": [1, 0, 0, 0]},
        {"name": "Material", "kind": "ConstantBuffer", "dx": {"register": 0}, "format": "Float32", "data": [2, 0, 0, 0]},
        {
          "name": "Shadow",
          "kind": "Texture2D",
          "dx": {"register": 1},
          "format": "Float32",
          "data": [0.5],
          "channels": 1,
          "size": [1, 1]
        },
        {
          "name": "Less",
          "kind": "SamplerComparisonState",
          "dx": {"register": 2},
          "sampler": {"address": "clamp", "compare": "less"}
        },
        {"name": "Data", "kind": "RWStructuredBuffer", "dx": {"register": 3}, "format": "Float32", "data": [10, 20]}
      ],
      "expect": [{"name": "Target", "data": [11.5, 2, 1, 20], "rule": "epsilon", "tolerance": 0.001}]
    }
  },
  {"unlinked": true, "refused": {"webgpu": "one stage has Object and the other Material"}}
] */
