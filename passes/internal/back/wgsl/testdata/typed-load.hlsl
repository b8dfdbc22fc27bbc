// dxil: -T cs_6_0
// vk.ll: compute -O3
// In clang's IR only the width of the load tells the stride.
Buffer<float4> In : register(t1);
RWBuffer<float2> Out : register(u0);
[numthreads(2, 1, 1)]
void main(uint t : SV_GroupIndex) { Out[t] = In.Load(t).xw; }

/* [
  {
    "has": {"wgsl": ["'format':'rgba32float'", "'format':'rg32float'"]},
    "job": {
      "resources": [
        {
          "name": "In",
          "kind": "Buffer",
          "dx": {"register": 1},
          "format": "Float32",
          "data": [1, 2, 3, 4, 5, 6, 7, 8],
          "channels": 4
        },
        {"name": "Out", "kind": "RWBuffer", "dx": {"register": 0}, "format": "Float32", "count": 4, "channels": 2}
      ],
      "expect": [{"name": "Out", "data": [1, 4, 5, 8]}]
    }
  }
] */
