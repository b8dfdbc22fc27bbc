; PASSES: sroa,instsimplify,globaldce
; CHECK-NOT: @own
; CHECK: @shared =
; CHECK: @twice =
@own = internal global { i32, [2 x i32] } { i32 1, [2 x i32] [i32 2, i32 3] }
@shared = internal addrspace(3) global i32 0
@twice = internal global i32 0

; CHECK: define void @main
; CHECK-NEXT: store i32 8, ptr addrspace(3) @shared
; CHECK-NEXT: store i32 8, ptr @twice
define void @main() "hlsl.shader"="compute" {
  store i32 5, ptr @own
  %a = load i32, ptr @own
  %b = load i32, ptr getelementptr (i8, ptr @own, i32 8)
  %sum = add i32 %a, %b
  store i32 %sum, ptr addrspace(3) @shared
  store i32 %sum, ptr @twice
  ret void
}

define i32 @other() {
  %v = load i32, ptr @twice
  ret i32 %v
}
