// dxil: -T cs_6_0
tbuffer Params : register(t1) { float4 first; float scale; };
RWStructuredBuffer<float> Out : register(u0);
[numthreads(1, 1, 1)]
void main() { Out[0] = first.y * scale; }

/* [
  {
    "job": {
      "resources": [
        {
          "name": "Params",
          "kind": "Buffer",
          "dx": {"register": 1},
          "data": [0, "0x40400000", 0, 0, "0x40000000", 0, 0, 0],
          "channels": 4
        },
        {"name": "Out", "kind": "RWStructuredBuffer", "dx": {"register": 0}, "format": "Float32", "count": 1}
      ],
      "expect": [{"name": "Out", "data": [6]}]
    }
  }
] */
