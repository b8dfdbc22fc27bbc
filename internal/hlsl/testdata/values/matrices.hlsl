// -T cs_6_2 -enable-16bit-types
#include "check.hlsli"
RWStructuredBuffer<row_major uint2x3> Words : register(u1);
RWByteAddressBuffer Bytes : register(u2);
struct Holder { uint2x3 m; };
namespace scene { cbuffer Constants : register(b0) { half3x3 narrow; float behind; }; }
MAIN {
  uint2x3 indexed = Words[In[0]], loaded = Words.Load(In[0]), raw = Bytes.Load<uint2x3>(0);
  CHECK(indexed._12 == 2 && loaded._12 == 1 && raw._12 == 1);
  Holder holder = Bytes.Load<Holder>(0);
  CHECK(holder.m._12 == 2);
  Bytes.Store<uint2x3>(400, raw);
  CHECK(Bytes.Load(404) == 3);
  CHECK(behind == 11);
}
