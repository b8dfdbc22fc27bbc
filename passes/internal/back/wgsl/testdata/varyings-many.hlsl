// dxil: -T ps_6_0
// vk.ll: pixel -O3
// vs.dxil: -T vs_6_0 -E vertex
// Twenty scalars are more than WebGPU has locations.
struct Scalars {
  float v0 : V0; float v1 : V1; float v2 : V2; float v3 : V3; float v4 : V4;
  float v5 : V5; float v6 : V6; float v7 : V7; float v8 : V8; float v9 : V9;
  float v10 : V10; float v11 : V11; float v12 : V12; float v13 : V13; float v14 : V14;
  float v15 : V15; float v16 : V16; float v17 : V17; float v18 : V18; float v19 : V19;
};
float4 cover(uint id) { return float4(id == 1 ? 3 : -1, id == 2 ? -3 : 1, 0.5, 1); }
#ifndef __spirv__
Scalars vertex(uint id : SV_VertexID, out float4 p : SV_Position) {
  p = cover(id);
  Scalars s = { 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19 };
  return s;
}
#endif
float4 main(Scalars s) : SV_Target {
  return float4(s.v0 + s.v1 + s.v2 + s.v3 + s.v4, s.v5 + s.v6 + s.v7 + s.v8 + s.v9,
    s.v10 + s.v11 + s.v12 + s.v13 + s.v14, s.v15 + s.v16 + s.v17 + s.v18 + s.v19);
}

/* [
  {
    "job": {
      "draw": {"vertices": 3, "target": {"name": "Target", "format": "Float32", "channels": 4, "size": [1, 1]}},
      "resources": [],
      "expect": [{"name": "Target", "data": [10, 35, 60, 85], "rule": "epsilon", "tolerance": 0.001}]
    }
  }
] */
