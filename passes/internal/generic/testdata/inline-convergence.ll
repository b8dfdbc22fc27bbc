; PASSES: strip-hints<keep-convergence>,inline
declare void @wave() convergent

define internal void @inner() convergent {
  %own = call token @llvm.experimental.convergence.entry()
  call void @wave() [ "convergencectrl"(token %own) ]
  ret void
}

; CHECK: %outer = call token @llvm.experimental.convergence.entry()
; CHECK-NEXT: call void @wave() [ "convergencectrl"(token %outer) ]
; CHECK-NEXT: ret void
define void @main() convergent {
  %outer = call token @llvm.experimental.convergence.entry()
  call void @inner() [ "convergencectrl"(token %outer) ]
  ret void
}

; CHECK: @uncontrolled
; CHECK-NEXT: call void @wave(){{$}}
define void @uncontrolled() convergent {
  call void @inner()
  ret void
}

declare token @llvm.experimental.convergence.entry()
