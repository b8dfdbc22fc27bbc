package passes_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/format/container"
	"github.com/gpulower/gpulower/internal/testkit"
	"github.com/gpulower/gpulower/passes"
)

func containerOf(names ...string) string {
	var parts []container.Part
	for _, name := range names {
		parts = append(parts, container.Part{Name: name, Data: make([]byte, 24)})
	}
	return string(container.Write(parts))
}

func TestNewerModelsAreNamed(t *testing.T) {
	input := []byte(finishedDXIL(9, "declare <8 x float> @dx.op.unary.v8f32(i32, <8 x float>)",
		"%x = call <8 x float> @dx.op.unary.v8f32(i32 13, <8 x float> zeroinitializer)"))
	_, err := passes.Run(t.Context(), input, []byte(`{"resources": []}`), passes.RunOptions{})
	failures := []error{err}
	for _, emit := range []string{"dxil", "spirv", "wgsl"} {
		_, err := passes.Lower(t.Context(), input, passes.Options{Emit: emit})
		failures = append(failures, err)
	}
	for _, err := range failures {
		if err == nil || !strings.Contains(err.Error(), "shader model 6.9 is not supported") {
			t.Errorf("got %v", err)
		}
	}
	_, err = passes.Lower(t.Context(), input, passes.Options{})
	if err != nil {
		t.Errorf("it cannot be disassembled: %v", err)
	}
}

func TestWrongFilesAreNamed(t *testing.T) {
	for input, want := range map[string]string{
		" \n": "the input is empty", "\x03\x02\x23\x07\x00\x06\x01\x00": "this is SPIR-V",
		"// a kernel\nkernel void f() {}": "looks like OpenCL C", "\xFF\xFED\x00X\x00B\x00C\x00": "PowerShell",
		"#if 0\n; a listing\n#endif\n\nconst unsigned char g_main[] = {\n  0x44, 0x58\n};": "as dxc's -Fh",
		"Microsoft C/C++ MSF 7.00\r\n\x1aDS\x00\x00\x00":                                   "a PDB of debug info, as dxc's -Fd",
		containerOf("SFI0", "STAT"):                                                        "only reflection, as dxc's -Fre",
		"STAT\x20\x00\x00\x00\x60\x00\x05\x00":                                             "only the reflection of a shader",
		containerOf("RTS0"):                                                                "only a root signature, as dxc's -Frs",
		containerOf("RDEF", "SHEX", "STAT"):                                                "a shader model before 6",
	} {
		_, err := passes.Lower(t.Context(), []byte(input), passes.Options{})
		if !errors.Is(err, passes.ErrInput) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v", input, err)
		}
	}
}

func TestErrorsNameTheSourceLine(t *testing.T) {
	const input = `target triple = "dxil-pc-shadermodel6.5-compute"
@g = addrspace(3) global float undef
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" !dbg !2 {
%x = load float, ptr addrspace(3) @g
%d = call float @llvm.dx.ddx.coarse.f32(float %x),
    !dbg !DILocation(line: 900, scope: !3, inlinedAt: !DILocation(line: 7, column: 3, scope: !2))
store float %d, ptr addrspace(3) @g
ret void
}
!llvm.dbg.cu = !{!0}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1)
!1 = !DIFile(filename: "blur.hlsl", directory: "")
!2 = distinct !DISubprogram(name: "main", file: !1, unit: !0)
!3 = distinct !DISubprogram(name: "ddx", file: !DIFile(filename: "hlsl.h", directory: ""), unit: !0)`
	_, err := passes.Lower(t.Context(), []byte(input), passes.Options{})
	if err == nil || !strings.Contains(err.Error(), "from blur.hlsl:7:3") {
		t.Errorf("got %v", err)
	}
}

// withLines is refused only by the WGSL writer, after passes have replaced the instruction of line 12.
var withLines = strings.NewReplacer("define void @main() {", "define void @main() !dbg !2 {", "void ()* @main", "ptr @main").Replace(
	finishedDXIL(0, `%dx.types.Handle = type { ptr }
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare i32 @dx.op.atomicBinOp.i32(i32, %dx.types.Handle, i32, i32, i32, i32, i32)
!dx.resources = !{!{null, !{!6}, null, null}}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!3}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "count.hlsl", directory: "")
!2 = distinct !DISubprogram(name: "main", file: !1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !0)
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !DILocation(line: 11, column: 1, scope: !2)
!5 = !DILocation(line: 12, column: 5, scope: !2)
!6 = !{i32 0, ptr undef, !"", i32 0, i32 0, i32 1, i32 2, i1 false, i1 false, i1 false, !{i32 0, i32 5}}`,
		`%h = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 0, i1 false), !dbg !4
%old = call i32 @dx.op.atomicBinOp.i32(i32 78, %dx.types.Handle %h, i32 0, i32 0, i32 0, i32 undef, i32 1), !dbg !5`))

// assemble prints the text first, since LLVM wants a number for each node of named metadata.
func assemble(t *testing.T, text string) []byte {
	result, err := passes.Lower(t.Context(), []byte(text), passes.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return testkit.Run(t, []byte(result.IR), "opt-22")
}

func TestErrorsInBinariesNameTheSourceLine(t *testing.T) {
	bitcode := assemble(t, withLines)
	stripped := container.Program{Bitcode: testkit.Run(t, bitcode, "opt-22", "-strip-debug")}.Part("DXIL")
	withDebugPart := func(bitcode []byte) []byte {
		return container.Write([]container.Part{container.Program{Bitcode: bitcode}.Part("ILDB"), stripped})
	}
	otherCode := assemble(t, strings.Replace(withLines, "%old =", "%more = add i32 1, 1\n%old =", 1))
	for name, test := range map[string]struct {
		input []byte
		want  string
	}{
		"bitcode":        {bitcode, "count.hlsl:12:5"},
		"container":      {withDebugPart(bitcode), "count.hlsl:12:5"},
		"damaged part":   {withDebugPart(bitcode[:40]), ""},
		"another's part": {withDebugPart(otherCode), ""},
	} {
		_, err := passes.Lower(t.Context(), test.input, passes.Options{Emit: "wgsl"})
		failure, isOurs := errors.AsType[*passes.Error](err)
		if !isOurs {
			t.Fatalf("%s: got %v", name, err)
		}
		last := failure.Diagnostics[len(failure.Diagnostics)-1]
		if last.Origin != test.want || last.Line != 0 || !strings.Contains(last.Message, "atomics") {
			t.Errorf("%s: got %v, want the place %q", name, last, test.want)
		}
	}
}
