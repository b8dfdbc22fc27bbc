// Textured boxes under the sun and the sky.

#include "common.hlsli"

Texture2DArray<float4> Materials : register(t0);
Texture2D<float> ShadowMap : register(t1);
SamplerState LinearWrap : register(s0);
SamplerComparisonState ShadowCompare : register(s1);

struct Vertex {
  float3 position : POSITION;
  float3 normal : NORMAL;
  float2 uv : TEXCOORD;
};

struct Interpolants {
  float4 position : SV_Position;
  float3 normal : NORMAL;
  float2 uv : TEXCOORD0;
  float3 inShadowMap : TEXCOORD1;
};

[RootSignature(SceneRootSignature)]
Interpolants VSMain(Vertex input) {
  float4 world = ObjectToWorld(input.position);
  Interpolants output;
  output.position = mul(worldToCamera, world);
  output.normal = TurnWithObject(input.normal);
  output.uv = input.uv * repeats;
  // A step along the normal keeps a surface out of its own shadow.
  float3 fromSun = mul(worldToShadow, world + float4(output.normal * 0.03, 0)).xyz;
  output.inShadowMap = fromSun * float3(0.5, -0.5, 1) + float3(0.5, 0.5, 0);
  return output;
}

[RootSignature(SceneRootSignature)]
float4 PSMain(Interpolants input) : SV_Target {
  float3 albedo = Materials.Sample(LinearWrap, float3(input.uv, layer)).rgb;
  float unshadowed = ShadowMap.SampleCmpLevelZero(ShadowCompare, input.inShadowMap.xy, input.inShadowMap.z);
  float3 light = SkyColor + SunColor * saturate(dot(input.normal, towardSun)) * unshadowed;
  return float4(albedo * pow(light, 1 / 2.2), 1);
}
