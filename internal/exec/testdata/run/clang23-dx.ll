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
target datalayout = "e-m:e-ve-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64"
target triple = "dxilv1.5-unknown-shadermodel6.5-compute"

%__cblayout_C = type <{ i32, <2 x i32>, target("dx.Padding", 4), <{ [1 x <{ <2 x float>, target("dx.Padding", 8) }>], <2 x float> }>, float }>

@C.cb = internal global target("dx.CBuffer", %__cblayout_C) poison
@a = external hidden local_unnamed_addr addrspace(2) global i32, align 4
@b = external hidden local_unnamed_addr addrspace(2) global <2 x i32>, align 4
@m = external hidden local_unnamed_addr addrspace(2) global <{ [1 x <{ <2 x float>, target("dx.Padding", 8) }>], <2 x float> }>, align 4
@k = external hidden local_unnamed_addr addrspace(2) global float, align 4
@C.str = private unnamed_addr constant [2 x i8] c"C\00", align 1
@.str = private unnamed_addr constant [4 x i8] c"Tex\00", align 1
@.str.2 = private unnamed_addr constant [7 x i8] c"Linear\00", align 1
@.str.4 = private unnamed_addr constant [4 x i8] c"Out\00", align 1
@llvm.compiler.used = appending global [1 x ptr] [ptr @C.cb], section "llvm.metadata"

declare target("dx.CBuffer", %__cblayout_C) @llvm.dx.resource.handlefrombinding.tdx.CBuffer_s___cblayout_Cst(i32, i32, i32, i32, ptr) #0

declare token @llvm.experimental.convergence.entry() #1

define void @main() local_unnamed_addr #2 {
entry:
  %0 = tail call token @llvm.experimental.convergence.entry()
  %C.cb_h.i.i = tail call target("dx.CBuffer", %__cblayout_C) @llvm.dx.resource.handlefrombinding.tdx.CBuffer_s___cblayout_Cst(i32 0, i32 0, i32 1, i32 0, ptr nonnull @C.str)
  store target("dx.CBuffer", %__cblayout_C) %C.cb_h.i.i, ptr @C.cb, align 4
  %1 = tail call target("dx.Texture", <4 x float>, 0, 0, 0, 2) @llvm.dx.resource.handlefrombinding.tdx.Texture_v4f32_0_0_0_2t(i32 0, i32 1, i32 1, i32 0, ptr nonnull @.str)
  %2 = tail call target("dx.Sampler", 0) @llvm.dx.resource.handlefrombinding.tdx.Sampler_0t(i32 0, i32 2, i32 1, i32 0, ptr nonnull @.str.2)
  %3 = tail call target("dx.RawBuffer", i8, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_i8_1_0t(i32 0, i32 3, i32 1, i32 0, ptr nonnull @.str.4)
  %4 = tail call reassoc nnan ninf nsz arcp afn noundef nofpclass(nan inf) <4 x float> @llvm.dx.resource.samplelevel.v4f32.tdx.Texture_v4f32_0_0_0_2t.tdx.Sampler_0t.v2f32.v2i32(target("dx.Texture", <4 x float>, 0, 0, 0, 2) %1, target("dx.Sampler", 0) %2, <2 x float> splat (float 5.000000e-01), float 0.000000e+00, <2 x i32> zeroinitializer)
  %bc = bitcast <4 x float> %4 to <4 x i32>
  %5 = extractelement <4 x i32> %bc, i64 1
  %6 = call ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_i8_1_0t.i32(target("dx.RawBuffer", i8, 1, 0) %3, i32 0) [ "convergencectrl"(token %0) ]
  store i32 %5, ptr %6, align 4, !tbaa !8
  %7 = tail call reassoc nnan ninf nsz arcp afn noundef nofpclass(nan inf) <4 x float> @llvm.dx.resource.load.level.v4f32.tdx.Texture_v4f32_0_0_0_2t.v2i32.i32.v2i32(target("dx.Texture", <4 x float>, 0, 0, 0, 2) %1, <2 x i32> <i32 1, i32 0>, i32 0, <2 x i32> zeroinitializer)
  %bc6 = bitcast <4 x float> %7 to <4 x i32>
  %8 = extractelement <4 x i32> %bc6, i64 3
  %9 = call ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_i8_1_0t.i32(target("dx.RawBuffer", i8, 1, 0) %3, i32 4) [ "convergencectrl"(token %0) ]
  store i32 %8, ptr %9, align 4, !tbaa !8
  %cbuf.load.i = load <2 x float>, ptr addrspace(2) @m, align 4
  %cbuf.load6.i = load <2 x float>, ptr addrspace(2) getelementptr inbounds nuw (i8, ptr addrspace(2) @m, i32 16), align 4
  %10 = shufflevector <2 x float> %cbuf.load.i, <2 x float> %cbuf.load6.i, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  %hlsl.mul.i = tail call reassoc nnan ninf nsz arcp afn noundef nofpclass(nan inf) <2 x float> @llvm.matrix.multiply.v2f32.v4f32.v2f32(<4 x float> nofpclass(nan inf) %10, <2 x float> <float 1.000000e+00, float 1.000000e-01>, i32 2, i32 2, i32 1)
  %11 = extractelement <2 x float> %hlsl.mul.i, i64 1
  %12 = load float, ptr addrspace(2) @k, align 4, !tbaa !9
  %add.i = fadd reassoc nnan ninf nsz arcp afn float %11, %12
  %13 = call ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_i8_1_0t.i32(target("dx.RawBuffer", i8, 1, 0) %3, i32 8) [ "convergencectrl"(token %0) ]
  store float %add.i, ptr %13, align 4, !tbaa !8
  %14 = load i32, ptr addrspace(2) @a, align 4, !tbaa !8
  %15 = load i32, ptr addrspace(2) getelementptr inbounds nuw (i8, ptr addrspace(2) @b, i32 4), align 4
  %add10.i = add i32 %15, %14
  %hlsl.f32tof16.i = tail call i32 @llvm.dx.legacyf32tof16.f32(float %12)
  %add11.i = add i32 %add10.i, %hlsl.f32tof16.i
  %conv.i = uitofp reassoc nnan ninf nsz arcp afn i32 %add11.i to float
  %16 = call ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_i8_1_0t.i32(target("dx.RawBuffer", i8, 1, 0) %3, i32 12) [ "convergencectrl"(token %0) ]
  store float %conv.i, ptr %16, align 4, !tbaa !8
  ret void
}

