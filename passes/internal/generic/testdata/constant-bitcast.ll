; PASSES: instsimplify
; CHECK: store <2 x double> <double 1.0{{.*}}, double -2.0{{.*}}>, ptr %p
define void @main(ptr %p) {
  store <2 x double> bitcast (<4 x i32> <i32 0, i32 1072693248, i32 0, i32 -1073741824> to <2 x double>), ptr %p
  ret void
}
