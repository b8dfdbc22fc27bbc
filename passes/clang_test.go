package passes_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/testkit"
	"github.com/gpulower/gpulower/internal/testkit/vulkan"
	"github.com/gpulower/gpulower/passes"
)

// clang22Target has the spellings in which clang 22's IR for DirectX and for Vulkan differ.
type clang22Target struct {
	name, header, cbuffer, output, prefix string
	memberSpace, outputSpace              int
	formats                               []string
}

var clang22DirectX = clang22Target{
	name: "dx", prefix: "dx", cbuffer: `target("dx.CBuffer", %C)`, output: `target("dx.RawBuffer", i32, 1, 0)`, memberSpace: 2,
	header: `target datalayout = "e-p:32:32-i64:64-v48:16:16-v96:32:32-v192:64:64"
target triple = "dxil-pc-shadermodel6.5-compute"`,
	formats: []string{"ll", "dxil", "spirv", "wgsl"},
}

var clang22Vulkan = clang22Target{
	name: "spirv", prefix: "spv", cbuffer: `target("spirv.VulkanBuffer", %C, 2, 0)`, memberSpace: 12,
	output: `target("spirv.VulkanBuffer", [0 x i32], 12, 1)`, outputSpace: 11,
	header: `target datalayout = "e-i64:64-v48:64-v96:128-v192:256"
target triple = "spirv1.6-unknown-vulkan1.3-compute"`,
	formats: []string{"ll", "spirv", "wgsl"},
}

// shader has a cbuffer of the fields, whose members are @m0 and up, and stores the %x that body makes. P(n) is padding.
func (target clang22Target) shader(types string, fields []string, body string) []byte {
	var globals, members string
	count := 0
	for _, field := range fields {
		if !strings.HasPrefix(field, "P(") {
			globals += fmt.Sprintf("@m%d = external SPACE global %s\n", count, field)
			members += fmt.Sprintf(", ptr SPACE @m%d", count)
			count++
		}
	}
	text := target.header + "\n" + types + "\n%C = type <{ " + strings.Join(fields, ", ") + " }>\n" + globals + `
@C.cb = global CBUFFER poison
declare CBUFFER @llvm.PREFIX.resource.handlefrombinding.p0(i32, i32, i32, i32, ptr)
declare OUTPUT @llvm.PREFIX.resource.handlefrombinding.i32(i32, i32, i32, i32, ptr)
declare POINTER @llvm.PREFIX.resource.getpointer.i32(OUTPUT, i32)
declare void @llvm.memcpy.p0.p0.i32(ptr, ptr, i32, i1)
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %c = call CBUFFER @llvm.PREFIX.resource.handlefrombinding.p0(i32 0, i32 0, i32 1, i32 0, ptr null)
  store CBUFFER %c, ptr @C.cb
  %o = call OUTPUT @llvm.PREFIX.resource.handlefrombinding.i32(i32 0, i32 1, i32 1, i32 0, ptr null)
  %out = call POINTER @llvm.PREFIX.resource.getpointer.i32(OUTPUT %o, i32 0)
` + body + `
  store i32 %x, POINTER %out
  ret void
}
!hlsl.cbs = !{!0}
!0 = !{ptr @C.cb` + members + "}\n"
	return []byte(strings.NewReplacer(
		"CBUFFER", target.cbuffer, "OUTPUT", target.output, "PREFIX", target.prefix, "P(", `target("`+target.name+`.Padding", `,
		"SPACE", fmt.Sprintf("addrspace(%d)", target.memberSpace), "POINTER", fmt.Sprintf("ptr addrspace(%d)", target.outputSpace),
	).Replace(text))
}

// clang22Job has the number n in word n of the cbuffer.
const clang22Job = `{"resources": [
{"name": "C", "kind": "ConstantBuffer", "dx": {"register": 0}, "vk": {"binding": 0},
 "data": [[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23]]},
{"name": "O", "kind": "RWStructuredBuffer", "dx": {"register": 1}, "vk": {"binding": 1}, "data": [[1]]}]}`

