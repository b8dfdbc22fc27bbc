package directx_test

import (
	"strings"
	"testing"

	"github.com/llir/llvm/asm"
	"github.com/gpulower/gpulower/passes"
)

const exports = `
@shared = internal addrspace(3) global [4 x i32] undef
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @construct, ptr null }]
define internal void @construct() {
  ret void
}
declare double @elsewhere(double)
define <2 x half> @scale(<2 x half> %x, ptr %count) {
  %y = fadd <2 x half> %x, %x
  store i32 2, ptr %count
  ret <2 x half> %y
}
define double @twice(double %x) {
  %y = call double @elsewhere(double %x)
  %z = call double @elsewhere(double %y)
  ret double %z
}
define i32 @exchange(i32 %x) {
  %old = atomicrmw xchg ptr addrspace(3) @shared, i32 %x monotonic
  call void @llvm.dx.group.memory.barrier.with.group.sync()
  %sum = call i32 @llvm.dx.wave.reduce.sum.i32(i32 %old)
  ret i32 %sum
}
define float @slope(float %x) {
  %d = call float @llvm.dx.ddx.fine.f32(float %x)
  ret float %d
}
define void @paint() "hlsl.shader"="pixel" {
  %h = call $RO @bind.tdx.ro(i32 2, i32 5, i32 -1, i32 7, ptr @b)
  %color = call { i32, i1 } @res.load.rawbuffer.tdx.ro($RO %h, i32 0, i32 0)
  %red = extractvalue { i32, i1 } %color, 0
  call void @llvm.dx.store.output.i32(i32 4, i32 0, i32 0, i8 0, i32 poison, i32 %red)
  ret void
}
`

func library(model string, s source) string {
	return strings.Replace(s.String(), "6.5-compute", model+"-library", 1)
}

func TestLibraries(t *testing.T) {
	for model, attributes := range map[string]string{
		"6.3": "",
		"6.5": "",
		"6.6": `"hlsl.numthreads"="4,1,1" "hlsl.wavesize"="16,0,0"`,
		"6.8": `"hlsl.numthreads"="4,1,1" "hlsl.wavesize"="16,32,0"`,
	} {
		t.Run(model, func(t *testing.T) {
			input := library(model, source{top: native16 + exports, attributes: attributes, body: everyAccess})
			text := lower(t, input, passes.Options{Signature: guess}).IR
			wantContains(t, text, `!{null, !"", null, `, "!{i32 8, i32 5, i32 4, ", "@B = external constant [0 x %class.StructuredBuffer]",
				"@B, i32 0, i32 7)", "!dx.nonuniform", "@dx.op.createHandleForLib.class.RWStructuredBuffer(i32 160")
			if _, err := asm.ParseString("", text); err != nil {
				t.Errorf("llir/llvm: %v", err)
			}
			wantContains(t, string(partOf(compile(t, input, guess).Binary, "RDAT")), "\x00elsewhere\x00scale\x00twice\x00")
			wantResumes(t, input)
		})
	}
}

func TestBadLibraries(t *testing.T) {
	wantError(t, library("6.2", source{}), passes.Options{}, "a library needs shader model 6.3")
	lane := "define i32 @lane() {\n%id = call i32 @llvm.dx.thread.id(i32 0)\nret i32 %id\n}"
	wantError(t, library("6.3", source{top: lane}), passes.Options{}, "ThreadId is not available in a function that a library")
	busy := strings.Replace(exports, "@construct() {", "@construct() {\n%x = call double @elsewhere(double 1.0)", 1)
	wantError(t, library("6.3", source{top: native16 + busy}), passes.Options{Signature: guess}, "needs a constant initial value")
}
