; Clang pads a struct of 28 bytes as if it had 36; HLSL puts the elements 32 apart.
; The second call finds the static local already set.
; PASSES: verify

target datalayout = "e-i64:64-v96:128"
target triple = "spirv1.6-unknown-vulkan1.3-compute"

%Light = type <{ <3 x float>, i32, <3 x float> }>
%Slot = type <{ %Light, target("spirv.Padding", 12) }>
%Lights = type <{ [1 x %Slot], %Light }>
%Block = type <{ %Lights, target("spirv.Padding", 12), <4 x i32> }>

@block = global target("spirv.VulkanBuffer", %Block, 2, 0) poison
@lights = external addrspace(12) global %Lights
@after = external addrspace(12) global <4 x i32>
@guard = internal addrspace(10) global i64 0

define internal i32 @firstTime() {
  %first = call i32 @__cxa_guard_acquire(ptr addrspace(10) @guard)
  call void @__cxa_guard_release(ptr addrspace(10) @guard)
  ret i32 %first
}

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %block = call target("spirv.VulkanBuffer", %Block, 2, 0) @llvm.spv.resource.handlefrombinding.p0(i32 0, i32 0, i32 1, i32 0, ptr null)
  store target("spirv.VulkanBuffer", %Block, 2, 0) %block, ptr @block
  %one = call i32 @firstTime()
  %zero = call i32 @firstTime()
  %field = getelementptr %Slot, ptr addrspace(12) @lights, i32 %one, i32 0, i32 1
  %lane = getelementptr i32, ptr addrspace(12) @after, i32 %zero
  %a = load i32, ptr addrspace(12) %field
  %b = load i32, ptr addrspace(12) %lane
  %sum = add i32 %a, %b
  %out = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding.p1(i32 0, i32 1, i32 1, i32 0, ptr null)
  %p = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %out, i32 0)
  store i32 %sum, ptr addrspace(11) %p
  ret void
}

declare i32 @__cxa_guard_acquire(ptr addrspace(10))
declare void @__cxa_guard_release(ptr addrspace(10))
declare target("spirv.VulkanBuffer", %Block, 2, 0) @llvm.spv.resource.handlefrombinding.p0(i32, i32, i32, i32, ptr)
declare target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding.p1(i32, i32, i32, i32, ptr)
declare ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1), i32)

!hlsl.cbs = !{!0}
!0 = !{ptr @block, ptr addrspace(12) @lights, ptr addrspace(12) @after}
