; ModuleID = 'testdata/cbuffer-bounds.hlsl'
source_filename = "testdata/cbuffer-bounds.hlsl"
target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-compute"

%__cblayout_Table = type <{ [2 x <4 x i32>] }>

@Table.cb = internal global target("spirv.VulkanBuffer", %__cblayout_Table, 2, 0) poison
@rows = external hidden local_unnamed_addr addrspace(12) global [2 x <4 x i32>], align 4
@Table.str = private unnamed_addr constant [6 x i8] c"Table\00", align 1
@.str = private unnamed_addr constant [4 x i8] c"Out\00", align 1
@llvm.compiler.used = appending addrspace(10) global [1 x ptr] [ptr @Table.cb], section "llvm.metadata"

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare target("spirv.VulkanBuffer", %__cblayout_Table, 2, 0) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_s___cblayout_Tables_2_0t(i32, i32, i32, i32, ptr) #0

; Function Attrs: convergent mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare token @llvm.experimental.convergence.entry() #1

; Function Attrs: convergent mustprogress nofree noinline norecurse nosync nounwind willreturn memory(readwrite, inaccessiblemem: none, target_mem: none)
define void @main() local_unnamed_addr #2 {
entry:
  %0 = tail call token @llvm.experimental.convergence.entry()
  %Table.cb_h.i.i = tail call target("spirv.VulkanBuffer", %__cblayout_Table, 2, 0) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_s___cblayout_Tables_2_0t(i32 0, i32 1, i32 1, i32 0, ptr nonnull @Table.str)
  store target("spirv.VulkanBuffer", %__cblayout_Table, 2, 0) %Table.cb_h.i.i, ptr @Table.cb, align 8
  %1 = tail call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_a0i32_12_1t(i32 0, i32 0, i32 1, i32 0, ptr nonnull @.str)
  %2 = tail call i32 @llvm.spv.flattened.thread.id.in.group()
  %3 = call noundef align 4 dereferenceable(4) ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0i32_12_1t.i32(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %1, i32 %2) [ "convergencectrl"(token %0) ]
  %4 = load i32, ptr addrspace(11) %3, align 4, !tbaa !6
  %idxprom.i = zext i32 %4 to i64
  %arrayidx.i = getelementptr inbounds nuw [16 x i8], ptr addrspace(12) @rows, i64 %idxprom.i
  %5 = load <4 x i32>, ptr addrspace(12) %arrayidx.i, align 4
  %6 = extractelement <4 x i32> %5, i64 1
  store i32 %6, ptr addrspace(11) %3, align 4, !tbaa !6
  ret void
}

; Function Attrs: mustprogress nofree nosync nounwind willreturn memory(none)
declare i32 @llvm.spv.flattened.thread.id.in.group() #3

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_a0i32_12_1t(i32, i32, i32, i32, ptr) #0

; Function Attrs: convergent mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0i32_12_1t.i32(target("spirv.VulkanBuffer", [0 x i32], 12, 1), i32) #1

attributes #0 = { mustprogress nocallback nofree nosync nounwind willreturn memory(none) }
attributes #1 = { convergent mustprogress nocallback nofree nosync nounwind willreturn memory(none) }
attributes #2 = { convergent mustprogress nofree noinline norecurse nosync nounwind willreturn memory(readwrite, inaccessiblemem: none, target_mem: none) "hlsl.numthreads"="4,1,1" "hlsl.shader"="compute" "no-signed-zeros-fp-math"="false" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #3 = { mustprogress nofree nosync nounwind willreturn memory(none) }

!hlsl.cbs = !{!0}
!llvm.errno.tbaa = !{!1}

!0 = !{ptr @Table.cb, ptr addrspace(12) @rows}
!1 = !{!2, !3, i64 0}
!2 = !{!"__libc_errno", !3, i64 0}
!3 = !{!"int", !4, i64 0}
!4 = !{!"omnipotent char", !5, i64 0}
!5 = !{!"Simple C++ TBAA"}
!6 = !{!3, !3, i64 0}
