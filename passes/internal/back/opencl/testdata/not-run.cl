// Builtins that PoCL 3.1 cannot run.
#include "prelude.h"
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define OVERLOAD __attribute__((overloadable))
uint2 OVERLOAD intel_sub_group_block_read2(global const uint *);
void OVERLOAD intel_sub_group_block_write(global uint *, uint);
uint OVERLOAD intel_sub_group_shuffle_down(uint, uint, uint);
float OVERLOAD intel_sub_group_shuffle(float, uint);
float OVERLOAD intel_sub_group_shuffle_xor(float, uint);

global int counter = 5;
global int *global counter_address = &counter;

kernel void test_groups(ARGUMENTS) {
  BEGIN;
  I(work_group_reduce_add(a[i])); I(work_group_scan_inclusive_max((uint)a[i])); F(work_group_scan_exclusive_min(x[i]));
  I(work_group_all(a[i])); I(work_group_any(a[i])); I(work_group_broadcast(a[i], 1)); I(work_group_broadcast(a[i], 1, i));
  I(get_sub_group_size() + get_max_sub_group_size() + get_num_sub_groups() + get_sub_group_id() + get_sub_group_local_id());
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  I(sub_group_reduce_min(a[i])); F(sub_group_broadcast(x[i], 2));
}

__attribute__((intel_reqd_sub_group_size(16), work_group_size_hint(16, 1, 1)))
kernel void test_intel(ARGUMENTS) {
  BEGIN;
  uint2 block = intel_sub_group_block_read2((global const uint *)a);
  intel_sub_group_block_write((global uint *)ints, intel_sub_group_shuffle_down(block.x, block.y, 1));
  F(intel_sub_group_shuffle(x[i], 3) + intel_sub_group_shuffle_xor(x[i], 1));
}

kernel void test_fences_and_generic_pointers(ARGUMENTS, global atomic_flag *flag, global atomic_float *shared) {
  BEGIN;
  mem_fence(CLK_GLOBAL_MEM_FENCE); read_mem_fence(CLK_LOCAL_MEM_FENCE); write_mem_fence(a[0]);
  atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_release, memory_scope_device);
  atomic_work_item_fence(a[0], a[1], a[2]);
  I(atomic_flag_test_and_set(flag)); atomic_flag_clear_explicit(flag, memory_order_release);
  float expected = x[i];
  I(atomic_compare_exchange_weak(shared, &expected, 1.0f)); F(atomic_load(shared));
  int own = 1, *p = i & 1 ? &own : (int *)counter_address;
  I(to_global(p) != 0); I(to_private(p) != 0); I(to_local(p) != 0); I(get_fence(p));
  F(half_cos(x[i]) + half_recip(x[i])); F(fabs((half)x[i]) * 2);
}

kernel void test_image_kinds(ARGUMENTS, read_only image3d_t volume, write_only image2d_array_t layers, read_write image1d_t line,
                             read_only image1d_buffer_t texels, read_only image2d_depth_t depth, sampler_t sampler) {
  BEGIN;
  write_imageui(layers, (int4)(i), read_imageui(volume, sampler, (float4)(x[i])));
  write_imagei(line, i, read_imagei(line, i) + read_imagei(texels, i));
  F(read_imagef(depth, sampler, (int2)(i))); I(get_image_array_size(layers)); I(get_image_dim(volume).z); I(get_image_width(texels));
}
