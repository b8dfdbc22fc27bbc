// One buffer read and written at negative and positive offsets.
kernel void k(global float *a, int width) {
  global float *p = a + get_global_id(1) * width + get_global_id(0);
  *p = p[-1] + p[1] + p[-width] + p[width];
}
