define i32 @f(i32* %typed, ptr %opaque) {
  %v = load i32, i32* %typed
  store i32 %v, ptr %opaque
  ret i32 %v
}
