// dxil: -T ps_6_0
// npm/test/draws.test.js draws this with four samples.
RWStructuredBuffer<float> Out : register(u0);
RWStructuredBuffer<uint> Count : register(u1);
float4 main(uint unused : SV_SampleIndex) : SV_Target { InterlockedAdd(Count[0], 1); Out[0] = 1; return 1; }

/* [{"has": {"spirv": ["BuiltIn SampleId", "sampleRateShading"], "wgsl": ["sample_index"]}}] */
