// dxil: -T cs_6_0
// Lavapipe crashes on a sparse read of an image that is not sparse, so that form is only validated.
Texture2D<float> Image : register(t1);
SamplerState Linear : register(s2);
RWTexture2D<float> Texels : register(u3);
RWStructuredBuffer<float> Out : register(u0);
[numthreads(1, 1, 1)]
void main() {
  uint status[4];
  Out[0] = Image.SampleLevel(Linear, 0.5, 0, 0, status[0]) + Image.Load(0, 0, status[1]) + Image.Gather(Linear, 0.5, 0, status[2]).x;
  Out[1] = Texels.Load(0, status[3]);
  [unroll] for (uint i = 0; i < 4; i++) Out[2] += CheckAccessFullyMapped(status[i]);
}

/* [
  {
    "has": {
      "spirv": [
        "OpImageSparseSampleExplicitLod", "OpImageSparseFetch", "OpImageSparseGather", "OpImageSparseRead",
        "shaderResourceResidency"
      ]
    }
  },
  {
    "options": {"accept": ["residency"]},
    "lacks": {"spirv": ["Sparse"]},
    "job": {
      "resources": [
        {
          "name": "Image",
          "kind": "Texture2D",
          "dx": {"register": 1},
          "format": "Float32",
          "data": [2],
          "channels": 1,
          "size": [1, 1]
        },
        {"name": "Linear", "kind": "SamplerState", "dx": {"register": 2}, "sampler": {"address": "clamp"}},
        {
          "name": "Texels",
          "kind": "RWTexture2D",
          "dx": {"register": 3},
          "format": "Float32",
          "data": [5],
          "channels": 1,
          "size": [1, 1]
        },
        {"name": "Out", "kind": "RWStructuredBuffer", "dx": {"register": 0}, "format": "Float32", "count": 3}
      ],
      "expect": [{"name": "Out", "data": [6, 5, 4]}]
    }
  }
] */
