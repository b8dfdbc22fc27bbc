// Each macro picks one thing that cannot be converted. origin_test.go compiles them, and looks for the comment on the line.
#include "helpers.h"

#ifndef WIDTH
#define WIDTH 4
#endif

RWStructuredBuffer<float> Out : register(u0);
RWStructuredBuffer<uint> Counts : register(u1);
#if defined(UNBOUNDED)
RWStructuredBuffer<float> Many[] : register(u0, space1);
#elif defined(FAR_SPACE)
StructuredBuffer<float> Far : register(t0, space7);
#elif defined(RAY_QUERY)
RaytracingAccelerationStructure Scene : register(t0);
#elif defined(TEXTURE_ATOMIC)
RWTexture2D<uint> Image : register(u2);
#elif defined(VARIABLE)
groupshared float Tile[16]; // here: variable
#elif defined(FIRST_USE)
groupshared float Tile[9000];
#endif

#if defined(FUNCTION)
[WaveSize(32)]
#endif
[numthreads(WIDTH, 4, 1)]
void main(uint3 id : SV_DispatchThreadID) { // here: function
  float x = Out[id.x];
  for (uint i = 0; i < Counts[0]; i++) {
    x += Out[i];
  }
  if (x > 1) {
#if defined(DOUBLE)
    x = (float)((double)x * (double)x + 0.1L); // here: double
#elif defined(INCLUDED)
    x = Sharpen(x);
#elif defined(UNBOUNDED)
    x = Many[id.y][0]; // here: unbounded
#elif defined(FAR_SPACE)
    x = Far[id.y]; // here: far_space
#elif defined(DERIVATIVE)
    x = ddx(x); // here: derivative
#elif defined(RAY_QUERY)
    RayQuery<RAY_FLAG_NONE> query; // here: ray_query
    RayDesc ray = {float3(x, 0, 0), 0, float3(0, 0, 1), 9};
    query.TraceRayInline(Scene, 0, 255, ray);
    x = query.Proceed();
#elif defined(TEXTURE_ATOMIC)
    InterlockedAdd(Image[id.xy], 1); // here: texture_atomic
#elif defined(VARIABLE) || defined(FIRST_USE)
    Tile[id.x] = x; // here: first_use
    x = Tile[id.y];
#elif defined(FUNCTION)
    x = WaveActiveSum(x);
#endif
  }
  Out[id.x] = x;
}
