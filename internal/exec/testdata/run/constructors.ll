; Constructors run once in each thread, by priority, and each thread has its own statics.
; PASSES: verify

target triple = "spirv1.6-unknown-vulkan1.3-compute"

@value = internal addrspace(10) global i32 1
@llvm.global_ctors = appending global [2 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 9, ptr @triple, ptr null }, { i32, ptr, ptr } { i32 1, ptr @add, ptr null }]

define internal void @triple() {
  %old = load i32, ptr addrspace(10) @value
  %new = mul i32 %old, 3
  store i32 %new, ptr addrspace(10) @value
  ret void
}

define internal void @add() {
  %step = call i32 @_Z20__spirv_SpecConstantii(i32 4, i32 100)
  %old = atomicrmw add ptr addrspace(10) @value, i32 %step monotonic
  ret void
}

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="2,1,1" {
  %t = call i32 @llvm.spv.flattened.thread.id.in.group()
  %h = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %p = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %h, i32 %t)
  %value = load i32, ptr addrspace(10) @value
  store i32 %value, ptr addrspace(11) %p
  ret void
}

declare i32 @_Z20__spirv_SpecConstantii(i32, i32)
declare i32 @llvm.spv.flattened.thread.id.in.group()
declare target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32, i32, i32, i32, ptr)
declare ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1), i32)
