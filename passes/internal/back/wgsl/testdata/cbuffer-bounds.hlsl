// dxil: -T cs_6_0
// vk.ll: compute -O3
cbuffer Table : register(b1) { uint4 rows[2]; };
RWStructuredBuffer<uint> Out : register(u0);
[numthreads(4, 1, 1)]
void main(uint t : SV_GroupIndex) { Out[t] = rows[Out[t]].y; }

/* [
  {
    "job": {
      "resources": [
        {"name": "Table", "kind": "ConstantBuffer", "dx": {"register": 1}, "data": [1, 2, 3, 4, 5, 6, 7, 8]},
        {"name": "Out", "kind": "RWStructuredBuffer", "dx": {"register": 0}, "data": [1, 2, "0x10000000", 0]}
      ],
      "expect": [{"name": "Out", "data": [6, 0, 0, 2]}]
    }
  },
  {
    "only": ["wgsl"],
    "options": {"wgsl": {"uncheckedBounds": true}},
    "lacks": {"wgsl": ["select(", "arrayLength"]},
    "job": {
      "resources": [
        {"name": "Table", "kind": "ConstantBuffer", "dx": {"register": 1}, "data": [1, 2, 3, 4, 5, 6, 7, 8]},
        {"name": "Out", "kind": "RWStructuredBuffer", "dx": {"register": 0}, "data": [1, 1, 0, 0]}
      ],
      "expect": [{"name": "Out", "data": [6, 6, 2, 2]}]
    }
  }
] */
