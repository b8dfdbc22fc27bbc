; PASSES: narrow-lane-stores
@matrix = addrspace(3) global <16 x float> undef

; CHECK-LABEL: @one_lane
; CHECK-NEXT: [[INDEX:%.*]] = trunc i64 %i to i32
; CHECK-NEXT: [[AT:%.*]] = getelementptr float, ptr addrspace(3) @matrix, i32 [[INDEX]]
; CHECK-NEXT: store float %x, ptr addrspace(3) [[AT]], align 4
; CHECK-NEXT: ret void
define void @one_lane(float %x, i64 %i) {
  %old = load <16 x float>, ptr addrspace(3) @matrix, align 64
  %new = insertelement <16 x float> %old, float %x, i64 %i
  store <16 x float> %new, ptr addrspace(3) @matrix, align 64
  ret void
}

; Here the whole store restores the other lanes.
; CHECK-LABEL: @written_between
; CHECK: store <16 x float> %new
define void @written_between(float %x) {
  %old = load <16 x float>, ptr addrspace(3) @matrix, align 64
  store float 1.0, ptr addrspace(3) @matrix, align 64
  %new = insertelement <16 x float> %old, float %x, i32 2
  store <16 x float> %new, ptr addrspace(3) @matrix, align 64
  ret void
}
