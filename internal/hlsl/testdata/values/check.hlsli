#pragma once
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<int> In : register(t0);

#define CHECK(...) Out[__COUNTER__] = all(__VA_ARGS__) ? 1 : __LINE__
#define NEAR(a, b) (abs((a) - (b)) <= 0.001 * max(abs(b), 1))
#define MAIN [numthreads(1, 1, 1)] void main()
