; PASSES: inline
; CHECK-NOT: define internal
define internal i32 @pick(ptr byval(i32) %p, i1 %c) noinline optnone {
entry:
  %slot = alloca i64
  store i32 7, ptr %p
  br i1 %c, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 2
}

; CHECK: entry:
; CHECK-NEXT: %slot = alloca i64
; CHECK-NEXT: %byval = alloca i32
; CHECK: loop:
; CHECK-NEXT: phi i32 [ 0, %entry ], [ %r, %pick.exit ]
; CHECK-NEXT: call void @llvm.memcpy.p0.p0.i32(ptr %byval, ptr %p, i32 4, i1 false)
; CHECK-NEXT: store i32 7, ptr %byval
; CHECK: %r = phi i32 [ 1, %yes ], [ 2, %no ]
define i32 @main(ptr %p, i1 %c) {
entry:
  br label %loop
loop:
  %last = phi i32 [ 0, %entry ], [ %r, %loop ]
  %r = call i32 @pick(ptr byval(i32) %p, i1 %c)
  br i1 %c, label %loop, label %done
done:
  ret i32 %last
}
