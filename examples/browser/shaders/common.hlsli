// What the shadow pass and the lit pass share.

#define SceneRootSignature \
  "RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT)," \
  "CBV(b0)," \
  "CBV(b1)," \
  "DescriptorTable(SRV(t0, numDescriptors = 2), visibility = SHADER_VISIBILITY_PIXEL)," \
  "StaticSampler(s0, filter = FILTER_MIN_MAG_MIP_LINEAR)," \
  "StaticSampler(s1, filter = FILTER_COMPARISON_MIN_MAG_LINEAR_MIP_POINT, comparisonFunc = COMPARISON_LESS_EQUAL," \
  "  addressU = TEXTURE_ADDRESS_CLAMP, addressV = TEXTURE_ADDRESS_CLAMP)"

static const float3 SunColor = float3(1.0, 0.88, 0.7);
static const float3 SkyColor = float3(0.2, 0.26, 0.4);

cbuffer Frame : register(b0) {
  float4x4 worldToCamera;
  float4x4 worldToShadow;
  float3 towardSun;
};

cbuffer Object : register(b1) {
  float3 center;
  float angle;
  float3 size;
  uint layer;
  float repeats;
};

float3 TurnWithObject(float3 v) {
  float s, c;
  sincos(angle, s, c);
  return float3(c * v.x + s * v.z, v.y, c * v.z - s * v.x);
}

float4 ObjectToWorld(float3 position) {
  return float4(center + TurnWithObject(position * size), 1);
}
