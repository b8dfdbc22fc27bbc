; Matrices are lists of columns: this is a 2 by 3 one times its transpose.
; PASSES: verify

define void @f(ptr %data) {
  %m = load <6 x i32>, ptr %data, align 4
  %turned = call <6 x i32> @llvm.matrix.transpose.v6i32(<6 x i32> %m, i32 2, i32 3)
  %product = call <4 x i32> @llvm.matrix.multiply.v4i32.v6i32.v6i32(<6 x i32> %m, <6 x i32> %turned, i32 2, i32 3, i32 2)
  store <4 x i32> %product, ptr %data, align 4
  ret void
}

declare <6 x i32> @llvm.matrix.transpose.v6i32(<6 x i32>, i32, i32)
declare <4 x i32> @llvm.matrix.multiply.v4i32.v6i32.v6i32(<6 x i32>, <6 x i32>, i32, i32, i32)
