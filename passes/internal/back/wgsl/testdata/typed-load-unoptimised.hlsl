// vk.ll: compute -O0
Buffer<float2> In : register(t1);
RWStructuredBuffer<float> Out : register(u0);
[numthreads(2, 1, 1)]
void main(uint t : SV_GroupIndex) { Out[t] = In.Load(t).y; }

/* [
  {
    "job": {
      "resources": [
        {"name": "In", "kind": "Buffer", "dx": {"register": 1}, "format": "Float32", "data": [1, 2, 3, 4], "channels": 2},
        {"name": "Out", "kind": "RWStructuredBuffer", "dx": {"register": 0}, "format": "Float32", "count": 2}
      ],
      "expect": [{"name": "Out", "data": [2, 4]}]
    }
  }
] */
