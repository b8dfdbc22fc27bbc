// -T cs_6_0
#include "check.hlsli"
MAIN {
  float4 v = float4(In[1], 2, 3, 4);
  CHECK(v.wzyx.yx == float2(3, 4));
  v.zx = v.xz;
  v.yw.y += 10;
  v[In[1]] = 7;
  CHECK(v == float4(3, 7, 1, 14));
  CHECK(1.5.xxx + In[1].xxx == 2.5);

  float2x3 m = { In[1], 2, 3, 4, 5, 6 };
  CHECK(m[1] == float3(4, 5, 6));
  CHECK(m._m01_m12 == m._12_23);
  CHECK(m[In[1]][In[2]] == 6);
  CHECK(mul(m, float3(1, In[10], 100)) == float2(321, 654));
  CHECK(mul(float2(1, In[10]), m) == float3(41, 52, 63));
  CHECK(mul(m, transpose(m)) == float2x2(14, 32, 32, 77));
  CHECK((m * m)[1] == float3(16, 25, 36));
  CHECK((float2x2)m == float2x2(1, 2, 4, 5));
  m._21_13 = float2(8, 9);
  m[In[0]].y = 0;
  CHECK(m == float2x3(1, 0, 9, 8, 5, 6));

  float3x3 square = { 2, 0, In[1], 0, 3, 0, 1, 0, 4 };
  float3 p = float3(In[1], 2, 3);
  CHECK(mul(square, p) + mul(p, square) == float3(10, 12, 26));
  CHECK(NEAR(determinant(square), 21));
  CHECK(NEAR(determinant(float4x4(square[0], 0, square[1], 0, square[2], 0, 5, 6, 7, 2)), 42));
  CHECK(mul(int2x2(1, 2, 3, In[4]), int2(1, 1)) == int2(3, 7));
}
