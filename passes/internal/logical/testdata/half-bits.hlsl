// dxil: -T cs_6_0
// vk.ll: compute -O3
// f32tof16 rounds toward zero, subnormals too, and only an infinity gives one.
StructuredBuffer<float> In : register(t1);
RWStructuredBuffer<uint> Out : register(u0);
[numthreads(12, 1, 1)]
void main(uint t : SV_GroupIndex) { Out[t] = f32tof16(In[t]); }

/* [
  {
    "job": {
      "resources": [
        {
          "name": "In",
          "kind": "StructuredBuffer",
          "dx": {"register": 1},
          "format": "Float32",
          "data": [1.0009, 2047.9, 65519, 1e+30, -1e+30, 6e-05, 8.9e-08, 5e-08, -0.0, "inf", "-inf", "nan"]
        },
        {"name": "Out", "kind": "RWStructuredBuffer", "dx": {"register": 0}, "count": 12}
      ],
      "expect": [
        {
          "name": "Out",
          "data": ["0x3c00", "0x67ff", "0x7bff", "0x7bff", "0xfbff", "0x3ee", "0x1", "0x0", "0x8000", "0x7c00", "0xfc00", "0x7e00"]
        }
      ]
    }
  }
] */
