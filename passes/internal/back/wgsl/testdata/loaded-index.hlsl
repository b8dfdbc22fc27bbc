// dxil: -T cs_6_0
// vk.ll: compute -O1
// An index that was loaded keeps its value when its memory changes, in each kind of memory and across a barrier.
RWStructuredBuffer<uint> Out : register(u0);
groupshared uint links[4];
[numthreads(1, 1, 1)]
void main(uint t : SV_GroupIndex) {
  uint own[4];
  for (uint i = 0; i < 4; i++) links[i] = own[i] = Out[i];
  uint head = Out[t];
  Out[t] = Out[head];
  Out[head] = 99;
  uint child = own[t];
  own[t] = own[child];
  own[child] = 77;
  uint next = links[t];
  links[t] = links[next];
  GroupMemoryBarrierWithGroupSync();
  links[next] = 55;
  for (uint j = 0; j < 4; j++) { Out[4 + j] = own[j]; Out[8 + j] = links[j]; }
}

/* [
  {
    "snapshot": true,
    "job": {
      "resources": [{"name": "Out", "kind": "RWStructuredBuffer", "dx": {"register": 0}, "data": [2, 0, 3, 1, 0, 0, 0, 0, 0, 0, 0, 0]}],
      "expect": [{"name": "Out", "data": [3, 0, 99, 1, 3, 0, 77, 1, 3, 0, 55, 1]}]
    }
  }
] */
