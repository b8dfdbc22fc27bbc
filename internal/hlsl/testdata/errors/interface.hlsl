// -T cs_6_0
void main() {} // error: needs [numthreads(x, y, z)]


// -T ps_6_0
float4 main(float2 uv) : SV_Target { return 0; } // error: 'uv' needs a semantic


// -T vs_6_0
float4 main(uint i : SV_VertxID) : SV_Position { return 0; } // error: did you mean "SV_VertexID"


// -T ps_6_0
float4 main(uint a : SV_Coverage, uint b : SV_InnerCoverage) : SV_Target { return 0; } // error: but not both


// -T ps_6_0
Texture2D T : register(u0); // error: needs a t register
cbuffer C { float3 v : packoffset(c0.z); }; // error: does not fit in a register
void main() {}


// -T ps_6_0
Texture2D A[2] : register(t0);
Texture2D B : register(t1);
float4 main() : SV_Target { return A[1][(uint2)0] + B[(uint2)0]; } // error: B (t1) overlaps A (t0)


// -T ps_6_0
[RootSignature("CBV(t0)")] // error: CBV takes a b register
void main() {}


// -T ps_6_0
[[vk::bindng(0)]] Texture2D T; // error: did you mean "binding"
void main() {}


// -T cs_6_5
[WaveSize(32)] [numthreads(1, 1, 1)] void main() {} // error: needs shader model 6.6
