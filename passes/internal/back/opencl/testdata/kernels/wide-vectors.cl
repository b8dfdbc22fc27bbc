// Swizzles and arithmetic on long vectors, and on narrow and wide lanes.
kernel void test_wide_vectors(ARGUMENTS) {
  BEGIN;
  char16 c = vload16(i, (global const char *)a);
  long8 l = convert_long8(c.odd) << 33;
  double3 d = convert_double3(vload3(i, x)) / 3;
  c.s37b = c.lo.s012 % (char3)(7);
  c[i] = 1;
  vstore16(convert_int16(c > (char)0 ? c : ~c), 1, out);
  I((l.hi / (long4)(-5) + l.lo).w >> 30); I(as_ushort8(c)[i & 7] >> 3); F(d.zxy.y);
}
