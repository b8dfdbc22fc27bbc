; PASSES: sroa,instsimplify,dce
; CHECK: define
; CHECK-NEXT: [[BITS:%.*]] = bitcast float %x to i32
; CHECK-NEXT: ret i32 [[BITS]]
define i32 @bits(float %x) {
  %from = alloca [2 x float]
  %to = alloca [2 x i32]
  %second = getelementptr [2 x float], [2 x float]* %from, i32 0, i32 1
  store float %x, float* %second
  %source = bitcast [2 x float]* %from to i8*
  %target = bitcast [2 x i32]* %to to i8*
  call void @llvm.memcpy.p0i8.p0i8.i32(i8* %target, i8* %source, i32 8, i1 false)
  %copy = getelementptr [2 x i32], [2 x i32]* %to, i32 0, i32 1
  %v = load i32, i32* %copy
  ret i32 %v
}

declare void @llvm.memcpy.p0i8.p0i8.i32(i8*, i8*, i32, i1)
