; PASSES: igc-promote-stateless-to-bindless<trace=full>

; CHECK: %row = phi ptr addrspace(1) [ null, %entry ], [ %next, %latch ]
; CHECK: [[O:%.+]] = ptrtoint ptr addrspace(1) %p to i32, !dbg [[AT:![0-9]+]]
; CHECK-NEXT: [[H:%.+]] = addrspacecast ptr addrspace(1) %a to ptr addrspace(2490368), !dbg [[AT]]
; CHECK-NEXT: ldraw.indexed.i16.p2490368(ptr addrspace(2490368) [[H]], i32 [[O]], i32 2, i1 false), !dbg [[AT]]
; CHECK: memory(argmem: read)
; CHECK: [[AT]] = !DILocation(line: 7
; ARGUMENT: k 0 a: index 0
define spir_kernel void @k(ptr addrspace(1) %a, i1 %more) !dbg !3 {
entry:
  br label %outer
outer:
  %row = phi ptr addrspace(1) [ %a, %entry ], [ %next, %latch ]
  br label %inner
inner:
  %p = phi ptr addrspace(1) [ %row, %outer ], [ %next, %inner ]
  %v = load i16, ptr addrspace(1) %p, !dbg !4
  %next = getelementptr i16, ptr addrspace(1) %p, i16 %v
  br i1 %more, label %inner, label %latch
latch:
  br i1 %more, label %outer, label %exit
exit:
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "k.cl", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "k", file: !1, type: !DISubroutineType(types: !{}), unit: !0, spFlags: DISPFlagDefinition)
!4 = !DILocation(line: 7, scope: !3)
