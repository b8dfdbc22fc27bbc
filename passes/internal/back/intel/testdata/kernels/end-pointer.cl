// A loop that stops at an end pointer.
kernel void k(global float *out, global const float *in, int n) {
  float sum = 0;
  for (global const float *p = in, *end = in + n; p != end; p += 1 + (sum > 9)) sum += *p;
  *out = sum;
}
