// A cbuffer packs into 16-byte rows. Edit it, and watch Resources.
cbuffer Scene : register(b0) {
  float3 Sun;
  float Ambient;
  float2 Range;
  float3 Color;    // does not fit after Range, so it starts a row
  float Gains[3];  // each element starts a row
  uint Count;
};
StructuredBuffer<float4> Normals : register(t1);
RWStructuredBuffer<float4> Lit : register(u2);

[numthreads(4, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  float light = Ambient + saturate(dot(Normals[id.x].xyz, Sun));
  light = clamp(light * Gains[id.x % Count], Range.x, Range.y);
  Lit[id.x] = float4(Color * light, 1);
}
