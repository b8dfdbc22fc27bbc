// dxil: -T cs_6_6
// vk.ll: compute -O3
// From model 6.6, a quad is two by two threads.
RWStructuredBuffer<uint> Out : register(u0);
[numthreads(4, 4, 1)]
void main(uint3 id : SV_DispatchThreadID, uint3 group : SV_GroupID, uint flat : SV_GroupIndex) {
  Out[group.x * 16 + flat] = QuadReadAcrossX(id.x) * 100 + QuadReadAcrossY(flat);
}

/* [
  {
    "snapshot": true,
    "only": ["executor", "wgsl"],
    "job": {
      "groups": [2],
      "resources": [{"name": "Out", "kind": "RWStructuredBuffer", "dx": {"register": 0}, "count": 32}],
      "expect": [
        {
          "name": "Out",
          "data": [
            104, 5, 306, 207, 100, 1, 302, 203, 112, 13, 314, 215, 108, 9, 310, 211, 504, 405, 706, 607, 500, 401, 702, 603,
            512, 413, 714, 615, 508, 409, 710, 611
          ]
        }
      ]
    }
  },
  {"has": {"spirv": ["DerivativeGroupQuads"]}}
] */
