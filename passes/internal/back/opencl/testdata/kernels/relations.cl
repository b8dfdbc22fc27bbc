// Tests, selection and shuffles. A true lane is -1, and a true scalar 1.
kernel void test_relations(ARGUMENTS) {
  BEGIN;
  float4 v = vload4(i, x), w = (float4)(v.x, NAN, INFINITY, 0.0f);
  int4 n = vload4(i, a);
  I(isequal(v.x, w.x)); I(isless(v.y, 0.0f)); I(signbit(v.z)); I(isgreaterequal((double2)(v.x), (double2)(0)).x);
  vstore4(isnotequal(v, w) + 2 * isnan(w) + 4 * isinf(w) + 8 * isfinite(w) + 16 * isnormal(w), 10, out);
  vstore4(isordered(v, w) + 2 * isunordered(v, w) + 4 * islessgreater(v, w) + 8 * isgreater(v, w) + 16 * islessequal(v, w), 11, out);
  I(any(n)); I(all(n.xy)); I(any(n.x)); I(bitselect(n.x, n.y, n.z)); F(select(v, -v, n).y); I(select(1, 2, n.x & 1));
  I(shuffle(n, as_uint2(n.zw)).y); F(shuffle2(v, -v, as_uint4(n)).x);
}
