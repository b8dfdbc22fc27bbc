// An optional buffer.
kernel void k(global int *out, global const int *bias) {
  int i = get_global_id(0);
  out[i] = bias ? bias[i] : 1;
}
