// dxil: -T ps_6_0
// vs.dxil: -T vs_6_0 -E vertex
float4 cover(uint id) { return float4(id == 1 ? 3 : -1, id == 2 ? -3 : 1, 0.5, 1); }
void vertex(uint id : SV_VertexID, precise out float4 p : SV_Position, precise out float rounded : ROUNDED) {
  p = cover(id) * (id + 1);
  rounded = (id * 0.125 + 2.125 + 8388608.0) - 8388608.0;
}
float4 main(nointerpolation float rounded : ROUNDED, float4 p : SV_Position) : SV_Target {
  precise float again = (p.x + 2.25 + 8388608.0) - 8388608.0;
  return float4(rounded, again, 0, 0);
}

/* [
  {
    "has": {"spirv": ["Invariant"], "wgsl": ["@invariant"]},
    "job": {
      "draw": {"vertices": 3, "target": {"name": "Target", "format": "Float32", "channels": 4, "size": [1, 1]}},
      "resources": [],
      "expect": [{"name": "Target", "data": [2, 3, 0, 0]}]
    }
  }
] */
