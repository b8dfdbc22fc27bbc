; ModuleID = 'testdata/loaded-index.hlsl'
source_filename = "testdata/loaded-index.hlsl"
target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-compute"

@.str = private unnamed_addr constant [4 x i8] c"Out\00", align 1
@links = external hidden local_unnamed_addr addrspace(3) global [4 x i32], align 4

; Function Attrs: convergent mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare token @llvm.experimental.convergence.entry() #0

; Function Attrs: convergent nofree noinline norecurse nosync nounwind
define void @main() local_unnamed_addr #1 {
entry:
  %own.i = alloca [4 x i32], align 4
  %0 = tail call token @llvm.experimental.convergence.entry()
  %1 = tail call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_a0i32_12_1t(i32 0, i32 0, i32 1, i32 0, ptr nonnull @.str)
  call void @llvm.lifetime.start.p0(ptr nonnull %own.i) #6
  br label %for.cond.i

for.cond.i:                                       ; preds = %for.body.i, %entry
  %indvars.iv = phi i64 [ %indvars.iv.next, %for.body.i ], [ 0, %entry ]
  %2 = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %0) ]
  %exitcond.not = icmp eq i64 %indvars.iv, 4
  br i1 %exitcond.not, label %for.cond.cleanup.i, label %for.body.i

for.cond.cleanup.i:                               ; preds = %for.cond.i
  %3 = tail call i32 @llvm.spv.flattened.thread.id.in.group()
  %4 = call noundef align 4 dereferenceable(4) ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0i32_12_1t.i32(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %1, i32 %3) [ "convergencectrl"(token %0) ]
  %5 = load i32, ptr addrspace(11) %4, align 4, !tbaa !5
  %6 = call noundef align 4 dereferenceable(4) ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0i32_12_1t.i32(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %1, i32 %5) [ "convergencectrl"(token %0) ]
  %7 = load i32, ptr addrspace(11) %6, align 4, !tbaa !5
  store i32 %7, ptr addrspace(11) %4, align 4, !tbaa !5
  store i32 99, ptr addrspace(11) %6, align 4, !tbaa !5
  %idxprom8.i = zext i32 %3 to i64
  %arrayidx9.i = getelementptr inbounds nuw [4 x i8], ptr %own.i, i64 %idxprom8.i
  %8 = load i32, ptr %arrayidx9.i, align 4, !tbaa !5
  %idxprom10.i = zext i32 %8 to i64
  %arrayidx11.i = getelementptr inbounds nuw [4 x i8], ptr %own.i, i64 %idxprom10.i
  %9 = load i32, ptr %arrayidx11.i, align 4, !tbaa !5
  store i32 %9, ptr %arrayidx9.i, align 4, !tbaa !5
  store i32 77, ptr %arrayidx11.i, align 4, !tbaa !5
  %arrayidx17.i = getelementptr inbounds nuw [4 x i8], ptr addrspace(3) @links, i64 %idxprom8.i
  %10 = load i32, ptr addrspace(3) %arrayidx17.i, align 4, !tbaa !5
  %idxprom18.i = zext i32 %10 to i64
  %arrayidx19.i = getelementptr inbounds nuw [4 x i8], ptr addrspace(3) @links, i64 %idxprom18.i
  %11 = load i32, ptr addrspace(3) %arrayidx19.i, align 4, !tbaa !5
  store i32 %11, ptr addrspace(3) %arrayidx17.i, align 4, !tbaa !5
  call void @llvm.spv.group.memory.barrier.with.group.sync() [ "convergencectrl"(token %0) ]
  store i32 55, ptr addrspace(3) %arrayidx19.i, align 4, !tbaa !5
  br label %for.cond24.i

for.body.i:                                       ; preds = %for.cond.i
  %12 = trunc nuw nsw i64 %indvars.iv to i32
  %13 = call noundef align 4 dereferenceable(4) ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0i32_12_1t.i32(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %1, i32 %12) [ "convergencectrl"(token %2) ]
  %14 = load i32, ptr addrspace(11) %13, align 4, !tbaa !5
  %arrayidx.i = getelementptr inbounds nuw [4 x i8], ptr %own.i, i64 %indvars.iv
  store i32 %14, ptr %arrayidx.i, align 4, !tbaa !5
  %arrayidx3.i = getelementptr inbounds nuw [4 x i8], ptr addrspace(3) @links, i64 %indvars.iv
  store i32 %14, ptr addrspace(3) %arrayidx3.i, align 4, !tbaa !5
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  br label %for.cond.i, !llvm.loop !6

