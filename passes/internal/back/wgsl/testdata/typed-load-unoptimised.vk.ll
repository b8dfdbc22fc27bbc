; ModuleID = 'testdata/typed-load-unoptimised.hlsl'
source_filename = "testdata/typed-load-unoptimised.hlsl"
target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-compute"

%"class.hlsl::Buffer" = type { target("spirv.Image", float, 5, 2, 0, 0, 1, 0) }
%"class.hlsl::RWStructuredBuffer" = type { target("spirv.VulkanBuffer", [0 x float], 12, 1), target("spirv.VulkanBuffer", i32, 12, 1) }

@_ZL2In = internal global %"class.hlsl::Buffer" poison, align 8
@.str = private unnamed_addr constant [3 x i8] c"In\00", align 1
@_ZL3Out = internal global %"class.hlsl::RWStructuredBuffer" poison, align 8
@.str.2 = private unnamed_addr constant [4 x i8] c"Out\00", align 1

; Function Attrs: convergent nocallback nofree nosync nounwind willreturn memory(none)
declare token @llvm.experimental.convergence.entry() #0

; Function Attrs: convergent noinline norecurse
define void @main() #1 {
entry:
  %this.addr.i22.i = alloca ptr, align 8
  %other.addr.i23.i = alloca ptr, align 8
  %this.addr.i20.i = alloca ptr, align 8
  %this.addr.i17.i = alloca ptr, align 8
  %other.addr.i18.i = alloca ptr, align 8
  %this.addr.i15.i = alloca ptr, align 8
  %this.addr.i12.i = alloca ptr, align 8
  %other.addr.i13.i = alloca ptr, align 8
  %this.addr.i10.i = alloca ptr, align 8
  %this.addr.i8.i = alloca ptr, align 8
  %other.addr.i.i = alloca ptr, align 8
  %this.addr.i.i = alloca ptr, align 8
  %result.ptr.i1.i = alloca ptr, align 8
  %registerNo.addr.i2.i = alloca i32, align 4
  %spaceNo.addr.i3.i = alloca i32, align 4
  %range.addr.i4.i = alloca i32, align 4
  %index.addr.i5.i = alloca i32, align 4
  %name.addr.i6.i = alloca ptr, align 8
  %counterOrderId.addr.i.i = alloca i32, align 4
  %tmp.i7.i = alloca %"class.hlsl::RWStructuredBuffer", align 8
  %result.ptr.i.i = alloca ptr, align 8
  %registerNo.addr.i.i = alloca i32, align 4
  %spaceNo.addr.i.i = alloca i32, align 4
  %range.addr.i.i = alloca i32, align 4
  %index.addr.i.i = alloca i32, align 4
  %name.addr.i.i = alloca ptr, align 8
  %tmp.i.i = alloca %"class.hlsl::Buffer", align 8
  %this.addr.i1 = alloca ptr, align 8
  %Index.addr.i2 = alloca i32, align 4
  %this.addr.i = alloca ptr, align 8
  %Index.addr.i = alloca i32, align 4
  %t.addr.i = alloca i32, align 4
  %tmp.i = alloca <2 x float>, align 4
  %0 = call token @llvm.experimental.convergence.entry()
  call void @llvm.experimental.noalias.scope.decl(metadata !1)
  store ptr @_ZL2In, ptr %result.ptr.i.i, align 8, !noalias !1
  store i32 1, ptr %registerNo.addr.i.i, align 4, !noalias !1
  store i32 0, ptr %spaceNo.addr.i.i, align 4, !noalias !1
  store i32 1, ptr %range.addr.i.i, align 4, !noalias !1
  store i32 0, ptr %index.addr.i.i, align 4, !noalias !1
  store ptr @.str, ptr %name.addr.i.i, align 8, !noalias !1
  store ptr %tmp.i.i, ptr %this.addr.i.i, align 8
  %this1.i.i = load ptr, ptr %this.addr.i.i, align 8
  store ptr %this1.i.i, ptr %this.addr.i10.i, align 8
  %this1.i11.i = load ptr, ptr %this.addr.i10.i, align 8
  store target("spirv.Image", float, 5, 2, 0, 0, 1, 0) poison, ptr %this1.i11.i, align 8
  %1 = load i32, ptr %registerNo.addr.i.i, align 4, !noalias !1
  %2 = load i32, ptr %spaceNo.addr.i.i, align 4, !noalias !1
  %3 = load i32, ptr %range.addr.i.i, align 4, !noalias !1
  %4 = load i32, ptr %index.addr.i.i, align 4, !noalias !1
  %5 = load ptr, ptr %name.addr.i.i, align 8, !noalias !1
  %6 = call target("spirv.Image", float, 5, 2, 0, 0, 1, 0) @llvm.spv.resource.handlefrombinding.tspirv.Image_f32_5_2_0_0_1_0t(i32 %2, i32 %1, i32 %3, i32 %4, ptr %5)
  store target("spirv.Image", float, 5, 2, 0, 0, 1, 0) %6, ptr %tmp.i.i, align 8, !noalias !1
  store ptr @_ZL2In, ptr %this.addr.i8.i, align 8
  store ptr %tmp.i.i, ptr %other.addr.i.i, align 8
  %this1.i9.i = load ptr, ptr %this.addr.i8.i, align 8
  %7 = load ptr, ptr %other.addr.i.i, align 8
  store ptr %this1.i9.i, ptr %this.addr.i12.i, align 8
  store ptr %7, ptr %other.addr.i13.i, align 8
  %this1.i14.i = load ptr, ptr %this.addr.i12.i, align 8
  %8 = load ptr, ptr %other.addr.i13.i, align 8, !nonnull !4, !align !5
  %9 = load target("spirv.Image", float, 5, 2, 0, 0, 1, 0), ptr %8, align 8
  store target("spirv.Image", float, 5, 2, 0, 0, 1, 0) %9, ptr %this1.i14.i, align 8
  call void @llvm.experimental.noalias.scope.decl(metadata !6)
  store ptr @_ZL3Out, ptr %result.ptr.i1.i, align 8, !noalias !6
  store i32 0, ptr %registerNo.addr.i2.i, align 4, !noalias !6
  store i32 0, ptr %spaceNo.addr.i3.i, align 4, !noalias !6
  store i32 1, ptr %range.addr.i4.i, align 4, !noalias !6
  store i32 0, ptr %index.addr.i5.i, align 4, !noalias !6
  store ptr @.str.2, ptr %name.addr.i6.i, align 8, !noalias !6
  store i32 0, ptr %counterOrderId.addr.i.i, align 4, !noalias !6
  store ptr %tmp.i7.i, ptr %this.addr.i15.i, align 8
  %this1.i16.i = load ptr, ptr %this.addr.i15.i, align 8
  store ptr %this1.i16.i, ptr %this.addr.i20.i, align 8
  %this1.i21.i = load ptr, ptr %this.addr.i20.i, align 8
  store target("spirv.VulkanBuffer", [0 x float], 12, 1) poison, ptr %this1.i21.i, align 8
  %10 = load i32, ptr %registerNo.addr.i2.i, align 4, !noalias !6
  %11 = load i32, ptr %spaceNo.addr.i3.i, align 4, !noalias !6
  %12 = load i32, ptr %range.addr.i4.i, align 4, !noalias !6
  %13 = load i32, ptr %index.addr.i5.i, align 4, !noalias !6
  %14 = load ptr, ptr %name.addr.i6.i, align 8, !noalias !6
  %15 = call target("spirv.VulkanBuffer", [0 x float], 12, 1) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_a0f32_12_1t(i32 %11, i32 %10, i32 %12, i32 %13, ptr %14)
  store target("spirv.VulkanBuffer", [0 x float], 12, 1) %15, ptr %tmp.i7.i, align 8, !noalias !6
  %16 = load target("spirv.VulkanBuffer", [0 x float], 12, 1), ptr %tmp.i7.i, align 8, !noalias !6
  %17 = load i32, ptr %counterOrderId.addr.i.i, align 4, !noalias !6
  %18 = load i32, ptr %spaceNo.addr.i3.i, align 4, !noalias !6
  %19 = call target("spirv.VulkanBuffer", i32, 12, 1) @llvm.spv.resource.counterhandlefromimplicitbinding.tspirv.VulkanBuffer_i32_12_1t.tspirv.VulkanBuffer_a0f32_12_1t(target("spirv.VulkanBuffer", [0 x float], 12, 1) %16, i32 %17, i32 %18) [ "convergencectrl"(token %0) ]
  %__counter_handle.i.i = getelementptr inbounds nuw %"class.hlsl::RWStructuredBuffer", ptr %tmp.i7.i, i32 0, i32 1
  store target("spirv.VulkanBuffer", i32, 12, 1) %19, ptr %__counter_handle.i.i, align 8, !noalias !6
  store ptr @_ZL3Out, ptr %this.addr.i17.i, align 8
  store ptr %tmp.i7.i, ptr %other.addr.i18.i, align 8
  %this1.i19.i = load ptr, ptr %this.addr.i17.i, align 8
  %20 = load ptr, ptr %other.addr.i18.i, align 8
  store ptr %this1.i19.i, ptr %this.addr.i22.i, align 8
  store ptr %20, ptr %other.addr.i23.i, align 8
  %this1.i24.i = load ptr, ptr %this.addr.i22.i, align 8
  %21 = load ptr, ptr %other.addr.i23.i, align 8, !nonnull !4, !align !5
  %22 = load target("spirv.VulkanBuffer", [0 x float], 12, 1), ptr %21, align 8
  store target("spirv.VulkanBuffer", [0 x float], 12, 1) %22, ptr %this1.i24.i, align 8
  %23 = load ptr, ptr %other.addr.i23.i, align 8, !nonnull !4, !align !5
  %__counter_handle.i25.i = getelementptr inbounds nuw %"class.hlsl::RWStructuredBuffer", ptr %23, i32 0, i32 1
  %24 = load target("spirv.VulkanBuffer", i32, 12, 1), ptr %__counter_handle.i25.i, align 8
  %__counter_handle3.i.i = getelementptr inbounds nuw %"class.hlsl::RWStructuredBuffer", ptr %this1.i24.i, i32 0, i32 1
  store target("spirv.VulkanBuffer", i32, 12, 1) %24, ptr %__counter_handle3.i.i, align 8
  %25 = call i32 @llvm.spv.flattened.thread.id.in.group()
  store i32 %25, ptr %t.addr.i, align 4
  %26 = load i32, ptr %t.addr.i, align 4
  store ptr @_ZL2In, ptr %this.addr.i, align 8
  store i32 %26, ptr %Index.addr.i, align 4
  %this1.i = load ptr, ptr %this.addr.i, align 8
  %27 = load target("spirv.Image", float, 5, 2, 0, 0, 1, 0), ptr %this1.i, align 8
  %28 = load i32, ptr %Index.addr.i, align 4
  %29 = call ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.Image_f32_5_2_0_0_1_0t.i32(target("spirv.Image", float, 5, 2, 0, 0, 1, 0) %27, i32 %28) [ "convergencectrl"(token %0) ]
  %30 = load <2 x float>, ptr addrspace(11) %29, align 4
  store <2 x float> %30, ptr %tmp.i, align 4
  %31 = load <2 x float>, ptr %tmp.i, align 4
  %32 = extractelement <2 x float> %31, i64 1
  %33 = load i32, ptr %t.addr.i, align 4
  store ptr @_ZL3Out, ptr %this.addr.i1, align 8
  store i32 %33, ptr %Index.addr.i2, align 4
  %this1.i3 = load ptr, ptr %this.addr.i1, align 8
  %34 = load target("spirv.VulkanBuffer", [0 x float], 12, 1), ptr %this1.i3, align 8
  %35 = load i32, ptr %Index.addr.i2, align 4
  %36 = call noundef align 4 dereferenceable(4) ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0f32_12_1t.i32(target("spirv.VulkanBuffer", [0 x float], 12, 1) %34, i32 %35) [ "convergencectrl"(token %0) ]
  store float %32, ptr addrspace(11) %36, align 4
  ret void
}

