// Code that the optimiser turns into intrinsics, odd widths and vectors of i1.
kernel void test_idioms(ARGUMENTS) {
  BEGIN;
  uint p = a[i], q = a[i + 16], sum = 0;
  int4 v = vload4(i, a);
  I(p << 7 | p >> 25); I(p > q ? p - q : 0); I(p + q < p); I((p > q) - (p < q)); I((int)p < 0 ? -p : p);
  I(__builtin_bswap32(p)); I(__builtin_bitreverse32(p)); I(__builtin_bitreverse16(q)); I(__builtin_clz(p | 1)); I(__builtin_popcountl(p));
  for (uint j = 0; j < (p & 1023); j++) sum += j * j;
  I(sum); I(v.x > 0 & v.y > 0 & v.z > 0 & v.w > 0); I(__builtin_reduce_or(v > 0));
  struct { uchar r, g, b; } colour;
  __builtin_memcpy(&colour, a + i, 3);
  colour.g++;
  __builtin_memcpy(out + 10, &colour, 3);
  F(__builtin_fabsf(x[i]) * x[0] + __builtin_floorf(x[i]));
}
