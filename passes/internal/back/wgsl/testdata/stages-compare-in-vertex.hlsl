// dxil: -T ps_6_0
// vs.dxil: -T vs_6_0 -E vertex
Texture2D<float> Shadow : register(t1);
SamplerComparisonState Less : register(s2);
float4 cover(uint id) { return float4(id == 1 ? 3 : -1, id == 2 ? -3 : 1, 0.5, 1); }
float4 vertex(uint id : SV_VertexID, out float lit : LIT) : SV_Position {
  lit = Shadow.SampleCmpLevelZero(Less, 0.5, 0.25);
  return cover(id);
}
float4 main(float lit : LIT) : SV_Target { return lit + Shadow.Load(0); }

/* [
  {
    "job": {
      "draw": {"vertices": 3, "target": {"name": "Target", "format": "Float32", "channels": 4, "size": [1, 1]}},
      "resources": [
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
        }
      ],
      "expect": [{"name": "Target", "data": [1.5, 1.5, 1.5, 1.5], "rule": "epsilon", "tolerance": 0.001}]
    }
  },
  {"unlinked": true, "refused": {"webgpu": "declare Shadow at group 0, binding 129 in two ways"}}
] */
