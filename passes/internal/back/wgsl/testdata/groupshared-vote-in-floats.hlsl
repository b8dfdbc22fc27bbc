// dxil: -T cs_6_0
// vk.ll: compute -O3
RWStructuredBuffer<uint> Out : register(u0);
groupshared float4 cells[1024];
[numthreads(2, 1, 1)]
void main(uint t : SV_GroupIndex) {
  cells[t] = t + 5;
  for (uint i = 0; i < Out[2]; i++) {
    GroupMemoryBarrierWithGroupSync();
    Out[t] += cells[1 - t].x;
  }
}

/* [
  {
    "lacks": {"wgsl": ["workgroup_vote"]},
    "job": {
      "resources": [{"name": "Out", "kind": "RWStructuredBuffer", "dx": {"register": 0}, "data": [0, 0, 2]}],
      "expect": [{"name": "Out", "data": [12, 10, 2]}]
    }
  }
] */
