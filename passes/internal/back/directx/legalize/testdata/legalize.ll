; PASSES: dxil-legalize
; CHECK: %negated = fsub nnan float -0.0{{.*}}, %x
; CHECK-NEXT: %either = or i32 %n, 1
; CHECK-NEXT: %lane = insertelement <2 x i32> %v, i32 %either, i32 1
; CHECK-NEXT: store i32 -1
define void @main(float %x, i32 %n, <2 x i32> %v, ptr %out) {
  %frozen = freeze float %x
  %negated = fneg nnan float %frozen
  %either = or disjoint i32 %n, 1
  %lane = insertelement <2 x i32> %v, i32 %either, i64 1
  %never = udiv i32 %n, 0
  store i32 %never, ptr %out
  ret void
}
