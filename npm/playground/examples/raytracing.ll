; A ray-tracing shader moves its stack offset, which lives in the hot zone, and saves a hit.
; Both regions become surfaces. The pass's options are under "Choose passes".
define void @closest_hit(i32 addrspace(3080194)* %stackOffset, <2 x float> %barycentrics) {
  %top = load i32, i32 addrspace(3080194)* %stackOffset, align 16
  %frame = inttoptr i32 %top to <2 x float> addrspace(3080195)*
  store <2 x float> %barycentrics, <2 x float> addrspace(3080195)* %frame, align 8
  %next = add i32 %top, 8
  store i32 %next, i32 addrspace(3080194)* %stackOffset, align 16
  ret void
}

!IGCMetadata = !{!0}

!0 = !{!"ModuleMD", !{!"rtInfo", !1, !2, !3, !4}}
!1 = !{!"SWHotZoneAddrspace", i32 3080194}
!2 = !{!"SWHotZoneSurfaceStateOffset", !{!"SWHotZoneSurfaceStateOffsetOption", i32 1}}
!3 = !{!"SWStackAddrspace", i32 3080195}
!4 = !{!"SWStackSurfaceStateOffset", !{!"SWStackSurfaceStateOffsetOption", i32 2}}
