; A shader that never ends, for tests of cancellation.
target triple = "dxilv1.5-unknown-shadermodel6.5-compute"

define void @main() #0 {
entry:
  br label %loop

loop:
  br label %loop
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
