// dxil: -T ps_6_0
float4 main(uint s : SV_SampleIndex, uint coverage : SV_Coverage) : SV_Target { return s + coverage; }

/* [
  {"refused": {"spirv": "only the bit of that sample", "wgsl": "only the bit of that sample"}},
  {"options": {"accept": ["sampleCoverage"]}}
] */
