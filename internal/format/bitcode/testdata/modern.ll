; What LLVM 22 can put in bitcode and the IR can hold, but for debug information.
source_filename = "modern.hlsl"
target datalayout = "e-p:64:64-p5:32:32-A5"
target triple = "spirv64-unknown-unknown"

module asm "first"
module asm "second"

%0 = type { i8, %Inner }
%Inner = type <{ half, bfloat, [2 x ptr addrspace(3)] }>
%"a b" = type opaque

$group = comdat largest

@0 = private unnamed_addr constant [3 x i8] c"hi\00", align 1
@bytes = internal constant [2 x i8] c"\01\FF"
@numbers = dso_local local_unnamed_addr addrspace(3) global [3 x i16] [i16 -1, i16 0, i16 7], section "data", comdat($group), align 4096
@floats = weak_odr hidden global { <2 x half>, [1 x bfloat], [2 x double], float } { <2 x half> <half 0xH3C00, half 0xH7E01>, [1 x bfloat] [bfloat 0xR3F80], [2 x double] [double -0.0, double 1.5], float 0x7FF8000000000000 }
@wide = linkonce protected global { i128, i128, i65, x86_fp80, fp128, ppc_fp128, i64, i1 } { i128 -2, i128 18446744073709551616, i65 -5, x86_fp80 0xK4000C90FDAA22168C235, fp128 0xL00000000000000014000900000000000, ppc_fp128 0xM3FF00000000000003C90000000000000, i64 -9223372036854775808, i1 true }
@nested = thread_local(initialexec) externally_initialized global %0 { i8 poison, %Inner <{ half undef, bfloat 0xR0000, [2 x ptr addrspace(3)] [ptr addrspace(3) @numbers, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @numbers, i32 2)] }> }, !custom !0, !custom !1
@outside = external dllimport global %"a b", partition "part" #1
@missing = extern_weak hidden global i32
@sum = common global i64 0
@address = global i64 add nuw (i64 ptrtoint (ptr @sum to i64), i64 8)
@cast = global ptr addrspacecast (ptr addrspace(3) @numbers to ptr)
@other = weak alias i64, ptr @sum

declare !custom !0 void @varargs(i32, ...)
declare void @attrs(ptr byval(%Inner) align 16, ptr captures(address_is_null, ret: address, provenance), ptr captures(ret: address), ptr initializes((0, 4), (8, 12)) dereferenceable(12), ptr captures(address, read_provenance) dead_on_return) memory(read, argmem: readwrite, errnomem: none) uwtable(sync) alignstack(8) vscale_range(1,4)
declare noalias ptr @allocate(i64, i64) allocsize(0,1) allockind("alloc,zeroed") memory(inaccessiblemem: write) uwtable
declare ptr @allocateOne(i64) allocsize(0) memory(write, target_mem1: read)
declare cc 77 range(i8 -3, 9) i8 @ranged(float nofpclass(nan pinf zero), double nofpclass(all)) addrspace(1) gc "shadow-stack"
declare target("spirv.Image", float, 5, 2) @image(target("other", %Inner, i8, 1, 0))
declare token @llvm.experimental.convergence.entry()
declare void @sync() convergent

define spir_func <2 x float> @arithmetic(i32 %a, <2 x float> %v, ptr %p) #0 section "code" align 16 !custom !1 {
  %token = call token @llvm.experimental.convergence.entry()
  call void @sync() [ "convergencectrl"(token %token) ]
  %1 = add nuw nsw i32 %a, -1
  %2 = ashr exact i32 %1, 2
  %3 = or disjoint i32 %2, 1
  %4 = trunc nuw i32 %3 to i8
  %5 = zext nneg i8 %4 to i64
  %6 = uitofp nneg i64 %5 to double
  %7 = fptrunc nnan afn double %6 to float
  %8 = icmp samesign ult i32 %a, 4
  %9 = fneg reassoc contract <2 x float> %v
  %10 = frem fast <2 x float> %9, splat (float 2.0)
  %11 = fcmp ninf une <2 x float> %10, zeroinitializer
  %12 = select nsz <2 x i1> %11, <2 x float> %9, <2 x float> %v
  %13 = insertelement <2 x float> %12, float %7, i64 1
  %14 = shufflevector <2 x float> %13, <2 x float> poison, <3 x i32> <i32 1, i32 poison, i32 0>
  %15 = extractelement <3 x float> %14, i8 %4
  %16 = insertvalue { i1, [2 x float] } undef, float %15, 1, 1
  %17 = extractvalue { i1, [2 x float] } %16, 1
  %18 = freeze [2 x float] %17
  %19 = ptrtoaddr ptr %p to i64
  %20 = va_arg ptr %p, i32
  %21 = call target("spirv.Image", float, 5, 2) @image(target("other", %Inner, i8, 1, 0) poison)
  notail call void (i32, ...) @varargs(i32 signext 1, float %7, ptr null) [ "tag"(i32 %a, metadata !"text"), "empty"() ]
  %22 = tail call arcp float %p(float %7) nounwind
  %23 = call i32 asm sideeffect inteldialect "mov \22x\22", "=r,r"(i32 %a)
  ret <2 x float> %13
}

define void @memory(ptr %p, i64 %n, <2 x ptr> %lanes) {
  %slot = alloca i32, align 4294967296, addrspace(5)
  %many = alloca i8, i64 %n, align 1, addrspace(5)
  %q = getelementptr nusw %0, ptr %p, i64 %n, i32 1, i32 2, i8 1
  %spread = getelementptr inbounds i32, <2 x ptr> %lanes, i64 1
  %x = load volatile i32, ptr %q, align 2, !range !2, !custom !0
  %y = load atomic i32, ptr %p syncscope("workgroup") acquire, align 4
  store atomic volatile i32 %x, ptr %p syncscope("singlethread") release, align 8
  store ptr blockaddress(@memory, %next), ptr %p, align 8
  %old = atomicrmw volatile fmaximum ptr %p, float 1.0 monotonic, align 16
  %pair = cmpxchg weak ptr %p, i32 %x, i32 %y syncscope("device") acq_rel monotonic, align 4
  fence seq_cst
  br label %next
next:
  musttail call void @memory(ptr %p, i64 %n, <2 x ptr> %lanes)
  ret void
}

; The blocks are out of order, so that values are used before their definition.
define float @control(i64 %n) {
entry:
  br label %head
use:
  %twice = fadd float %sum, %sum
  %same = bitcast float %sum to i32
  switch i64 %n, label %head [ i64 -1, label %exit
                               i64 4294967296, label %never ]
head:
  %sum = phi nnan float [ 0.0, %entry ], [ %twice, %use ]
  br i1 true, label %use, label %exit, !llvm.loop !1
never:
  unreachable
exit:
  ret float %sum
}

attributes #0 = { convergent nounwind "empty" "key"="a value" }
attributes #1 = { "on"="global" }

!named = !{!0, !1}
!empty = !{}
!0 = !{null, !"", !"\00\FF", i128 1, ptr @sum, !3}
!1 = distinct !{!1, !0}
!2 = !{i32 0, i32 10}
!3 = !{}
