; PASSES: strip-hints
; CHECK: define
; CHECK-NEXT: unreachable
; CHECK-NOT: @llvm
define i32 @noReturn() {
  call void @llvm.trap()
  unreachable
}

declare void @llvm.trap()
