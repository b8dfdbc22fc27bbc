// dxil: -T cs_6_0
Texture2D<float> Depth : register(t1);
SamplerState Point : register(s2);
RWStructuredBuffer<float> Out : register(u0);
[RootSignature("DescriptorTable(SRV(t1), UAV(u0)), StaticSampler(s2, filter = FILTER_MINIMUM_MIN_MAG_MIP_LINEAR)")]
[numthreads(1, 1, 1)]
void main() { Out[0] = Depth.SampleLevel(Point, float2(0.75, 0.5), 0); }

/* [
  {"has": {"spirv": ["'reduction':'minimum'"]}, "refused": {"wgsl": "lacks a filter that takes the minimum"}},
  {"options": {"accept": ["samplerFilter"]}}
] */
