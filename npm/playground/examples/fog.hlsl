// Clang's IR does not hold the semantics, so the fields above give them.
cbuffer Fog : register(b0) {
  float Density;
  float4 Color;
};

float4 main(float4 position : SV_Position, float4 surface : COLOR0) : SV_Target {
  return lerp(Color, surface, exp(-Density * position.z));
}
