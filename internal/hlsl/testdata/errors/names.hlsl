// -T ps_6_0
struct Light { float3 color; };
Texture2D Albedo;
flaot4 tint; // error: unknown type 'flaot4'; did you mean "float4"
float twice;
float twice; // error: 'twice' is declared twice
int16_t narrow; // error: needs the option -enable-16bit-types
float4 main(float2 uv : UV) : SV_Target {
  Light light;
  light.colour = 1; // error: Light has no member 'colour'; did you mean "color"
  Albedo.Lod(0); // error: has no method 'Lod'; did you mean "Load"
  saturte(1); // error: did you mean "saturate"
  uv.z; // error: a swizzle takes up to four of xy or rg
  return albedo[uv]; // error: did you mean "Albedo"
}
