; ModuleID = 'testdata/defined-results.hlsl'
source_filename = "testdata/defined-results.hlsl"
target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-compute"

@.str = private unnamed_addr constant [6 x i8] c"Words\00", align 1
@.str.2 = private unnamed_addr constant [7 x i8] c"Floats\00", align 1
@.str.4 = private unnamed_addr constant [4 x i8] c"Out\00", align 1

; Function Attrs: convergent mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare token @llvm.experimental.convergence.entry() #0

; Function Attrs: convergent mustprogress nofree noinline norecurse nosync nounwind willreturn memory(readwrite, inaccessiblemem: none, target_mem: none)
define void @main() local_unnamed_addr #1 {
entry:
  %0 = tail call token @llvm.experimental.convergence.entry()
  %1 = tail call target("spirv.VulkanBuffer", [0 x <2 x i32>], 12, 0) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_a0v2i32_12_0t(i32 0, i32 1, i32 1, i32 0, ptr nonnull @.str)
  %2 = tail call target("spirv.VulkanBuffer", [0 x <2 x float>], 12, 0) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_a0v2f32_12_0t(i32 0, i32 2, i32 1, i32 0, ptr nonnull @.str.2)
  %3 = tail call target("spirv.VulkanBuffer", [0 x <2 x i32>], 12, 1) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_a0v2i32_12_1t(i32 0, i32 0, i32 1, i32 0, ptr nonnull @.str.4)
  %4 = call noundef align 4 dereferenceable(8) ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0v2i32_12_0t.i32(target("spirv.VulkanBuffer", [0 x <2 x i32>], 12, 0) %1, i32 0) [ "convergencectrl"(token %0) ]
  %5 = load <2 x i32>, ptr addrspace(11) %4, align 4, !tbaa !5
  %6 = call noundef align 4 dereferenceable(8) ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0v2i32_12_0t.i32(target("spirv.VulkanBuffer", [0 x <2 x i32>], 12, 0) %1, i32 1) [ "convergencectrl"(token %0) ]
  %7 = load <2 x i32>, ptr addrspace(11) %6, align 4, !tbaa !5
  %div.i = udiv <2 x i32> %5, %7
  %8 = call noundef align 4 dereferenceable(8) ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0v2i32_12_1t.i32(target("spirv.VulkanBuffer", [0 x <2 x i32>], 12, 1) %3, i32 0) [ "convergencectrl"(token %0) ]
  store <2 x i32> %div.i, ptr addrspace(11) %8, align 4, !tbaa !5
  %9 = load <2 x i32>, ptr addrspace(11) %4, align 4, !tbaa !5
  %10 = load <2 x i32>, ptr addrspace(11) %6, align 4, !tbaa !5
  %rem.i = urem <2 x i32> %9, %10
  %11 = call noundef align 4 dereferenceable(8) ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0v2i32_12_1t.i32(target("spirv.VulkanBuffer", [0 x <2 x i32>], 12, 1) %3, i32 1) [ "convergencectrl"(token %0) ]
  store <2 x i32> %rem.i, ptr addrspace(11) %11, align 4, !tbaa !5
  %12 = load <2 x i32>, ptr addrspace(11) %4, align 4, !tbaa !5
  %13 = call noundef align 4 dereferenceable(8) ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0v2i32_12_0t.i32(target("spirv.VulkanBuffer", [0 x <2 x i32>], 12, 0) %1, i32 2) [ "convergencectrl"(token %0) ]
  %14 = load <2 x i32>, ptr addrspace(11) %13, align 4, !tbaa !5
  %shl.mask.i = and <2 x i32> %14, splat (i32 31)
  %shl.i = shl <2 x i32> %12, %shl.mask.i
  %15 = call noundef align 4 dereferenceable(8) ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0v2i32_12_1t.i32(target("spirv.VulkanBuffer", [0 x <2 x i32>], 12, 1) %3, i32 2) [ "convergencectrl"(token %0) ]
  store <2 x i32> %shl.i, ptr addrspace(11) %15, align 4, !tbaa !5
  %16 = call noundef align 4 dereferenceable(8) ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0v2f32_12_0t.i32(target("spirv.VulkanBuffer", [0 x <2 x float>], 12, 0) %2, i32 0) [ "convergencectrl"(token %0) ]
  %17 = load <2 x float>, ptr addrspace(11) %16, align 4, !tbaa !5
  %conv.i = fptoui <2 x float> %17 to <2 x i32>
  %18 = call noundef align 4 dereferenceable(8) ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0v2i32_12_1t.i32(target("spirv.VulkanBuffer", [0 x <2 x i32>], 12, 1) %3, i32 3) [ "convergencectrl"(token %0) ]
  store <2 x i32> %conv.i, ptr addrspace(11) %18, align 4, !tbaa !5
  %19 = call noundef align 4 dereferenceable(8) ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0v2f32_12_0t.i32(target("spirv.VulkanBuffer", [0 x <2 x float>], 12, 0) %2, i32 1) [ "convergencectrl"(token %0) ]
  %20 = load <2 x float>, ptr addrspace(11) %19, align 4, !tbaa !5
  %conv13.i = fptosi <2 x float> %20 to <2 x i32>
  %21 = call noundef align 4 dereferenceable(8) ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0v2i32_12_1t.i32(target("spirv.VulkanBuffer", [0 x <2 x i32>], 12, 1) %3, i32 4) [ "convergencectrl"(token %0) ]
  store <2 x i32> %conv13.i, ptr addrspace(11) %21, align 4, !tbaa !5
  ret void
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare target("spirv.VulkanBuffer", [0 x <2 x i32>], 12, 0) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_a0v2i32_12_0t(i32, i32, i32, i32, ptr) #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare target("spirv.VulkanBuffer", [0 x <2 x float>], 12, 0) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_a0v2f32_12_0t(i32, i32, i32, i32, ptr) #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare target("spirv.VulkanBuffer", [0 x <2 x i32>], 12, 1) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_a0v2i32_12_1t(i32, i32, i32, i32, ptr) #2

; Function Attrs: convergent mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0v2i32_12_1t.i32(target("spirv.VulkanBuffer", [0 x <2 x i32>], 12, 1), i32) #0

; Function Attrs: convergent mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0v2i32_12_0t.i32(target("spirv.VulkanBuffer", [0 x <2 x i32>], 12, 0), i32) #0

; Function Attrs: convergent mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0v2f32_12_0t.i32(target("spirv.VulkanBuffer", [0 x <2 x float>], 12, 0), i32) #0

attributes #0 = { convergent mustprogress nocallback nofree nosync nounwind willreturn memory(none) }
attributes #1 = { convergent mustprogress nofree noinline norecurse nosync nounwind willreturn memory(readwrite, inaccessiblemem: none, target_mem: none) "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" "no-signed-zeros-fp-math"="true" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #2 = { mustprogress nocallback nofree nosync nounwind willreturn memory(none) }

!llvm.errno.tbaa = !{!0}

!0 = !{!1, !2, i64 0}
!1 = !{!"__libc_errno", !2, i64 0}
!2 = !{!"int", !3, i64 0}
!3 = !{!"omnipotent char", !4, i64 0}
!4 = !{!"Simple C++ TBAA"}
!5 = !{!3, !3, i64 0}
