; Atomics of 64 bits on a field of an element, and of 32 on a typed and a byte buffer.

target datalayout = "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64-v48:16:16-v96:32:32-v192:64:64"
target triple = "dxilv1.6-unknown-shadermodel6.6-compute"

define void @main() #0 {
  %t = call i32 @llvm.dx.thread.id(i32 0)
  %pairs = call target("dx.RawBuffer", { i64, i64 }, 1, 0) @llvm.dx.resource.handlefrombinding.i64(i32 0, i32 0, i32 1, i32 0, ptr null)
  %pair = call ptr @llvm.dx.resource.getpointer.i64(target("dx.RawBuffer", { i64, i64 }, 1, 0) %pairs, i32 1)
  %second = getelementptr i8, ptr %pair, i32 8
  %a = atomicrmw add ptr %second, i64 4294967297 monotonic
  %typed = call target("dx.TypedBuffer", i32, 1, 0, 0) @llvm.dx.resource.handlefrombinding.i32(i32 0, i32 1, i32 1, i32 0, ptr null)
  %texel = call ptr @llvm.dx.resource.getpointer.i32(target("dx.TypedBuffer", i32, 1, 0, 0) %typed, i32 1)
  %b = atomicrmw umax ptr %texel, i32 %t monotonic
  %bytes = call target("dx.RawBuffer", i8, 1, 0) @llvm.dx.resource.handlefrombinding.i8(i32 0, i32 2, i32 1, i32 0, ptr null)
  %word = call ptr @llvm.dx.resource.getpointer.i8(target("dx.RawBuffer", i8, 1, 0) %bytes, i32 8)
  %c = atomicrmw or ptr %word, i32 %t monotonic
  ret void
}

declare i32 @llvm.dx.thread.id(i32)
declare target("dx.RawBuffer", { i64, i64 }, 1, 0) @llvm.dx.resource.handlefrombinding.i64(i32, i32, i32, i32, ptr)
declare ptr @llvm.dx.resource.getpointer.i64(target("dx.RawBuffer", { i64, i64 }, 1, 0), i32)
declare target("dx.TypedBuffer", i32, 1, 0, 0) @llvm.dx.resource.handlefrombinding.i32(i32, i32, i32, i32, ptr)
declare ptr @llvm.dx.resource.getpointer.i32(target("dx.TypedBuffer", i32, 1, 0, 0), i32)
declare target("dx.RawBuffer", i8, 1, 0) @llvm.dx.resource.handlefrombinding.i8(i32, i32, i32, i32, ptr)
declare ptr @llvm.dx.resource.getpointer.i8(target("dx.RawBuffer", i8, 1, 0), i32)

attributes #0 = { convergent "hlsl.shader"="compute" "hlsl.numthreads"="4,1,1" }
