// Generic pointers, pointers in memory, and arithmetic on addresses.
#ifdef __opencl_c_generic_address_space
__attribute__((noinline)) int first(const int *p) { return *p; }
#endif

kernel void test_pointers(ARGUMENTS) {
  BEGIN;
  local int shared[8];
  int own[4] = {i, 2 * i, 3 * i, 4 * i};
  shared[get_local_id(0)] = -i;
#ifdef __opencl_c_generic_address_space
  const int *choices[] = {own + 1, shared + get_local_id(0), a + i};
  I(first(choices[i % 3]));
#else
  I(i % 3 == 0 ? own[1] : i % 3 == 1 ? shared[get_local_id(0)] : a[i]);
#endif
  global const int *p = i & 1 ? a : a + 100, *end = p + i;
  int sum = 0;
  while (p < end) sum ^= *p++;
  I(sum); I(end - a); I(*(global const int *)((size_t)a + 4 * i));
}
