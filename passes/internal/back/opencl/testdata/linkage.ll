; PASSES: opencl-prepare<usm-storage-classes;linkonce-odr>
target triple = "spirv64"

; CHECK-DAG: OpExtension "SPV_INTEL_usm_storage_classes"
; CHECK-DAG: OpExtension "SPV_KHR_linkonce_odr"
; CHECK: OpEntryPoint Kernel %inner "inner"
; CHECK: OpEntryPoint Kernel %outer "outer"
; CHECK: OpDecorate %elsewhere LinkageAttributes "elsewhere" Import
; CHECK-NOT: LinkageAttributes
; CHECK: OpDecorate %shared LinkageAttributes "shared" LinkOnceODR
; CHECK: OpDecorate %imported LinkageAttributes "imported" Import
; A function without a name gets one that is free.
; CHECK: LinkageAttributes "unnamed.{{[0-9]+}}" Export
; CHECK: LinkageAttributes "unnamed" Export
; CHECK-NOT: LinkageAttributes
@elsewhere = external addrspace(1) global i32
@own = internal addrspace(1) global i1 true, align 2, !spirv.Decorations !{!{i32 44, i32 2}}
@llvm.used = appending global [1 x ptr] [ptr @shared], section "llvm.metadata"

define linkonce_odr spir_func void @shared(ptr addrspace(1) %p) {
  %v = load i1, ptr addrspace(1) @own
  store i32 0, ptr addrspace(1) null, align 4294967296
  call spir_func void @imported(i1 %v, ptr addrspace(1) @elsewhere)
  ret void
}

declare spir_func void @imported(i1, ptr addrspace(1))

define spir_func void @0() {
  ret void
}

define spir_func void @unnamed() {
  ret void
}

; CHECK: OpTypePointer DeviceOnly{{.+}} %uchar
; An entry point cannot be called, so both kernels call its body.
; CHECK-COUNT-2: OpFunctionCall %void %inner_body
; CHECK: OpPtrCastToCrossWorkgroup
define spir_kernel void @inner(ptr addrspace(5) %p) {
  %global = addrspacecast ptr addrspace(5) %p to ptr addrspace(1)
  call spir_func void @shared(ptr addrspace(1) %global)
  ret void
}

define spir_kernel void @outer(ptr addrspace(5) %p) {
  call void @inner(ptr addrspace(5) %p)
  ret void
}

; SPIR-V allows a decoration only once.
define spir_kernel void @aligned_twice(ptr addrspace(1) align 4 align 16 %p) {
  ret void
}
