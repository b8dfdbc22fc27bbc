; PASSES: legalize-integers
; ERROR: udiv of i128 cannot be lowered
define i128 @main(i128 %a, i128 %b) {
  %q = udiv i128 %a, %b
  ret i128 %q
}
