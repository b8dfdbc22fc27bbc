; PASSES: hoist-samples
@scale = external addrspace(2) global float
@enabled = external addrspace(2) global i32
@shared = external addrspace(3) global float

declare target("dx.Texture", float, 0, 0, 0, 2) @llvm.dx.resource.handlefrombinding.tdx.Texture_f32_0_0_0_2t(i32, i32, i32, i32, ptr) memory(none)
declare target("dx.Sampler", 0) @llvm.dx.resource.handlefrombinding.tdx.Sampler_0t(i32, i32, i32, i32, ptr) memory(none)
declare float @llvm.dx.resource.calculate.lod.f32(target("dx.Texture", float, 0, 0, 0, 2), target("dx.Sampler", 0), <2 x float>) memory(read)
declare i1 @_Z20__spirv_SpecConstantib(i32, i1)

; The sample leaves the uniform branch too, since that lies under one that varies.
; CHECK-LABEL: @sunk
; CHECK: %t = call
; CHECK-NEXT: %s = call
; CHECK-NEXT: %k = load
; CHECK-NEXT: %at = insertelement
; CHECK-NEXT: %lod = call
; CHECK-NEXT: br i1 %c
; CHECK: inner:
; CHECK-NEXT: %other = fadd
; CHECK-NEXT: %sum = fadd
define float @sunk(i1 %c, <2 x float> %uv) {
entry:
  br i1 %c, label %outer, label %end
outer:
  %n = load i32, ptr addrspace(2) @enabled
  %on = icmp ne i32 %n, 0
  br i1 %on, label %inner, label %end
inner:
  %t = call target("dx.Texture", float, 0, 0, 0, 2) @llvm.dx.resource.handlefrombinding.tdx.Texture_f32_0_0_0_2t(i32 0, i32 0, i32 1, i32 0, ptr null)
  %s = call target("dx.Sampler", 0) @llvm.dx.resource.handlefrombinding.tdx.Sampler_0t(i32 0, i32 0, i32 1, i32 0, ptr null)
  %k = load float, ptr addrspace(2) @scale
  %other = fadd float %k, 1.0
  %at = insertelement <2 x float> %uv, float %k, i32 0
  %lod = call float @llvm.dx.resource.calculate.lod.f32(target("dx.Texture", float, 0, 0, 0, 2) %t, target("dx.Sampler", 0) %s, <2 x float> %at)
  %sum = fadd float %lod, %other
  ret float %sum
end:
  ret float 0.0
}

; CHECK-LABEL: @kept
; CHECK: uniform:
; CHECK-NEXT: %a = call
; CHECK: specialized:
; CHECK-NEXT: %f = call
; CHECK: after_loop:
; CHECK-NEXT: %b = call
; CHECK: guarded:
; CHECK-NEXT: %picked = call
; CHECK-NEXT: %d = call
; CHECK-NEXT: %x = load
; CHECK-NEXT: %at = insertelement
; CHECK-NEXT: %e = call
define float @kept(i1 %c, i32 %i, <2 x float> %uv) {
entry:
  %t = call target("dx.Texture", float, 0, 0, 0, 2) @llvm.dx.resource.handlefrombinding.tdx.Texture_f32_0_0_0_2t(i32 0, i32 0, i32 1, i32 0, ptr null)
  %s = call target("dx.Sampler", 0) @llvm.dx.resource.handlefrombinding.tdx.Sampler_0t(i32 0, i32 0, i32 1, i32 0, ptr null)
  %n = load i32, ptr addrspace(2) @enabled
  %on = icmp ne i32 %n, 0
  br i1 %on, label %uniform, label %choose
uniform:
  %a = call float @llvm.dx.resource.calculate.lod.f32(target("dx.Texture", float, 0, 0, 0, 2) %t, target("dx.Sampler", 0) %s, <2 x float> %uv)
  ret float %a
choose:
  %variant = call i1 @_Z20__spirv_SpecConstantib(i32 0, i1 false)
  br i1 %variant, label %specialized, label %loop
specialized:
  %f = call float @llvm.dx.resource.calculate.lod.f32(target("dx.Texture", float, 0, 0, 0, 2) %t, target("dx.Sampler", 0) %s, <2 x float> %uv)
  ret float %f
loop:
  br i1 %c, label %loop, label %after_loop
after_loop:
  %b = call float @llvm.dx.resource.calculate.lod.f32(target("dx.Texture", float, 0, 0, 0, 2) %t, target("dx.Sampler", 0) %s, <2 x float> %uv)
  %fits = icmp ult i32 %i, 4
  br i1 %fits, label %guarded, label %end
guarded:
  %picked = call target("dx.Texture", float, 0, 0, 0, 2) @llvm.dx.resource.handlefrombinding.tdx.Texture_f32_0_0_0_2t(i32 0, i32 1, i32 4, i32 %i, ptr null)
  %d = call float @llvm.dx.resource.calculate.lod.f32(target("dx.Texture", float, 0, 0, 0, 2) %picked, target("dx.Sampler", 0) %s, <2 x float> %uv)
  %x = load float, ptr addrspace(3) @shared
  %at = insertelement <2 x float> %uv, float %x, i32 0
  %e = call float @llvm.dx.resource.calculate.lod.f32(target("dx.Texture", float, 0, 0, 0, 2) %t, target("dx.Sampler", 0) %s, <2 x float> %at)
  %sum = fadd float %d, %e
  ret float %sum
end:
  ret float %b
}
