// A constant table of the program, beside a constant argument.
constant short primes[8] = {2, 3, 5, 7, 11, 13, 17, 19};
kernel void k(global long *out, constant long *scale) {
  size_t i = get_global_id(0);
  out[i] = primes[i & 7] * scale[i >> 3];
}
