// dxil: -T cs_6_0
globallycoherent RWStructuredBuffer<uint> Out : register(u0);
[numthreads(1, 1, 1)]
void main(uint3 group : SV_GroupID) { Out[1 + group.x] = 7; DeviceMemoryBarrier(); InterlockedAdd(Out[0], 1); }

/* [
  {"refused": {"wgsl": "lacks a barrier across groups"}},
  {
    "options": {"accept": ["coherence"]},
    "job": {
      "groups": [2],
      "resources": [{"name": "Out", "kind": "RWStructuredBuffer", "dx": {"register": 0}, "count": 3}],
      "expect": [{"name": "Out", "data": [2, 7, 7]}]
    }
  }
] */
