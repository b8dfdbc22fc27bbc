// Rounding, and functions with a second result.
kernel void test_float_parts(ARGUMENTS) {
  BEGIN;
  float v = x[i] * 3, w = x[i + 1], whole;
  int n;
  int2 exponents;
  F(floor(v)); F(ceil(v)); F(trunc(v)); F(round(v)); F(rint(v)); F(fmod(v, w)); F(remainder(v, w)); F(fdim(v, w));
  F(copysign(v, w)); F(maxmag(v, w)); F(minmag(v, w)); I(as_int(nextafter(v, w))); F(fma(v, w, 1.0f)); F(mad(v, w, 2.0f));
  F(fract(v, &whole)); F(whole); F(modf(v, fout + 20)); F(remquo(v, w, &n)); I(n & 7);
  F(frexp(vload2(i, x), &exponents).y); I(exponents.y); F(ldexp(vload2(i, x), 3).x); I(isnan(nan((uint)i)));
}
