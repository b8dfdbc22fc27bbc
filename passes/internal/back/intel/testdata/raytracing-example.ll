; PASSES: raytracing-stateful-init<shader=raytracing;offset-shift=6>
; The case that opens IGC's RayTracingStatefulPass.cpp.

; CHECK: %globalPtr = call align 256 %"struct.IGC::RayDispatchGlobalData" addrspace(1)* @"llvm.genx.GenISA.GlobalBufferPointer.p1struct.IGC::RayDispatchGlobalData"()
; CHECK-NEXT: %"&baseSSHOffset" = getelementptr inbounds {{.*}} %globalPtr, i32 0, i32 24
; CHECK-NEXT: %baseSSHOffset = load i32, i32 addrspace(1)* %"&baseSSHOffset", align 4, !invariant.load
; CHECK-NEXT: [[S:%.+]] = add i32 %baseSSHOffset, 64
; CHECK-NEXT: [[O:%.+]] = ptrtoint i32 addrspace(3080194)* %"&SWStackOffset" to i32
; CHECK-NEXT: [[P:%.+]] = inttoptr i32 [[S]] to i8 addrspace(3080194)*
; CHECK-NEXT: %SWStackOffset = call i32 @llvm.genx.GenISA.ldraw.indexed.i32.p3080194i8(i8 addrspace(3080194)* [[P]], i32 [[O]], i32 16, i1 false)
; CHECK-NEXT: ret i32 %SWStackOffset
define i32 @shader(i32 addrspace(3080194)* %"&SWStackOffset") {
  %SWStackOffset = load i32, i32 addrspace(3080194)* %"&SWStackOffset", align 16
  ret i32 %SWStackOffset
}

!IGCMetadata = !{!0}
!0 = !{!"ModuleMD", !{!"rtInfo", !1, !2}}
!1 = !{!"SWHotZoneAddrspace", i32 3080194}
!2 = !{!"SWHotZoneSurfaceStateOffset", !{!"SWHotZoneSurfaceStateOffsetOption", i32 1}}
