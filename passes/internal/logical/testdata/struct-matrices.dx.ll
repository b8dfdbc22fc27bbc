; ModuleID = 'testdata/struct-matrices.hlsl'
source_filename = "testdata/struct-matrices.hlsl"
target datalayout = "e-m:e-ve-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64"
target triple = "dxilv1.6-unknown-shadermodel6.6-compute"

%__cblayout_Scene = type <{ %Part }>
%Part = type <{ float, target("dx.Padding", 12), <{ [2 x <{ <3 x float>, target("dx.Padding", 4) }>], <3 x float> }>, target("dx.Padding", 4), <{ [1 x <{ <3 x float>, target("dx.Padding", 4) }>], <3 x float> }>, target("dx.Padding", 4), <{ [1 x <{ <3 x float>, target("dx.Padding", 4) }>], <3 x float> }> }>
%Flat = type <{ <{ [1 x <{ <2 x float>, target("dx.Padding", 8) }>], <2 x float> }> }>

@Scene.cb = internal global target("dx.CBuffer", %__cblayout_Scene) poison
@part = external hidden local_unnamed_addr addrspace(2) global %Part, align 1
@Scene.str = private unnamed_addr constant [6 x i8] c"Scene\00", align 1
@.str = private unnamed_addr constant [6 x i8] c"Other\00", align 1
@.str.2 = private unnamed_addr constant [4 x i8] c"Out\00", align 1
@llvm.compiler.used = appending global [1 x ptr] [ptr @Scene.cb], section "llvm.metadata"

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare target("dx.CBuffer", %__cblayout_Scene) @llvm.dx.resource.handlefrombinding.tdx.CBuffer_s___cblayout_Scenest(i32, i32, i32, i32, ptr) #0

; Function Attrs: convergent mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare token @llvm.experimental.convergence.entry() #1