// wantRefused demands an error from each pipeline and from a run, and only a warning from a single pass.
func (target clang22Target) wantRefused(t *testing.T, input []byte, want string) {
	t.Helper()
	_, err := passes.Run(t.Context(), input, []byte(clang22Job), passes.RunOptions{})
	failures := []error{err}
	for _, emit := range target.formats {
		_, err := passes.Lower(t.Context(), input, passes.Options{Emit: emit})
		failures = append(failures, err)
	}
	for _, err := range failures {
		if !errors.Is(err, passes.ErrInput) || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "clang 23 or DXC") {
			t.Errorf("%s: got %v, want %q and the remedy", target.name, err, want)
		}
	}
	result, err := passes.Lower(t.Context(), input, passes.Options{Passes: []string{"dce"}})
	if err != nil || !strings.Contains(fmt.Sprint(result.Diagnostics), want) {
		t.Errorf("%s: a single pass gives %v, %v", target.name, result, err)
	}
}

// wantWord demands that the shader gives the number, as it is and after its pipeline.
func (target clang22Target) wantWord(t *testing.T, input []byte, want int) {
	t.Helper()
	lowered, err := passes.Lower(t.Context(), input, passes.Options{})
	if err != nil {
		t.Fatalf("%s: %v", target.name, err)
	}
	for _, shader := range [][]byte{input, []byte(lowered.IR)} {
		result, err := passes.Run(t.Context(), shader, []byte(clang22Job), passes.RunOptions{})
		if err != nil || result.Buffers["O"][0] != fmt.Sprintf("%02x000000", want) {
			t.Errorf("%s: got %v, %v, want %d", target.name, result, err, want)
		}
	}
}

func readMember(member, offset int) string {
	return fmt.Sprintf("%%x = load i32, ptr SPACE getelementptr (i8, ptr SPACE @m%d, i32 %d)", member, offset)
}

func TestClang22sCBuffers(t *testing.T) {
	const types = `%Padded = type <{ i32, P(12), <4 x i32>, i32 }>
%Tight = type <{ i32, i32 }>
%Outer = type <{ <4 x i32>, %Padded }>
%Turn = type <{ [4 x i32], i32 }>`
	const matrix, field = "packs a matrix", "takes a field behind padding"
	for _, test := range []struct {
		hlsl, fields   string
		member, offset int
		// refusal is "" for a shader that reads the word.
		refusal string
		word    int
	}{
		{"uint a; uint2 b;", "i32;P(4);<2 x i32>", 1, 0, "at offset 8, where HLSL has it at 4", 0},
		{"uint a; uint2 b; uint c;", "i32;P(4);<2 x i32>;i32", 2, 0, "at offset 8", 0},
		{"uint a; uint2 b;", "i32;P(4);<2 x i32>", 0, 0, "", 0},
		{"uint a; uint2 b; uint4 c;", "i32;P(4);<2 x i32>;<4 x i32>", 2, 4, "", 5},
		{"uint3 a; uint2 b;", "<3 x i32>;P(4);<2 x i32>", 1, 0, "", 4},
		{"uint a : c0; uint2 b : c0.z; uint c : c2;", "i32;P(4);<2 x i32>;P(16);i32", 1, 0, "", 2},
		{"uint a; uint64_t4 b; uint c;", "i32;P(28);<4 x i64>;i32", 2, 0, "at offset 32, where HLSL has it at 16", 0},
		{"uint3x3 m;", "[9 x i32]", 0, 4, matrix, 0},
		{"uint2x2 m;", "[4 x i32]", 0, 8, matrix, 0},
		{"uint2x2 m; uint4 b;", "[4 x i32];<4 x i32>", 1, 0, matrix, 0},
		{"half4x4 m; uint b;", "[16 x half];i32", 1, 0, matrix, 0},
		{"uint2x2 m[2];", "[2 x [4 x i32]]", 0, 16, matrix, 0},
		{"Turn t;", "%Turn", 0, 16, matrix, 0},
		{"uint a; uint b; uint2x2 m;", "i32;i32;P(8);[4 x i32]", 1, 0, "", 1},
		{"uint4x4 m; uint b;", "[16 x i32];i32", 1, 0, "", 16},
		{"uint a; uint b[1];", "i32;P(12);[1 x i32]", 1, 0, "", 4},
		{"uint b[2];", "<{ [1 x <{ i32, P(12) }>], i32 }>", 0, 16, "", 4},
		{"Padded p;", "%Padded", 0, 16, field, 0},
		{"Padded p[2];", "<{ [1 x <{ %Padded, P(12) }>], %Padded }>", 0, 52, field, 0},
		{"Padded p[2];", "<{ [1 x <{ %Padded, P(12) }>], %Padded }>", 0, 48, "", 12},
		{"Outer o;", "%Outer", 0, 20, field, 0},
		{"Outer o;", "%Outer", 0, 16, "", 4},
		{"Tight t;", "%Tight", 0, 4, "", 1},
	} {
		t.Run(test.hlsl, func(t *testing.T) {
			for _, target := range []clang22Target{clang22DirectX, clang22Vulkan} {
				input := target.shader(types, strings.Split(test.fields, ";"), readMember(test.member, test.offset))
				if test.refusal != "" {
					target.wantRefused(t, input, test.refusal)
				} else {
					target.wantWord(t, input, test.word)
				}
			}
		})
	}
}

