// dxil: -T cs_6_0
// The names of JavaScript's own properties are names like any other.
AppendStructuredBuffer<uint> toString : register(u0);
[numthreads(1, 1, 1)]
void main() { toString.Append(7); toString.Append(8); }

/* [
  {
    "only": ["executor", "wgsl"],
    "job": {
      "resources": [{"name": "toString", "kind": "AppendStructuredBuffer", "dx": {"register": 0}, "count": 2}],
      "expect": [{"name": "toString", "data": [7, 8]}]
    }
  }
] */
