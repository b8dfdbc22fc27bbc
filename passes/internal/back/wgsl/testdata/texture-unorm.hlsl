// dxil: -T cs_6_0
RWTexture2D<unorm float> Image : register(u0);
RWTexture2D<snorm float> Signed : register(u1);
[numthreads(3, 1, 1)]
void main(uint t : SV_GroupIndex) { Image[uint2(t, 0)] = Signed[uint2(t, 0)] = t * 1.75 - 1.5; }

/* [
  {
    "only": ["wgsl"],
    "job": {
      "resources": [
        {
          "name": "Image",
          "kind": "RWTexture2D",
          "dx": {"register": 0},
          "format": "Float32",
          "data": [9, 9, 9],
          "channels": 1,
          "size": [3, 1]
        },
        {
          "name": "Signed",
          "kind": "RWTexture2D",
          "dx": {"register": 1},
          "format": "Float32",
          "data": [9, 9, 9],
          "channels": 1,
          "size": [3, 1]
        }
      ],
      "expect": [{"name": "Image", "data": [0, 0.25, 1]}, {"name": "Signed", "data": [-1, 0.25, 1]}]
    }
  }
] */
