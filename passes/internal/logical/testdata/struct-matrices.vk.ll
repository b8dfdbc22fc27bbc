; ModuleID = 'testdata/struct-matrices.hlsl'
source_filename = "testdata/struct-matrices.hlsl"
target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-compute"

%__cblayout_Scene = type <{ %Part }>
%Part = type <{ float, target("spirv.Padding", 12), <{ [2 x <{ <3 x float>, target("spirv.Padding", 4) }>], <3 x float> }>, target("spirv.Padding", 4), <{ [1 x <{ <3 x float>, target("spirv.Padding", 4) }>], <3 x float> }>, target("spirv.Padding", 4), <{ [1 x <{ <3 x float>, target("spirv.Padding", 4) }>], <3 x float> }> }>
%Flat = type <{ <{ [1 x <{ <2 x float>, target("spirv.Padding", 8) }>], <2 x float> }> }>

@Scene.cb = internal global target("spirv.VulkanBuffer", %__cblayout_Scene, 2, 0) poison
@part = external hidden local_unnamed_addr addrspace(12) global %Part, align 1
@Scene.str = private unnamed_addr constant [6 x i8] c"Scene\00", align 1
@.str = private unnamed_addr constant [6 x i8] c"Other\00", align 1
@.str.2 = private unnamed_addr constant [4 x i8] c"Out\00", align 1
@llvm.compiler.used = appending addrspace(10) global [1 x ptr] [ptr @Scene.cb], section "llvm.metadata"

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare target("spirv.VulkanBuffer", %__cblayout_Scene, 2, 0) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_s___cblayout_Scenes_2_0t(i32, i32, i32, i32, ptr) #0

; Function Attrs: convergent mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare token @llvm.experimental.convergence.entry() #1

