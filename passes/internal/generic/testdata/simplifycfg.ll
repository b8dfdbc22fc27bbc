; PASSES: instsimplify,simplifycfg
; Both calls stay: joining them would join their lanes.
; CHECK: entry:
; CHECK-NEXT: br i1 %c, label %left, label %right
; CHECK: left:
; CHECK-NEXT: call void @wave(i32 5)
; CHECK: right:
; CHECK-NEXT: call void @wave(i32 5)
; CHECK-NOT: never
define void @main(i1 %c) convergent {
entry:
  %two = add i32 1, 1
  switch i32 %two, label %never [ i32 2, label %chosen
                                  i32 3, label %chosen ]
never:
  unreachable
chosen:
  %five = phi i32 [ 5, %entry ], [ 5, %entry ]
  br i1 %c, label %left, label %right
left:
  call void @wave(i32 %five)
  br label %join
right:
  call void @wave(i32 %five)
  br label %join
join:
  ret void
}

declare void @wave(i32) convergent
