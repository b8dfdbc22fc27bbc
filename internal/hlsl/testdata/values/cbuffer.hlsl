// -T cs_6_0
#include "check.hlsli"
struct Light { float3 position; float2 range; };
cbuffer Constants : register(b0) {
  float first;
  float2 second;
  float2 straddles;
  float list[2];
  float behindList;
  float2x3 byColumns;
  row_major float2x3 byRows;
#pragma pack_matrix(row_major)
  float2x2 byPragma;
  Light lights[3];
  float behindLights;
};
MAIN {
  CHECK(float3(first, second.y, straddles.x) == float3(0, 2, 4));
  CHECK(list[In[1]] == 12 && behindList == 13);
  CHECK(byColumns == float2x3(16, 20, 24, 17, 21, 25));
  CHECK(byRows[In[1]] == float3(32, 33, 34));
  CHECK(byColumns[In[1]][In[2]] == 25 && byPragma._21 == 40);
  CHECK(mul(byColumns, float3(1, 0, In[1])) == float2(40, 42));
  CHECK(mul(float2(1, In[1]), byRows) == float3(60, 62, 64));
  Light light = lights[In[1] + In[1]];
  CHECK(light.position.z == 62 && light.range.y == 65 && behindLights == 66);
}
