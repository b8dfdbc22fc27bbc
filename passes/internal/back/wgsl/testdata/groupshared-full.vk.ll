; ModuleID = 'testdata/groupshared-full.hlsl'
source_filename = "testdata/groupshared-full.hlsl"
target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-compute"

@.str = private unnamed_addr constant [4 x i8] c"Out\00", align 1
@first = external hidden local_unnamed_addr addrspace(3) global i32, align 4
@middle = external hidden local_unnamed_addr addrspace(3) global [8190 x float], align 4
@last = external hidden addrspace(3) global i32, align 4

; Function Attrs: convergent mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare token @llvm.experimental.convergence.entry() #0

; Function Attrs: convergent nofree noinline norecurse nosync nounwind
define void @main() local_unnamed_addr #1 {
entry:
  %0 = tail call token @llvm.experimental.convergence.entry()
  %1 = tail call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_a0i32_12_1t(i32 0, i32 0, i32 1, i32 0, ptr nonnull @.str)
  %2 = tail call i32 @llvm.spv.flattened.thread.id.in.group()
  %cmp.i = icmp eq i32 %2, 0
  br i1 %cmp.i, label %if.then.i, label %if.end.i

if.then.i:                                        ; preds = %entry
  %3 = call noundef align 4 dereferenceable(4) ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0i32_12_1t.i32(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %1, i32 3) [ "convergencectrl"(token %0) ]
  %4 = load i32, ptr addrspace(11) %3, align 4, !tbaa !5
  store i32 %4, ptr addrspace(3) @first, align 4, !tbaa !5
  store i32 0, ptr addrspace(3) @last, align 4, !tbaa !5
  br label %if.end.i

if.end.i:                                         ; preds = %if.then.i, %entry
  call void @llvm.spv.group.memory.barrier.with.group.sync() [ "convergencectrl"(token %0) ]
  %add4.i = add i32 %2, 8188
  %idxprom.i = zext i32 %add4.i to i64
  %arrayidx.i = getelementptr inbounds nuw [4 x i8], ptr addrspace(3) @middle, i64 %idxprom.i
  %sub.i = sub i32 8189, %2
  %idxprom7.i = zext i32 %sub.i to i64
  %arrayidx8.i = getelementptr inbounds nuw [4 x i8], ptr addrspace(3) @middle, i64 %idxprom7.i
  br label %for.cond.i

for.cond.i:                                       ; preds = %for.body.i, %if.end.i
  %i.0.i = phi i32 [ 0, %if.end.i ], [ %inc.i, %for.body.i ]
  %5 = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %0) ]
  %6 = call noundef align 4 dereferenceable(4) ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0i32_12_1t.i32(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %1, i32 2) [ "convergencectrl"(token %5) ]
  %7 = load i32, ptr addrspace(11) %6, align 4, !tbaa !5
  %cmp3.i = icmp ult i32 %i.0.i, %7
  br i1 %cmp3.i, label %for.body.i, label %_Z4mainj.exit

for.body.i:                                       ; preds = %for.cond.i
  %add.i = add i32 %i.0.i, %2
  %conv.i = uitofp reassoc nnan ninf nsz arcp afn i32 %add.i to float
  store float %conv.i, ptr addrspace(3) %arrayidx.i, align 4, !tbaa !6
  %hlsl.interlocked.add.i = tail call spir_func i32 @llvm.spv.interlocked.add.i32.p3(ptr addrspace(3) @last, i32 1)
  call void @llvm.spv.group.memory.barrier.with.group.sync() [ "convergencectrl"(token %5) ]
  %8 = load i32, ptr addrspace(3) @first, align 4, !tbaa !5
  %9 = load i32, ptr addrspace(3) @last, align 4, !tbaa !5
  %add5.i = add i32 %9, %8
  %conv6.i = uitofp reassoc nnan ninf nsz arcp afn i32 %add5.i to float
  %10 = load float, ptr addrspace(3) %arrayidx8.i, align 4, !tbaa !6
  %add9.i = fadd reassoc nnan ninf nsz arcp afn float %10, %conv6.i
  %11 = call noundef align 4 dereferenceable(4) ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0i32_12_1t.i32(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %1, i32 %2) [ "convergencectrl"(token %5) ]
  %12 = load i32, ptr addrspace(11) %11, align 4, !tbaa !5
  %conv11.i = uitofp reassoc nnan ninf nsz arcp afn i32 %12 to float
  %add12.i = fadd reassoc nnan ninf nsz arcp afn float %add9.i, %conv11.i
  %conv13.i = fptoui float %add12.i to i32
  store i32 %conv13.i, ptr addrspace(11) %11, align 4, !tbaa !5
  call void @llvm.spv.group.memory.barrier.with.group.sync() [ "convergencectrl"(token %5) ]
  %inc.i = add nuw i32 %i.0.i, 1
  br label %for.cond.i, !llvm.loop !8

_Z4mainj.exit:                                    ; preds = %for.cond.i
  ret void
}

; Function Attrs: mustprogress nofree nosync nounwind willreturn memory(none)
declare i32 @llvm.spv.flattened.thread.id.in.group() #2

; Function Attrs: convergent mustprogress nocallback nofree nosync nounwind willreturn
declare void @llvm.spv.group.memory.barrier.with.group.sync() #3

; Function Attrs: convergent mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare token @llvm.experimental.convergence.loop() #0

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare i32 @llvm.spv.interlocked.add.i32.p3(ptr addrspace(3), i32) #4

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_a0i32_12_1t(i32, i32, i32, i32, ptr) #5

; Function Attrs: convergent mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0i32_12_1t.i32(target("spirv.VulkanBuffer", [0 x i32], 12, 1), i32) #0

attributes #0 = { convergent mustprogress nocallback nofree nosync nounwind willreturn memory(none) }
attributes #1 = { convergent nofree noinline norecurse nosync nounwind "hlsl.numthreads"="2,1,1" "hlsl.shader"="compute" "no-signed-zeros-fp-math"="true" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #2 = { mustprogress nofree nosync nounwind willreturn memory(none) }
attributes #3 = { convergent mustprogress nocallback nofree nosync nounwind willreturn }
attributes #4 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #5 = { mustprogress nocallback nofree nosync nounwind willreturn memory(none) }

!llvm.errno.tbaa = !{!0}

!0 = !{!1, !2, i64 0}
!1 = !{!"__libc_errno", !2, i64 0}
!2 = !{!"int", !3, i64 0}
!3 = !{!"omnipotent char", !4, i64 0}
!4 = !{!"Simple C++ TBAA"}
!5 = !{!2, !2, i64 0}
!6 = !{!7, !7, i64 0}
!7 = !{!"float", !3, i64 0}
!8 = distinct !{!8, !9}
!9 = !{!"llvm.loop.mustprogress"}
