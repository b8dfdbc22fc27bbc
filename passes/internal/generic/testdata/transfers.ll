; PASSES: lower-mem-intrinsics
target triple = "dxil-unknown-shadermodel6.0-compute"

@pairs = addrspace(3) global [100 x { float, i32 }] undef

; CHECK-LABEL: @short
; CHECK: store float 0x3820202020000000
; CHECK: store i32 16843009
; CHECK-NEXT: ret void
define void @short() {
  call void @llvm.memset.p3.i32(ptr addrspace(3) @pairs, i8 1, i32 8, i1 false)
  ret void
}

; CHECK-LABEL: @long
; CHECK: icmp ult i32 [[TURN:%.*]], 100
; CHECK: getelementptr { float, i32 }, ptr addrspace(3) @pairs, i32 [[TURN]]
; CHECK-NEXT: store volatile float 0.0
define void @long() {
  call void @llvm.memset.p3.i32(ptr addrspace(3) @pairs, i8 0, i32 800, i1 true)
  ret void
}

declare void @llvm.memset.p3.i32(ptr addrspace(3), i8, i32, i1)
