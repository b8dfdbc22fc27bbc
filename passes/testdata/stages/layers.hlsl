// dxc -T vs_6_0 -E vs layers.hlsl -Fo layers-vs.dxil
// dxc -T gs_6_0 -E gs layers.hlsl -Fo layers-gs.dxil
// dxc -T ps_6_0 -E ps layers.hlsl -Fo layers-ps.dxil
RWStructuredBuffer<uint> Out : register(u0);

struct Vertex {
  float4 position : SV_Position;
  uint layer : SV_RenderTargetArrayIndex;
};

Vertex vs(uint id : SV_VertexID) {
  Vertex v = {float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0, 1), 1};
  return v;
}

struct Placed {
  float4 position : SV_Position;
  uint layer : SV_RenderTargetArrayIndex;
  uint viewport : SV_ViewportArrayIndex;
  uint id : SV_PrimitiveID;
};

void append(inout TriangleStream<Placed> stream, Vertex v, uint instance) {
  Placed p = {v.position, v.layer + 2 * instance, instance, 70 + instance};
  stream.Append(p);
}

[instance(2)] [maxvertexcount(3)]
void gs(triangle Vertex corners[3], uint instance : SV_GSInstanceID, inout TriangleStream<Placed> stream) {
  [loop] for (uint i = 0; i < 3; i++) append(stream, corners[i], instance);
}

void ps(Placed p) {
  if (all(uint2(p.position.xy) % 4 == 1)) Out[uint(p.position.x) / 4] = 1000 * p.id + 10 * p.layer + p.viewport;
}