for.cond24.i:                                     ; preds = %for.body27.i, %for.cond.cleanup.i
  %indvars.iv1 = phi i64 [ %indvars.iv.next2, %for.body27.i ], [ 0, %for.cond.cleanup.i ]
  %15 = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %0) ]
  %exitcond5.not = icmp eq i64 %indvars.iv1, 4
  br i1 %exitcond5.not, label %_Z4mainj.exit, label %for.body27.i

for.body27.i:                                     ; preds = %for.cond24.i
  %arrayidx29.i = getelementptr inbounds nuw [4 x i8], ptr %own.i, i64 %indvars.iv1
  %16 = load i32, ptr %arrayidx29.i, align 4, !tbaa !5
  %17 = trunc i64 %indvars.iv1 to i32
  %18 = or i32 %17, 4
  %19 = call noundef align 4 dereferenceable(4) ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0i32_12_1t.i32(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %1, i32 %18) [ "convergencectrl"(token %15) ]
  store i32 %16, ptr addrspace(11) %19, align 4, !tbaa !5
  %arrayidx32.i = getelementptr inbounds nuw [4 x i8], ptr addrspace(3) @links, i64 %indvars.iv1
  %20 = load i32, ptr addrspace(3) %arrayidx32.i, align 4, !tbaa !5
  %21 = trunc i64 %indvars.iv1 to i32
  %22 = or i32 %21, 8
  %23 = call noundef align 4 dereferenceable(4) ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0i32_12_1t.i32(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %1, i32 %22) [ "convergencectrl"(token %15) ]
  store i32 %20, ptr addrspace(11) %23, align 4, !tbaa !5
  %indvars.iv.next2 = add nuw nsw i64 %indvars.iv1, 1
  br label %for.cond24.i, !llvm.loop !9

_Z4mainj.exit:                                    ; preds = %for.cond24.i
  call void @llvm.lifetime.end.p0(ptr nonnull %own.i) #6
  ret void
}

; Function Attrs: mustprogress nofree nosync nounwind willreturn memory(none)
declare i32 @llvm.spv.flattened.thread.id.in.group() #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #3

; Function Attrs: convergent mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare token @llvm.experimental.convergence.loop() #0

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #3

; Function Attrs: convergent mustprogress nocallback nofree nosync nounwind willreturn
declare void @llvm.spv.group.memory.barrier.with.group.sync() #4

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_a0i32_12_1t(i32, i32, i32, i32, ptr) #5

; Function Attrs: convergent mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0i32_12_1t.i32(target("spirv.VulkanBuffer", [0 x i32], 12, 1), i32) #0

attributes #0 = { convergent mustprogress nocallback nofree nosync nounwind willreturn memory(none) }
attributes #1 = { convergent nofree noinline norecurse nosync nounwind "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" "no-signed-zeros-fp-math"="true" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #2 = { mustprogress nofree nosync nounwind willreturn memory(none) }
attributes #3 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #4 = { convergent mustprogress nocallback nofree nosync nounwind willreturn }
attributes #5 = { mustprogress nocallback nofree nosync nounwind willreturn memory(none) }
attributes #6 = { nounwind }

!llvm.errno.tbaa = !{!0}

!0 = !{!1, !2, i64 0}
!1 = !{!"__libc_errno", !2, i64 0}
!2 = !{!"int", !3, i64 0}
!3 = !{!"omnipotent char", !4, i64 0}
!4 = !{!"Simple C++ TBAA"}
!5 = !{!2, !2, i64 0}
!6 = distinct !{!6, !7, !8}
!7 = !{!"llvm.loop.mustprogress"}
!8 = !{!"llvm.loop.unroll.disable"}
!9 = distinct !{!9, !7, !8}
