// dxc -T cs_6_6 -E main queries.hlsl -Fo queries-main.dxil
RWStructuredBuffer<float> Out : register(u0);
RaytracingAccelerationStructure Scenes[] : register(t0);

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
  RayDesc ray = {float3(i, 0, 0), 0, float3(0, 0, 1), 100};
  RayQuery<RAY_FLAG_SKIP_TRIANGLES> queries[2];
  queries[0].TraceRayInline(Scenes[NonUniformResourceIndex(i)], 0, 255, ray);
  queries[1].TraceRayInline((RaytracingAccelerationStructure)ResourceDescriptorHeap[1], RAY_FLAG_FORCE_OPAQUE, 1, ray);
  while (queries[i % 2].Proceed()) {
    if (queries[i % 2].CandidateProceduralPrimitiveNonOpaque()) queries[i % 2].CommitProceduralPrimitiveHit(i);
    else queries[i % 2].Abort();
  }
  Out[i] = queries[0].CommittedObjectToWorld4x3()[i].z + queries[1].CommittedTriangleBarycentrics().y + queries[1].RayFlags();
}
