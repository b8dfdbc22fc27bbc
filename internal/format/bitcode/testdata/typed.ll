; What LLVM 3.7 has, in the spelling of LLVM 14.
target datalayout = "e-p:32:32"

%Node = type { %Node*, i32 }
%0 = type <{ i8, half }>
%Hidden = type opaque

$group = comdat any

@list = internal global %Node { %Node* @list, i32 -7 }, section "data", align 8
@shared = external addrspace(3) global [4 x float], align 4
@text = private unnamed_addr constant [3 x i8] c"ab\00"
@table = weak_odr hidden constant { [2 x i16], [2 x half], <2 x double>, %0, [2 x i1] } { [2 x i16] [i16 -1, i16 2], [2 x half] [half 0xH3C00, half 0xH0001], <2 x double> <double 1.0, double -0.0>, %0 <{ i8 1, half undef }>, [2 x i1] [i1 true, i1 false] }, comdat($group)
@wide = thread_local global { i128, x86_fp80, fp128 } { i128 -18446744073709551617, x86_fp80 0xK4000C90FDAA22168C235, fp128 0xL00000000000000014000900000000000 }
@offset = global i32 add nsw (i32 ptrtoint (%Node* @list to i32), i32 4)
@other = alias %Node, %Node* @list

declare void @varargs(i32, ...)
declare fastcc zeroext i8 @attrs(%Node* byval(%Node) align 8, %Hidden* nocapture dereferenceable(4)) nounwind readonly "key"="value" "flag"

define float @main(i32 %0, <2 x float> %1, i8* %2) !custom !0 {
  %4 = alloca [2 x i32], align 16
  %5 = alloca i8, i32 %0, align 1
  br label %9

6:
  %7 = fmul fast float %10, %10
  %8 = fcmp nnan ninf olt float %10, 1.0
  switch i32 %0, label %9 [ i32 -1, label %30
                            i32 5, label %29 ], !custom !0

9:
  %10 = phi float [ undef, %3 ], [ %7, %6 ]
  %11 = getelementptr inbounds [2 x i32], [2 x i32]* %4, i32 0, i32 %0
  %12 = load volatile float, float addrspace(3)* getelementptr inbounds ([4 x float], [4 x float] addrspace(3)* @shared, i32 0, i32 1), align 4
  %13 = load atomic i32, i32* %11 syncscope("singlethread") acquire, align 4
  %14 = shl nuw i32 %13, 1
  %15 = sdiv exact i32 %14, %0
  store i32 %15, i32* %11, align 4
  store atomic i32 %15, i32* %11 seq_cst, align 4
  %16 = atomicrmw umin i32* %11, i32 %15 monotonic, align 4
  %17 = cmpxchg weak volatile i32* %11, i32 %16, i32 0 acq_rel acquire, align 4
  fence release
  %18 = extractvalue { i32, i1 } %17, 1
  %19 = insertvalue { i32, i1 } %17, i32 3, 0
  %20 = select i1 %18, float %12, float %10
  %21 = insertelement <2 x float> %1, float %20, i32 0
  %22 = shufflevector <2 x float> %21, <2 x float> undef, <3 x i32> <i32 0, i32 undef, i32 1>
  %23 = extractelement <3 x float> %22, i32 %0
  %24 = fptosi float %23 to i64
  %25 = fdiv nsz arcp float %23, 3.0
  %26 = tail call fastcc zeroext i8 @attrs(%Node* byval(%Node) @other, %Hidden* null) nounwind
  call void (i32, ...) @varargs(i32 1, i64 %24, i8* bitcast (%Node* @list to i8*))
  %27 = va_arg i8* %2, i32
  %28 = icmp sle i32 %27, 0
  br i1 %28, label %6, label %30, !llvm.loop !1

29:
  unreachable

30:
  ret float %10
}

!named = !{!0, !1}
!0 = !{null, !"text", !"text", i32 1, float (i32, <2 x float>, i8*)* @main, %Node* undef, !2}
!1 = distinct !{!1, !2}
!2 = !{}
