// dxil: -T cs_6_0
// Each result needs the operations as they are written.
StructuredBuffer<float> In : register(t1);
RWStructuredBuffer<float> Out : register(u0);
[numthreads(1, 1, 1)]
void main() {
  precise float rounded = (In[0] + 8388608.0) - 8388608.0;
  precise float lost = In[2] - ((In[1] + In[2]) - In[1]);
  precise float unfused = mad(In[3], In[3], -In[4]);
  precise float summed = dot(float2(In[3], -1), float2(In[3], In[4]));
  Out[0] = rounded; Out[1] = lost; Out[2] = unfused; Out[3] = summed;
}

/* [
  {
    "has": {"spirv": ["NoContraction"]},
    "lacks": {"spirv": ["OpDot"]},
    "job": {
      "resources": [
        {
          "name": "In",
          "kind": "StructuredBuffer",
          "dx": {"register": 1},
          "format": "Float32",
          "data": [3.25, 33554432, 1, 4097, 16785408]
        },
        {"name": "Out", "kind": "RWStructuredBuffer", "dx": {"register": 0}, "format": "Float32", "count": 4}
      ],
      "expect": [{"name": "Out", "data": [3, 1, 0, 0]}]
    }
  }
] */
