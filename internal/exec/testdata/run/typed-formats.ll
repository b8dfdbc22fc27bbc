; A typed buffer converts its format, and fills in missing channels with 0, 0, 0, 1.

target datalayout = "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64-v48:16:16-v96:32:32-v192:64:64"
target triple = "dxilv1.6-unknown-shadermodel6.6-compute"

define void @main() #0 {
  %halves = call target("dx.TypedBuffer", <4 x float>, 1, 0, 0) @llvm.dx.resource.handlefrombinding.v4f32(i32 0, i32 0, i32 1, i32 0, ptr null)
  %floats = call target("dx.TypedBuffer", <4 x float>, 1, 0, 0) @llvm.dx.resource.handlefrombinding.v4f32(i32 0, i32 1, i32 1, i32 0, ptr null)
  %h0 = call ptr @llvm.dx.resource.getpointer.v4f32(target("dx.TypedBuffer", <4 x float>, 1, 0, 0) %halves, i32 0)
  %h1 = call ptr @llvm.dx.resource.getpointer.v4f32(target("dx.TypedBuffer", <4 x float>, 1, 0, 0) %halves, i32 1)
  %f0 = call ptr @llvm.dx.resource.getpointer.v4f32(target("dx.TypedBuffer", <4 x float>, 1, 0, 0) %floats, i32 0)
  %narrow = load <4 x float>, ptr %h1
  %wide = load <4 x float>, ptr %f0
  store <4 x float> %wide, ptr %h0
  store <4 x float> %narrow, ptr %f0
  ret void
}

declare target("dx.TypedBuffer", <4 x float>, 1, 0, 0) @llvm.dx.resource.handlefrombinding.v4f32(i32, i32, i32, i32, ptr)
declare ptr @llvm.dx.resource.getpointer.v4f32(target("dx.TypedBuffer", <4 x float>, 1, 0, 0), i32)

attributes #0 = { convergent "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" }
