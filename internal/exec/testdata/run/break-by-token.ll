; The same loop as in break-by-shape.ll, with convergence tokens.

target datalayout = "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64-v48:16:16-v96:32:32-v192:64:64"
target triple = "dxilv1.6-unknown-shadermodel6.6-compute"

define void @main() #0 {
entry:
  %start = call token @llvm.experimental.convergence.entry()
  %out = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding.i32(i32 0, i32 0, i32 1, i32 0, ptr null)
  %t = call i32 @llvm.dx.thread.id(i32 0)
  %turn = lshr i32 %t, 1
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %again ]
  %iteration = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %start) ]
  %more = icmp ult i32 %i, 2
  br i1 %more, label %body, label %after
body:
  %mine = icmp eq i32 %i, %turn
  br i1 %mine, label %leave, label %again
again:
  %next = add i32 %i, 1
  br label %loop
leave:
  %few = call i32 @llvm.dx.wave.reduce.usum.i32(i32 %t) [ "convergencectrl"(token %iteration) ]
  br label %after
after:
  %inner = phi i32 [ 0, %loop ], [ %few, %leave ]
  %all = call i32 @llvm.dx.wave.reduce.usum.i32(i32 100) [ "convergencectrl"(token %start) ]
  %both = add i32 %inner, %all
  %p = call ptr @llvm.dx.resource.getpointer.i32(target("dx.RawBuffer", i32, 1, 0) %out, i32 %t)
  store i32 %both, ptr %p
  ret void
}

declare token @llvm.experimental.convergence.entry()
declare target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding.i32(i32, i32, i32, i32, ptr)
declare i32 @llvm.dx.thread.id(i32)
declare token @llvm.experimental.convergence.loop()
declare i32 @llvm.dx.wave.reduce.usum.i32(i32) convergent
declare ptr @llvm.dx.resource.getpointer.i32(target("dx.RawBuffer", i32, 1, 0), i32)

attributes #0 = { convergent "hlsl.shader"="compute" "hlsl.numthreads"="6,1,1" }
