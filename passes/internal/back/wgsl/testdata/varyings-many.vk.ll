; ModuleID = 'testdata/varyings-many.hlsl'
source_filename = "testdata/varyings-many.hlsl"
target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-pixel"

@V0 = external hidden thread_local local_unnamed_addr addrspace(7) externally_initialized constant float, !spirv.Decorations !0
@V1 = external hidden thread_local local_unnamed_addr addrspace(7) externally_initialized constant float, !spirv.Decorations !2
@V2 = external hidden thread_local local_unnamed_addr addrspace(7) externally_initialized constant float, !spirv.Decorations !4
@V3 = external hidden thread_local local_unnamed_addr addrspace(7) externally_initialized constant float, !spirv.Decorations !6
@V4 = external hidden thread_local local_unnamed_addr addrspace(7) externally_initialized constant float, !spirv.Decorations !8
@V5 = external hidden thread_local local_unnamed_addr addrspace(7) externally_initialized constant float, !spirv.Decorations !10
@V6 = external hidden thread_local local_unnamed_addr addrspace(7) externally_initialized constant float, !spirv.Decorations !12
@V7 = external hidden thread_local local_unnamed_addr addrspace(7) externally_initialized constant float, !spirv.Decorations !14
@V8 = external hidden thread_local local_unnamed_addr addrspace(7) externally_initialized constant float, !spirv.Decorations !16
@V9 = external hidden thread_local local_unnamed_addr addrspace(7) externally_initialized constant float, !spirv.Decorations !18
@V10 = external hidden thread_local local_unnamed_addr addrspace(7) externally_initialized constant float, !spirv.Decorations !20
@V11 = external hidden thread_local local_unnamed_addr addrspace(7) externally_initialized constant float, !spirv.Decorations !22
@V12 = external hidden thread_local local_unnamed_addr addrspace(7) externally_initialized constant float, !spirv.Decorations !24
@V13 = external hidden thread_local local_unnamed_addr addrspace(7) externally_initialized constant float, !spirv.Decorations !26
@V14 = external hidden thread_local local_unnamed_addr addrspace(7) externally_initialized constant float, !spirv.Decorations !28
@V15 = external hidden thread_local local_unnamed_addr addrspace(7) externally_initialized constant float, !spirv.Decorations !30
@V16 = external hidden thread_local local_unnamed_addr addrspace(7) externally_initialized constant float, !spirv.Decorations !32
@V17 = external hidden thread_local local_unnamed_addr addrspace(7) externally_initialized constant float, !spirv.Decorations !34
@V18 = external hidden thread_local local_unnamed_addr addrspace(7) externally_initialized constant float, !spirv.Decorations !36
@V19 = external hidden thread_local local_unnamed_addr addrspace(7) externally_initialized constant float, !spirv.Decorations !38
@SV_Target0 = external hidden thread_local local_unnamed_addr addrspace(8) global <4 x float>, !spirv.Decorations !0

