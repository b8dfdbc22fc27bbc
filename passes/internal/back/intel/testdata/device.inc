; A stand-in for the GPU: three buffers, the raw intrinsics, and a checksum of all that a kernel did.
@memory = addrspace(1) global [4096 x i32] zeroinitializer
@sum = global i32 0
@format = constant [4 x i8] c"%x\0A\00"

define ptr addrspace(1) @resolve(ptr addrspace(3) %handle, i32 %offset) {
  %n = ptrtoint ptr addrspace(3) %handle to i64
  %base = getelementptr [1024 x i32], ptr addrspace(1) @memory, i64 %n
  %p = getelementptr i8, ptr addrspace(1) %base, i32 %offset
  ret ptr addrspace(1) %p
}

define i32 @ldraw.indexed.i32.p2490368(ptr addrspace(3) %handle, i32 %offset, i32 %align, i1 %volatile) {
  %p = call ptr addrspace(1) @resolve(ptr addrspace(3) %handle, i32 %offset)
  %v = load i32, ptr addrspace(1) %p
  ret i32 %v
}

define void @storeraw.indexed.p2490368.i32(ptr addrspace(3) %handle, i32 %offset, i32 %v, i32 %align, i1 %volatile) {
  %p = call ptr addrspace(1) @resolve(ptr addrspace(3) %handle, i32 %offset)
  store i32 %v, ptr addrspace(1) %p
  ret void
}

define void @note(i32 %v) {
  %old = load i32, ptr @sum
  %scaled = mul i32 %old, 31
  %new = add i32 %scaled, %v
  store i32 %new, ptr @sum
  ret void
}

; Prints the checksum, and gives each word a value of its own for the next kernel.
define void @finish() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr i32, ptr addrspace(1) @memory, i32 %i
  %v = load i32, ptr addrspace(1) %p
  call void @note(i32 %v)
  store i32 %i, ptr addrspace(1) %p
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 4096
  br i1 %more, label %loop, label %exit
exit:
  %sum = atomicrmw xchg ptr @sum, i32 0 monotonic
  call i32 (ptr, ...) @printf(ptr @format, i32 %sum)
  ret void
}

declare i32 @printf(ptr, ...)
