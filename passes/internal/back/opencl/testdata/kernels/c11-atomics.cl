// The atomics of OpenCL 2.0, with orders and scopes.
kernel void test_c11_atomics(ARGUMENTS) {
  BEGIN;
  global atomic_int *own = (global atomic_int *)ints + 64 * i + 60;
  global atomic_uint *sum = (global atomic_uint *)ints + 1023;
  atomic_init(own, 4);
  I(atomic_fetch_add(own, a[i] >> 1)); I(atomic_fetch_min_explicit(own, -3, memory_order_relaxed));
  atomic_fetch_max_explicit(sum, a[i], memory_order_acq_rel, memory_scope_device);
  I(atomic_exchange(own, i & 1));
  int expected = 1;
  I(atomic_compare_exchange_strong(own, &expected, 20)); I(expected);
  I(atomic_compare_exchange_strong_explicit(own, &expected, 30, memory_order_acq_rel, memory_order_acquire, memory_scope_work_group));
  I(atomic_load_explicit(own, memory_order_acquire));
  atomic_store_explicit(own + 1, 7, memory_order_release, memory_scope_device);
}
