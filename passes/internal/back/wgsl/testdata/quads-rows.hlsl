// dxil: -T cs_6_0
// Before model 6.6, a quad is four threads in a row.
RWStructuredBuffer<uint> Out : register(u0);
[numthreads(4, 4, 1)]
void main(uint3 id : SV_DispatchThreadID, uint3 group : SV_GroupID, uint flat : SV_GroupIndex) {
  Out[group.x * 16 + flat] = QuadReadAcrossX(id.x) * 100 + QuadReadAcrossY(flat);
}

/* [
  {
    "job": {
      "groups": [2],
      "resources": [{"name": "Out", "kind": "RWStructuredBuffer", "dx": {"register": 0}, "count": 32}],
      "expect": [
        {
          "name": "Out",
          "data": [
            102, 3, 300, 201, 106, 7, 304, 205, 110, 11, 308, 209, 114, 15, 312, 213, 502, 403, 700, 601, 506, 407, 704, 605,
            510, 411, 708, 609, 514, 415, 712, 613
          ]
        }
      ]
    }
  }
] */
