; CHECK: @g = hidden global <2 x i32> <i32 7, i32 7>
@g = hidden local_unnamed_addr global <2 x i32> splat (i32 7), !dbg !8

; CHECK: declare void @pure() #0
declare dso_local void @pure() nounwind willreturn memory(none)
; CHECK: declare void @reads(i8* nocapture align 4, i8*) #1
declare void @reads(ptr noundef captures(none) align 4, ptr captures(address)) memory(argmem: read)
; CHECK: declare void @writes() #2
declare void @writes() convergent memory(read, inaccessiblemem: write) "fp32-denorm-mode"="ftz" "hlsl.shader"="compute" "exp-x"
declare void @llvm.lifetime.start.p0(ptr)

; CHECK: define void @main(float %x, i32 %i) {
define void @main(float nofpclass(nan) %x, i32 %i) !dbg !4 {
entry:
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(ptr %slot)
    #dbg_value(i32 %i, !6, !DIExpression(), !5)
; CHECK: %negated = fsub nnan float -0.000000e+00, %x
  %negated = fneg reassoc nnan afn float %x, !dbg !5
; CHECK: %fast = fmul fast float %negated, %x
  %fast = fmul reassoc nnan ninf nsz arcp afn float %negated, %x
; CHECK: %chosen = select i1 true, float %fast, float undef
  %chosen = select fast i1 true, float %fast, float poison
  %frozen = freeze i32 %i
  %anything = freeze i32 poison
; CHECK: %bits = or i32 %i, 0
  %bits = or disjoint i32 %frozen, %anything
; CHECK: %narrow = trunc i32 %bits to i16
  %narrow = trunc nuw i32 %bits to i16
; CHECK: %loaded = load i32, i32* %slot, align 4, !range !11
  %loaded = load i32, ptr %slot, align 4, !noundef !{}, !range !11
; CHECK: fence acquire
  fence syncscope("workgroup") acquire
  br label %loop
loop:
; CHECK: br label %loop, !llvm.loop !7
  br label %loop, !llvm.loop !7
}

; CHECK: attributes #0 = { nounwind readnone }
; CHECK: attributes #1 = { readonly argmemonly }
; CHECK: attributes #2 = { convergent "fp32-denorm-mode"="ftz" }
; CHECK: !llvm.module.flags = !{!3}
; CHECK: !3 = !{i32 2, !"frame-pointer", i32 2}
; CHECK: !7 = distinct !{!7, !12}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3}
!0 = distinct !DICompileUnit(language: DW_LANG_HLSL, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.hlsl", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !{i32 7, !"frame-pointer", i32 2}
!4 = distinct !DISubprogram(name: "main", scope: !1, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DILocation(line: 1, scope: !4)
!6 = !DILocalVariable(name: "i", scope: !4, type: !10)
!7 = distinct !{!7, !5, !12}
!8 = !DIGlobalVariableExpression(var: !9, expr: !DIExpression())
!9 = distinct !DIGlobalVariable(name: "g", scope: !0, type: !10, isLocal: false, isDefinition: true)
!10 = !DIBasicType(name: "int", size: 32)
!11 = !{i32 0, i32 4}
!12 = !{!"llvm.loop.unroll.disable"}
