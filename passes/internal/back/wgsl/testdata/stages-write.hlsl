// dxil: -T ps_6_0
// vs.dxil: -T vs_6_0 -E vertex
RWStructuredBuffer<float4> Data : register(u1);
float4 vertex(uint id : SV_VertexID) : SV_Position { return Data[id]; }
float4 main() : SV_Target { return Data[3] = 1; }

/* [{"refused": {"wgsl": "a vertex shader reads while the pixel shader writes it"}}] */
