// dxil: -T cs_6_0
StructuredBuffer<float> In : register(t1);
RWStructuredBuffer<uint> Out : register(u0);
[numthreads(1, 1, 1)]
void main() {
  precise float product = In[0] * -0.0, sum = In[1] + 0.0;
  Out[0] = asuint(product);
  Out[1] = asuint(sum);
}

/* [
  {
    "job": {
      "resources": [
        {"name": "In", "kind": "StructuredBuffer", "dx": {"register": 1}, "format": "Float32", "data": [2, -0.0]},
        {"name": "Out", "kind": "RWStructuredBuffer", "dx": {"register": 0}, "data": [7, 7]}
      ],
      "expect": [{"name": "Out", "data": ["0x80000000", 0]}]
    }
  }
] */
