// A function that takes no buffer.
__attribute__((noinline)) int cube(int x) { return x * x * x; }
kernel void k(global int *out) { out[get_global_id(0)] = cube(out[0]); }
