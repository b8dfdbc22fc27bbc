// dxil: -T cs_6_2 -enable-16bit-types
RWStructuredBuffer<half2> Out : register(u0);
RWTexture2D<half> Image : register(u1);
[numthreads(2, 1, 1)]
void main(uint t : SV_GroupIndex) { Out[t] = Out[t].yx * 2; Image[uint2(t, 0)] = Out[t].x; }

/* [
  {
    "only": ["wgsl"],
    "has": {"wgsl": ["shader-f16", "r32float, write"]},
    "job": {
      "resources": [
        {"name": "Out", "kind": "RWStructuredBuffer", "dx": {"register": 0}, "format": "Float16", "data": [1, 2.5, -3, 4]},
        {
          "name": "Image",
          "kind": "RWTexture2D",
          "dx": {"register": 1},
          "format": "Float32",
          "data": [0, 0],
          "channels": 1,
          "size": [2, 1]
        }
      ],
      "expect": [{"name": "Out", "data": [5, 2, 8, -6]}, {"name": "Image", "data": [5, 8]}]
    }
  },
  {
    "only": ["wgsl"],
    "options": {"wgsl": {"halfAsFloat": true}},
    "lacks": {"wgsl": ["f16"]},
    "job": {
      "resources": [
        {"name": "Out", "kind": "RWStructuredBuffer", "dx": {"register": 0}, "format": "Float16", "data": [1, 2.5, -3, 4]},
        {
          "name": "Image",
          "kind": "RWTexture2D",
          "dx": {"register": 1},
          "format": "Float32",
          "data": [0, 0],
          "channels": 1,
          "size": [2, 1]
        }
      ],
      "expect": [{"name": "Out", "data": [5, 2, 8, -6]}, {"name": "Image", "data": [5, 8]}]
    }
  }
] */
