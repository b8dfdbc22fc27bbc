; ModuleID = 'testdata/varyings-overlap.hlsl'
source_filename = "testdata/varyings-overlap.hlsl"
target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-pixel"

%struct.Two = type { float, float }

@BOTH0 = external hidden thread_local local_unnamed_addr addrspace(7) externally_initialized constant [1 x %struct.Two], !spirv.Decorations !0
@AFTER0 = external hidden thread_local local_unnamed_addr addrspace(7) externally_initialized constant float, !spirv.Decorations !2
@SV_Target0 = external hidden thread_local local_unnamed_addr addrspace(8) global <4 x float>, !spirv.Decorations !0

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(write, argmem: none, inaccessiblemem: none, target_mem: none)
define void @main() local_unnamed_addr #0 {
entry:
  %.unpack.unpack = load float, ptr addrspace(7) @BOTH0, align 4
  %.unpack.unpack1 = load float, ptr addrspace(7) getelementptr inbounds nuw (i8, ptr addrspace(7) @BOTH0, i64 4), align 4
  %0 = load float, ptr addrspace(7) @AFTER0, align 4
  %add.i = fadd reassoc nnan ninf nsz arcp afn float %.unpack.unpack1, %.unpack.unpack
  %add2.i = fadd reassoc nnan ninf nsz arcp afn float %add.i, %0
  %splat.splatinsert.i = insertelement <4 x float> poison, float %add2.i, i64 0
  %splat.splat.i = shufflevector <4 x float> %splat.splatinsert.i, <4 x float> poison, <4 x i32> zeroinitializer
  store <4 x float> %splat.splat.i, ptr addrspace(8) @SV_Target0, align 4
  ret void
}

attributes #0 = { mustprogress nofree noinline norecurse nosync nounwind willreturn memory(write, argmem: none, inaccessiblemem: none, target_mem: none) "hlsl.shader"="pixel" "no-signed-zeros-fp-math"="true" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }

!llvm.errno.tbaa = !{!4}

!0 = !{!1}
!1 = !{i32 30, i32 0}
!2 = !{!3}
!3 = !{i32 30, i32 1}
!4 = !{!5, !6, i64 0}
!5 = !{!"__libc_errno", !6, i64 0}
!6 = !{!"int", !7, i64 0}
!7 = !{!"omnipotent char", !8, i64 0}
!8 = !{!"Simple C++ TBAA"}
