// dxil: -T cs_6_0
// A store is one write of all four channels, whatever the texture declares.
RWTexture2D<float> Image : register(u0);
[numthreads(1, 1, 1)]
void main() { Image[uint2(0, 0)] = 5; }

/* [
  {"lacks": {"spirv": ["OpImageRead", "ReadWithoutFormat"]}, "has": {"wgsl": ["write-only"]}},
  {
    "only": ["executor", "wgsl"],
    "options": {"storageFormats": {"Image": "rgba32float"}},
    "job": {
      "resources": [
        {
          "name": "Image",
          "kind": "RWTexture2D",
          "dx": {"register": 0},
          "format": "Float32",
          "data": [1, 2, 3, 4],
          "channels": 4,
          "size": [1, 1]
        }
      ],
      "expect": [{"name": "Image", "data": [5, 5, 5, 5]}]
    }
  },
  {
    "only": ["wgsl"],
    "refused": {"webgpu": "set storageFormats to rgba32float"},
    "job": {
      "resources": [
        {
          "name": "Image",
          "kind": "RWTexture2D",
          "dx": {"register": 0},
          "format": "Float32",
          "data": [1, 2, 3, 4],
          "channels": 4,
          "size": [1, 1]
        }
      ],
      "expect": [{"name": "Image", "data": [5, 5, 5, 5]}]
    }
  }
] */
