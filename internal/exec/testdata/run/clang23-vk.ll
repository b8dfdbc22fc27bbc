; Clang 23's IR for:
;
;   cbuffer C : register(b0) { uint a; uint2 b; float2x2 m; float k; };
;   Texture2D<float4> Tex : register(t1);
;   SamplerState Linear : register(s2);
;   RWByteAddressBuffer Out : register(u3);
;   [numthreads(1, 1, 1)]
;   void main() {
;     Out.Store(0, asuint(Tex.SampleLevel(Linear, float2(0.5, 0.5), 0).y));
;     Out.Store(4, asuint(Tex.Load(int3(1, 0, 0)).w));
;     Out.Store(8, asuint(mul(m, float2(1, 0.1)).y + k));
;     Out.Store(12, asuint((float)(a + b.y + f32tof16(k))));
;   }

source_filename = "t.hlsl"
target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-compute"

%__cblayout_C = type <{ i32, <2 x i32>, target("spirv.Padding", 4), <{ [1 x <{ <2 x float>, target("spirv.Padding", 8) }>], <2 x float> }>, float }>

@C.cb = internal global target("spirv.VulkanBuffer", %__cblayout_C, 2, 0) poison
@a = external hidden local_unnamed_addr addrspace(12) global i32, align 4
@b = external hidden local_unnamed_addr addrspace(12) global <2 x i32>, align 4
@m = external hidden local_unnamed_addr addrspace(12) global <{ [1 x <{ <2 x float>, target("spirv.Padding", 8) }>], <2 x float> }>, align 4
@k = external hidden local_unnamed_addr addrspace(12) global float, align 4
@C.str = private unnamed_addr constant [2 x i8] c"C\00", align 1
@.str = private unnamed_addr constant [4 x i8] c"Tex\00", align 1
@.str.2 = private unnamed_addr constant [7 x i8] c"Linear\00", align 1
@.str.4 = private unnamed_addr constant [4 x i8] c"Out\00", align 1
@llvm.compiler.used = appending addrspace(10) global [1 x ptr] [ptr @C.cb], section "llvm.metadata"

declare target("spirv.VulkanBuffer", %__cblayout_C, 2, 0) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_s___cblayout_Cs_2_0t(i32, i32, i32, i32, ptr) #0

declare token @llvm.experimental.convergence.entry() #1

define void @main() local_unnamed_addr #2 {
entry:
  %0 = tail call token @llvm.experimental.convergence.entry()
  %C.cb_h.i.i = tail call target("spirv.VulkanBuffer", %__cblayout_C, 2, 0) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_s___cblayout_Cs_2_0t(i32 0, i32 0, i32 1, i32 0, ptr nonnull @C.str)
  store target("spirv.VulkanBuffer", %__cblayout_C, 2, 0) %C.cb_h.i.i, ptr @C.cb, align 8
  %1 = tail call target("spirv.Image", float, 1, 2, 0, 0, 1, 0) @llvm.spv.resource.handlefrombinding.tspirv.Image_f32_1_2_0_0_1_0t(i32 0, i32 1, i32 1, i32 0, ptr nonnull @.str)
  %2 = tail call target("spirv.Sampler") @llvm.spv.resource.handlefrombinding.tspirv.Samplert(i32 0, i32 2, i32 1, i32 0, ptr nonnull @.str.2)
  %3 = tail call target("spirv.VulkanBuffer", [0 x i8], 12, 1) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_a0i8_12_1t(i32 0, i32 3, i32 1, i32 0, ptr nonnull @.str.4)
  %4 = tail call reassoc nnan ninf nsz arcp afn noundef nofpclass(nan inf) <4 x float> @llvm.spv.resource.samplelevel.v4f32.tspirv.Image_f32_1_2_0_0_1_0t.tspirv.Samplert.v2f32.v2i32(target("spirv.Image", float, 1, 2, 0, 0, 1, 0) %1, target("spirv.Sampler") %2, <2 x float> splat (float 5.000000e-01), float 0.000000e+00, <2 x i32> zeroinitializer)
  %bc = bitcast <4 x float> %4 to <4 x i32>
  %5 = extractelement <4 x i32> %bc, i64 1
  %6 = call ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0i8_12_1t.i32(target("spirv.VulkanBuffer", [0 x i8], 12, 1) %3, i32 0) [ "convergencectrl"(token %0) ]
  store i32 %5, ptr addrspace(11) %6, align 4, !tbaa !7
  %7 = tail call reassoc nnan ninf nsz arcp afn noundef nofpclass(nan inf) <4 x float> @llvm.spv.resource.load.level.v4f32.tspirv.Image_f32_1_2_0_0_1_0t.v2i32.i32.v2i32(target("spirv.Image", float, 1, 2, 0, 0, 1, 0) %1, <2 x i32> <i32 1, i32 0>, i32 0, <2 x i32> zeroinitializer)
  %bc6 = bitcast <4 x float> %7 to <4 x i32>
  %8 = extractelement <4 x i32> %bc6, i64 3
  %9 = call ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0i8_12_1t.i32(target("spirv.VulkanBuffer", [0 x i8], 12, 1) %3, i32 4) [ "convergencectrl"(token %0) ]
  store i32 %8, ptr addrspace(11) %9, align 4, !tbaa !7
  %cbuf.load.i = load <2 x float>, ptr addrspace(12) @m, align 4
  %cbuf.load6.i = load <2 x float>, ptr addrspace(12) getelementptr inbounds nuw (i8, ptr addrspace(12) @m, i64 16), align 4
  %10 = shufflevector <2 x float> %cbuf.load.i, <2 x float> %cbuf.load6.i, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  %hlsl.mul.i = tail call reassoc nnan ninf nsz arcp afn noundef nofpclass(nan inf) <2 x float> @llvm.matrix.multiply.v2f32.v4f32.v2f32(<4 x float> nofpclass(nan inf) %10, <2 x float> <float 1.000000e+00, float 1.000000e-01>, i32 2, i32 2, i32 1)
  %11 = extractelement <2 x float> %hlsl.mul.i, i64 1
  %12 = load float, ptr addrspace(12) @k, align 4, !tbaa !8
  %add.i = fadd reassoc nnan ninf nsz arcp afn float %11, %12
  %13 = call ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0i8_12_1t.i32(target("spirv.VulkanBuffer", [0 x i8], 12, 1) %3, i32 8) [ "convergencectrl"(token %0) ]
  store float %add.i, ptr addrspace(11) %13, align 4, !tbaa !7
  %14 = load i32, ptr addrspace(12) @a, align 4, !tbaa !7
  %15 = load <2 x i32>, ptr addrspace(12) @b, align 4
  %16 = extractelement <2 x i32> %15, i64 1
  %add10.i = add i32 %16, %14
  %17 = insertelement <2 x float> <float poison, float 0.000000e+00>, float %12, i64 0
  %18 = tail call i32 @llvm.spv.packhalf2x16.i32.v2f32(<2 x float> %17)
  %add11.i = add i32 %add10.i, %18
  %conv.i = uitofp reassoc nnan ninf nsz arcp afn i32 %add11.i to float
  %19 = call ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0i8_12_1t.i32(target("spirv.VulkanBuffer", [0 x i8], 12, 1) %3, i32 12) [ "convergencectrl"(token %0) ]
  store float %conv.i, ptr addrspace(11) %19, align 4, !tbaa !7
  ret void
}

