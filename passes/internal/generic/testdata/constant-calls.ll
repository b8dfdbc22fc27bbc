; PASSES: instsimplify
declare float @llvm.dx.saturate.f32(float)
declare float @llvm.dx.rsqrt.f32(float)
declare float @llvm.sqrt.f32(float)
declare float @llvm.fabs.f32(float)
declare float @llvm.maxnum.f32(float, float)
declare float @llvm.dx.dot2.f32(float, float, float, float)
declare i16 @llvm.smin.i16(i16, i16)
declare i16 @llvm.umin.i16(i16, i16)
declare void @use(...)

; CHECK-LABEL: @folded
; CHECK-NEXT: @use(float 1.000000e+00, float 2.500000e-01, float 3.000000e+00, float 2.000000e+00, float 1.100000e+01, i16 -1, i16 5)
define void @folded() {
  %a = call float @llvm.dx.saturate.f32(float 1.5)
  %b = call float @llvm.dx.rsqrt.f32(float 16.0)
  %c = call float @llvm.sqrt.f32(float 9.0)
  %d = call float @llvm.maxnum.f32(float -3.0, float 2.0)
  %e = call float @llvm.dx.dot2.f32(float 1.0, float 2.0, float 3.0, float 4.0)
  %f = call i16 @llvm.smin.i16(i16 -1, i16 5)
  %g = call i16 @llvm.umin.i16(i16 -1, i16 5)
  call void (...) @use(float %a, float %b, float %c, float %d, float %e, i16 %f, i16 %g)
  ret void
}

; CHECK-LABEL: @left_to_the_device
; CHECK: @use(float %nan, float %infinite, float %subnormal)
define void @left_to_the_device() {
  %nan = call float @llvm.sqrt.f32(float -1.0)
  %infinite = call float @llvm.dx.rsqrt.f32(float 0.0)
  %subnormal = call float @llvm.fabs.f32(float 0x36A0000000000000)
  call void (...) @use(float %nan, float %infinite, float %subnormal)
  ret void
}
