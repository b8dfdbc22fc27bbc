; Lanes that reach one wave operation through different calls do not meet.

target datalayout = "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64-v48:16:16-v96:32:32-v192:64:64"
target triple = "dxilv1.6-unknown-shadermodel6.6-compute"

define internal i32 @active() convergent {
  %n = call i32 @llvm.dx.wave.active.countbits(i1 true)
  ret i32 %n
}

define void @main() #0 {
entry:
  %out = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding.i32(i32 0, i32 0, i32 1, i32 0, ptr null)
  %t = call i32 @llvm.dx.thread.id(i32 0)
  %lane = call i32 @llvm.dx.wave.getlaneindex()
  %first = icmp eq i32 %lane, 0
  br i1 %first, label %one, label %rest
one:
  %a = call i32 @active()
  br label %join
rest:
  %b = call i32 @active()
  br label %join
join:
  %apart = phi i32 [ %a, %one ], [ %b, %rest ]
  %together = call i32 @active()
  %tens = mul i32 %apart, 10
  %both = add i32 %tens, %together
  %p = call ptr @llvm.dx.resource.getpointer.i32(target("dx.RawBuffer", i32, 1, 0) %out, i32 %t)
  store i32 %both, ptr %p
  ret void
}

declare i32 @llvm.dx.wave.active.countbits(i1) convergent
declare target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding.i32(i32, i32, i32, i32, ptr)
declare i32 @llvm.dx.thread.id(i32)
declare i32 @llvm.dx.wave.getlaneindex() convergent
declare ptr @llvm.dx.resource.getpointer.i32(target("dx.RawBuffer", i32, 1, 0), i32)

attributes #0 = { convergent "hlsl.shader"="compute" "hlsl.numthreads"="6,1,1" }
