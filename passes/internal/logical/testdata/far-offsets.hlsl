// dxil: -T cs_6_0
// vk.ll: compute -O3
// The last two words of each access would be the buffer's first.
RWByteAddressBuffer Bytes : register(u1);
RWStructuredBuffer<uint> Out : register(u0);
[numthreads(1, 1, 1)]
void main() {
  Out[1] = Bytes.Load4(Out[0]).w;
  Bytes.Store4(Out[0], 9);
}

/* [
  {
    "job": {
      "resources": [
        {"name": "Out", "kind": "RWStructuredBuffer", "dx": {"register": 0}, "data": ["0xfffffff8", 5]},
        {"name": "Bytes", "kind": "RWByteAddressBuffer", "dx": {"register": 1}, "data": [1, 2, 3, 4]}
      ],
      "expect": [{"name": "Out", "data": ["0xfffffff8", 0]}, {"name": "Bytes", "data": [1, 2, 3, 4]}]
    }
  }
] */
