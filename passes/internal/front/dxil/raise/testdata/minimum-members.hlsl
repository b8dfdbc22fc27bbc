// dxil: -T cs_6_0
// Only the container's reflection part has these signs.
struct Mixed { min16int low; min16uint high[2]; };
RWStructuredBuffer<Mixed> Out : register(u0);
[numthreads(1, 1, 1)]
void main() { Out[1].low = Out[0].low - 1; Out[1].high[1] = Out[0].high[0] + 1; }

/* [
  {
    "only": ["spirv", "wgsl"],
    "job": {
      "resources": [{"name": "Out", "kind": "RWStructuredBuffer", "dx": {"register": 0}, "format": "Int32", "data": [-5, 40000, 0, 0, 0, 0]}],
      "expect": [{"name": "Out", "data": [-5, 40000, 0, -6, 0, 40001]}]
    }
  }
] */
