// dxil: -T cs_6_0
// vk.ll: compute -O3
// One sampler filters colours, gathers integers, and reads a shadow map that another compares.
Texture2D<float> Colours : register(t1);
Texture2D<uint> Ids : register(t2);
Texture2D<float> Shadow : register(t3);
SamplerState Plain : register(s4);
SamplerComparisonState Less : register(s5);
RWStructuredBuffer<float> Out : register(u0);
[numthreads(1, 1, 1)]
void main() {
  Out[0] = Colours.SampleLevel(Plain, 0.5.xx, 0);
  Out[1] = Ids.Gather(Plain, 0.5.xx).y;
  Out[2] = Shadow.Gather(Plain, 0.5.xx).w;
  Out[3] = Shadow.SampleCmpLevelZero(Less, float2(0.75, 0.5), 0.5);
}

/* [
  {
    "only": ["executor", "wgsl"],
    "has": {"wgsl": ["'type':'filtering'", "'type':'non-filtering'", "'onlyGathers':true"]},
    "job": {
      "resources": [
        {
          "name": "Colours",
          "kind": "Texture2D",
          "dx": {"register": 1},
          "format": "Float32",
          "data": [2, 4],
          "channels": 1,
          "size": [2, 1]
        },
        {
          "name": "Ids",
          "kind": "Texture2D",
          "dx": {"register": 2},
          "format": "UInt32",
          "data": [7, 9],
          "channels": 1,
          "size": [2, 1]
        },
        {
          "name": "Shadow",
          "kind": "Texture2D",
          "dx": {"register": 3},
          "format": "Float32",
          "data": [0.25, 0.75],
          "channels": 1,
          "size": [2, 1]
        },
        {
          "name": "Plain",
          "kind": "SamplerState",
          "dx": {"register": 4},
          "sampler": {"address": "clamp", "minFilter": "linear", "magFilter": "linear"}
        },
        {
          "name": "Less",
          "kind": "SamplerComparisonState",
          "dx": {"register": 5},
          "sampler": {"address": "clamp", "compare": "less"}
        },
        {"name": "Out", "kind": "RWStructuredBuffer", "dx": {"register": 0}, "format": "Float32", "count": 4}
      ],
      "expect": [{"name": "Out", "data": [3, 9, 0.25, 1]}]
    }
  }
] */
