; What LLVM's SPIR-V back end makes of a function on { i32, float }.
target triple = "spirv64"

; CHECK: [[PAIR:%.+]] = OpTypeStruct %uint %float
; CHECK: [[ONE:%.+]] = OpConstantComposite [[PAIR]] %uint_1 %float_2
; CHECK: [[R:%.+]] = OpFunctionCall [[PAIR]] %f [[ONE]] %true
; CHECK: OpCompositeExtract %float [[R]] 1
define spir_kernel void @k(ptr addrspace(1) %p) {
  %1 = call i32 (...) @llvm.spv.const.composite.i32(i32 1, float 2.0)
  %2 = call i32 @llvm.spv.track.constant.i32.i32(i32 %1, metadata { i32, float } { i32 1, float 2.0 })
  %r = call spir_func i32 @f(i32 %2, i1 true)
  call void @llvm.spv.assign.type.i32(i32 %r, metadata { i32, float } poison)
  %x = call float (i32, ...) @llvm.spv.extractv.f32(i32 %r, i32 1)
  store float %x, ptr addrspace(1) %p
  ret void
}

; CHECK: %f = OpFunction [[PAIR]]
; CHECK-NEXT: %pair = OpFunctionParameter [[PAIR]]
; CHECK: OpCompositeInsert [[PAIR]] %uint_7 %pair 0
define spir_func i32 @f(i32 %pair, i1 %change) {
  %changed = call i32 (i32, i32, ...) @llvm.spv.insertv.i32(i32 %pair, i32 7, i32 0)
  %either = select i1 %change, i32 %changed, i32 %pair
  ret i32 %either
}

declare i32 @llvm.spv.const.composite.i32(...)
declare i32 @llvm.spv.track.constant.i32.i32(i32, metadata)
declare void @llvm.spv.assign.type.i32(i32, metadata)
declare float @llvm.spv.extractv.f32(i32, ...)
declare i32 @llvm.spv.insertv.i32(i32, i32, ...)

!spv.cloned_funcs = !{!0}
!0 = !{!"f", !{i32 -1, { i32, float } zeroinitializer}, !{i32 0, { i32, float } zeroinitializer}}
