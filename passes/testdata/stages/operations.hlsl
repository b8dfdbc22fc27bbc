// dxc -T cs_6_7 -E cs operations.hlsl -Fo operations-cs.dxil
// dxc -T ps_6_7 -E ps operations.hlsl -Fo operations-ps.dxil
RWStructuredBuffer<uint> Out : register(u0);
Texture2D<float> Image : register(t0);
SamplerState Sampler : register(s0);

[noinline] uint triple(uint x, inout uint calls) {
  calls++;
  return 3 * x;
}

[numthreads(2, 1, 1)]
void cs(uint i : SV_GroupIndex) {
  uint calls = 10;
  Out[i] = triple(i + 1, calls) + triple(100, calls);
  Out[2 + i] = calls;
  // Only four bits of an offset count.
  Out[4 + i] = Image.SampleLevel(Sampler, float2(0.375, 0.5), 0, int2(i == 0 ? 2 : 15, 0));
  RWStructuredBuffer<uint> counted = ResourceDescriptorHeap[1];
  counted[counted.IncrementCounter()] = 8;
}

float4 ps(nointerpolation float2 corners[2] : CORNERS, nointerpolation uint i : INDEX) : SV_Target {
  Out[0] = GetRenderTargetSampleCount();
  Out[1] = 16 * GetRenderTargetSamplePosition(1).x;
  return float4(GetAttributeAtVertex(corners[i], 2), corners[0]);
}
