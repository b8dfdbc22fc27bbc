; IGC's ways with local arguments, struct arguments and private variables.
; PASSES: verify

target triple = "spir64-unknown-unknown"

%Pair = type { i32, i32 }

@k.fixed = addrspace(3) global [2 x i32] undef

define spir_kernel void @k(i32 addrspace(1)* %out, i32 addrspace(3)* %local, %Pair* byval(%Pair) %pair, <8 x i32> %0, i16 %1, i32 %2) {
  %t = zext i16 %1 to i32
  %other = xor i32 %t, 1
  %moved = getelementptr i32, i32 addrspace(3)* %local, i32 32
  %own = getelementptr i32, i32 addrspace(3)* %moved, i32 %t
  store i32 %t, i32 addrspace(3)* %own
  %fixed = getelementptr [2 x i32], [2 x i32] addrspace(3)* @k.fixed, i32 0, i32 %t
  store i32 100, i32 addrspace(3)* %fixed
  %header = extractelement <8 x i32> %0, i32 5
  %base = and i32 %header, -1024
  %private = inttoptr i32 %base to i32*
  store i32 %2, i32* %private
  call void @llvm.genx.GenISA.threadgroupbarrier()
  %theirs = getelementptr i32, i32 addrspace(3)* %moved, i32 %other
  %a = load i32, i32 addrspace(3)* %theirs
  %b = load i32, i32 addrspace(3)* %fixed
  %c = load i32, i32* %private
  %ab = add i32 %a, %b
  %abc = add i32 %ab, %c
  %p = getelementptr i32, i32 addrspace(1)* %out, i32 %t
  store i32 %abc, i32 addrspace(1)* %p
  ret void
}

declare void @llvm.genx.GenISA.threadgroupbarrier()

!IGCMetadata = !{!0}
!0 = !{!"ModuleMD", !{!"FuncMD", !1, !{!"FuncMDValue[0]", !2, !3}}}
!1 = !{!"FuncMDMap[0]", void (i32 addrspace(1)*, i32 addrspace(3)*, %Pair*, <8 x i32>, i16, i32)* @k}
!2 = !{!"localOffsets", !{!"localOffsetsVec[0]", !{!"m_Offset", i32 268435456}, !{!"m_Var", [2 x i32] addrspace(3)* @k.fixed}}}
!3 = !{!"implicitArgInfoList", !4, !5, !6}
!4 = !{!"implicitArgInfoListVec[0]", !{!"argId", i32 0}}
!5 = !{!"implicitArgInfoListVec[1]", !{!"argId", i32 8}}
!6 = !{!"implicitArgInfoListVec[2]", !{!"argId", i32 18}, !{!"explicitArgNum", i32 2}, !{!"structArgOffset", i32 4}}
