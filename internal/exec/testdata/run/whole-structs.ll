; A struct that moves whole skips the filler that clang puts behind three lanes.
; PASSES: verify

target datalayout = "e-p:32:32-v96:32:32"
target triple = "dxilv1.6-unknown-shadermodel6.6-compute"

%S = type <{ <3 x i32>, [4 x i8], i32 }>

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %h = call target("dx.RawBuffer", %S, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %checked = call { %S, i1 } @llvm.dx.resource.load.rawbuffer(target("dx.RawBuffer", %S, 1, 0) %h, i32 1, i32 0)
  %old = extractvalue { %S, i1 } %checked, 0
  %last = extractvalue %S %old, 2
  %tenfold = mul i32 %last, 10
  %new = insertvalue %S %old, i32 %tenfold, 2
  call void @llvm.dx.resource.store.rawbuffer(target("dx.RawBuffer", %S, 1, 0) %h, i32 0, i32 0, %S %new)
  ret void
}

declare target("dx.RawBuffer", %S, 1, 0) @llvm.dx.resource.handlefrombinding(i32, i32, i32, i32, ptr)
declare { %S, i1 } @llvm.dx.resource.load.rawbuffer(target("dx.RawBuffer", %S, 1, 0), i32, i32)
declare void @llvm.dx.resource.store.rawbuffer(target("dx.RawBuffer", %S, 1, 0), i32, i32, %S)
