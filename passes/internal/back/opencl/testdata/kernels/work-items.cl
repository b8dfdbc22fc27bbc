// Every work-item function, with constant, run-time and out-of-range dimensions.
kernel void test_work_items(ARGUMENTS) {
  BEGIN;
  uint d = (uint)a[i] % 3;
  I(get_global_id(d)); I(get_local_id(0)); I(get_group_id(d)); I(get_global_size(d)); I(get_local_size(d));
  I(get_num_groups(0)); I(get_global_offset(1)); I(get_work_dim()); I(get_enqueued_local_size(0));
  I(get_global_linear_id()); I(get_local_linear_id()); I(get_global_id(3));
}
