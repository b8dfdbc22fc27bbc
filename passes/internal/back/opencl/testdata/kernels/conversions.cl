// Conversions with saturation and each rounding mode.
kernel void test_conversions(ARGUMENTS) {
  BEGIN;
  float f = x[i] * 50;
  int n = a[i];
  I(convert_int(f)); I(convert_int_rte(f)); I(convert_int_rtp(f)); I(convert_int_rtn(f)); I(convert_uchar_sat(f)); I(convert_char_sat_rte(f));
  I(convert_short_sat(n)); I(convert_ushort_sat(n)); I(convert_uint_sat(n)); I(convert_int_sat((uint)n)); I(convert_uchar_sat((uint)n));
  I(convert_ulong((char)n) >> 32); I(convert_long((uchar)n) >> 4); I(convert_ulong_sat(n) >> 30); I(convert_uint(n));
  I(as_int(convert_float_rtz(n))); I(as_int(convert_float_rtp((uint)n))); I(as_int(convert_float_rtn(1.0 / 3 * f)));
  I(as_int(convert_uchar4_sat_rte(vload4(i, x) * 90))); F(convert_double2(vload2(i, a)).y);
}
