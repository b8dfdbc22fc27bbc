; PASSES: dxil-intrinsic-expansion
target triple = "dxil-unknown-shadermodel6.2-compute"

; CHECK: call { <4 x i32>, i1 } @llvm.dx.resource.load.rawbuffer{{.*}} %bytes, i32 %at, i32 poison)
; CHECK: call double @llvm.dx.asdouble.i32
; CHECK: [[THIRD:%.*]] = add i32 %at, 16
; CHECK: call { <2 x i32>, i1 } @llvm.dx.resource.load.rawbuffer{{.*}} %bytes, i32 [[THIRD]], i32 poison)
; CHECK: @llvm.dx.splitdouble.i32
; CHECK: @llvm.dx.resource.store.rawbuffer{{.*}} %elements, i32 %at, i32 0, <4 x i32>
; CHECK: @llvm.dx.resource.store.rawbuffer{{.*}} %elements, i32 %at, i32 16, <2 x i32>
@input = external global target("dx.RawBuffer", i8, 0, 0)
@output = external global target("dx.RawBuffer", <3 x double>, 1, 0)

define void @main(i32 %at) {
  %bytes = load target("dx.RawBuffer", i8, 0, 0), ptr @input
  %elements = load target("dx.RawBuffer", <3 x double>, 1, 0), ptr @output
  %load = call { <3 x double>, i1 } @llvm.dx.resource.load.rawbuffer.v3f64(target("dx.RawBuffer", i8, 0, 0) %bytes, i32 %at, i32 poison)
  %data = extractvalue { <3 x double>, i1 } %load, 0
  call void @llvm.dx.resource.store.rawbuffer.v3f64(target("dx.RawBuffer", <3 x double>, 1, 0) %elements, i32 %at, i32 0, <3 x double> %data)
  ret void
}

declare { <3 x double>, i1 } @llvm.dx.resource.load.rawbuffer.v3f64(target("dx.RawBuffer", i8, 0, 0), i32, i32)
declare void @llvm.dx.resource.store.rawbuffer.v3f64(target("dx.RawBuffer", <3 x double>, 1, 0), i32, i32, <3 x double>)
