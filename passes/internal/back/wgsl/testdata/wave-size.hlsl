// dxil: -T cs_6_6
RWStructuredBuffer<uint> Out : register(u0);
[WaveSize(8)] [numthreads(4, 2, 2)]
void main(uint3 at : SV_GroupThreadID, uint flat : SV_GroupIndex) { Out[flat] = WaveActiveSum(1u) * 1000 + at.z * 100 + at.y * 10 + at.x; }

/* [
  {
    "has": {
      "spirv": ["subgroupSizeControl"],
      "wgsl": ["@workgroup_size(16, 1, 1) @subgroup_size(8)", "subgroup-size-control", "'groupSize':[4,2,2]"]
    },
    "job": {
      "resources": [{"name": "Out", "kind": "RWStructuredBuffer", "dx": {"register": 0}, "count": 16}],
      "expect": [
        {
          "name": "Out",
          "data": [8000, 8001, 8002, 8003, 8010, 8011, 8012, 8013, 8100, 8101, 8102, 8103, 8110, 8111, 8112, 8113]
        }
      ]
    }
  }
] */
