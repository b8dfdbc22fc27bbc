// dxc -T lib_6_3 rays.hlsl -Fo rays-6.3.dxil
// dxc -T lib_6_6 rays.hlsl -Fo rays-6.6.dxil
RWStructuredBuffer<uint> Out : register(u0);
RaytracingAccelerationStructure Scene;
cbuffer Material : register(b0, space1) { uint factor; float2 offsets; };
StructuredBuffer<uint> Direct : register(t0, space1), Table[2] : register(t2, space1);

GlobalRootSignature global = {"UAV(u0), SRV(t0)"};
LocalRootSignature local = {"RootConstants(num32BitConstants = 3, b0, space = 1), SRV(t0, space = 1), "
                            "DescriptorTable(SRV(t1, space = 1, numDescriptors = 3))"};
SubobjectToExportsAssociation users = {"local", "shade;boxes"};
ProceduralPrimitiveHitGroup boxes = {"any", "closest", "intersect"};
RaytracingShaderConfig sizes = {48, 12};
RaytracingPipelineConfig depth = {2};

struct Data { float2x3 m; bool seen; uint sums[2]; };
struct Hit { float3 normal; };

[shader("raygeneration")]
void generate() {
  uint i = DispatchRaysIndex().x;
  Data d = {float2x3(1, 2, 3, 4, 5, 6), false, 0, 0};
  CallShader(i, d);
  Out[3 * i] = d.sums[0];
  Out[3 * i + 1] = d.sums[1];
  Out[3 * i + 2] = d.m._12 + d.seen;
}

[shader("callable")]
void shade(inout Data d) {
  d.sums[0] = factor * d.m._21 + offsets.y;
  d.sums[1] = Direct[0] + Table[factor % 2][0];
  d.m._12 *= 10;
  d.seen = true;
}

void reject(inout Data d) {
  d.seen = true;
  IgnoreHit();
}

[shader("intersection")]
void intersect() {
  Hit h = {mul(ObjectToWorld3x4(), float4(ObjectRayOrigin(), 1))};
  for (float t = RayTMin(); t < RayTCurrent() && !ReportHit(t, factor, h); t++) {}
}

[shader("anyhit")]
void any(inout Data d, Hit h) {
  for (uint i = 0; i < factor; i++)
    if (h.normal[i % 3] < 0) reject(d);
  if (HitKind() == 3) AcceptHitAndEndSearch();
}

[shader("closesthit")]
void closest(inout Data d, Hit h) {
  RayDesc ray = {WorldRayOrigin(), 0, h.normal, 100};
  TraceRay(Scene, RayFlags(), 255, 0, 1, InstanceID(), ray, d);
  d.sums[PrimitiveIndex() % 2] += WorldToObject4x3()[InstanceIndex() % 4].y;
}

[shader("miss")]
void miss(inout Data d) { d.m[1] = WorldRayDirection() * DispatchRaysDimensions(); }
