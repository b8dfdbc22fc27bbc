; PASSES: narrow-lane-loads
@matrix = addrspace(3) global <16 x float> undef
@odd = addrspace(3) global <9 x i32> undef

; CHECK-LABEL: @one_lane
; CHECK-NEXT: [[INDEX:%.*]] = and i32 %i, 15
; CHECK-NEXT: [[AT:%.*]] = getelementptr float, ptr addrspace(3) @matrix, i32 [[INDEX]]
; CHECK-NEXT: %x = load float, ptr addrspace(3) [[AT]], align 4
; CHECK-NEXT: ret float %x
define float @one_lane(i32 %i) {
  %all = load <16 x float>, ptr addrspace(3) @matrix, align 64
  %x = extractelement <16 x float> %all, i32 %i
  ret float %x
}

; CHECK-LABEL: @nine_lanes
; CHECK-NEXT: call i32 @llvm.umin.i32(i32 %i, i32 8)
define i32 @nine_lanes(i32 %i) {
  %all = load <9 x i32>, ptr addrspace(3) @odd, align 4
  %x = extractelement <9 x i32> %all, i32 %i
  ret i32 %x
}

; CHECK-LABEL: @written_between
; CHECK: %x = extractelement <16 x float> %all, i32 %i
define float @written_between(i32 %i) {
  %all = load <16 x float>, ptr addrspace(3) @matrix, align 64
  store float 1.0, ptr addrspace(3) @matrix, align 64
  %x = extractelement <16 x float> %all, i32 %i
  ret float %x
}
