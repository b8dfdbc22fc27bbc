// dxil: -T cs_6_0
// vk.ll: compute -O3
// Times the stride, each of these indices is 0 in 32 bits.
StructuredBuffer<uint2> Pairs : register(t1);
RWStructuredBuffer<uint4> Rows : register(u2);
Buffer<uint4> Texels : register(t3);
RWStructuredBuffer<uint> Out : register(u0);
[numthreads(1, 1, 1)]
void main() {
  Rows[Out[1]] = 9;
  Out[2] = Texels[Out[1]].x;
  Out[1] = Out[Out[3]];
  Out[0] = Pairs[Out[0]].y;
}

/* [
  {
    "job": {
      "resources": [
        {"name": "Pairs", "kind": "StructuredBuffer", "dx": {"register": 1}, "data": [1, 2]},
        {"name": "Rows", "kind": "RWStructuredBuffer", "dx": {"register": 2}, "data": [1, 2, 3, 4]},
        {"name": "Texels", "kind": "Buffer", "dx": {"register": 3}, "data": [5, 6, 7, 8], "channels": 4},
        {
          "name": "Out",
          "kind": "RWStructuredBuffer",
          "dx": {"register": 0},
          "data": ["0x80000000", "0x10000000", 1, "0x40000000"]
        }
      ],
      "expect": [{"name": "Out", "data": [0, 0, 0, "0x40000000"]}, {"name": "Rows", "data": [1, 2, 3, 4]}]
    }
  }
] */
