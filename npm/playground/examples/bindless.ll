; In this kernel, %in and %out each become a handle and an offset.
; The atomic needs the address of %calls, which stays stateless.
target triple = "spir64-unknown-unknown"

define spir_kernel void @scale(float addrspace(1)* %in, float addrspace(1)* %out, i32 addrspace(1)* %calls, i64 %n) {
entry:
  %old = atomicrmw add i32 addrspace(1)* %calls, i32 1 monotonic
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr float, float addrspace(1)* %in, i64 %i
  %to = getelementptr float, float addrspace(1)* %out, i64 %i
  %value = load float, float addrspace(1)* %from, align 4
  %twice = fmul float %value, 2.0
  store float %twice, float addrspace(1)* %to, align 4
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

!igc.functions = !{!0}
!IGCMetadata = !{!2}

!0 = !{void (float addrspace(1)*, float addrspace(1)*, i32 addrspace(1)*, i64)* @scale, !1}
!1 = !{!{!"function_type", i32 0}}
!2 = !{!"ModuleMD", !{!"FuncMD", !3, !4}}
!3 = !{!"FuncMDMap[0]", void (float addrspace(1)*, float addrspace(1)*, i32 addrspace(1)*, i64)* @scale}
!4 = !{!"FuncMDValue[0]", !{!"resAllocMD", !{!"uavsNumType", i32 0}, !{!"argAllocMDList"}}}