; Function Attrs: alwaysinline mustprogress nofree norecurse nosync nounwind willreturn memory(none)
define hidden spir_func noundef nofpclass(nan inf) <4 x float> @_Z5coverj(i32 noundef %id) local_unnamed_addr #0 {
entry:
  %cmp = icmp eq i32 %id, 1
  %cond = select i1 %cmp, i32 3, i32 -1
  %conv = sitofp reassoc nnan ninf nsz arcp afn i32 %cond to float
  %cmp1 = icmp eq i32 %id, 2
  %cond2 = select i1 %cmp1, i32 -3, i32 1
  %conv3 = sitofp reassoc nnan ninf nsz arcp afn i32 %cond2 to float
  %0 = insertelement <4 x float> <float poison, float poison, float 5.000000e-01, float 1.000000e+00>, float %conv, i64 0
  %vecinit6 = insertelement <4 x float> %0, float %conv3, i64 1
  ret <4 x float> %vecinit6
}

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(write, argmem: none, inaccessiblemem: none, target_mem: none)
define void @main() local_unnamed_addr #1 {
entry:
  %0 = load float, ptr addrspace(7) @V0, align 4
  %1 = load float, ptr addrspace(7) @V1, align 4
  %2 = load float, ptr addrspace(7) @V2, align 4
  %3 = load float, ptr addrspace(7) @V3, align 4
  %4 = load float, ptr addrspace(7) @V4, align 4
  %5 = load float, ptr addrspace(7) @V5, align 4
  %6 = load float, ptr addrspace(7) @V6, align 4
  %7 = load float, ptr addrspace(7) @V7, align 4
  %8 = load float, ptr addrspace(7) @V8, align 4
  %9 = load float, ptr addrspace(7) @V9, align 4
  %10 = load float, ptr addrspace(7) @V10, align 4
  %11 = load float, ptr addrspace(7) @V11, align 4
  %12 = load float, ptr addrspace(7) @V12, align 4
  %13 = load float, ptr addrspace(7) @V13, align 4
  %14 = load float, ptr addrspace(7) @V14, align 4
  %15 = load float, ptr addrspace(7) @V15, align 4
  %16 = load float, ptr addrspace(7) @V16, align 4
  %17 = load float, ptr addrspace(7) @V17, align 4
  %18 = load float, ptr addrspace(7) @V18, align 4
  %19 = load float, ptr addrspace(7) @V19, align 4
  %add.i = fadd reassoc nnan ninf nsz arcp afn float %1, %0
  %add1.i = fadd reassoc nnan ninf nsz arcp afn float %add.i, %2
  %add2.i = fadd reassoc nnan ninf nsz arcp afn float %add1.i, %3
  %add3.i = fadd reassoc nnan ninf nsz arcp afn float %add2.i, %4
  %vecinit.i = insertelement <4 x float> poison, float %add3.i, i64 0
  %add4.i = fadd reassoc nnan ninf nsz arcp afn float %6, %5
  %add5.i = fadd reassoc nnan ninf nsz arcp afn float %add4.i, %7
  %add6.i = fadd reassoc nnan ninf nsz arcp afn float %add5.i, %8
  %add7.i = fadd reassoc nnan ninf nsz arcp afn float %add6.i, %9
  %vecinit8.i = insertelement <4 x float> %vecinit.i, float %add7.i, i64 1
  %add9.i = fadd reassoc nnan ninf nsz arcp afn float %11, %10
  %add10.i = fadd reassoc nnan ninf nsz arcp afn float %add9.i, %12
  %add11.i = fadd reassoc nnan ninf nsz arcp afn float %add10.i, %13
  %add12.i = fadd reassoc nnan ninf nsz arcp afn float %add11.i, %14
  %vecinit13.i = insertelement <4 x float> %vecinit8.i, float %add12.i, i64 2
  %add14.i = fadd reassoc nnan ninf nsz arcp afn float %16, %15
  %add15.i = fadd reassoc nnan ninf nsz arcp afn float %add14.i, %17
  %add16.i = fadd reassoc nnan ninf nsz arcp afn float %add15.i, %18
  %add17.i = fadd reassoc nnan ninf nsz arcp afn float %add16.i, %19
  %vecinit18.i = insertelement <4 x float> %vecinit13.i, float %add17.i, i64 3
  store <4 x float> %vecinit18.i, ptr addrspace(8) @SV_Target0, align 4
  ret void
}

attributes #0 = { alwaysinline mustprogress nofree norecurse nosync nounwind willreturn memory(none) "no-signed-zeros-fp-math"="true" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #1 = { mustprogress nofree noinline norecurse nosync nounwind willreturn memory(write, argmem: none, inaccessiblemem: none, target_mem: none) "hlsl.shader"="pixel" "no-signed-zeros-fp-math"="true" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }

!llvm.errno.tbaa = !{!40}

!0 = !{!1}
!1 = !{i32 30, i32 0}
!2 = !{!3}
!3 = !{i32 30, i32 1}
!4 = !{!5}
!5 = !{i32 30, i32 2}
!6 = !{!7}
!7 = !{i32 30, i32 3}
!8 = !{!9}
!9 = !{i32 30, i32 4}
!10 = !{!11}
!11 = !{i32 30, i32 5}
!12 = !{!13}
!13 = !{i32 30, i32 6}
!14 = !{!15}
!15 = !{i32 30, i32 7}
!16 = !{!17}
!17 = !{i32 30, i32 8}
!18 = !{!19}
!19 = !{i32 30, i32 9}
!20 = !{!21}
!21 = !{i32 30, i32 10}
!22 = !{!23}
!23 = !{i32 30, i32 11}
!24 = !{!25}
!25 = !{i32 30, i32 12}
!26 = !{!27}
!27 = !{i32 30, i32 13}
!28 = !{!29}
!29 = !{i32 30, i32 14}
!30 = !{!31}
!31 = !{i32 30, i32 15}
!32 = !{!33}
!33 = !{i32 30, i32 16}
!34 = !{!35}
!35 = !{i32 30, i32 17}
!36 = !{!37}
!37 = !{i32 30, i32 18}
!38 = !{!39}
!39 = !{i32 30, i32 19}
!40 = !{!41, !42, i64 0}
!41 = !{!"__libc_errno", !42, i64 0}
!42 = !{!"int", !43, i64 0}
!43 = !{!"omnipotent char", !44, i64 0}
!44 = !{!"Simple C++ TBAA"}
