// -T cs_6_3 -enable-16bit-types | spirv
#include "check.hlsli"
struct Mixed { uint16_t a; double b; half c; };
RWByteAddressBuffer Bytes : register(u2);
MAIN {
  uint16_t narrow = 65535 * In[1];
  CHECK(narrow + 2 == 1);
  CHECK((int16_t)narrow == -1);
  CHECK((half)(2049.0 * In[1]) == 2048);
  uint64_t wide = (uint64_t)In[1] << 40;
  CHECK((uint)(wide >> 38) == 4 && 1 << 40 == wide);
  double fine = 1.0L + In[1] * 1e-12L;
  CHECK(fine > 1 && (float)fine == 1);
  CHECK(asdouble(0u, 0x40000000u * In[1]) == 2);
  Bytes.Store<double>(8, fine);
  CHECK(Bytes.Load(12) == 0x3FF00000);
  CHECK(sizeof(Mixed) == 24 && sizeof(half3) == 6);
}
