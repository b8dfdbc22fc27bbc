// A phi of two addresses in one buffer.
kernel void k(global int *a, global int *out, int c) {
  global int *p;
  if (c > 3) { p = a + out[1]; out[2] = 5; } else { p = (global int *)((global char *)a + c); out[7] = c; }
  out[0] = *p;
}
