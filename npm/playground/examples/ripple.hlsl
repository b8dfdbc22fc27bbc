// dxc -T ps_6_0 ripple.hlsl -Fo ripple.dxil
cbuffer Ripple : register(b0) { float strength; float phase; float3 tint; };
Texture2D Picture : register(t0);
SamplerState Filter : register(s0);

float4 main(float2 uv : TEXCOORD0) : SV_Target {
  float2 away = uv - 0.5;
  uv += 0.05 * strength * away * sin(40 * length(away) - phase);
  return float4(Picture.Sample(Filter, uv).rgb * tint, 1);
}
