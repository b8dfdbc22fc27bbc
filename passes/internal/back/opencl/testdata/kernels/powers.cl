// Powers, logarithms and special functions.
kernel void test_powers(ARGUMENTS) {
  BEGIN;
  float v = x[i], p = fabs(v) + 0.5f;
  F(exp(v)); F(exp2(v)); F(exp10(v)); F(expm1(v)); F(log(p)); F(log2(p)); F(log10(p)); F(log1p(p)); F(logb(p));
  F(pow(p, v)); F(pown(v, i % 4)); F(powr(p, v)); F(rootn(p, 3)); F(sqrt(p)); F(rsqrt(p)); F(cbrt(v)); F(hypot(v, p));
  F(erf(v)); F(erfc(v)); F(tgamma(p)); F(lgamma(p)); F(native_divide(v, p)); F(native_recip(p)); F(sqrt((double)p)); I(ilogb(p));
}
