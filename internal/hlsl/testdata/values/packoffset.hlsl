// -T cs_6_0 -Zpr
#include "check.hlsli"
cbuffer Constants : register(b0) {
  float late : packoffset(c5.w);
  float2 early : packoffset(c0.z);
  float2x2 m : packoffset(c2);
  float4 many[26] : packoffset(c6);
};
MAIN {
  CHECK(late == 23 && early.x == 2);
  CHECK(m == float2x2(8, 9, 12, 13));
  CHECK(many[In[1] + In[2]].y == 37);
}
