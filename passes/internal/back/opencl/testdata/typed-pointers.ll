; A module from before opaque pointers, with a type that points to itself.
target triple = "spir-unknown-unknown"

; CHECK: OpMemoryModel Physical32 OpenCL
; CHECK: OpTypeImage %void 2D 0 1 0 0 Unknown ReadOnly
; CHECK: OpImageQuerySizeLod %v3uint
; Without the extension, Intel's spaces are global memory.
; CHECK: OpAtomicCompareExchange %uint %{{.+}} %uint_2 %uint_776 %uint_0
%node = type { %node addrspace(1)*, i64 }
%opencl.image2d_array_ro_t = type opaque

define spir_kernel void @k(%node addrspace(1)* %list, %opencl.image2d_array_ro_t addrspace(1)* %image, i32 addrspace(6)* %host) {
  %link = getelementptr %node, %node addrspace(1)* %list, i32 0, i32 0
  %next = load %node addrspace(1)*, %node addrspace(1)* addrspace(1)* %link
  %words = bitcast %node addrspace(1)* %next to i32 addrspace(1)*
  %width = call spir_func i32 @_Z15get_image_width20ocl_image2d_array_ro(%opencl.image2d_array_ro_t addrspace(1)* %image)
  %global = addrspacecast i32 addrspace(6)* %host to i32 addrspace(1)*
  %both = cmpxchg i32 addrspace(1)* %global, i32 0, i32 %width syncscope("workgroup") acq_rel monotonic
  %done = extractvalue { i32, i1 } %both, 1
  %flag = zext i1 %done to i32
  store i32 %flag, i32 addrspace(1)* %words
  ret void
}

declare spir_func i32 @_Z15get_image_width20ocl_image2d_array_ro(%opencl.image2d_array_ro_t addrspace(1)*)
