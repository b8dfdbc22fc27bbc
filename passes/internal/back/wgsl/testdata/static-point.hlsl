// dxil: -T cs_6_0
Texture2D<float> Depth : register(t1);
SamplerState Point : register(s2);
RWStructuredBuffer<float> Out : register(u0);
[RootSignature("DescriptorTable(SRV(t1), UAV(u0)), StaticSampler(s2, filter = FILTER_MIN_MAG_MIP_POINT)")]
[numthreads(1, 1, 1)]
void main() { Out[0] = Depth.SampleLevel(Point, float2(0.75, 0.5), 0); }

/* [
  {
    "only": ["wgsl"],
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
        {"name": "Out", "kind": "RWStructuredBuffer", "dx": {"register": 0}, "format": "Float32", "count": 1}
      ],
      "expect": [{"name": "Out", "data": [0.75]}]
    }
  },
  {
    "only": ["wgsl"],
    "job": {
      "resources": [
        {
          "name": "Depth",
          "kind": "Texture2D",
          "dx": {"register": 1},
          "format": "Float32",
          "data": [0.25, 0.75],
          "channels": 1,
          "size": [1, 2]
        },
        {"name": "Point", "kind": "SamplerState", "dx": {"register": 2}, "sampler": {"address": "clamp", "magFilter": "linear"}},
        {"name": "Out", "kind": "RWStructuredBuffer", "dx": {"register": 0}, "format": "Float32", "count": 1}
      ],
      "expect": [{"name": "Out", "data": [0.5]}]
    }
  }
] */
