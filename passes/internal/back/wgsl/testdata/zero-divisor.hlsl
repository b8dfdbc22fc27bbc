// vk.ll: compute -O0
RWStructuredBuffer<uint> Out : register(u0);
[numthreads(1, 1, 1)]
void main() { uint count = 0; if (Out[1] > 7) Out[0] /= count; }

/* [
  {
    "job": {
      "resources": [{"name": "Out", "kind": "RWStructuredBuffer", "dx": {"register": 0}, "data": [5, 8]}],
      "expect": [{"name": "Out", "data": ["0xffffffff", 8]}]
    }
  }
] */