func TestClang22sThreeLanes(t *testing.T) {
	behindScalar := clang22Vulkan.shader("", []string{"i32", "P(12)", "<3 x i32>"}, readMember(1, 0))
	clang22Vulkan.wantRefused(t, behindScalar, "at offset 16, where HLSL has it at 4")

	const ball = "%Ball = type <{ <3 x i32>, i32, i32 }>"
	clang22DirectX.wantRefused(t, clang22DirectX.shader(ball, []string{"%Ball"}, readMember(0, 16)), "a three-lane vector")
	clang22Vulkan.wantWord(t, clang22Vulkan.shader(ball, []string{"%Ball"}, readMember(0, 16)), 3)

	// The alignment of the second field makes a filler needless, so the third is read from the second.
	const unfilled = "%Wide = type <{ <3 x i32>, P(4), <4 x i32>, i32 }>"
	clang22DirectX.wantRefused(t, clang22DirectX.shader(unfilled, []string{"%Wide"}, readMember(0, 16)), "a three-lane vector")

	const light = "%Light = type <{ <3 x i32>, i32 }>"
	clang22DirectX.wantRefused(t, clang22DirectX.shader(light, []string{"%Light"}, readMember(0, 8209)), "a three-lane vector")
	clang22DirectX.wantRefused(t, clang22DirectX.shader(light, []string{"[2 x %Light]"}, readMember(0, 8208)), "a three-lane vector")
	clang22DirectX.wantWord(t, clang22DirectX.shader(light, []string{"%Light"}, readMember(0, 8)), 2)

	// Here the filler makes up for the padding, so the last field has its own number again.
	const even = "%Even = type <{ <2 x i32>, P(8), <3 x i32>, i32 }>"
	clang22DirectX.wantWord(t, clang22DirectX.shader(even, []string{"%Even"}, readMember(0, 28)), 7)
}

func TestClang22sLayoutsAreRefusedAfterASinglePass(t *testing.T) {
	for name, target := range map[string]clang22Target{"dxil-cbuffer-access": clang22DirectX, "spirv-cbuffer-access": clang22Vulkan} {
		afterPass := func(member int) []byte {
			input := target.shader("", []string{"i32", "P(4)", "<2 x i32>"}, readMember(member, 0))
			result, err := passes.Lower(t.Context(), input, passes.Options{Passes: []string{name}})
			if err != nil {
				t.Fatal(err)
			}
			return []byte(result.IR)
		}
		target.wantWord(t, afterPass(0), 0)
		target.wantRefused(t, afterPass(1), "at offset 8, where HLSL has it at 4")
	}
}

func TestClang22sCBufferKeepsItsPackingAsPushConstants(t *testing.T) {
	// uint3 a; uint2 b; uint c[2];
	fields := []string{"<3 x i32>", "P(4)", "<2 x i32>", "P(8)", "<{ [1 x <{ i32, P(12) }>], i32 }>"}
	for _, read := range []struct{ member, offset, word int }{{0, 8, 2}, {1, 4, 5}, {2, 16, 12}} {
		input := clang22Vulkan.shader("", fields, readMember(read.member, read.offset))
		result := mustLower(t, input, passes.Options{Emit: "spirv", PushConstants: "C"})
		vulkan.Validate(t, result.Binary, "vulkan1.3", result.Features)
		out := make([]byte, 4)
		err := vulkan.Run(t, result.Binary, vulkan.Job{
			PushConstants: vulkan.Words(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12),
			Bindings:      []vulkan.Binding{{Binding: 1, Type: vulkan.Storage, Data: [][]byte{out}}},
		})
		if err != nil || int(out[0]) != read.word {
			t.Errorf("got %v, %v, want %d", out, err, read.word)
		}
	}
}

