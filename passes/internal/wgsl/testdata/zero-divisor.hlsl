// dxil: -T cs_6_0 -Od
// vk.ll: compute -O0
RWStructuredBuffer<uint> Out : register(u0);
[numthreads(1, 1, 1)]
void main() { uint count = Out[1]; count &= 0; Out[0] /= count; }

/* [
  {
    "job": {
      "resources": [{"name": "Out", "kind": "RWStructuredBuffer", "dx": {"register": 0}, "data": [5, 1]}],
      "expect": [{"name": "Out", "data": ["0xffffffff", 1]}]
    }
  }
] */
