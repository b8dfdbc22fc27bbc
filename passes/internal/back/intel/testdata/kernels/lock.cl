// Atomics on one buffer, plain accesses on another.
kernel void k(global int *data, global int *lock) {
  if (atomic_cmpxchg(lock, 0, 1) == 0) data[lock[1]] += 1;
}