; Function Attrs: convergent mustprogress nofree noinline norecurse nosync nounwind willreturn memory(readwrite, inaccessiblemem: none, target_mem: none)
define void @main() local_unnamed_addr #2 {
entry:
  %0 = tail call token @llvm.experimental.convergence.entry()
  %Scene.cb_h.i.i = tail call target("dx.CBuffer", %__cblayout_Scene) @llvm.dx.resource.handlefrombinding.tdx.CBuffer_s___cblayout_Scenest(i32 0, i32 1, i32 1, i32 0, ptr nonnull @Scene.str)
  store target("dx.CBuffer", %__cblayout_Scene) %Scene.cb_h.i.i, ptr @Scene.cb, align 4
  %1 = tail call target("dx.CBuffer", %Flat) @llvm.dx.resource.handlefrombinding.tdx.CBuffer_s_Flatst(i32 0, i32 2, i32 1, i32 0, ptr nonnull @.str)
  %2 = tail call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_i32_1_0t(i32 0, i32 0, i32 1, i32 0, ptr nonnull @.str.2)
  %3 = call noundef nonnull align 4 dereferenceable(4) ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_i32_1_0t.i32(target("dx.RawBuffer", i32, 1, 0) %2, i32 0) [ "convergencectrl"(token %0) ]
  %4 = load i32, ptr %3, align 4, !tbaa !7
  %.frozen = freeze i32 %4
  %and.i = and i32 %.frozen, 1
  %matrixext.i = load float, ptr addrspace(2) getelementptr inbounds nuw (i8, ptr addrspace(2) @part, i32 48), align 4, !tbaa !8
  %conv.i = fptoui float %matrixext.i to i32
  %5 = call noundef nonnull align 4 dereferenceable(4) ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_i32_1_0t.i32(target("dx.RawBuffer", i32, 1, 0) %2, i32 1) [ "convergencectrl"(token %0) ]
  store i32 %conv.i, ptr %5, align 4, !tbaa !7
  %6 = shl nuw nsw i32 %and.i, 2
  %7 = load <6 x float>, ptr addrspace(2) getelementptr inbounds nuw (i8, ptr addrspace(2) @part, i32 64), align 4, !tbaa !8
  %matrixext3.i = extractelement <6 x float> %7, i32 %6
  %conv4.i = fptoui float %matrixext3.i to i32
  %8 = call noundef nonnull align 4 dereferenceable(4) ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_i32_1_0t.i32(target("dx.RawBuffer", i32, 1, 0) %2, i32 2) [ "convergencectrl"(token %0) ]
  store i32 %conv4.i, ptr %8, align 4, !tbaa !7
  %9 = getelementptr inbounds nuw [4 x i8], ptr addrspace(2) getelementptr inbounds nuw (i8, ptr addrspace(2) @part, i32 96), i32 %and.i
  %vecext.i = load float, ptr addrspace(2) %9, align 4
  %10 = load float, ptr addrspace(2) getelementptr inbounds nuw (i8, ptr addrspace(2) @part, i32 120), align 8
  %add.i = fadd reassoc nnan ninf nsz arcp afn float %10, %vecext.i
  %conv6.i = fptoui float %add.i to i32
  %11 = call noundef nonnull align 4 dereferenceable(4) ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_i32_1_0t.i32(target("dx.RawBuffer", i32, 1, 0) %2, i32 3) [ "convergencectrl"(token %0) ]
  store i32 %conv6.i, ptr %11, align 4, !tbaa !7
  %12 = call noundef align 1 dereferenceable(16) ptr addrspace(2) @llvm.dx.resource.getbasepointer.p2.tdx.CBuffer_s_Flatst(target("dx.CBuffer", %Flat) %1) [ "convergencectrl"(token %0) ]
  %13 = load <4 x float>, ptr addrspace(2) %12, align 4, !tbaa !8
  %hlsl.mul.i = tail call reassoc nnan ninf nsz arcp afn noundef nofpclass(nan inf) <2 x float> @llvm.matrix.multiply.v2f32.v4f32.v2f32(<4 x float> nofpclass(nan inf) %13, <2 x float> <float 1.000000e+00, float 1.000000e+01>, i32 2, i32 2, i32 1)
  %14 = extractelement <2 x float> %hlsl.mul.i, i64 1
  %conv10.i = fptoui float %14 to i32
  %15 = call noundef nonnull align 4 dereferenceable(4) ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_i32_1_0t.i32(target("dx.RawBuffer", i32, 1, 0) %2, i32 4) [ "convergencectrl"(token %0) ]
  store i32 %conv10.i, ptr %15, align 4, !tbaa !7
  ret void
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare target("dx.CBuffer", %Flat) @llvm.dx.resource.handlefrombinding.tdx.CBuffer_s_Flatst(i32, i32, i32, i32, ptr) #0

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_i32_1_0t(i32, i32, i32, i32, ptr) #0

; Function Attrs: convergent mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_i32_1_0t.i32(target("dx.RawBuffer", i32, 1, 0), i32) #1

; Function Attrs: convergent mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare ptr addrspace(2) @llvm.dx.resource.getbasepointer.p2.tdx.CBuffer_s_Flatst(target("dx.CBuffer", %Flat)) #1

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare <2 x float> @llvm.matrix.multiply.v2f32.v4f32.v2f32(<4 x float>, <2 x float>, i32 immarg, i32 immarg, i32 immarg) #3

attributes #0 = { mustprogress nocallback nofree nosync nounwind willreturn memory(none) }
attributes #1 = { convergent mustprogress nocallback nofree nosync nounwind willreturn memory(none) }
attributes #2 = { convergent mustprogress nofree noinline norecurse nosync nounwind willreturn memory(readwrite, inaccessiblemem: none, target_mem: none) "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" "no-signed-zeros-fp-math"="false" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #3 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }

!hlsl.cbs = !{!0}
!dx.valver = !{!1}
!llvm.errno.tbaa = !{!2}

!0 = !{ptr @Scene.cb, ptr addrspace(2) @part}
!1 = !{i32 1, i32 8}
!2 = !{!3, !4, i64 0}
!3 = !{!"__libc_errno", !4, i64 0}
!4 = !{!"int", !5, i64 0}
!5 = !{!"omnipotent char", !6, i64 0}
!6 = !{!"Simple C++ TBAA"}
!7 = !{!4, !4, i64 0}
!8 = !{!9, !9, i64 0}
!9 = !{!"float", !5, i64 0}
