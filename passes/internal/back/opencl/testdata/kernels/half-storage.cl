// Halves in memory on a device that need not compute in them.
kernel void test_half_storage(ARGUMENTS) {
  BEGIN;
  global half *h = (global half *)out;
  vstore_half(x[i], 0, h); vstore_half_rtz(x[i], 1, h); vstore_half_rtp((double)x[i], 2, h);
  vstore_half4(vload4(i, x), 1, h); vstore_half2_rtn(vload2(i, x), 4, h); vstorea_half3(vload3(i, x), 3, h);
  F(vload_half(1, h)); F(vload_half4(1, h).w); F(vloada_half3(3, h).y); F(vload_half3(2, h + 1).x);
}
