// dxil: -T cs_6_0
// vk.ll: compute -O3
StructuredBuffer<uint2> Words : register(t1);
StructuredBuffer<float2> Floats : register(t2);
RWStructuredBuffer<uint2> Out : register(u0);
[numthreads(1, 1, 1)]
void main() {
  Out[0] = Words[0] / Words[1];
  Out[1] = Words[0] % Words[1];
  Out[2] = Words[0] << Words[2];
  Out[3] = (uint2)Floats[0];
  Out[4] = (int2)Floats[1];
}

/* [
  {
    "job": {
      "resources": [
        {"name": "Words", "kind": "StructuredBuffer", "dx": {"register": 1}, "data": [7, 9, 0, 2, 33, 64]},
        {
          "name": "Floats",
          "kind": "StructuredBuffer",
          "dx": {"register": 2},
          "format": "Float32",
          "data": [-1, 1e+20, "nan", -1e+20]
        },
        {"name": "Out", "kind": "RWStructuredBuffer", "dx": {"register": 0}, "count": 10}
      ],
      "expect": [{"name": "Out", "data": ["0xffffffff", 4, "0xffffffff", 1, 14, 9, 0, "0xffffffff", 0, "0x80000000"]}]
    }
  }
] */
