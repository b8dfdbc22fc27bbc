; to_global and its kin give null for a pointer of another space.

; PASSES: verify

target triple = "spir64"

@shared = internal addrspace(3) global i32 undef

define spir_kernel void @k(ptr addrspace(1) %out) {
  %mine = alloca i32
  %private = addrspacecast ptr %mine to ptr addrspace(4)
  %local = addrspacecast ptr addrspace(3) @shared to ptr addrspace(4)
  %global = addrspacecast ptr addrspace(1) %out to ptr addrspace(4)
  call void @probe(ptr addrspace(4) %private, ptr addrspace(1) %out, i32 0)
  call void @probe(ptr addrspace(4) %local, ptr addrspace(1) %out, i32 1)
  call void @probe(ptr addrspace(4) %global, ptr addrspace(1) %out, i32 2)
  ret void
}

define void @probe(ptr addrspace(4) %p, ptr addrspace(1) %out, i32 %row) {
  %private = call ptr @__to_private(ptr addrspace(4) %p)
  %local = call ptr addrspace(3) @__to_local(ptr addrspace(4) %p)
  %global = call ptr addrspace(1) @__to_global(ptr addrspace(4) %p)
  %x = icmp ne ptr %private, null
  %y = icmp ne ptr addrspace(3) %local, null
  %z = icmp ne ptr addrspace(1) %global, null
  %v1 = insertelement <4 x i1> zeroinitializer, i1 %x, i32 0
  %v2 = insertelement <4 x i1> %v1, i1 %y, i32 1
  %v3 = insertelement <4 x i1> %v2, i1 %z, i32 2
  %flags = zext <4 x i1> %v3 to <4 x i32>
  %fence = call i32 @_Z9get_fencePU3AS4v(ptr addrspace(4) %p)
  %all = insertelement <4 x i32> %flags, i32 %fence, i32 3
  %to = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 %row
  store <4 x i32> %all, ptr addrspace(1) %to
  ret void
}

declare ptr @__to_private(ptr addrspace(4))
declare ptr addrspace(3) @__to_local(ptr addrspace(4))
declare ptr addrspace(1) @__to_global(ptr addrspace(4))
declare i32 @_Z9get_fencePU3AS4v(ptr addrspace(4))
