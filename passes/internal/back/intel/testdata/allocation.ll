; PASSES: igc-promote-stateless-to-bindless
; Two kernels share their metadata nodes, and the list of entries is too short.

; CHECK-LABEL: @first(
; CHECK: ldrawvector.indexed.v2f32.p2490368v2f32(
; CHECK: store i32 0, i32 addrspace(1)* %printf
; ARGUMENT: first 0 out: index 3
; ARGUMENT: first 1 in: index 2
; ARGUMENT: first 2 printf: the printf buffer stays stateless
define void @first(<2 x float> addrspace(1)* %out, <2 x float> addrspace(2)* %in, i32 addrspace(1)* %printf) {
  %v = load <2 x float>, <2 x float> addrspace(2)* %in, align 8
  store <2 x float> %v, <2 x float> addrspace(1)* %out, align 8
  store i32 0, i32 addrspace(1)* %printf, align 4
  ret void
}

; ARGUMENT: second 0 unused: nothing reads or writes through it
define void @second(i32 addrspace(1)* %unused) {
  ret void
}

; CHECK-LABEL: @unlisted(
; CHECK-NEXT: store i32 0
; ARGUMENT: unlisted 0 p: the kernel is missing from FuncMD
define spir_kernel void @unlisted(i32 addrspace(1)* %p) {
  store i32 0, i32 addrspace(1)* %p, align 4
  ret void
}

; CHECK-LABEL: @subroutine(
; CHECK-NEXT: call i8 addrspace(1)* @llvm.genx.GenISA.getPrintfBuffer.p1i8()
; CHECK: argmemonly
define void @subroutine() {
  ret void
}

; METADATA: FuncMD/FuncMDValue[0]/resAllocMD/uavsNumType = 4
; METADATA: FuncMD/FuncMDValue[0]/resAllocMD/argAllocMDList/argAllocMDListVec[0]/type = 4
; METADATA: FuncMD/FuncMDValue[0]/resAllocMD/argAllocMDList/argAllocMDListVec[0]/extensionType = 9
; METADATA: FuncMD/FuncMDValue[0]/resAllocMD/argAllocMDList/argAllocMDListVec[0]/indexType = 3
; METADATA: FuncMD/FuncMDValue[0]/resAllocMD/argAllocMDList/argAllocMDListVec[1]/type = 4
; METADATA: FuncMD/FuncMDValue[0]/resAllocMD/argAllocMDList/argAllocMDListVec[1]/indexType = 2
; METADATA: FuncMD/FuncMDValue[1]/resAllocMD/uavsNumType = 2
; METADATA: FuncMD/FuncMDValue[1]/resAllocMD/argAllocMDList/argAllocMDListVec[0]/type = 1
; METADATA: FuncMD/FuncMDValue[1]/resAllocMD/argAllocMDList/argAllocMDListVec[0]/indexType = 0
!igc.functions = !{!0, !1, !2}
!IGCMetadata = !{!4}
!0 = !{void (<2 x float> addrspace(1)*, <2 x float> addrspace(2)*, i32 addrspace(1)*)* @first, !{!3, !{!"implicit_arg_desc", !{i32 13}}}}
!1 = !{void (i32 addrspace(1)*)* @second, !{!3}}
!2 = !{void ()* @subroutine, !{!{!"function_type", i32 2}}}
!3 = !{!"function_type", i32 0}
!4 = !{!"ModuleMD", !{!"FuncMD", !5, !6, !7, !8}}
!5 = !{!"FuncMDMap[0]", void (<2 x float> addrspace(1)*, <2 x float> addrspace(2)*, i32 addrspace(1)*)* @first}
!6 = !{!"FuncMDValue[0]", !6, !9}
!7 = !{!"FuncMDMap[1]", void (i32 addrspace(1)*)* @second}
!8 = !{!"FuncMDValue[1]", !9}
!9 = !{!"resAllocMD", !{!"uavsNumType", i32 2}, !{!"argAllocMDList", !10}}
!10 = !{!"argAllocMDListVec[0]", !{!"type", i32 1}, !{!"extensionType", i32 9}, !{!"indexType", i32 0}}
