; ModuleID = 'testdata/groupshared-vote-in-floats.hlsl'
source_filename = "testdata/groupshared-vote-in-floats.hlsl"
target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-compute"

@.str = private unnamed_addr constant [4 x i8] c"Out\00", align 1
@cells = external hidden local_unnamed_addr addrspace(3) global [1024 x <4 x float>], align 4

; Function Attrs: convergent mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare token @llvm.experimental.convergence.entry() #0

; Function Attrs: convergent nofree noinline norecurse nosync nounwind
define void @main() local_unnamed_addr #1 {
entry:
  %0 = tail call token @llvm.experimental.convergence.entry()
  %1 = tail call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_a0i32_12_1t(i32 0, i32 0, i32 1, i32 0, ptr nonnull @.str)
  %2 = tail call i32 @llvm.spv.flattened.thread.id.in.group()
  %add.i = add i32 %2, 5
  %conv.i = uitofp reassoc nnan ninf nsz arcp afn i32 %add.i to float
  %splat.splatinsert.i = insertelement <4 x float> poison, float %conv.i, i64 0
  %splat.splat.i = shufflevector <4 x float> %splat.splatinsert.i, <4 x float> poison, <4 x i32> zeroinitializer
  %idxprom.i = zext i32 %2 to i64
  %arrayidx.i = getelementptr inbounds nuw [16 x i8], ptr addrspace(3) @cells, i64 %idxprom.i
  store <4 x float> %splat.splat.i, ptr addrspace(3) %arrayidx.i, align 4, !tbaa !5
  %sub.i = sub i32 1, %2
  %idxprom2.i = zext i32 %sub.i to i64
  %arrayidx3.i = getelementptr inbounds nuw [16 x i8], ptr addrspace(3) @cells, i64 %idxprom2.i
  br label %for.cond.i

for.cond.i:                                       ; preds = %for.body.i, %entry
  %i.0.i = phi i32 [ 0, %entry ], [ %inc.i, %for.body.i ]
  %3 = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %0) ]
  %4 = call noundef align 4 dereferenceable(4) ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0i32_12_1t.i32(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %1, i32 2) [ "convergencectrl"(token %3) ]
  %5 = load i32, ptr addrspace(11) %4, align 4, !tbaa !6
  %cmp.i = icmp ult i32 %i.0.i, %5
  br i1 %cmp.i, label %for.body.i, label %_Z4mainj.exit

for.body.i:                                       ; preds = %for.cond.i
  call void @llvm.spv.group.memory.barrier.with.group.sync() [ "convergencectrl"(token %3) ]
  %6 = load <4 x float>, ptr addrspace(3) %arrayidx3.i, align 4
  %7 = extractelement <4 x float> %6, i64 0
  %8 = call noundef align 4 dereferenceable(4) ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0i32_12_1t.i32(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %1, i32 %2) [ "convergencectrl"(token %3) ]
  %9 = load i32, ptr addrspace(11) %8, align 4, !tbaa !6
  %conv5.i = uitofp reassoc nnan ninf nsz arcp afn i32 %9 to float
  %add6.i = fadd reassoc nnan ninf nsz arcp afn float %7, %conv5.i
  %conv7.i = fptoui float %add6.i to i32
  store i32 %conv7.i, ptr addrspace(11) %8, align 4, !tbaa !6
  %inc.i = add nuw i32 %i.0.i, 1
  br label %for.cond.i, !llvm.loop !7

_Z4mainj.exit:                                    ; preds = %for.cond.i
  ret void
}

; Function Attrs: mustprogress nofree nosync nounwind willreturn memory(none)
declare i32 @llvm.spv.flattened.thread.id.in.group() #2

; Function Attrs: convergent mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare token @llvm.experimental.convergence.loop() #0

; Function Attrs: convergent mustprogress nocallback nofree nosync nounwind willreturn
declare void @llvm.spv.group.memory.barrier.with.group.sync() #3

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_a0i32_12_1t(i32, i32, i32, i32, ptr) #4

; Function Attrs: convergent mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0i32_12_1t.i32(target("spirv.VulkanBuffer", [0 x i32], 12, 1), i32) #0

attributes #0 = { convergent mustprogress nocallback nofree nosync nounwind willreturn memory(none) }
attributes #1 = { convergent nofree noinline norecurse nosync nounwind "hlsl.numthreads"="2,1,1" "hlsl.shader"="compute" "no-signed-zeros-fp-math"="true" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #2 = { mustprogress nofree nosync nounwind willreturn memory(none) }
attributes #3 = { convergent mustprogress nocallback nofree nosync nounwind willreturn }
attributes #4 = { mustprogress nocallback nofree nosync nounwind willreturn memory(none) }

!llvm.errno.tbaa = !{!0}

!0 = !{!1, !2, i64 0}
!1 = !{!"__libc_errno", !2, i64 0}
!2 = !{!"int", !3, i64 0}
!3 = !{!"omnipotent char", !4, i64 0}
!4 = !{!"Simple C++ TBAA"}
!5 = !{!3, !3, i64 0}
!6 = !{!2, !2, i64 0}
!7 = distinct !{!7, !8}
!8 = !{!"llvm.loop.mustprogress"}
