; PASSES: igc-promote-stateless-to-bindless<mode=advanced>
; What still needs an address keeps it, and the accesses get their own offsets.

; CHECK-LABEL: @k(
; CHECK-NEXT: %p.offset = getelementptr i32, ptr addrspace(1) null, i64 %i
; CHECK-NEXT: %p = getelementptr i32, ptr addrspace(1) %a, i64 %i
; CHECK-NEXT: [[O:%.+]] = ptrtoint ptr addrspace(1) %p.offset to i32
; CHECK-NEXT: [[H:%.+]] = inttoptr i32 %handle to ptr addrspace(2490368)
; CHECK-NEXT: call i32 @llvm.genx.GenISA.ldraw.indexed.i32.p2490368(ptr addrspace(2490368) [[H]], i32 [[O]], i32 4, i1 false)
; CHECK-NEXT: atomicrmw add ptr addrspace(1) %p,
; CHECK-NEXT: load atomic i32, ptr addrspace(1) %p acquire
; CHECK-NEXT: icmp ult ptr addrspace(1) %p, %a
; CHECK-NEXT: call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) %p, ptr addrspace(1) %b,
; CHECK-NEXT: %generic = addrspacecast ptr addrspace(1) %p to
; CHECK-NEXT: store i32 1, ptr addrspace(4) %generic
; A buffer stored through itself.
; CHECK: call void @llvm.genx.GenISA.storeraw.indexed.p2490368.p1(ptr addrspace(2490368) %{{.+}}, i32 0, ptr addrspace(1) %a, i32 8, i1 false)
; Both arms of a select start from null.
; CHECK-NEXT: %x = getelementptr i8, ptr addrspace(1) null, i64 8
; CHECK-NEXT: %y = getelementptr i8, ptr addrspace(1) null, i64 16
; CHECK: storeraw.indexed.p2490368.i32({{.*}}, i32 2, i32 4, i1 true)
; a + (b - a) lies in b.
; CHECK: store i32 3, ptr addrspace(1) %moved
; b has no handle.
; CHECK-NEXT: store i32 4, ptr addrspace(1) %b
; ARGUMENT: k 0 a: index 5
; ARGUMENT: k 1 b: the argument has no BINDLESS_OFFSET
define spir_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b, i64 %i, i32 %handle) {
  %p = getelementptr i32, ptr addrspace(1) %a, i64 %i
  %v = load i32, ptr addrspace(1) %p, align 4
  %old = atomicrmw add ptr addrspace(1) %p, i32 %v monotonic, align 4
  %seen = load atomic i32, ptr addrspace(1) %p acquire, align 4
  %less = icmp ult ptr addrspace(1) %p, %a
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) %p, ptr addrspace(1) %b, i64 4, i1 false)
  %generic = addrspacecast ptr addrspace(1) %p to ptr addrspace(4)
  store i32 1, ptr addrspace(4) %generic, align 4
  store ptr addrspace(1) %a, ptr addrspace(1) %a, align 8
  %x = getelementptr i8, ptr addrspace(1) %a, i64 8
  %y = getelementptr i8, ptr addrspace(1) %a, i64 16
  %either = select i1 %less, ptr addrspace(1) %x, ptr addrspace(1) %y
  store volatile i32 2, ptr addrspace(1) %either, align 4
  %from = ptrtoint ptr addrspace(1) %a to i64
  %to = ptrtoint ptr addrspace(1) %b to i64
  %distance = sub i64 %to, %from
  %sum = add i64 %from, %distance
  %moved = inttoptr i64 %sum to ptr addrspace(1)
  store i32 3, ptr addrspace(1) %moved, align 4
  store i32 4, ptr addrspace(1) %b, align 4
  ret void
}

declare void @llvm.memcpy.p1.p1.i64(ptr addrspace(1), ptr addrspace(1), i64, i1)

; METADATA: compOpt/UseLegacyBindlessMode = 0
; METADATA: FuncMD/FuncMDValue[0]/resAllocMD/uavsNumType = 7
; METADATA: FuncMD/FuncMDValue[0]/resAllocMD/argAllocMDList/argAllocMDListVec[0]/type = 1
; METADATA: FuncMD/FuncMDValue[0]/resAllocMD/argAllocMDList/argAllocMDListVec[0]/indexType = 5
; METADATA: FuncMD/FuncMDValue[0]/resAllocMD/argAllocMDList/argAllocMDListVec[1]/indexType = 0
!IGCMetadata = !{!0}
!0 = !{!"ModuleMD", !1}
!1 = !{!"FuncMD", !{!"FuncMDMap[0]", ptr @k}, !{!"FuncMDValue[0]", !2, !5}}
!2 = !{!"resAllocMD", !{!"uavsNumType", i32 5}, !{!"argAllocMDList", !{!"argAllocMDListVec[0]", !3, !4}, !{!"argAllocMDListVec[1]", !3, !4}}}
!3 = !{!"type", i32 1}
!4 = !{!"indexType", i32 0}
!5 = !{!"implicitArgInfoList", !{!"implicitArgInfoListVec[0]", !{!"argId", i32 54}, !{!"explicitArgNum", i32 0}}}
