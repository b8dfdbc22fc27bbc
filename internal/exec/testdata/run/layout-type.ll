; The older cbuffer type gives offsets outright, and leaves the rows of an array unspoken.

target datalayout = "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64-v48:16:16-v96:32:32-v192:64:64"
target triple = "dxilv1.6-unknown-shadermodel6.6-compute"

%Block = type <{ i32, [2 x i32], i32, i32 }>

@block = global target("dx.CBuffer", target("dx.Layout", %Block, 52, 0, 16, 36, 48)) poison
@pick = external addrspace(2) global i32
@rows = external addrspace(2) global [2 x i32]
@packed = external addrspace(2) global i32
@last = external addrspace(2) global i32

define internal void @bind() {
  %h = call target("dx.CBuffer", target("dx.Layout", %Block, 52, 0, 16, 36, 48)) @llvm.dx.resource.handlefrombinding.p0(i32 0, i32 0, i32 1, i32 0, ptr null)
  store target("dx.CBuffer", target("dx.Layout", %Block, 52, 0, 16, 36, 48)) %h, ptr @block
  ret void
}

define void @main() #0 {
  call void @bind()
  %i = load i32, ptr addrspace(2) @pick
  %row = getelementptr [2 x i32], ptr addrspace(2) @rows, i32 0, i32 %i
  %a = load i32, ptr addrspace(2) %row
  %b = load i32, ptr addrspace(2) @packed
  %c = load i32, ptr addrspace(2) @last
  %ab = add i32 %a, %b
  %abc = add i32 %ab, %c
  %out = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding.i32(i32 0, i32 0, i32 1, i32 0, ptr null)
  %p = call ptr @llvm.dx.resource.getpointer.i32(target("dx.RawBuffer", i32, 1, 0) %out, i32 0)
  store i32 %abc, ptr %p
  ret void
}

!hlsl.cbs = !{!0}
!0 = !{ptr @block, ptr addrspace(2) @pick, ptr addrspace(2) @rows, ptr addrspace(2) @packed, ptr addrspace(2) @last}

declare target("dx.CBuffer", target("dx.Layout", %Block, 52, 0, 16, 36, 48)) @llvm.dx.resource.handlefrombinding.p0(i32, i32, i32, i32, ptr)
declare target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding.i32(i32, i32, i32, i32, ptr)
declare ptr @llvm.dx.resource.getpointer.i32(target("dx.RawBuffer", i32, 1, 0), i32)

attributes #0 = { convergent "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" }
