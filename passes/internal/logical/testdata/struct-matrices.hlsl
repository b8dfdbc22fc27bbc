// dxil: -T cs_6_0
// vk.ll: compute -O3
// dx.ll: compute -O3
// Each column of a matrix starts a row of the cbuffer, also within a struct. Word n of Scene holds n, and of Other 100 + n.
struct Part {
  float scale;
  float3x3 turn;
  row_major float2x3 rows;
  float3 points[2];
};
struct Flat { float2x2 m; };
cbuffer Scene : register(b1) { Part part; };
ConstantBuffer<Flat> Other : register(b2);
RWStructuredBuffer<uint> Out : register(u0);
[numthreads(1, 1, 1)]
void main() {
  uint one = Out[0] & 1;
  Out[1] = part.turn[2][2];
  Out[2] = part.rows[one][one];
  Out[3] = part.points[0][one] + part.points[1].z;
  Out[4] = mul(Other.m, float2(1, 10)).y;
}

/* [
  {
    "job": {
      "resources": [
        {"name": "Out", "kind": "RWStructuredBuffer", "dx": {"register": 0}, "data": [1, 0, 0, 0, 0]},
        {"name": "Scene", "kind": "ConstantBuffer", "dx": {"register": 1}, "format": "Float32",
         "data": [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31]},
        {"name": "Other", "kind": "ConstantBuffer", "dx": {"register": 2}, "format": "Float32", "data": [100, 101, 102, 103, 104, 105, 106, 107]}
      ],
      "expect": [{"name": "Out", "data": [1, 14, 21, 55, 1151]}]
    }
  }
] */
