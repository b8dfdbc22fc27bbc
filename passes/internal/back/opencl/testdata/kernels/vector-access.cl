// vloadn and vstoren of each length, in each address space.
constant short table[8] = {1, -2, 3, -4, 5, -6, 7, -8};

kernel void test_vector_access(ARGUMENTS) {
  BEGIN;
  local float shared[64];
  char bytes[16];
  vstore16(vload16(i, a), 0, out); vstore8(vload8(i, x + 1), 1, fout); vstore3(vload3(i, a), 6, out);
  vstore4(vload4(i, x), get_local_id(0), shared);
  barrier(CLK_LOCAL_MEM_FENCE);
  vstore2(vload2(i, shared), 0, fout);
  vstore16(vload16(i, (global const char *)a), 0, bytes);
  out[30] = vload4(i & 3, bytes).z + vload2(i & 3, table).y;
}
