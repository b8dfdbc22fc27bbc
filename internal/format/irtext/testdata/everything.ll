; ModuleID = 'everything'
source_filename = "a \22quoted\22 name\\.c"
target datalayout = "e-p:64:64-p3:32:32-i64:64-A0"
target triple = "spir64"

module asm "first"

%0 = type { i8, %"odd name" }
%"odd name" = type <{ half, [2 x <3 x float>] }>
%list = type { ptr, i32 }
%hidden = type opaque
%unused = type {}

$group = comdat any

@0 = private unnamed_addr constant [4 x i8] c"a\0A\FF\00", align 1
@floats = internal global { half, bfloat, float, float, double, double, x86_fp80, fp128 } { half 0xH3C00, bfloat 0xR3F80, float 1.500000e+00, float 0x3FB99999A0000000, double -0.000000e+00, double 0x7FF8000000000001, x86_fp80 0xK3FFF8000000000000000, fp128 0xL00000000000000003FFF000000000000 }
@wide = global [3 x i128] [i128 -1, i128 170141183460469231731687303715884105727, i128 18446744073709551616], section "data", comdat($group), align 16
@node = dso_local addrspace(1) global %list { ptr addrspacecast (ptr addrspace(1) @node to ptr), i32 ptrtoint (ptr getelementptr inbounds nuw (i8, ptr @wide, i64 4) to i32) }, !note !0
@outside = external hidden thread_local(initialexec) local_unnamed_addr addrspace(3) externally_initialized global %hidden #0
@lanes = constant <4 x i16> splat (i16 7)
@other = internal alias [3 x i128], ptr @wide

; Function Attrs: nounwind memory(argmem: read)
define spir_kernel void @kernel(ptr addrspace(1) noundef align 4 dereferenceable(16) %out, ptr byval(%0) %0, <2 x float> %"two lanes") local_unnamed_addr #1 align 8 !note !1 {
entry:
  %slot = alloca [4 x i32], i32 2, align 16
  %1 = load atomic volatile i32, ptr addrspace(1) %out syncscope("workgroup") acquire, align 4
  %old = atomicrmw volatile umax ptr addrspace(1) %out, i32 %1 monotonic, align 4
  %pair = cmpxchg weak ptr addrspace(1) %out, i32 %old, i32 -1 acq_rel monotonic, align 4
  %won = extractvalue { i32, i1 } %pair, 1
  fence syncscope("singlethread") seq_cst
  %token = call token @llvm.experimental.convergence.anchor()
  switch i32 %1, label %2 [
    i32 0, label %loop
    i32 7, label %2
  ]

loop:                                             ; preds = %loop, %entry
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nuw nsw i32 %i, 1
  %small = trunc nuw i32 %next to i3
  %at = getelementptr nusw [4 x i32], ptr %slot, i32 0, i3 %small
  store i32 %next, ptr %at, align 4, !note !0, !nontemporal !3
  %done = icmp samesign ult i32 %next, 4
  br i1 %done, label %loop, label %2, !llvm.loop !2

2:                                                ; preds = %loop, %entry, %entry
  %negated = fneg fast <2 x float> %"two lanes"
  %mixed = shufflevector <2 x float> %negated, <2 x float> poison, <3 x i32> <i32 1, i32 poison, i32 0>
  %lane = extractelement <3 x float> %mixed, i64 2
  %less = fcmp nnan ninf ult float %lane, 0x7FF0000000000000
  %picked = select i1 %less, i1 %won, i1 undef
  %frozen = freeze i1 %picked
  %built = insertvalue %list zeroinitializer, i32 3, 1
  %printed = tail call range(i32 0, 9) i32 (ptr, ...) @printf(ptr nonnull @0, i1 zeroext %frozen) #2 [ "convergencectrl"(token %token) ]
  %register = call i32 asm sideeffect "mov $0, 1", "=r"()
  ret void
}

; Function Attrs: convergent
declare i32 @printf(ptr, ...) #2

declare token @llvm.experimental.convergence.anchor()

attributes #0 = { "on"="global" }
attributes #1 = { nounwind memory(argmem: read) "key"="a value" "flag" }
attributes #2 = { convergent }

!named = !{!0, !1}

!0 = !{}
!1 = !{null, !"text\00", ptr @kernel, i64 -5, !0}
!2 = distinct !{!2}
!3 = !{i32 1}
