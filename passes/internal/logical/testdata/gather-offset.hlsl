// dxil: -T cs_6_0
// vk.ll: compute -O3
// An offset has six bits: 65 is 1, and 63 is -1.
Texture2D<float> Image : register(t1);
SamplerState Edge : register(s2);
StructuredBuffer<int2> In : register(t3);
RWStructuredBuffer<float> Out : register(u0);
[numthreads(2, 1, 1)]
void main(uint t : SV_GroupIndex) { Out[t] = Image.GatherRed(Edge, float2(0.5, 0.5), In[t]).w; }

/* [
  {
    "job": {
      "resources": [
        {
          "name": "Image",
          "kind": "Texture2D",
          "dx": {"register": 1},
          "format": "Float32",
          "data": [1, 2, 3, 4, 5, 6],
          "channels": 1,
          "size": [6, 1]
        },
        {"name": "Edge", "kind": "SamplerState", "dx": {"register": 2}, "sampler": {"address": "clamp"}},
        {"name": "In", "kind": "StructuredBuffer", "dx": {"register": 3}, "format": "Int32", "data": [65, 0, 63, 0]},
        {"name": "Out", "kind": "RWStructuredBuffer", "dx": {"register": 0}, "format": "Float32", "count": 2}
      ],
      "expect": [{"name": "Out", "data": [4, 2]}]
    }
  }
] */
