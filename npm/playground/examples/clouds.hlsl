// Any of your shaders can be included by its name.
#include "noise.hlsli"

float2 resolution;
float time;

float4 main(float4 position : SV_Position) : SV_Target {
  float2 p = 3 * position.xy / resolution.y;
  float density = 0;
  for (int octave = 0; octave < 5; octave++)
    density += Noise(p * (1 << octave) + float2(0.3 * time * (octave + 1), 0)) / (2 << octave);
  return float4(lerp(float3(0.25, 0.5, 0.9), 1, smoothstep(0.4, 0.75, density)), 1);
}
