; Collectives of OpenCL, with a last sub-group that is not full, and a built-in variable.

target triple = "spirv64-unknown-unknown"

@__spirv_BuiltInGlobalInvocationId = external addrspace(1) constant <3 x i64>

define spir_kernel void @k(ptr addrspace(1) %out, <2 x i32> %factors) {
  %ids = load <3 x i64>, ptr addrspace(1) @__spirv_BuiltInGlobalInvocationId
  %id = extractelement <3 x i64> %ids, i32 0
  %t = trunc i64 %id to i32
  %up = extractelement <2 x i32> %factors, i32 0
  %down = extractelement <2 x i32> %factors, i32 1
  %tens = mul i32 %t, %up
  %negative = mul i32 %t, %down
  %a = call i32 @_Z28sub_group_scan_exclusive_addi(i32 %t)
  %b = call i32 @_Z21work_group_reduce_mini(i32 %negative)
  %c = call i32 @_Z20work_group_broadcastim(i32 %tens, i64 4)
  %d = call i32 @_Z18get_sub_group_sizev()
  %v0 = insertelement <4 x i32> poison, i32 %a, i32 0
  %v1 = insertelement <4 x i32> %v0, i32 %b, i32 1
  %v2 = insertelement <4 x i32> %v1, i32 %c, i32 2
  %v3 = insertelement <4 x i32> %v2, i32 %d, i32 3
  %p = getelementptr <4 x i32>, ptr addrspace(1) %out, i64 %id
  store <4 x i32> %v3, ptr addrspace(1) %p
  ret void
}

declare i32 @_Z28sub_group_scan_exclusive_addi(i32)
declare i32 @_Z21work_group_reduce_mini(i32)
declare i32 @_Z20work_group_broadcastim(i32, i64)
declare i32 @_Z18get_sub_group_sizev()
