// -T cs_6_0
#include "check.hlsli"
struct Pair { int a; float2 b; };
struct Triple { float x, y, z; };

MAIN {
  int minusOne = -In[1];
  CHECK(7 / 2 == 3 && 7 / 2.0 == 3.5);
  CHECK(minusOne > 1u);
  CHECK((uint)minusOne >> 28 == 15 && minusOne >> 28 == -1);
  CHECK(In[1] << In[33] == 2);
  CHECK((int)(-2.75 * In[1]) == -2);
  CHECK((In[1] > 0) + (In[2] > 0) == 2);
  CHECK(-7 * In[1] % 4 == -3 && NEAR(7.5 * In[1] % 2, 1.5));
  CHECK((In[1] ? 0x80000000 : 1) == 2147483648u);
  float3 repeated = In[2];
  CHECK(repeated == float3(2, 2, 2));
  int2 cut = (int2)float4(1.5, In[2], 3, 4);
  CHECK(cut == int2(1, 2));
  Pair pair = { In[1], 2.5, 3 };
  Triple triple = (Triple)pair;
  CHECK(float3(triple.x, triple.y, triple.z) == float3(1, 2.5, 3));
  Pair filled = (Pair)(In[3] / 2.0);
  CHECK(filled.a == 1 && filled.b.y == 1.5);
  float flat[] = { pair, { float2(In[4], 5) } };
  CHECK(sizeof(flat) == 20 && flat[In[3]] == 4);
  float2 rows[2] = (float2[2])float4(1, 2, 3, In[4]);
  CHECK(rows[1] == float2(3, 4));
  CHECK((float4)float2x2(1, 2, 3, In[4]) == float4(1, 2, 3, 4));
  CHECK(asuint(1.0 * In[1]) == 0x3F800000 && f16tof32(f32tof16(1.5 * In[1])) == 1.5);
  min16int small = In[100];
  min16float coarse = In[3] * 0.5;
  CHECK(small + 1 == 101 && coarse == 1.5);
  CHECK(sizeof(1l) == 4 && sizeof(1ull) == 8 && 3000000000l < 0);
}
