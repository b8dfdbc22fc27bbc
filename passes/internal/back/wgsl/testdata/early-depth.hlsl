// dxil: -T ps_6_0
RWStructuredBuffer<uint> Out : register(u0);
[earlydepthstencil]
float4 main() : SV_Target { Out[0] = 1; return 1; }

/* [
  {"has": {"spirv": ["EarlyFragmentTests"]}, "refused": {"wgsl": "hidden pixels would write to resources"}},
  {"options": {"accept": ["earlyDepth"]}},
  {"options": {"accept": ["earlydepth"]}, "refused": {"spirv": "did you mean \"earlyDepth\"", "wgsl": "unknown difference"}}
] */