; Function Attrs: convergent mustprogress nofree noinline norecurse nosync nounwind willreturn memory(readwrite, inaccessiblemem: none, target_mem: none)
define void @main() local_unnamed_addr #2 {
entry:
  %0 = tail call token @llvm.experimental.convergence.entry()
  %Scene.cb_h.i.i = tail call target("spirv.VulkanBuffer", %__cblayout_Scene, 2, 0) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_s___cblayout_Scenes_2_0t(i32 0, i32 1, i32 1, i32 0, ptr nonnull @Scene.str)
  store target("spirv.VulkanBuffer", %__cblayout_Scene, 2, 0) %Scene.cb_h.i.i, ptr @Scene.cb, align 8
  %1 = tail call target("spirv.VulkanBuffer", %Flat, 2, 0) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_s_Flats_2_0t(i32 0, i32 2, i32 1, i32 0, ptr nonnull @.str)
  %2 = tail call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_a0i32_12_1t(i32 0, i32 0, i32 1, i32 0, ptr nonnull @.str.2)
  %3 = call noundef align 4 dereferenceable(4) ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0i32_12_1t.i32(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %2, i32 0) [ "convergencectrl"(token %0) ]
  %4 = load i32, ptr addrspace(11) %3, align 4, !tbaa !6
  %and.i = and i32 %4, 1
  %5 = load <9 x float>, ptr addrspace(12) getelementptr inbounds nuw (i8, ptr addrspace(12) @part, i64 16), align 4, !tbaa !7
  %matrixext.i = extractelement <9 x float> %5, i64 8
  %conv.i = fptoui float %matrixext.i to i32
  %6 = call noundef align 4 dereferenceable(4) ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0i32_12_1t.i32(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %2, i32 1) [ "convergencectrl"(token %0) ]
  store i32 %conv.i, ptr addrspace(11) %6, align 4, !tbaa !6
  %7 = shl nuw nsw i32 %and.i, 2
  %8 = zext nneg i32 %7 to i64
  %9 = load <6 x float>, ptr addrspace(12) getelementptr inbounds nuw (i8, ptr addrspace(12) @part, i64 64), align 4, !tbaa !7
  %matrixext3.i = extractelement <6 x float> %9, i64 %8
  %conv4.i = fptoui float %matrixext3.i to i32
  %10 = call noundef align 4 dereferenceable(4) ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0i32_12_1t.i32(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %2, i32 2) [ "convergencectrl"(token %0) ]
  store i32 %conv4.i, ptr addrspace(11) %10, align 4, !tbaa !6
  %11 = load <3 x float>, ptr addrspace(12) getelementptr inbounds nuw (i8, ptr addrspace(12) @part, i64 96), align 16, !tbaa !9
  %vecext.i = extractelement <3 x float> %11, i32 %and.i
  %12 = load <3 x float>, ptr addrspace(12) getelementptr inbounds nuw (i8, ptr addrspace(12) @part, i64 112), align 16
  %13 = extractelement <3 x float> %12, i64 2
  %add.i = fadd reassoc nnan ninf nsz arcp afn float %13, %vecext.i
  %conv6.i = fptoui float %add.i to i32
  %14 = call noundef align 4 dereferenceable(4) ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0i32_12_1t.i32(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %2, i32 3) [ "convergencectrl"(token %0) ]
  store i32 %conv6.i, ptr addrspace(11) %14, align 4, !tbaa !6
  %15 = call noundef align 1 dereferenceable(16) ptr addrspace(12) @llvm.spv.resource.getbasepointer.p12.tspirv.VulkanBuffer_s_Flats_2_0t(target("spirv.VulkanBuffer", %Flat, 2, 0) %1) [ "convergencectrl"(token %0) ]
  %16 = load <4 x float>, ptr addrspace(12) %15, align 4, !tbaa !7
  %hlsl.mul.i = tail call reassoc nnan ninf nsz arcp afn noundef nofpclass(nan inf) <2 x float> @llvm.matrix.multiply.v2f32.v4f32.v2f32(<4 x float> nofpclass(nan inf) %16, <2 x float> <float 1.000000e+00, float 1.000000e+01>, i32 2, i32 2, i32 1)
  %17 = extractelement <2 x float> %hlsl.mul.i, i64 1
  %conv10.i = fptoui float %17 to i32
  %18 = call noundef align 4 dereferenceable(4) ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0i32_12_1t.i32(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %2, i32 4) [ "convergencectrl"(token %0) ]
  store i32 %conv10.i, ptr addrspace(11) %18, align 4, !tbaa !6
  ret void
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare target("spirv.VulkanBuffer", %Flat, 2, 0) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_s_Flats_2_0t(i32, i32, i32, i32, ptr) #0

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_a0i32_12_1t(i32, i32, i32, i32, ptr) #0

; Function Attrs: convergent mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0i32_12_1t.i32(target("spirv.VulkanBuffer", [0 x i32], 12, 1), i32) #1

; Function Attrs: convergent mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare ptr addrspace(12) @llvm.spv.resource.getbasepointer.p12.tspirv.VulkanBuffer_s_Flats_2_0t(target("spirv.VulkanBuffer", %Flat, 2, 0)) #1

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare <2 x float> @llvm.matrix.multiply.v2f32.v4f32.v2f32(<4 x float>, <2 x float>, i32 immarg, i32 immarg, i32 immarg) #3

attributes #0 = { mustprogress nocallback nofree nosync nounwind willreturn memory(none) }
attributes #1 = { convergent mustprogress nocallback nofree nosync nounwind willreturn memory(none) }
attributes #2 = { convergent mustprogress nofree noinline norecurse nosync nounwind willreturn memory(readwrite, inaccessiblemem: none, target_mem: none) "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" "no-signed-zeros-fp-math"="false" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #3 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }

!hlsl.cbs = !{!0}
!llvm.errno.tbaa = !{!1}

!0 = !{ptr @Scene.cb, ptr addrspace(12) @part}
!1 = !{!2, !3, i64 0}
!2 = !{!"__libc_errno", !3, i64 0}
!3 = !{!"int", !4, i64 0}
!4 = !{!"omnipotent char", !5, i64 0}
!5 = !{!"Simple C++ TBAA"}
!6 = !{!3, !3, i64 0}
!7 = !{!8, !8, i64 0}
!8 = !{!"float", !4, i64 0}
!9 = !{!4, !4, i64 0}
