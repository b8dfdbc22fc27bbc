// Fills and copies of constant and run-time length, and copies for a group.
kernel void test_memory_blocks(ARGUMENTS) {
  BEGIN;
  int own[40] = {0};
  local float4 shared[8];
  own[i] = 9;
  __builtin_memcpy(own + 20, a, i * sizeof(int));
  __builtin_memmove(own + 21, own + 20, 12 * sizeof(int));
  __builtin_memset(own, 1, i);
  for (int j = 0; j < 40; j++) I(own[j]);
  event_t e = async_work_group_copy(shared, (global const float4 *)x, 4, 0);
  e = async_work_group_strided_copy(shared + 4, (global const float4 *)x, 4, 3, e);
  wait_group_events(1, &e);
  prefetch(x, 4);
  F(shared[i & 7].y);
}
