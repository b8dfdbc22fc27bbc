; PASSES: inline
; ERROR: a shader cannot be recursive: @odd -> @even -> @odd
define void @main() {
  call void @odd()
  ret void
}

define void @odd() {
  call void @even()
  ret void
}

define void @even() {
  call void @odd()
  ret void
}
