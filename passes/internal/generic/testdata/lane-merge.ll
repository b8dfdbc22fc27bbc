; PASSES: merge-lane-stores,dce
@Out = external global target("dx.TypedBuffer", <2 x float>, 1, 0, 0)
declare ptr @llvm.dx.resource.getpointer.p0.tdx.TypedBuffer_v2f32_1_0_0t(target("dx.TypedBuffer", <2 x float>, 1, 0, 0), i32) memory(none) nounwind willreturn

; CHECK-LABEL: @swizzle
; CHECK: [[X:%.*]] = insertelement <2 x float> poison, float %b, i32 0
; CHECK-NEXT: [[XY:%.*]] = insertelement <2 x float> [[X]], float %a, i32 1
; CHECK-NEXT: store <2 x float> [[XY]], ptr %p
; CHECK-NEXT: ret void
define void @swizzle(float %a, float %b) {
  %h = load target("dx.TypedBuffer", <2 x float>, 1, 0, 0), ptr @Out
  %p = call ptr @llvm.dx.resource.getpointer.p0.tdx.TypedBuffer_v2f32_1_0_0t(target("dx.TypedBuffer", <2 x float>, 1, 0, 0) %h, i32 3)
  %y = getelementptr i8, ptr %p, i32 4
  store float %a, ptr %y
  store float %b, ptr %p
  ret void
}

; CHECK-LABEL: @read_between
; CHECK: store float %a, ptr %y
; CHECK-NEXT: load
; CHECK-NEXT: store float %b, ptr %p
define void @read_between(float %a, ptr %other) {
  %h = load target("dx.TypedBuffer", <2 x float>, 1, 0, 0), ptr @Out
  %p = call ptr @llvm.dx.resource.getpointer.p0.tdx.TypedBuffer_v2f32_1_0_0t(target("dx.TypedBuffer", <2 x float>, 1, 0, 0) %h, i32 3)
  %y = getelementptr i8, ptr %p, i32 4
  store float %a, ptr %y
  %b = load float, ptr %other
  store float %b, ptr %p
  ret void
}

; CHECK-LABEL: @two_blocks
; CHECK: store float %a, ptr %y
; CHECK: store float %a, ptr %p
define void @two_blocks(float %a, i1 %c) {
  %h = load target("dx.TypedBuffer", <2 x float>, 1, 0, 0), ptr @Out
  %p = call ptr @llvm.dx.resource.getpointer.p0.tdx.TypedBuffer_v2f32_1_0_0t(target("dx.TypedBuffer", <2 x float>, 1, 0, 0) %h, i32 3)
  %y = getelementptr i8, ptr %p, i32 4
  store float %a, ptr %y
  br i1 %c, label %then, label %end
then:
  store float %a, ptr %p
  br label %end
end:
  ret void
}
