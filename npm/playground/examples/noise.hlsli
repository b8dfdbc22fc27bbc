#pragma once

float Hash(int2 cell) {
  uint bits = cell.x * 374761393u + cell.y * 668265263u;
  bits = (bits ^ bits >> 13) * 1274126177u;
  return (bits >> 8) / 16777216.0;
}

// Blends the random values at the corners of a cell.
float Noise(float2 p) {
  int2 cell = floor(p);
  float2 t = smoothstep(0, 1, frac(p));
  float low = lerp(Hash(cell), Hash(cell + int2(1, 0)), t.x);
  float high = lerp(Hash(cell + int2(0, 1)), Hash(cell + 1), t.x);
  return lerp(low, high, t.y);
}
