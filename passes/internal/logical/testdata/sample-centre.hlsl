// dxil: -T ps_6_0
// vs.dxil: -T vs_6_0 -E vertex
// npm/test/draws.test.js draws this with four samples.
RWStructuredBuffer<float> Out : register(u0);
RWStructuredBuffer<uint> Count : register(u1);
float4 vertex(uint id : SV_VertexID, out float ramp : RAMP) : SV_Position {
  ramp = id == 1 ? 2 : 0;
  return float4(id == 1 ? 3 : -1, id == 2 ? -3 : 1, id == 1 ? 0.75 : 0.25, 1);
}
float4 main(float ramp : RAMP, float4 p : SV_Position, uint s : SV_SampleIndex) : SV_Target {
  InterlockedAdd(Count[0], 1);
  Out[s] = p.x;
  Out[4 + s] = p.z;
  Out[8 + s] = ramp;
  return 1;
}

/* [{"has": {"spirv": ["Floor"]}}] */
