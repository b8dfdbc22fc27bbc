; PASSES: scalarizer<keep-lanes=4>
; CHECK: %small = fadd <2 x float> %a, %a
; CHECK: %whole = load <5 x float>
; CHECK: %frac.i4 = call float @llvm.dx.frac.f32(float
; CHECK: store <5 x float> %frac
define <2 x float> @main(<2 x float> %a, ptr %p) {
  %small = fadd <2 x float> %a, %a
  %whole = load <5 x float>, ptr %p
  %frac = call <5 x float> @llvm.dx.frac.v5f32(<5 x float> %whole)
  store <5 x float> %frac, ptr %p
  ret <2 x float> %small
}

declare <5 x float> @llvm.dx.frac.v5f32(<5 x float>)
