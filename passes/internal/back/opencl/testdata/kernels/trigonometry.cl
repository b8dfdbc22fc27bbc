// Trigonometric and hyperbolic functions.
kernel void test_trigonometry(ARGUMENTS) {
  BEGIN;
  float v = x[i], u = v / 4, cosine;
  F(sin(v)); F(cos(v)); F(tan(u)); F(asin(u)); F(acos(u)); F(atan(v)); F(atan2(v, x[i + 1]));
  F(sinh(v)); F(cosh(v)); F(tanh(v)); F(asinh(v)); F(acosh(5 + v)); F(atanh(u));
  F(sinpi(v)); F(cospi(v)); F(tanpi(u / 4)); F(asinpi(u)); F(acospi(u)); F(atanpi(v)); F(atan2pi(v, 2.0f));
  F(sincos(v, &cosine)); F(cosine); F(degrees(v)); F(radians(v)); F(native_sin(v));
}
