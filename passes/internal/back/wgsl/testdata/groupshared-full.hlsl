// dxil: -T cs_6_0
// vk.ll: compute -O3
// All 32 KB are taken, by variables that WebGPU would pad, and the loop needs a vote of the group.
RWStructuredBuffer<uint> Out : register(u0);
groupshared uint first;
groupshared float middle[8190];
groupshared uint last;
[numthreads(2, 1, 1)]
void main(uint t : SV_GroupIndex) {
  if (t == 0) { first = Out[3]; last = 0; }
  GroupMemoryBarrierWithGroupSync();
  for (uint i = 0; i < Out[2]; i++) {
    middle[8188 + t] = i + t;
    InterlockedAdd(last, 1);
    GroupMemoryBarrierWithGroupSync();
    Out[t] += first + last + middle[8189 - t];
    GroupMemoryBarrierWithGroupSync();
  }
}

/* [
  {
    "job": {
      "resources": [{"name": "Out", "kind": "RWStructuredBuffer", "dx": {"register": 0}, "data": [0, 0, 3, 100]}],
      "expect": [{"name": "Out", "data": [318, 315, 3, 100]}]
    }
  }
] */
