// -T ps_6_0
struct S { float a; } // error: expected ';' after the type
float4 main() : SV_Target {
  float a = 1 // error: expected ';' after the declaration
  float b = (a + ; // error: expected an expression, found ';'
  float *p; // error: no pointers
  float c = 1.2.3; // error: is no valid number
  float d = 1 “; // error: U+201C
  return a + b;
}


// -T ps_6_0
sampler2D Old; // error: a type of Direct3D 9
SamplerState S = sampler_state { Filter = LINEAR; }; // error: Direct3D 9's effects
technique T { pass P {} } // error: belongs to Direct3D's effects
float4 main() : SV_Target { return tex2D(Old, 0); } // error: a function of Direct3D 9
