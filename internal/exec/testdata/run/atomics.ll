; Each InterlockedX of HLSL, on a structured buffer and on groupshared memory.

target datalayout = "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64-v48:16:16-v96:32:32-v192:64:64"
target triple = "dxilv1.6-unknown-shadermodel6.6-compute"

@total = internal addrspace(3) global i32 undef

define void @main() #0 {
entry:
  %cells = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding.i32(i32 0, i32 0, i32 1, i32 0, ptr null)
  %tickets = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding.i32(i32 0, i32 1, i32 1, i32 0, ptr null)
  %totals = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding.i32(i32 0, i32 2, i32 1, i32 0, ptr null)
  %t = call i32 @llvm.dx.thread.id(i32 0)
  %next = add i32 %t, 1
  %signed = sub i32 %t, 3
  %bit = shl i32 1, %t
  %others = xor i32 %bit, -1
  %p0 = call ptr @llvm.dx.resource.getpointer.i32(target("dx.RawBuffer", i32, 1, 0) %cells, i32 0)
  %add = atomicrmw add ptr %p0, i32 %t monotonic
  %p1 = call ptr @llvm.dx.resource.getpointer.i32(target("dx.RawBuffer", i32, 1, 0) %cells, i32 1)
  %and = atomicrmw and ptr %p1, i32 %others monotonic
  %p2 = call ptr @llvm.dx.resource.getpointer.i32(target("dx.RawBuffer", i32, 1, 0) %cells, i32 2)
  %or = atomicrmw or ptr %p2, i32 %bit monotonic
  %p3 = call ptr @llvm.dx.resource.getpointer.i32(target("dx.RawBuffer", i32, 1, 0) %cells, i32 3)
  %xor = atomicrmw xor ptr %p3, i32 %next monotonic
  %p4 = call ptr @llvm.dx.resource.getpointer.i32(target("dx.RawBuffer", i32, 1, 0) %cells, i32 4)
  %min = atomicrmw min ptr %p4, i32 %signed monotonic
  %p5 = call ptr @llvm.dx.resource.getpointer.i32(target("dx.RawBuffer", i32, 1, 0) %cells, i32 5)
  %max = atomicrmw max ptr %p5, i32 %signed monotonic
  %p6 = call ptr @llvm.dx.resource.getpointer.i32(target("dx.RawBuffer", i32, 1, 0) %cells, i32 6)
  %umin = atomicrmw umin ptr %p6, i32 %signed monotonic
  %p7 = call ptr @llvm.dx.resource.getpointer.i32(target("dx.RawBuffer", i32, 1, 0) %cells, i32 7)
  %umax = atomicrmw umax ptr %p7, i32 %signed monotonic
  %p8 = call ptr @llvm.dx.resource.getpointer.i32(target("dx.RawBuffer", i32, 1, 0) %cells, i32 8)
  %xchg = atomicrmw xchg ptr %p8, i32 %t monotonic
  %p9 = call ptr @llvm.dx.resource.getpointer.i32(target("dx.RawBuffer", i32, 1, 0) %cells, i32 9)
  %mark = mul i32 %next, -10
  %swap = cmpxchg ptr %p9, i32 %t, i32 %mark monotonic monotonic
  %beyond = call ptr @llvm.dx.resource.getpointer.i32(target("dx.RawBuffer", i32, 1, 0) %cells, i32 10)
  %none = atomicrmw add ptr %beyond, i32 1 monotonic
  %count = call i32 @llvm.dx.resource.updatecounter.i32(target("dx.RawBuffer", i32, 1, 0) %tickets, i8 1)
  %sum = add i32 %add, %count
  %ticket = add i32 %sum, %none
  %slot = call ptr @llvm.dx.resource.getpointer.i32(target("dx.RawBuffer", i32, 1, 0) %tickets, i32 %t)
  store i32 %ticket, ptr %slot

  store i32 0, ptr addrspace(3) @total
  call void @llvm.dx.group.memory.barrier.with.group.sync()
  %before = atomicrmw add ptr addrspace(3) @total, i32 %t monotonic
  call void @llvm.dx.group.memory.barrier.with.group.sync()
  %all = load i32, ptr addrspace(3) @total
  %group = call i32 @llvm.dx.group.id(i32 0)
  %out = call ptr @llvm.dx.resource.getpointer.i32(target("dx.RawBuffer", i32, 1, 0) %totals, i32 %group)
  store i32 %all, ptr %out
  ret void
}

declare target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding.i32(i32, i32, i32, i32, ptr)
declare i32 @llvm.dx.thread.id(i32)
declare ptr @llvm.dx.resource.getpointer.i32(target("dx.RawBuffer", i32, 1, 0), i32)
declare i32 @llvm.dx.resource.updatecounter.i32(target("dx.RawBuffer", i32, 1, 0), i8)
declare void @llvm.dx.group.memory.barrier.with.group.sync()
declare i32 @llvm.dx.group.id(i32)

attributes #0 = { convergent "hlsl.shader"="compute" "hlsl.numthreads"="4,1,1" }
