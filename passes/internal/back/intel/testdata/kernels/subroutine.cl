// A buffer that is handed to a function.
__attribute__((noinline)) int twice(global const int *p) { return p[0] + p[1]; }
kernel void k(global int *out, global const int *in) {
  int i = get_global_id(0);
  out[i] = twice(in + i);
}
