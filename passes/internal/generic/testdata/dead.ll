; PASSES: dse,dce,globaldce
; CHECK-NOT: @written
; CHECK: @member =
@written = internal global [4 x i32] zeroinitializer
@member = external addrspace(2) global i32

; CHECK-NOT: @cycle
define internal void @cycle() {
  call void @cycle()
  ret void
}

; CHECK: loop:
; CHECK-NEXT: store volatile
; CHECK-NEXT: br i1 %c
define void @main(i1 %c) {
entry:
  %kept = alloca i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %at = getelementptr i32, ptr @written, i32 %i
  store i32 %next, ptr %at
  store volatile i32 1, ptr %kept
  br i1 %c, label %loop, label %done
done:
  ret void
}

!hlsl.cbs = !{!0}
!0 = !{ptr addrspace(2) @member}
