// dxil: -T ps_6_0
// vs.dxil: -T vs_6_0 -E vertex
// Direct3D would not link these, but nextStage does, by semantic.
float4 cover(uint id) { return float4(id == 1 ? 3 : -1, id == 2 ? -3 : 1, 0.5, 1); }
void vertex(uint id : SV_VertexID, out float4 a : A, out float4 b : B, out float4 p : SV_Position) { a = 1; b = 2; p = cover(id); }
float4 main(float4 b : B) : SV_Target { return b; }

/* [
  {
    "job": {
      "draw": {"vertices": 3, "target": {"name": "Target", "format": "Float32", "channels": 4, "size": [1, 1]}},
      "resources": [],
      "expect": [{"name": "Target", "data": [2, 2, 2, 2], "rule": "epsilon", "tolerance": 0.001}]
    }
  },
  {"unlinked": true, "refused": {"webgpu": "reads B0 where the vertex shader writes A0"}}
] */
