; The phis of a block take their values all at once.

target datalayout = "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64-v48:16:16-v96:32:32-v192:64:64"
target triple = "dxilv1.6-unknown-shadermodel6.6-compute"

define void @main() #0 {
entry:
  %out = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding.i32(i32 0, i32 0, i32 1, i32 0, ptr null)
  %p = call ptr @llvm.dx.resource.getpointer.i32(target("dx.RawBuffer", i32, 1, 0) %out, i32 0)
  %n = load i32, ptr %p
  br label %loop
loop:
  %a = phi i32 [ 1, %entry ], [ %b, %loop ]
  %pair = phi <2 x i32> [ <i32 2, i32 3>, %entry ], [ %turned, %loop ]
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %b = extractelement <2 x i32> %pair, i32 0
  %c = extractelement <2 x i32> %pair, i32 1
  %shifted = shufflevector <2 x i32> %pair, <2 x i32> poison, <2 x i32> <i32 1, i32 poison>
  %turned = insertelement <2 x i32> %shifted, i32 %a, i32 1
  %next = add i32 %i, 1
  %more = icmp ult i32 %i, %n
  br i1 %more, label %loop, label %done
done:
  %hundreds = mul i32 %a, 100
  %tens = mul i32 %b, 10
  %high = add i32 %hundreds, %tens
  %digits = add i32 %high, %c
  store i32 %digits, ptr %p
  ret void
}

declare target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding.i32(i32, i32, i32, i32, ptr)
declare ptr @llvm.dx.resource.getpointer.i32(target("dx.RawBuffer", i32, 1, 0), i32)

attributes #0 = { convergent "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" }
