// An address that passes through an integer.
kernel void k(global int *out, global const int *in, ulong bytes) {
  out[get_global_id(0)] = *(global const int *)((ulong)in + bytes);
}
