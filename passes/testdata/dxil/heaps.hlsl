// dxc -T cs_6_6 heaps.hlsl -Fo heaps.dxil
RWStructuredBuffer<float> Out : register(u0);
Texture2DMS<float> Samples : register(t0);
StructuredBuffer<float> Unbounded[] : register(t1);

[numthreads(2, 1, 1)]
void main(uint i : SV_GroupIndex) {
  Texture2D<float> picture = ResourceDescriptorHeap[NonUniformResourceIndex(1 - i)];
  SamplerState filter = SamplerDescriptorHeap[0];
  Out[i] = picture.SampleLevel(filter, 0.5, 0);
  Out[2 + i] = Unbounded[NonUniformResourceIndex(i)][0];
  uint width, height, count;
  Samples.GetDimensions(width, height, count);
  Out[4 + i] = Samples.Load(int2(0, 0), 3 * i) + count;
}
