; PASSES: lower-static-guards
; CHECK: [[FLAG:%.*]] = load i8, ptr addrspace(10) @guard
; CHECK-NEXT: [[UNSET:%.*]] = icmp eq i8 [[FLAG]], 0
; CHECK-NEXT: [[FIRST:%.*]] = zext i1 [[UNSET]] to i32
; CHECK-NEXT: store i8 1, ptr addrspace(10) @guard
; CHECK-NEXT: ret i32 [[FIRST]]
; CHECK-NOT: __cxa
@guard = internal addrspace(10) global i64 0

define i32 @f() {
  %first = call i32 @__cxa_guard_acquire(ptr addrspace(10) @guard)
  call void @__cxa_guard_release(ptr addrspace(10) @guard)
  ret i32 %first
}

declare i32 @__cxa_guard_acquire(ptr addrspace(10))
declare void @__cxa_guard_release(ptr addrspace(10))
