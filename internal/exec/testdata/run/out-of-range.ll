; What is past the end of a buffer reads as zero and takes no write, however large the index.

target datalayout = "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64-v48:16:16-v96:32:32-v192:64:64"
target triple = "dxilv1.6-unknown-shadermodel6.6-compute"

define void @main() #0 {
  %a = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding.i32(i32 0, i32 0, i32 1, i32 0, ptr null)
  %b = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding.i32(i32 0, i32 1, i32 1, i32 0, ptr null)
  %t = call i32 @llvm.dx.thread.id(i32 0)
  %own = call ptr @llvm.dx.resource.getpointer.i32(target("dx.RawBuffer", i32, 1, 0) %a, i32 %t)
  %index = load i32, ptr %own
  %wild = call ptr @llvm.dx.resource.getpointer.i32(target("dx.RawBuffer", i32, 1, 0) %a, i32 %index)
  %value = load i32, ptr %wild
  store i32 -1, ptr %wild
  %out = call ptr @llvm.dx.resource.getpointer.i32(target("dx.RawBuffer", i32, 1, 0) %b, i32 %t)
  store i32 %value, ptr %out
  ret void
}

declare target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding.i32(i32, i32, i32, i32, ptr)
declare i32 @llvm.dx.thread.id(i32)
declare ptr @llvm.dx.resource.getpointer.i32(target("dx.RawBuffer", i32, 1, 0), i32)

attributes #0 = { convergent "hlsl.shader"="compute" "hlsl.numthreads"="3,1,1" }