declare i32 @llvm.spv.packhalf2x16.i32.v2f32(<2 x float>) #0

declare target("spirv.Image", float, 1, 2, 0, 0, 1, 0) @llvm.spv.resource.handlefrombinding.tspirv.Image_f32_1_2_0_0_1_0t(i32, i32, i32, i32, ptr) #0

declare target("spirv.Sampler") @llvm.spv.resource.handlefrombinding.tspirv.Samplert(i32, i32, i32, i32, ptr) #0

declare target("spirv.VulkanBuffer", [0 x i8], 12, 1) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_a0i8_12_1t(i32, i32, i32, i32, ptr) #0

declare ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0i8_12_1t.i32(target("spirv.VulkanBuffer", [0 x i8], 12, 1), i32) #1

declare <4 x float> @llvm.spv.resource.samplelevel.v4f32.tspirv.Image_f32_1_2_0_0_1_0t.tspirv.Samplert.v2f32.v2i32(target("spirv.Image", float, 1, 2, 0, 0, 1, 0), target("spirv.Sampler"), <2 x float>, float, <2 x i32>) #3

declare <4 x float> @llvm.spv.resource.load.level.v4f32.tspirv.Image_f32_1_2_0_0_1_0t.v2i32.i32.v2i32(target("spirv.Image", float, 1, 2, 0, 0, 1, 0), <2 x i32>, i32, <2 x i32>) #3

declare <2 x float> @llvm.matrix.multiply.v2f32.v4f32.v2f32(<4 x float>, <2 x float>, i32 immarg, i32 immarg, i32 immarg) #4

attributes #0 = { mustprogress nocallback nofree nosync nounwind willreturn memory(none) }
attributes #1 = { convergent mustprogress nocallback nofree nosync nounwind willreturn memory(none) }
attributes #2 = { convergent mustprogress nofree noinline norecurse nosync nounwind willreturn memory(readwrite, inaccessiblemem: read, target_mem: read) "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" "no-signed-zeros-fp-math"="false" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #3 = { mustprogress nocallback nofree nosync nounwind willreturn memory(read) }
attributes #4 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }

!hlsl.cbs = !{!0}
!llvm.errno.tbaa = !{!2}

!0 = !{ptr @C.cb, ptr addrspace(12) @a, ptr addrspace(12) @b, ptr addrspace(12) @m, ptr addrspace(12) @k}
!2 = !{!3, !4, i64 0}
!3 = !{!"__libc_errno", !4, i64 0}
!4 = !{!"int", !5, i64 0}
!5 = !{!"omnipotent char", !6, i64 0}
!6 = !{!"Simple C++ TBAA"}
!7 = !{!4, !4, i64 0}
!8 = !{!9, !9, i64 0}
!9 = !{!"float", !5, i64 0}
