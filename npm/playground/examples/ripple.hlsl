// Move the pointer over the canvas, and drop an image on it.
cbuffer Ripple : register(b0) {
  float2 resolution;
  float2 pointer;
  float time;
  float strength;  // Set these two under Values.
  float3 tint;
};
Texture2D Picture : register(t0);
SamplerState Filter : register(s0);

float4 main(float4 position : SV_Position) : SV_Target {
  float2 away = (position.xy - pointer) / resolution.y;
  float wave = sin(40 * length(away) - 5 * time) * exp(-2 * length(away));
  float2 uv = position.xy / resolution + 0.1 * strength * wave * away;
  return float4(Picture.Sample(Filter, uv).rgb * tint, 1);
}
