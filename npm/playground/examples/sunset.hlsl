// Edit this, and the picture follows. Click a line to see what it becomes.
cbuffer Frame {
  float2 resolution;  // The page fills members of these names.
  float time;
};

float3 Sky(float2 p) {
  float height = saturate(p.y * 1.6);
  float3 color = lerp(float3(1, 0.55, 0.25), float3(0.15, 0.1, 0.4), height);
  float fromSun = length(p - float2(0, 0.16));
  color += float3(1, 0.7, 0.3) * 0.35 * exp(-5 * fromSun);
  return lerp(color, float3(1, 0.95, 0.75), smoothstep(0.125, 0.12, fromSun));
}

float4 main(float4 position : SV_Position) : SV_Target {
  float2 p = (resolution * float2(0.5, 0.6) - position.xy) / resolution.y;
  if (p.y > 0)
    return float4(Sky(p), 1);

  // The sea mirrors the sky, bent by waves that shrink with distance.
  float2 onSea = float2(p.x, 1) / (0.03 - p.y);
  float wave = sin(onSea.y * 9 + time * 2 + sin(onSea.x * 5 + time));
  float2 mirrored = float2(p.x, -p.y) + wave * p.y * float2(0.1, 0.3);
  return float4(Sky(mirrored) * float3(0.8, 0.7, 0.65), 1);
}
