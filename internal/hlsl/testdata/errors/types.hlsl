// -T ps_6_0
struct S { int a; };
enum E { A };
float scale;
Texture2D T;
void out1(out float x) { x = 1; }
void pick(float2 v) {}
void pick(int2 v) {}
int ends(int x) { if (x) return 1; } // error: can reach its end
float4 main(float3 p : P) : SV_Target {
  float2 cut = p; // warning: implicit truncation of a float3 to a float2
  float4 grown = p; // error: cannot convert a float3 to a float4
  S s = 1; // error: without a cast
  E e = 1; // error: to an E
  float3 few = { 1, 2 }; // error: has 3 elements, but this gives 2
  scale = 2; // error: declare it static
  T[uint2(0, 0)] = 1; // error: is read-only
  uint64_t big = 5000000000ul; // warning: is cut to 32 bits
  p.xx = 1; // error: names a lane twice
  p[3]; // error: has no element 3
  p & 1; // error: it needs integers
  p > 0 && p < 1; // error: use and() or or()
  p > 0 ? p : 1; // error: use select()
  if (p) {} // error: use any() or all()
  p * (float3x3)1; // error: mul() multiplies matrices
  out1(p); // error: no function 'out1' takes (float3)
  pick(bool2(1, 1)); // error: equally well
  int list[p.x]; // error: must be a constant
  break; // error: within a loop or a switch
  return; // error: must return a float4
}


// -T ps_6_0 -HV 2018
template <typename T> T same(T x) { return x; } // error: templates need HLSL 2021
struct Bits { uint a : 1; }; // error: bit fields need HLSL 2021
void main() {}
