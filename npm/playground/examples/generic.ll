; A call, a struct on the stack and a branch on a constant, which the passes remove in turn.
target triple = "spirv64-unknown-unknown"

%Pair = type { <2 x i32>, i32 }

define internal spir_func <2 x i32> @adjust(ptr %pair, i1 %negate) {
entry:
  %lanes = load <2 x i32>, ptr %pair
  br i1 %negate, label %flip, label %keep

flip:
  %flipped = sub <2 x i32> zeroinitializer, %lanes
  ret <2 x i32> %flipped

keep:
  %doubled = add <2 x i32> %lanes, %lanes
  ret <2 x i32> %doubled
}

define spir_kernel void @main(ptr addrspace(1) %data) {
entry:
  %pair = alloca %Pair
  %lanes = load <2 x i32>, ptr addrspace(1) %data
  store <2 x i32> %lanes, ptr %pair
  %tag = getelementptr %Pair, ptr %pair, i32 0, i32 1
  store i32 7, ptr %tag
  %result = call spir_func <2 x i32> @adjust(ptr %pair, i1 false)
  store <2 x i32> %result, ptr addrspace(1) %data
  ret void
}
