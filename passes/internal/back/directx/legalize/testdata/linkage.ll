; PASSES: dxil-finalize-linkage
target triple = "dxil-unknown-shadermodel6.3-library"

; CHECK-NOT: @unused
@unused = hidden global i32 0

; CHECK: define internal void @helper()
define hidden void @helper() {
  ret void
}

; CHECK-NOT: @dead
define hidden void @dead() {
  ret void
}

; CHECK: define void @exported()
define void @exported() {
  call void @helper()
  ret void
}
