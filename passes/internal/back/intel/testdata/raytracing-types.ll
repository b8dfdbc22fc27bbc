; PASSES: raytracing-stateful-init

; CHECK-LABEL: @truth(
; CHECK: [[BYTE:%.+]] = call i8 @llvm.genx.GenISA.ldraw.indexed.i8.p3080194({{.*}}, i32 1, i1 false)
; CHECK-NEXT: %v = trunc i8 [[BYTE]] to i1
; CHECK: [[WIDE:%.+]] = zext i1 %v to i8
; CHECK-NEXT: storeraw.indexed.p3080194.i8({{.*}}, i8 [[WIDE]], i32 1, i1 true)
define void @truth(ptr addrspace(3080194) %p) {
  %v = load i1, ptr addrspace(3080194) %p
  store volatile i1 %v, ptr addrspace(3080194) %p
  ret void
}

; CHECK-LABEL: @vectors(
; CHECK: %v = call <3 x float> @llvm.genx.GenISA.ldrawvector.indexed.v3f32.p3080194(
; CHECK: [[BYTE:%.+]] = call i8 @llvm.genx.GenISA.ldraw.indexed.i8.p3080194(
; CHECK-NEXT: [[BITS:%.+]] = trunc i8 [[BYTE]] to i4
; CHECK-NEXT: %mask = bitcast i4 [[BITS]] to <4 x i1>
; CHECK: [[BYTES:%.+]] = bitcast i24 %odd to <3 x i8>
; CHECK-NEXT: storerawvector.indexed.p3080194.v3i8({{.*}}, <3 x i8> [[BYTES]],
define void @vectors(ptr addrspace(3080194) %p, i24 %odd) {
  %v = load <3 x float>, ptr addrspace(3080194) %p
  %mask = load <4 x i1>, ptr addrspace(3080194) %p
  store i24 %odd, ptr addrspace(3080194) %p
  ret void
}

; CHECK-LABEL: @aggregates(
; CHECK: [[O:%.+]] = ptrtoint
; CHECK: ldraw.indexed.i8.p3080194({{.*}}, i32 [[O]], i32 16, i1 false)
; CHECK-NEXT: [[O4:%.+]] = add i32 [[O]], 4
; CHECK-NEXT: ldraw.indexed.f32.p3080194({{.*}}, i32 [[O4]], i32 4, i1 false)
; CHECK-NEXT: [[O8:%.+]] = add i32 [[O]], 8
; CHECK-NEXT: ldraw.indexed.f32.p3080194({{.*}}, i32 [[O8]], i32 8, i1 false)
; CHECK: %v = insertvalue { i8, [2 x float] }
; CHECK: storeraw.indexed.p3080194.i8(
; CHECK-COUNT-2: storeraw.indexed.p3080194.f32(
; CHECK-NEXT: store i8 0, ptr addrspace(1) %other
define void @aggregates(ptr addrspace(3080194) %p, ptr addrspace(1) %other) {
  %v = load { i8, [2 x float] }, ptr addrspace(3080194) %p, align 16
  store { i8, [2 x float] } %v, ptr addrspace(3080194) %p, align 4
  store i8 0, ptr addrspace(1) %other
  ret void
}

!IGCMetadata = !{!0}
!0 = !{!"ModuleMD", !{!"rtInfo", !1, !2}}
!1 = !{!"SWStackAddrspace", i32 3080194}
!2 = !{!"SWStackSurfaceStateOffset", !{!"SWStackSurfaceStateOffsetOption", i32 1}}