func TestClang22sCopies(t *testing.T) {
	copying := func(to string, length int) []byte {
		return clang22DirectX.shader("", []string{"i32"}, fmt.Sprintf(`%%i = load i32, POINTER %%out
%%a = alloca [2 x [1 x <3 x i32>]]
%%b = alloca [2 x [1 x <3 x i32>]]
%%row = getelementptr [1 x <3 x i32>], ptr %%b, i32 %%i
%%bytes = getelementptr i8, ptr %%b, i32 12
%%second = getelementptr i8, ptr %%a, i32 12
store i32 7, ptr %%second
call void @llvm.memcpy.p0.p0.i32(ptr %s, ptr %%a, i32 %d, i1 false)
%%x = load i32, ptr %%row`, to, length))
	}
	clang22DirectX.wantRefused(t, copying("%row", 16), "overwrites what follows")
	clang22DirectX.wantRefused(t, copying("%bytes", 16), "overwrites what follows")
	clang22DirectX.wantRefused(t, copying("%b", 16), "overwrites what follows")
	clang22DirectX.wantWord(t, copying("%b", 32), 7)
}

func TestClang23sLayoutsAreBelieved(t *testing.T) {
	target := clang22DirectX
	target.header = strings.Replace(target.header, `"e-`, `"e-ve-`, 1)
	target.wantWord(t, target.shader("", []string{"i32", "P(4)", "<2 x i32>"}, readMember(1, 0)), 2)
}

// The tests of whole pipelines leave these files out, so this one holds the list to its word.
func TestCorpusRefusalsAreListed(t *testing.T) {
	refused := 0
	for _, path := range testkit.Corpus(t, "hlsl/*/[dv][xk].ll") {
		if !testkit.IsRefused(t, path) {
			continue
		}
		refused++
		_, err := passes.Lower(t.Context(), testkit.Read(t, path), passes.Options{})
		if err == nil || !strings.Contains(err.Error(), "clang 23 or DXC") {
			t.Errorf("%s: got %v", path, err)
		}
	}
	if refused == 0 {
		t.Error("testdata/failing.txt lists no refusal")
	}
}

func TestClang23sFlatMatrixLoads(t *testing.T) {
	target := clang22DirectX
	target.header = strings.Replace(target.header, `"e-`, `"e-ve-`, 1)
	const types = `%Turn = type <{ <{ [1 x <{ <2 x i32>, P(8) }>], <2 x i32> }> }>
!1 = !{!2, !2, i64 0}
!2 = !{!"int", !3, i64 0}
!3 = !{!"Simple C++ TBAA"}`
	reading := func(body string) []byte {
		return target.shader(types, []string{"%Turn"}, "%one = load i32, POINTER %out\n%i = add i32 %one, 1\n"+body)
	}
	const stepping = "%p = getelementptr i32, ptr SPACE @m0, i32 %i\n"
	target.wantWord(t, reading("%m = load <4 x i32>, ptr SPACE @m0\n%x = extractelement <4 x i32> %m, i32 3"), 5)
	target.wantWord(t, reading(readMember(0, 12)+", !tbaa !1"), 5)
	target.wantWord(t, reading(readMember(0, 16)), 4)
	target.wantWord(t, reading(stepping+"%matrixext = load i32, ptr SPACE %p\n%x = add i32 %matrixext, 0"), 4)

	for _, body := range []string{
		stepping + "%x = load i32, ptr SPACE %p",
		`%first = icmp eq i32 %i, 0
%p = select i1 %first, ptr SPACE @m0, ptr SPACE getelementptr (i8, ptr SPACE @m0, i32 8)
%x = load i32, ptr SPACE %p, !tbaa !1`,
	} {
		_, err := passes.Lower(t.Context(), reading(body), passes.Options{})
		if !errors.Is(err, passes.ErrInput) || !strings.Contains(err.Error(), "with -O0, or with DXC") {
			t.Errorf("%s gives %v", body, err)
		}
	}
}
