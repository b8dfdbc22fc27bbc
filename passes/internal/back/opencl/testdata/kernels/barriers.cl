// A reduction in local memory.
kernel void test_barriers(ARGUMENTS) {
  BEGIN;
  local int sums[8];
  int l = get_local_id(0);
  sums[l] = a[i] >> 4;
  for (int span = 4; span > 0; span /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l < span) sums[l] += sums[l + span];
  }
  work_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE, memory_scope_work_group);
  I(sums[0]); I(sums[7 - l]);
}
