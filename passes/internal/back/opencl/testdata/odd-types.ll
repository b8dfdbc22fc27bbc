; Types that SPIR-V lacks, in values and in memory.
target triple = "spirv64"

; An empty array takes no room, so the offset is counted in bytes.
; CHECK: OpPtrAccessChain %_ptr_CrossWorkgroup_uchar %p %ulong_4
define spir_kernel void @k(ptr addrspace(1) %p, i32 %n) {
  %slot = alloca { i1, <5 x i16> }
  %tail = getelementptr { i32, [0 x i32], i32 }, ptr addrspace(1) %p, i64 0, i32 2
  %short = load i24, ptr addrspace(1) %tail
  %long = zext i24 %short to i128
  %square = mul i128 %long, %long
  store i128 %square, ptr addrspace(1) %p
  %five = load <5 x float>, ptr addrspace(1) %p
  %sum = fadd <5 x float> %five, %five
  store <5 x float> %sum, ptr addrspace(1) %p
  %one = load <1 x i32>, ptr addrspace(1) %p
  %back = bitcast <1 x i32> %one to float
  store volatile float %back, ptr %slot
  %lanes = load <8 x i32>, ptr addrspace(1) %p
  %signs = icmp slt <8 x i32> %lanes, zeroinitializer
  %mask = bitcast <8 x i1> %signs to i8
  store i8 %mask, ptr addrspace(1) %p
  store <8 x i1> %signs, ptr addrspace(1) %tail
  %wide = zext i32 %n to i33
  %twice = shl i33 %wide, 1
  %least = call i33 @llvm.umin.i33(i33 %twice, i33 77)
  %cut = trunc i33 %least to i32
  store i32 %cut, ptr addrspace(1) %tail
  ret void
}

declare i33 @llvm.umin.i33(i33, i33)
