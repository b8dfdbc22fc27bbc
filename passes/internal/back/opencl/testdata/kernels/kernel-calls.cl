// A kernel that another calls, with a required group size.
kernel void fill(global int *out, int n) { out[n & 3] = n + 1; }

__attribute__((reqd_work_group_size(8, 1, 1)))
kernel void test_kernel_calls(ARGUMENTS) {
  BEGIN;
  fill(out, i);
}
