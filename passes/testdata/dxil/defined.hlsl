// dxc -T cs_6_0 defined.hlsl -Fo defined.dxil
struct Light { float3 at; int kind; };
cbuffer Scene : register(b2, space1) { uint a; uint2 b; row_major float2x3 m; Light lights[2]; };
RWStructuredBuffer<uint> Data : register(u0);

[numthreads(1, 1, 1)]
void main() {
  uint zero = Data[0], large = Data[1];
  float huge = asfloat(Data[2]), nan = asfloat(Data[3]);
  Data[0] = large / zero;
  Data[1] = 1u << large;
  Data[2] = (int)huge;
  Data[3] = asuint(min(nan, 2.0));
  Data[4] = a + b.y + m[1][2] + lights[1].kind;
}
