package passes_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/passes"
)

func TestWrongFilesAreNamed(t *testing.T) {
	for input, want := range map[string]string{
		" \n": "the input is empty", "\x03\x02\x23\x07\x00\x06\x01\x00": "this is SPIR-V",
		"// a shader\ncbuffer C {}": "looks like shader source", "\xFF\xFED\x00X\x00B\x00C\x00": "PowerShell",
	} {
		if _, err := passes.Lower(t.Context(), []byte(input), passes.Options{}); !errors.Is(err, passes.ErrInput) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v", input, err)
		}
	}
}

func TestErrorsNameTheSourceLine(t *testing.T) {
	const input = `target triple = "dxil-pc-shadermodel6.5-compute"
@g = addrspace(3) global float undef
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" !dbg !2 {
%x = load float, ptr addrspace(3) @g
%d = call float @llvm.dx.ddx.coarse.f32(float %x), !dbg !DILocation(line: 900, scope: !3, inlinedAt: !DILocation(line: 7, column: 3, scope: !2))
store float %d, ptr addrspace(3) @g
ret void
}
!llvm.dbg.cu = !{!0}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1)
!1 = !DIFile(filename: "blur.hlsl", directory: "")
!2 = distinct !DISubprogram(name: "main", file: !1, unit: !0)
!3 = distinct !DISubprogram(name: "ddx", file: !DIFile(filename: "hlsl.h", directory: ""), unit: !0)`
	if _, err := passes.Lower(t.Context(), []byte(input), passes.Options{}); err == nil || !strings.Contains(err.Error(), "from blur.hlsl:7:3") {
		t.Errorf("got %v", err)
	}
}
