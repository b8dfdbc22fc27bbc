; PASSES: dxil-flatten-arrays
; ERROR: DXIL needs atomics to be on aligned 32-bit or 64-bit integers
@sum = addrspace(3) global float undef

define void @main() {
  %old = atomicrmw fadd ptr addrspace(3) @sum, float 1.0 monotonic
  ret void
}
