; PASSES: dxil-flatten-arrays,dxil-legalize,instsimplify,dce
; Other threads may be writing the other bytes of the word.
; CHECK: atomicrmw and ptr addrspace(3) {{.*}}, i32 -65281
; CHECK: atomicrmw or ptr addrspace(3) {{.*}}, i32 1792
@words = addrspace(3) global [2 x i32] undef

define i32 @main() {
  store i8 7, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @words, i32 5)
  %v = load i32, ptr addrspace(3) @words
  ret i32 %v
}
