; PASSES: strip-debug
; CHECK-NOT: dbg
; CHECK: br label %loop, !llvm.loop [[LOOP:![0-9]+]]
; CHECK-NOT: {{DI|Debug}}
; CHECK: [[LOOP]] = distinct !{[[LOOP]], !{{[0-9]+}}}
; CHECK-NOT: {{DI|Debug}}
define void @main(i32 %x) !dbg !3 {
  br label %loop, !dbg !4
loop:
    #dbg_value(i32 %x, !7, !DIExpression(), !4)
  br label %loop, !dbg !4, !llvm.loop !5
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.hlsl", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "main", file: !1, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocation(line: 1, scope: !3)
!5 = distinct !{!5, !4, !6}
!6 = !{!"llvm.loop.unroll.disable"}
!7 = !DILocalVariable(name: "x", scope: !3)
