// dxil: -T ps_6_0
// npm/test/draws.test.js draws this with four samples.
RWStructuredBuffer<float> Out : register(u0);
RWStructuredBuffer<uint> Count : register(u1);
float4 main(sample float4 p : SV_Position) : SV_Target {
  uint at;
  InterlockedAdd(Count[0], 1, at);
  Out[at] = p.x;
  return 1;
}

/* [{"has": {"spirv": ["BuiltIn SampleId"], "wgsl": ["sample_index"]}}] */
