; PASSES: cse
declare i32 @llvm.dx.wave.reduce.sum.i32(i32)
declare void @llvm.dx.discard(i1)

; CHECK-LABEL: @sums
; CHECK-NEXT: entry:
; CHECK-NEXT: %first = call
; CHECK-NEXT: store i32 %first
; CHECK-NEXT: store i32 %first
; CHECK-NEXT: call void @llvm.dx.discard
; CHECK-NEXT: %fewer = call
; CHECK: %branched = call
define void @sums(i32 %x, i1 %c, ptr %out) {
entry:
  %first = call i32 @llvm.dx.wave.reduce.sum.i32(i32 %x)
  store i32 %first, ptr %out
  %again = call i32 @llvm.dx.wave.reduce.sum.i32(i32 %x)
  store i32 %again, ptr %out
  call void @llvm.dx.discard(i1 %c)
  %fewer = call i32 @llvm.dx.wave.reduce.sum.i32(i32 %x)
  store i32 %fewer, ptr %out
  br i1 %c, label %some, label %end
some:
  %branched = call i32 @llvm.dx.wave.reduce.sum.i32(i32 %x)
  store i32 %branched, ptr %out
  br label %end
end:
  ret void
}
