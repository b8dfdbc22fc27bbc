// -T cs_6_6 -HV 2018
#include "check.hlsli"

// A parameter keeps the checker from computing these, so that the emitter must.
float2 waves(float2 x) { return float2(sin(x).x, cos(x).y); }
float4 powers(float x) { return float4(exp(x), exp2(x), log(x), log2(x)); }
float4 rounded(float2 x) { return float4(floor(x).x, ceil(x).x, trunc(x).x, round(x).y); }
float3 bounded(float3 x) { return saturate(max(x, -x) / 4); }
int2 least(int2 x, uint2 y) { return int2(min(x, -x).x, min(y, -y).y); }
float weight(float4 x) { return dot(x, 1) / dot(x.xy, x.zw); }

MAIN {
  CHECK(NEAR(waves(float2(0.5, 2)), float2(0.479426, -0.416147)));
  CHECK(NEAR(powers(3), float4(20.085537, 8, 1.098612, 1.584963)));
  CHECK(rounded(float2(-1.5, 2.5)) == float4(-2, -1, -1, 2));
  CHECK(bounded(float3(-1, 2, 8)) == float3(0.25, 0.5, 1));
  CHECK(least(int2(3, 4), uint2(3, 4)) == int2(-3, 4));
  CHECK(NEAR(weight(float4(1, 2, 3, 4)), 10.0 / 11));
}
