// Builtins that cast their pointers.
kernel void k(global half *out, global const half *in, global const uchar *mask) {
  size_t i = get_global_id(0);
  vstore_half4(vload_half4(i, in) * convert_float4(vload4(i, mask)), i, out);
}
