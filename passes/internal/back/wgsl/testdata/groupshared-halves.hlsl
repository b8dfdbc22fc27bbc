// dxil: -T cs_6_2 -enable-16bit-types
// As floats, these would be twice what Direct3D allows.
groupshared half Shared[16384];
RWStructuredBuffer<float> Out : register(u0);
[numthreads(4, 1, 1)]
void main(uint t : SV_GroupIndex) {
  Shared[16383 - t] = t + 0.5;
  GroupMemoryBarrierWithGroupSync();
  Out[t] = Shared[16380 + t];
}

/* [
  {
    "only": ["wgsl"],
    "options": {"wgsl": {"halfAsFloat": true}},
    "lacks": {"wgsl": ["shader-f16"]},
    "job": {
      "resources": [{"name": "Out", "kind": "RWStructuredBuffer", "dx": {"register": 0}, "format": "Float32", "count": 4}],
      "expect": [{"name": "Out", "data": [3.5, 2.5, 1.5, 0.5]}]
    }
  }
] */
