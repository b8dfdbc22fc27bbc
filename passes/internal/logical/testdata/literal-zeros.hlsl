// dxil: -T cs_6_0
// vk.ll: compute -O3
// Lavapipe folds a division by a literal zero to 0.
StructuredBuffer<float2> In : register(t1);
RWStructuredBuffer<uint2> Out : register(u0);
[numthreads(1, 1, 1)]
void main() { Out[0] = asuint(In[0] / float2(0, 2)); Out[1] = asuint(In[1] / float2(0, 1)); }

/* [
  {
    "job": {
      "resources": [
        {"name": "In", "kind": "StructuredBuffer", "dx": {"register": 1}, "format": "Float32", "data": [3, 4, -1, 1]},
        {"name": "Out", "kind": "RWStructuredBuffer", "dx": {"register": 0}, "count": 4}
      ],
      "expect": [{"name": "Out", "data": ["0x7f800000", "0x40000000", "0xff800000", "0x3f800000"]}]
    }
  }
] */
