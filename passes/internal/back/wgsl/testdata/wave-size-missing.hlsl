// dxil: -T cs_6_6
// Lavapipe has waves of 8.
RWStructuredBuffer<uint> Out : register(u0);
[WaveSize(128)] [numthreads(128, 1, 1)]
void main() { Out[0] = WaveGetLaneCount(); }

/* [
  {"refused": {"webgpu": "needs waves of 128 lanes"}},
  {
    "only": ["wgsl"],
    "options": {"accept": ["waveSize"]},
    "lacks": {"wgsl": ["subgroup-size-control"]},
    "job": {
      "resources": [{"name": "Out", "kind": "RWStructuredBuffer", "dx": {"register": 0}, "count": 1}],
      "expect": [{"name": "Out", "data": [8]}]
    }
  }
] */
