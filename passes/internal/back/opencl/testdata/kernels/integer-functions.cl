// Integer functions, signed and unsigned.
kernel void test_integer_functions(ARGUMENTS) {
  BEGIN;
  int p = a[i], q = a[i + 16];
  uint r = p, s = q;
  I(abs(p)); I(abs_diff(p, q)); I(abs_diff(r, s)); I(add_sat(p, q)); I(add_sat(r, s)); I(sub_sat(p, q)); I(sub_sat(r, s));
  I(hadd(p, q)); I(hadd(r, s)); I(rhadd(p, q)); I(min(p, q)); I(min(r, s)); I(max((char)p, (char)q)); I(max((uchar)p, (uchar)q));
  I(clamp(vload2(i, a), -100, 100).y); I(clamp(r, 5u, 500u)); I(clz(r)); I(ctz(r)); I(popcount(p)); I(rotate(r, s));
  I(mul_hi(p, q)); I(mul_hi(r, s)); I(mad_hi(p, q, 3)); I(mad_sat(p, q, 3)); I(mul24(p >> 20, q >> 20)); I(mad24(r >> 20, s >> 20, 1u));
  I(upsample((char)p, (uchar)q)); I(upsample(r, s) >> 16); I(mul_hi((long)p << 20, (long)q << 20));
}
