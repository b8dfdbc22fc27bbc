// The atomics of OpenCL 1.x, on global and local memory.
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

kernel void test_old_atomics(ARGUMENTS) {
  BEGIN;
  local int shared;
  global int *t = ints + 1000;
  global uint *u = (global uint *)t;
  shared = 3;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(t, a[i] >> 5); atomic_sub(t + 1, i); atomic_inc(t + 2); atomic_dec(t + 3);
  atomic_min(t + 4, a[i]); atomic_max(t + 5, a[i]); atomic_max(u + 6, a[i]); atomic_or(t + 7, 1 << i); atomic_xor(t + 8, a[i]);
  atom_add((global long *)(t + 10), (long)a[i] << 9);
  atomic_add(&shared, i);
  barrier(CLK_LOCAL_MEM_FENCE);
  I(shared);
  I(a[i]); atomic_min((global uint *)out - 1, 77u);
  I(a[i]); atomic_and(out - 1, 0xff0);
  I(5); int old = atomic_cmpxchg(out - 1, i, 9); I(old);
  I(6); old = atomic_xchg(out - 1, i); I(old);
  F(1); float was = atomic_xchg(fout - 1, x[i]); F(was);
}