; Function Attrs: nounwind willreturn memory(none)
declare i32 @llvm.spv.flattened.thread.id.in.group() #2

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(none)
declare target("spirv.Image", float, 5, 2, 0, 0, 1, 0) @llvm.spv.resource.handlefrombinding.tspirv.Image_f32_5_2_0_0_1_0t(i32, i32, i32, i32, ptr) #3

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(none)
declare target("spirv.VulkanBuffer", [0 x float], 12, 1) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_a0f32_12_1t(i32, i32, i32, i32, ptr) #3

; Function Attrs: convergent nocallback nofree nosync nounwind willreturn memory(none)
declare target("spirv.VulkanBuffer", i32, 12, 1) @llvm.spv.resource.counterhandlefromimplicitbinding.tspirv.VulkanBuffer_i32_12_1t.tspirv.VulkanBuffer_a0f32_12_1t(target("spirv.VulkanBuffer", [0 x float], 12, 1), i32, i32) #0

; Function Attrs: convergent nocallback nofree nosync nounwind willreturn memory(none)
declare ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0f32_12_1t.i32(target("spirv.VulkanBuffer", [0 x float], 12, 1), i32) #0

; Function Attrs: convergent nocallback nofree nosync nounwind willreturn memory(none)
declare ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.Image_f32_5_2_0_0_1_0t.i32(target("spirv.Image", float, 5, 2, 0, 0, 1, 0), i32) #0

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite)
declare void @llvm.experimental.noalias.scope.decl(metadata) #4

attributes #0 = { convergent nocallback nofree nosync nounwind willreturn memory(none) }
attributes #1 = { convergent noinline norecurse "hlsl.numthreads"="2,1,1" "hlsl.shader"="compute" "no-signed-zeros-fp-math"="true" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #2 = { nounwind willreturn memory(none) }
attributes #3 = { nocallback nofree nosync nounwind willreturn memory(none) }
attributes #4 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite) }

!llvm.module.flags = !{!0}

!0 = !{i32 4, !"dx.disable_optimizations", i32 1}
!1 = !{!2}
!2 = distinct !{!2, !3, !"_ZN4hlsl6BufferIDv2_fE19__createFromBindingEjjijPKc: %agg.result"}
!3 = distinct !{!3, !"_ZN4hlsl6BufferIDv2_fE19__createFromBindingEjjijPKc"}
!4 = !{}
!5 = !{i64 8}
!6 = !{!7}
!7 = distinct !{!7, !8, !"_ZN4hlsl18RWStructuredBufferIfE38__createFromBindingWithImplicitCounterEjjijPKcj: %agg.result"}
!8 = distinct !{!8, !"_ZN4hlsl18RWStructuredBufferIfE38__createFromBindingWithImplicitCounterEjjijPKcj"}
