// A textured mesh under one light. The DXIL beside this file comes from DXC:
//   dxc -T vs_6_0 -E vertex mesh.hlsl -Fo mesh.vs.dxil
//   dxc -T ps_6_0 -E pixel mesh.hlsl -Fo mesh.ps.dxil

cbuffer Camera : register(b0) { float4x4 transform; };
cbuffer Light : register(b1) { float3 towardLight; float ambient; };
Texture2D Albedo : register(t0);
SamplerState Filter : register(s0);

struct Varyings {
  float4 position : SV_Position;
  float3 normal : NORMAL;
  float2 uv : TEXCOORD0;
};

Varyings vertex(float3 position : POSITION, float3 normal : NORMAL, float2 uv : TEXCOORD0) {
  Varyings result = { mul(transform, float4(position, 1)), normal, uv };
  return result;
}

float4 pixel(Varyings input) : SV_Target {
  float light = ambient + (1 - ambient) * saturate(dot(normalize(input.normal), towardLight));
  return float4(Albedo.Sample(Filter, input.uv).rgb * light, 1);
}