declare i32 @llvm.dx.legacyf32tof16.f32(float) #0

declare target("dx.Texture", <4 x float>, 0, 0, 0, 2) @llvm.dx.resource.handlefrombinding.tdx.Texture_v4f32_0_0_0_2t(i32, i32, i32, i32, ptr) #0

declare target("dx.Sampler", 0) @llvm.dx.resource.handlefrombinding.tdx.Sampler_0t(i32, i32, i32, i32, ptr) #0

declare target("dx.RawBuffer", i8, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_i8_1_0t(i32, i32, i32, i32, ptr) #0

declare ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_i8_1_0t.i32(target("dx.RawBuffer", i8, 1, 0), i32) #1

declare <4 x float> @llvm.dx.resource.samplelevel.v4f32.tdx.Texture_v4f32_0_0_0_2t.tdx.Sampler_0t.v2f32.v2i32(target("dx.Texture", <4 x float>, 0, 0, 0, 2), target("dx.Sampler", 0), <2 x float>, float, <2 x i32>) #3

declare <4 x float> @llvm.dx.resource.load.level.v4f32.tdx.Texture_v4f32_0_0_0_2t.v2i32.i32.v2i32(target("dx.Texture", <4 x float>, 0, 0, 0, 2), <2 x i32>, i32, <2 x i32>) #3

declare <2 x float> @llvm.matrix.multiply.v2f32.v4f32.v2f32(<4 x float>, <2 x float>, i32 immarg, i32 immarg, i32 immarg) #4

attributes #0 = { mustprogress nocallback nofree nosync nounwind willreturn memory(none) }
attributes #1 = { convergent mustprogress nocallback nofree nosync nounwind willreturn memory(none) }
attributes #2 = { convergent mustprogress nofree noinline norecurse nosync nounwind willreturn memory(readwrite, inaccessiblemem: read, target_mem: read) "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" "no-signed-zeros-fp-math"="false" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #3 = { mustprogress nocallback nofree nosync nounwind willreturn memory(read) }
attributes #4 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }

!hlsl.cbs = !{!0}
!dx.valver = !{!1}
!llvm.errno.tbaa = !{!3}

!0 = !{ptr @C.cb, ptr addrspace(2) @a, ptr addrspace(2) @b, ptr addrspace(2) @m, ptr addrspace(2) @k}
!1 = !{i32 1, i32 8}
!3 = !{!4, !5, i64 0}
!4 = !{!"__libc_errno", !5, i64 0}
!5 = !{!"int", !6, i64 0}
!6 = !{!"omnipotent char", !7, i64 0}
!7 = !{!"Simple C++ TBAA"}
!8 = !{!5, !5, i64 0}
!9 = !{!10, !10, i64 0}
!10 = !{!"float", !6, i64 0}
