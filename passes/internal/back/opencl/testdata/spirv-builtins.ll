; Built-in variables and __spirv_ functions, as SYCL compilers write them.
target triple = "spir64-unknown-unknown"

; CHECK: OpExtension "SPV_EXT_shader_atomic_float_add"
; CHECK-DAG: OpDecorate %__spirv_BuiltInGlobalInvocationId BuiltIn GlobalInvocationId
; CHECK-DAG: OpDecorate [[BYTE:%[0-9]+]] SaturatedConversion
; CHECK-DAG: OpDecorate [[BYTE]] FPRoundingMode RTP
@__spirv_BuiltInGlobalInvocationId = external addrspace(1) constant <3 x i64>
@__spirv_BuiltInWorkDim = external addrspace(7) constant i32

; CHECK: [[IDS:%.+]] = OpLoad %v3ulong %__spirv_BuiltInGlobalInvocationId
; CHECK-NEXT: [[Y:%.+]] = OpCompositeExtract %ulong [[IDS]] 1
; CHECK-NEXT: [[DIM:%.+]] = OpLoad %uint %__spirv_BuiltInWorkDim
; CHECK-NEXT: OpControlBarrier %uint_2 %uint_2 %uint_272
; CHECK: OpAtomicUMax %uint %{{.+}} %uint_1 %uint_0 [[DIM]]
; CHECK: [[V:%.+]] = OpExtInst %v4float %{{.+}} vloadn [[Y]] %{{.+}} 4
; CHECK: OpExtInst %void %{{.+}} vstore_halfn_r [[V]] [[Y]] %{{.+}} RTZ
; CHECK: OpAtomicFAddEXT %float
; CHECK: [[BYTE]] = OpConvertFToU %uchar
; CHECK: OpExtInst %uint %{{.+}} u_min
; CHECK: OpGroupUMax %uint %uint_3 InclusiveScan
; A size past the third dimension is 1.
; CHECK: OpStore %{{.+}} %ulong_1
define spir_kernel void @k(ptr addrspace(1) %p) {
  %y = load i64, ptr addrspace(4) getelementptr (i8, ptr addrspace(4) addrspacecast (ptr addrspace(1) @__spirv_BuiltInGlobalInvocationId to ptr addrspace(4)), i64 8)
  %dim = load i32, ptr addrspace(7) @__spirv_BuiltInWorkDim
  call spir_func void @_Z22__spirv_ControlBarrierN5__spv5Scope4FlagES1_j(i32 2, i32 2, i32 272)
  %old = call spir_func i32 @__spirv_AtomicUMax(ptr addrspace(1) %p, i32 1, i32 0, i32 %dim)
  %v = call spir_func <4 x float> @_Z26__spirv_ocl_vloadn_Rfloat4mPU3AS1Kfi(i64 %y, ptr addrspace(1) %p, i32 4)
  call spir_func void @__spirv_ocl_vstore_halfn_r(<4 x float> %v, i64 %y, ptr addrspace(1) %p, i32 1)
  %sum = atomicrmw fadd ptr addrspace(1) %p, float 1.0 monotonic
  %byte = call spir_func i8 @_Z34__spirv_ConvertFToU_Ruchar_sat_rtpf(float %sum)
  store i8 %byte, ptr addrspace(1) %p
  %least = call spir_func i32 @_ZN2cl7__spirv3minEjj(i32 %old, i32 9)
  %most = call spir_func i32 @_Z17__spirv_GroupUMaxiij(i32 3, i32 1, i32 %least)
  store i32 %most, ptr addrspace(1) %p
  %size = call spir_func i64 @_Z14get_local_sizej(i32 7)
  store i64 %size, ptr addrspace(1) %p
  ret void
}

declare spir_func void @_Z22__spirv_ControlBarrierN5__spv5Scope4FlagES1_j(i32, i32, i32)
declare spir_func i32 @__spirv_AtomicUMax(ptr addrspace(1), i32, i32, i32)
declare spir_func <4 x float> @_Z26__spirv_ocl_vloadn_Rfloat4mPU3AS1Kfi(i64, ptr addrspace(1), i32)
declare spir_func void @__spirv_ocl_vstore_halfn_r(<4 x float>, i64, ptr addrspace(1), i32)
declare spir_func i8 @_Z34__spirv_ConvertFToU_Ruchar_sat_rtpf(float)
declare spir_func i32 @_ZN2cl7__spirv3minEjj(i32, i32)
declare spir_func i32 @_Z17__spirv_GroupUMaxiij(i32, i32, i32)
declare spir_func i64 @_Z14get_local_sizej(i32)
