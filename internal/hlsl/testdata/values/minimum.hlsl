// -T cs_6_0
#include "check.hlsli"
struct Small { min16float a; };
cbuffer Constants : register(b0) { float first; min16float second; Small third; float fourth; min16float fifth; };
MAIN { CHECK(float4(second, third.a, fourth, fifth) == float4(4, 8, 9, 12)); }
