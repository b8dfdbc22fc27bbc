; PASSES: dxil-data-scalarization,dxil-flatten-arrays,dxil-legalize
; CHECK: @vectors.scalarized.1dim = internal constant [4 x float] [float 1.0{{.*}}, float 2.0{{.*}}, float 3.0{{.*}}, float 4.0
; CHECK: @bytes.1dim = internal constant [3 x i32] [i32 1, i32 255, i32 3]
; CHECK: @flag = internal global i32 1
@vectors = internal constant [2 x <2 x float>] [<2 x float> <float 1.0, float 2.0>, <2 x float> <float 3.0, float 4.0>]
@bytes = internal constant [3 x i8] c"\01\FF\03"
@flag = internal global i1 true

; CHECK: [[ROW:%.*]] = mul i32 %i, 2
; CHECK: [[INDEX:%.*]] = add i32 [[ROW]], 1
; CHECK: getelementptr inbounds [4 x float], ptr @vectors.scalarized.1dim, i32 0, i32 [[INDEX]]
; CHECK-NOT: i8
; CHECK: ret float
define float @main(i32 %i) {
  %lane = getelementptr [2 x <2 x float>], ptr @vectors, i32 0, i32 %i, i32 1
  %x = load float, ptr %lane
  %byte = getelementptr i8, ptr @bytes, i32 %i
  %b = load i8, ptr %byte
  %y = sitofp i8 %b to float
  %c = load i1, ptr @flag
  %r = select i1 %c, float %x, float %y
  ret float %r
}
