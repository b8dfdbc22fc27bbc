@g = global i32 0, !dbg !5

define void @f(i32 %x) !dbg !7 {
  %1 = alloca i32, align 4
    #dbg_declare(ptr %1, !9, !DIExpression(), !10)
    #dbg_value(!DIArgList(i32 %x, i32 1), !9, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !10)
  ret void, !dbg !10
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!3}

!0 = distinct !DICompileUnit(language: DW_LANG_HLSL, file: !1, isOptimized: false, runtimeVersion: 0, emissionKind: FullDebug, globals: !2)
!1 = !DIFile(filename: "a.hlsl", directory: "C:\\shaders")
!2 = !{!5}
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!5 = !DIGlobalVariableExpression(var: !6, expr: !DIExpression())
!6 = distinct !DIGlobalVariable(name: "g", scope: !0, file: !1, line: 1, type: !4, isLocal: false, isDefinition: true)
!7 = distinct !DISubprogram(name: "f", scope: null, file: !1, line: 2, type: !8, flags: DIFlagPrototyped | DIFlagArtificial, spFlags: DISPFlagDefinition, unit: !0)
!8 = !DISubroutineType(types: !20)
!9 = !DILocalVariable(name: "x", scope: !7, type: !4)
!10 = !DILocation(line: 2, column: 3, scope: !7)
!20 = !{null, !4}
