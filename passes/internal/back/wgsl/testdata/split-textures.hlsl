// dxil: -T cs_6_0
RWTexture2D<float4> Image : register(u0);
[numthreads(1, 1, 1)]
void main() { Image[uint2(1, 0)] = Image[uint2(0, 0)].wzyx; }

/* [
  {"only": ["wgsl"], "has": {"wgsl": ["read_write", "texture-formats-tier2"]}, "refused": {"webgpu": "texture-formats-tier2"}},
  {
    "only": ["wgsl"],
    "options": {"wgsl": {"splitStorageTextures": true}},
    "lacks": {"wgsl": ["tier2"]},
    "job": {
      "resources": [
        {
          "name": "Image",
          "kind": "RWTexture2D",
          "dx": {"register": 0},
          "format": "Float32",
          "data": [1, 2, 3, 4, 0, 0, 0, 0],
          "channels": 4,
          "size": [2, 1]
        }
      ],
      "expect": [{"name": "Image", "data": [1, 2, 3, 4, 4, 3, 2, 1]}]
    }
  }
] */
