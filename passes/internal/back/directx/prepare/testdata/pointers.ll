; CHECK: %dx.types.Handle = type { i8* }
; CHECK: %Layout = type <{ float, [12 x i8] }>
%dx.types.Handle = type { ptr }
%Layout = type <{ float, target("dx.Padding", 12) }>
%Payload = type { [2 x float], i32 }

@shared = addrspace(3) global [8 x float] poison
@counts = addrspace(3) global [2 x [4 x i32]] zeroinitializer
@layout = external global %Layout
; CHECK: @table = global [2 x i8*] [i8* bitcast (%Layout* @layout to i8*), i8* null]
@table = global [2 x ptr] [ptr @layout, ptr null]

; CHECK: declare void @takes(%Payload*, i8*)
declare void @takes(ptr, ptr)
; CHECK: declare void @llvm.va_end(i8*)
declare void @llvm.va_end(ptr)

; CHECK: define float* @second(float* %p)
define ptr @second(ptr %p) {
  %q = getelementptr float, ptr %p, i32 1
  ret ptr %q
}

; CHECK: define void @byValue(%Payload* byval(%Payload) %p)
define void @byValue(ptr byval(%Payload) %p) {
; CHECK: getelementptr inbounds %Payload, %Payload* %p, i32 0, i32 0, i32 0
  store float 1.0, ptr %p
  ret void
}

define void @main(i32 %i, i1 %c, %dx.types.Handle %h) {
entry:
  %payload = alloca %Payload
  %slot = alloca ptr
; CHECK: load atomic volatile float, float addrspace(3)* getelementptr inbounds ([8 x float], [8 x float] addrspace(3)* @shared, i32 0, i32 0) acquire, align 16
  %first = load atomic volatile float, ptr addrspace(3) @shared acquire, align 16
; CHECK: %element = getelementptr [8 x float], [8 x float] addrspace(3)* @shared, i32 0, i32 %i
  %element = getelementptr nuw float, ptr addrspace(3) @shared, i32 %i
; CHECK: bitcast float addrspace(3)* %element to i32 addrspace(3)*
  %old = atomicrmw add ptr addrspace(3) %element, i32 1 monotonic, align 4
; CHECK: getelementptr inbounds ([2 x [4 x i32]], [2 x [4 x i32]] addrspace(3)* @counts, i32 0, i32 0, i32 3)
  store i32 %old, ptr addrspace(3) getelementptr inbounds nuw (i32, ptr addrspace(3) @counts, i32 3)
; CHECK: call void @takes(%Payload* %payload, i8* undef)
  call void @takes(ptr %payload, ptr poison)
  call void @llvm.va_end(ptr %payload)
  store ptr %payload, ptr %slot
; CHECK: %held = load i8*, i8** %slot
  %held = load ptr, ptr %slot
; CHECK: %generic = addrspacecast float addrspace(3)* %element to float*
  %generic = addrspacecast ptr addrspace(3) %element to ptr
  %same = bitcast ptr %generic to ptr
; CHECK: %next = call float* @second(float* %generic)
  %next = call ptr @second(ptr %same)
; CHECK: %inner = extractvalue %dx.types.Handle %h, 0
  %inner = extractvalue %dx.types.Handle %h, 0
  %other = insertvalue %dx.types.Handle poison, ptr %next, 0
  call void %inner(ptr @main)
  switch i32 %i, label %loop [ i32 0, label %exit
                               i32 1, label %exit ]
loop:
; CHECK: %cursor = phi float* [ null, %entry ], [ %chosen, %loop ]
  %cursor = phi ptr [ null, %entry ], [ %chosen, %loop ]
  %chosen = select i1 %c, ptr %cursor, ptr %next
; CHECK: icmp eq float* %chosen, null
  %done = icmp eq ptr %chosen, null
  br i1 %done, label %exit, label %loop
exit:
  %mixed = phi ptr [ %chosen, %loop ], [ %held, %entry ], [ %held, %entry ]
  store i64 0, ptr %mixed
  ret void
}

!named = !{!0}
; CHECK: !0 = !{%Layout* @layout, i8* undef, void (i32, i1, %dx.types.Handle)* @main, !1}
; CHECK: !1 = !{<2 x i32> <i32 undef, i32 1>, %dx.types.Handle zeroinitializer}
!0 = !{ptr @layout, ptr poison, ptr @main, !1}
!1 = !{<2 x i32> <i32 poison, i32 1>, %dx.types.Handle zeroinitializer}
