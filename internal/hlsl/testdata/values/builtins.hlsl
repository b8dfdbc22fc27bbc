// -T cs_6_6
#include "check.hlsli"
MAIN {
  float one = In[1];
  float3 v = float3(3, 4, 12) * one;
  CHECK(clamp(v, 4, 10) == float3(4, 4, 10));
  CHECK(NEAR(length(v), 13) && NEAR(distance(v, v * 2), 13) && NEAR(normalize(v).z, 12.0 / 13));
  CHECK(cross(v, float3(1, 0, 0)) == float3(0, 12, -4));
  CHECK(NEAR(reflect(v, float3(0, 1, 0)), float3(3, -4, 12)));
  CHECK(NEAR(refract(float2(0.6, -0.8) * one, float2(0, 1), 0.5), float2(0.3, -0.953939)));
  CHECK(NEAR(smoothstep(0, 4, one), 0.15625) && NEAR(lerp(2, 6, one / 4), 3) && step(2, one) == 0);
  CHECK(pow(-3 * one, 2) == 9 && NEAR(pow(2 * one, 0.5), 1.414214));
  CHECK(NEAR(fmod(-7.5 * one, 2), -1.5) && NEAR(frac(-0.25 * one), 0.75) && round(2.5 * one) == 2);
  CHECK(NEAR(atan2(one, -one), 2.356194) && NEAR(degrees(one), 57.29578) && NEAR(ldexp(3, one), 6));
  float sine, cosine, whole, exponent;
  sincos(one, sine, cosine);
  CHECK(NEAR(float2(sine, cosine), float2(0.841471, 0.540302)));
  CHECK(modf(-2.5 * one, whole) == -0.5 && whole == -2);
  CHECK(frexp(12 * one, exponent) == 0.75 && exponent == 4);
  CHECK(sign(float3(-2, 0, 2) * one) == int3(-1, 0, 1));
  CHECK(countbits(In[7]) == 3 && firstbithigh(In[8]) == 3 && firstbitlow(In[0]) == -1 && firstbithigh(-In[9]) == 3);
  CHECK(tanh(one * float2(100, -1e30)) == float2(1, -1));
  CHECK(NEAR(tanh(one), 0.761594));
  CHECK(reversebits(In[1]) == 0x80000000);
  CHECK(select(v > 3, v, -1) == float3(-1, 4, 12));
  CHECK(any(and(v > 3, v < 5)) && !all(or(v < 4, v > 4)));
  CHECK(NEAR(lit(one, 0.5, 3), float4(1, 1, 0.125, 1)));
  CHECK(dot4add_u8packed(0x01020304 * In[1], 0x01010102, 10) == 24);
  CHECK(unpack_s8s32(pack_clamp_s8(int4(-300, -2, In[3], 300))) == int4(-128, -2, 3, 127));
  CHECK(AddUint64(uint2(-In[1], 1), uint2(2, 1)) == uint2(1, 3));
  CHECK(NEAR(atan2(In[0], one - 1), 1.570796));
  CHECK(pow(-2.0, 3.0) == -8 && pow(-one, 0) == 1);
  CHECK(determinant(float1x1(3 * one)) == 3);
}
