// dxil: -T cs_6_0
Texture2D<float> Depth : register(t1);
SamplerState Point : register(s2);
RWStructuredBuffer<float> Out : register(u0);
[numthreads(1, 1, 1)]
void main() { Out[0] = Depth.SampleLevel(Point, float2(0.75, 0.5), 0); }

/* [
  {"has": {"wgsl": ["'sampleType':'float'"]}},
  {
    "only": ["wgsl"],
    "options": {"wgsl": {"sampleTypes": {"t1": "unfilterable-float"}}},
    "has": {"wgsl": ["unfilterable-float", "non-filtering"]},
    "job": {
      "resources": [
        {
          "name": "Depth",
          "kind": "Texture2D",
          "dx": {"register": 1},
          "format": "Float32",
          "data": [0.25, 0.75],
          "channels": 1,
          "size": [2, 1]
        },
        {"name": "Point", "kind": "SamplerState", "dx": {"register": 2}, "sampler": {"address": "clamp"}},
        {"name": "Out", "kind": "RWStructuredBuffer", "dx": {"register": 0}, "format": "Float32", "count": 1}
      ],
      "expect": [{"name": "Out", "data": [0.75]}]
    }
  },
  {
    "only": ["wgsl"],
    "options": {"wgsl": {"sampleTypes": {"Depth": "unfilterable-float"}}},
    "refused": {"webgpu": "cannot filter a depth texture"},
    "job": {
      "resources": [
        {
          "name": "Depth",
          "kind": "Texture2D",
          "dx": {"register": 1},
          "format": "Float32",
          "data": [0.25, 0.75],
          "channels": 1,
          "size": [2, 1]
        },
        {"name": "Point", "kind": "SamplerState", "dx": {"register": 2}, "sampler": {"address": "clamp", "magFilter": "linear"}},
        {"name": "Out", "kind": "RWStructuredBuffer", "dx": {"register": 0}, "format": "Float32", "count": 1}
      ],
      "expect": [{"name": "Out", "data": [0.75]}]
    }
  }
] */
