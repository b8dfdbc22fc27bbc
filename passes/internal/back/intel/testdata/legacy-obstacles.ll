; PASSES: igc-promote-stateless-to-bindless
; In legacy mode the handle replaces the address, so any need for the address keeps a buffer stateless.

; CHECK-LABEL: @escapes(
; CHECK: load i32, ptr addrspace(1) %called
; CHECK: load i32, ptr addrspace(1) %tested
; CHECK: load i32, ptr addrspace(1) %merged
; CHECK: load i32, ptr addrspace(1) %stored
; CHECK: storeraw.indexed.p2490368.p1({{.*}}, i32 0, ptr addrspace(1) %stored,
; ARGUMENT: escapes 0 called: an instruction needs its address: call void @helper(ptr addrspace(1) %called)
; ARGUMENT: escapes 1 tested: an instruction needs its address: %missing = icmp eq ptr addrspace(1) %tested, null
; ARGUMENT: escapes 2 merged: its address merges with another: %either = select i1 %missing, ptr addrspace(1) %merged, ptr addrspace(1) null
; ARGUMENT: escapes 3 stored: an instruction needs its address: store ptr addrspace(1) %stored, ptr addrspace(1) %out, align 8
; ARGUMENT: escapes 4 unused: nothing reads or writes through it
; ARGUMENT: escapes 5 out: index 0
define spir_kernel void @escapes(ptr addrspace(1) %called, ptr addrspace(1) %tested, ptr addrspace(1) %merged, ptr addrspace(1) %stored, ptr addrspace(2) %unused, ptr addrspace(1) %out) {
  %a = load i32, ptr addrspace(1) %called
  %b = load i32, ptr addrspace(1) %tested
  %c = load i32, ptr addrspace(1) %merged
  %d = load i32, ptr addrspace(1) %stored
  call void @helper(ptr addrspace(1) %called)
  %missing = icmp eq ptr addrspace(1) %tested, null
  %either = select i1 %missing, ptr addrspace(1) %merged, ptr addrspace(1) null
  store i32 0, ptr addrspace(1) %either
  store ptr addrspace(1) %stored, ptr addrspace(1) %out, align 8
  ret void
}

; CHECK-LABEL: define void @helper(
; CHECK-NEXT: store i32 0, ptr addrspace(1) %p
; ARGUMENT: helper 0 p: the function is not a kernel
define void @helper(ptr addrspace(1) %p) {
  store i32 0, ptr addrspace(1) %p
  call void @inner(ptr addrspace(1) %p)
  ret void
}

; CHECK-LABEL: define void @inner(
; CHECK-NEXT: store i32 0, ptr addrspace(1) %p
; ARGUMENT: inner 0 p: the kernel is called, and its callers pass addresses
define void @inner(ptr addrspace(1) %p) {
  store i32 0, ptr addrspace(1) %p
  ret void
}

; CHECK-LABEL: @stack(
; CHECK-NEXT: store i32 0, ptr addrspace(1) %p
; ARGUMENT: stack 0 p: the function uses stack calls
define spir_kernel void @stack(ptr addrspace(1) %p) "visaStackCall" {
  store i32 0, ptr addrspace(1) %p
  ret void
}

; A loop that ends on equal pointers compares offsets.
; CHECK-LABEL: @walk(
; CHECK: %end = getelementptr i32, ptr addrspace(1) null, i64 %n
; CHECK: %p = phi ptr addrspace(1) [ null, %entry ], [ %next, %loop ]
; CHECK: [[NEXT:%.+]] = ptrtoint ptr addrspace(1) %next to i32
; CHECK-NEXT: [[END:%.+]] = ptrtoint ptr addrspace(1) %end to i32
; CHECK-NEXT: %done = icmp eq i32 [[NEXT]], [[END]]
; ARGUMENT: walk 0 a: index 0
define spir_kernel void @walk(ptr addrspace(1) %a, i64 %n) {
entry:
  %end = getelementptr i32, ptr addrspace(1) %a, i64 %n
  br label %loop
loop:
  %p = phi ptr addrspace(1) [ %a, %entry ], [ %next, %loop ]
  store i32 0, ptr addrspace(1) %p
  %next = getelementptr i32, ptr addrspace(1) %p, i64 1
  %done = icmp eq ptr addrspace(1) %next, %end
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; IGC traces neither nested select. Once it promotes b, all of b's accesses must follow.
; CHECK-LABEL: @nested(
; CHECK: store i32 1, ptr addrspace(1) %a2
; CHECK-NOT: store i32
; CHECK: ret void
; ARGUMENT: nested 0 a: IGC does not trace this access to the argument; trace=full does: store i32 1, ptr addrspace(1) %a2, align 4
; ARGUMENT: nested 1 b: index 0
define spir_kernel void @nested(ptr addrspace(1) %a, ptr addrspace(1) %b, i1 %c) {
  %a1 = select i1 %c, ptr addrspace(1) %a, ptr addrspace(1) %a
  %a2 = select i1 %c, ptr addrspace(1) %a1, ptr addrspace(1) %a
  store i32 1, ptr addrspace(1) %a2, align 4
  %b1 = select i1 %c, ptr addrspace(1) %b, ptr addrspace(1) %b
  %b2 = select i1 %c, ptr addrspace(1) %b1, ptr addrspace(1) %b
  store i32 2, ptr addrspace(1) %b2
  store i32 3, ptr addrspace(1) %b
  ret void
}

!igc.functions = !{!0}
!0 = !{ptr @inner, !{!{!"function_type", i32 0}}}
