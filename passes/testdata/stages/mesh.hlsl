// dxc -T as_6_5 -E as mesh.hlsl -Fo mesh-as.dxil
// dxc -T ms_6_5 -E ms mesh.hlsl -Fo mesh-ms.dxil
// dxc -T ps_6_5 -E ps mesh.hlsl -Fo mesh-ps.dxil
RWStructuredBuffer<uint> Out : register(u0);

struct Payload { float3 scale; uint count; uint ids[4]; };
groupshared Payload payload;

[numthreads(4, 1, 1)]
void as(uint i : SV_GroupIndex) {
  if (i == 0) {
    payload.count = 0;
    payload.scale = float3(1, 2, 3);
  }
  GroupMemoryBarrierWithGroupSync();
  InterlockedAdd(payload.count, i);
  payload.ids[i] = 7 * i;
  DispatchMesh(1, 1, 1, payload);
  if (i == 3) Out[2] = 42;
}

struct Vertex { float4 position : SV_Position; float2 shade : SHADE; };
struct Primitive { uint viewport : SV_ViewportArrayIndex; uint tag : TAG; uint layer : SV_RenderTargetArrayIndex; };

[outputtopology("triangle")] [numthreads(3, 1, 1)]
void ms(uint i : SV_GroupIndex, in payload Payload given, out vertices Vertex vertices_[3], out indices uint3 triangles[2],
        out primitives Primitive primitives_[2]) {
  SetMeshOutputCounts(3, 2);
  vertices_[i].position = float4(i == 1 ? 3 : -1, i == 2 ? 3 : -1, 0, 1);
  vertices_[i].shade.y = given.scale.z;
  vertices_[i].shade.x = given.count;
  if (i == 2) return;
  triangles[i] = uint3(0, 1, 2);
  Primitive p = {i, given.ids[i + 1], 2 + i};
  primitives_[i] = p;
}

// The order is not that of the mesh shader.
void ps(uint tag : TAG, float2 shade : SHADE, float4 position : SV_Position, uint layer : SV_RenderTargetArrayIndex) {
  if (all(uint2(position.xy) % 4 == 1)) Out[uint(position.x) / 4] = 1000 * tag + 100 * round(shade.x) + 10 * round(shade.y) + layer;
}
