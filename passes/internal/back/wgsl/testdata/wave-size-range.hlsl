// dxil: -T cs_6_8
RWStructuredBuffer<uint> Out : register(u0);
[WaveSize(4, 16, 16)] [numthreads(128, 1, 1)]
void main() { Out[0] = WaveGetLaneCount(); }

/* [
  {
    "only": ["spirv", "wgsl"],
    "job": {
      "resources": [{"name": "Out", "kind": "RWStructuredBuffer", "dx": {"register": 0}, "count": 1}],
      "expect": [{"name": "Out", "data": [8]}]
    }
  }
] */
