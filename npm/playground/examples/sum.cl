// Each work-group adds up its values in local memory.
kernel void sum(global const float *values, global float *totals, float scale) {
  local float partial[4];
  size_t me = get_local_id(0);
  partial[me] = values[get_global_id(0)];
  for (size_t step = 2; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < step)
      partial[me] += partial[me + step];
  }
  if (me == 0)
    totals[get_group_id(0)] = scale * partial[0];
}
