; Before raytracing-stateful-init a pointer is an offset in its address space; afterwards, in a surface.

; PASSES: raytracing-stateful-init

define void @shader() {
  %from = inttoptr i32 4 to i32 addrspace(3080194)*
  %to = getelementptr i32, i32 addrspace(3080194)* %from, i32 1
  %old = load i32, i32 addrspace(3080194)* %from, align 4
  %new = add i32 %old, 1
  store i32 %new, i32 addrspace(3080194)* %to, align 4
  ret void
}

!IGCMetadata = !{!0}
!0 = !{!"ModuleMD", !{!"rtInfo", !1, !2}}
!1 = !{!"SWHotZoneAddrspace", i32 3080194}
!2 = !{!"SWHotZoneSurfaceStateOffset", !{!"SWHotZoneSurfaceStateOffsetOption", i32 1}}


