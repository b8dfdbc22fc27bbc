// dxil: -T cs_6_2 -denorm preserve
StructuredBuffer<float> In : register(t1);
RWStructuredBuffer<float> Out : register(u0);
[numthreads(1, 1, 1)]
void main() { Out[0] = In[0] * In[1]; Out[1] = In[2] * In[3]; Out[2] = In[2] > 0; Out[3] = In[2]; }

/* [
  {"has": {"spirv": ["DenormPreserve 32", "shaderDenormPreserveFloat32"]}, "refused": {"wgsl": "lacks -denorm preserve"}},
  {
    "only": ["executor"],
    "job": {
      "resources": [
        {
          "name": "In",
          "kind": "StructuredBuffer",
          "dx": {"register": 1},
          "format": "Float32",
          "data": ["0x80800000", 0.5, "0x00400000", 1024]
        },
        {"name": "Out", "kind": "RWStructuredBuffer", "dx": {"register": 0}, "count": 4}
      ],
      "expect": [{"name": "Out", "data": ["0x80400000", "0x05000000", "0x3f800000", "0x00400000"]}]
    }
  }
] */
