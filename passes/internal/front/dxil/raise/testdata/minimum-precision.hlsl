// dxil: -T cs_6_0
// Each takes 32 bits in memory, and keeps its sign.
RWStructuredBuffer<min16uint2> Unsigned : register(u0);
RWStructuredBuffer<min16int> Signed : register(u1);
RWStructuredBuffer<min16float2> Floats : register(u2);
RWBuffer<min16float> Texels : register(u3);
[numthreads(1, 1, 1)]
void main() {
  Unsigned[1] = Unsigned[0] + 1;
  Signed[1] = Signed[0] - 1;
  Floats[1] = Floats[0] * 2;
  Texels[1] = Texels[0] * 2;
}

/* [
  {
    "has": {
      "spirv": [
        "'size':8,'type':'\\u003c2 x i32\\u003e','hlslType':'min16uint2'", "'hlslType':'min16int'",
        "'size':4,'type':'float','hlslType':'min16float'"
      ]
    },
    "job": {
      "resources": [
        {"name": "Unsigned", "kind": "RWStructuredBuffer", "dx": {"register": 0}, "data": [40000, 7, 0, 0]},
        {"name": "Signed", "kind": "RWStructuredBuffer", "dx": {"register": 1}, "format": "Int32", "data": [-5, 0]},
        {"name": "Floats", "kind": "RWStructuredBuffer", "dx": {"register": 2}, "format": "Float32", "data": [1.5, -3, 0, 0]},
        {"name": "Texels", "kind": "RWBuffer", "dx": {"register": 3}, "format": "Float32", "data": [2.5, 0], "channels": 1}
      ],
      "expect": [
        {"name": "Unsigned", "data": [40000, 7, 40001, 8]},
        {"name": "Signed", "data": [-5, -6]},
        {"name": "Floats", "data": [1.5, -3, 3, -6]},
        {"name": "Texels", "data": [2.5, 5]}
      ]
    }
  }
] */
