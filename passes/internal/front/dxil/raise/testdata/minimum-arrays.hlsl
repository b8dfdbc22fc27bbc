// dxil: -T cs_6_0
// DXC aligns each of these elements to a word.
static const min16int Table[4] = {1, -2, 3, -4};
groupshared min16uint Shared[4];
RWStructuredBuffer<int> Out : register(u0);
[numthreads(4, 1, 1)]
void main(uint t : SV_GroupIndex) {
  min16int own[4] = {5, 6, 7, 8};
  own[t ^ 1] = Table[t];
  Shared[3 - t] = t + 1;
  GroupMemoryBarrierWithGroupSync();
  Out[t] = own[Out[t]];
  Out[4 + t] = Shared[t];
}

/* [
  {
    "job": {
      "resources": [
        {
          "name": "Out",
          "kind": "RWStructuredBuffer",
          "dx": {"register": 0},
          "format": "Int32",
          "data": [1, 0, 3, 3, 0, 0, 0, 0]
        }
      ],
      "expect": [{"name": "Out", "data": [1, -2, 3, 8, 4, 3, 2, 1]}]
    }
  }
] */
