; PASSES: strip-hints
; CHECK: define
; CHECK-NEXT: call void @wave(){{$}}
; CHECK-NEXT: ret void
; CHECK-NOT: @llvm
define void @main(i32 %x) convergent {
  %token = call token @llvm.experimental.convergence.entry()
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(ptr %slot)
  %small = icmp ult i32 %x, 4
  call void @llvm.assume(i1 %small)
  call void @wave() [ "convergencectrl"(token %token) ]
  ret void
}

declare void @wave() convergent
declare token @llvm.experimental.convergence.entry()
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.assume(i1)
