package hlsl_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/testkit"
	"github.com/gpulower/gpulower/internal/testkit/cases"
	"github.com/gpulower/gpulower/internal/testkit/vulkan"
	"github.com/gpulower/gpulower/passes"
)

func compile(t testing.TB, source, emit string, options passes.HLSLOptions) *passes.Result {
	t.Helper()
	result, err := passes.Lower(t.Context(), []byte(source), passes.Options{Filename: "src/main.hlsl", Emit: emit, HLSL: options})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestIncludesAreSearchedAsInDXC(t *testing.T) {
	options := passes.HLSLOptions{IncludeDirs: []string{"lib"}, Files: map[string]string{
		"src/a.h": "#pragma once\nnear\n#include \"sub\\b.h\"", "lib/a.h": "far", "src/sub/b.h": `#include "c.h"`, "src/c.h": "outer",
		"lib/guarded.h": "#ifndef G\n#define G\nonce\n#endif",
	}}
	source := "#include \"a.h\"\n#include \"./a.h\"\n#include <a.h>\n#define NAME <guarded.h>\n#include NAME\n#include NAME\n"
	result := compile(t, source, "hlsl", options)
	lines := slices.DeleteFunc(strings.Split(result.HLSL, "\n"), func(line string) bool { return strings.HasPrefix(line, "#line") })
	if got := strings.Join(lines, " "); got != "near outer far once " {
		t.Errorf("got %q", got)
	}
	if want := []string{"src/a.h", "src/sub/b.h", "src/c.h", "lib/a.h", "lib/guarded.h"}; !slices.Equal(result.Includes, want) {
		t.Errorf("the includes are %q", result.Includes)
	}
}

func TestAFileAsPeopleSaveItGivesTheSame(t *testing.T) {
	const clean = "#define RED \\\n  float4(1, 0, 0, 1)\n// a comment\nfloat4 main() : SV_Target { return RED; }\n"
	want := compile(t, clean, "dxil", passes.HLSLOptions{}).Binary
	for name, source := range map[string]string{
		"CRLF": strings.ReplaceAll(clean, "\n", "\r\n"), "CR": strings.ReplaceAll(clean, "\n", "\r"),
		"a byte-order mark": "\uFEFF" + clean, "no final newline": strings.TrimSpace(clean),
		"Latin-1": strings.Replace(clean, "a comment", "caf\xE9", 1), "a space behind a backslash": strings.Replace(clean, "\\", "\\ ", 1),
	} {
		if !bytes.Equal(compile(t, source, "dxil", passes.HLSLOptions{}).Binary, want) {
			t.Errorf("with %s, the output differs", name)
		}
	}
	_, err := passes.Lower(t.Context(), []byte("\xFF\xFE#\x00d\x00"), passes.Options{Filename: "wide.hlsl"})
	if !errors.Is(err, passes.ErrInput) || !strings.Contains(err.Error(), "UTF-16") {
		t.Errorf("for UTF-16, got %v", err)
	}
}

func TestTheEntryPointIsFound(t *testing.T) {
	const two = "float4 helper() { return 0; }\nfloat4 VS() : SV_Position { return helper(); }\nfloat4 PS() : SV_Target { return 1; }\n"
	for _, c := range []struct{ source, flags, want string }{
		{two, "-T ps_6_0", "PS pixel"},
		{two, "-E VS", "VS vertex"},
		{"[numthreads(8, 1, 1)] void blur() {}", "", "blur compute"},
		{two, "", "several entry points: VS, PS"},
		{two, "-E Ps", `no entry point 'Ps'; did you mean "PS"`},
		{two, "-T gs_6_0", "there is no entry point"},
	} {
		options := passes.Options{Filename: "a.hlsl", Emit: "spirv", HLSL: cases.Options(c.flags)}
		result, err := passes.Lower(t.Context(), []byte(c.source), options)
		got := fmt.Sprint(err)
		if err == nil {
			got = result.Entries[0].Name + " " + result.Entries[0].Stage
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("with %q, got %s, want %s", c.flags, got, c.want)
		}
	}
}

func TestLLVMReadsTheIR(t *testing.T) {
	for _, path := range testFiles(t, "values") {
		source := testkit.Read(t, path)
		flags, _ := firstLine(source)
		result, err := passes.Lower(t.Context(), source, passes.Options{Filename: path, HLSL: cases.Options(flags)})
		if err != nil {
			t.Fatal(err)
		}
		testkit.Run(t, []byte(result.IR), "clang-23", "-cc1", "-triple", "spirv1.6-unknown-vulkan1.3-compute", "-w", "-x", "ir",
			"-disable-llvm-passes", "-emit-llvm", "-o", os.DevNull, "-")
	}
}

func TestEveryOutputIsWritten(t *testing.T) {
	for name, source := range map[string]string{
		"an element that was never set": `RWByteAddressBuffer B; void main() { double a[2]; B.Store<double>(0, a[1]); }`,
		"one method with and without a clamp": `Texture2D T; SamplerComparisonState S;
			float main(float2 p : P) : SV_Target { return T.SampleCmpBias(S, p, 0, 1, 0) + T.SampleCmpBias(S, p, 0, 1, 0, 2); }`,
		"a buffer that is chosen in a loop": `StructuredBuffer<float4> A, B;
			float4 main(int n : N) : SV_Target { float4 sum = 0; for (; n > 0; n--) sum += (n & 1 ? A : B)[n]; return sum; }`,
		"a descriptor that is chosen": `float main(int n : N) : SV_Target {
			Buffer<float> b = n ? ResourceDescriptorHeap[0] : ResourceDescriptorHeap[1]; return b[0]; }`,
		"an element of an input that is interpolated anew": `
			float2 main(float2 list[2] : L) : SV_Target { return EvaluateAttributeAtSample(list[1].yx, 0); }`,
		"a long array in a cbuffer": `struct S { float3 a; uint2 b; }; S list[2000];
			float main(uint i : I) : SV_Target { return list[i].b.y; }`,
	} {
		t.Run(name, func(t *testing.T) {
			options := passes.HLSLOptions{Profile: "ps_6_8"}
			converted, err := passes.Lower(t.Context(), compile(t, source, "dxil", options).Binary, passes.Options{Emit: "spirv"})
			if err != nil {
				t.Fatal(err)
			}
			for _, result := range []*passes.Result{converted, compile(t, source, "spirv", options)} {
				vulkan.Validate(t, result.Binary, "vulkan1.3", result.Features)
			}
		})
	}
}

func TestMinimumPrecisionGetsNoWarning(t *testing.T) {
	result := compile(t, "min16float main(min16float x : X) : SV_Target { return x * x; }", "dxil", passes.HLSLOptions{})
	if len(result.Diagnostics) > 0 {
		t.Errorf("got %s", result.Diagnostics)
	}
}

func TestATableOfConstantsIsComputed(t *testing.T) {
	const source = `float4 weights(float x) { float4 w = sin(x + float4(1, 2, 3, 4)); return w / dot(w, 1); }
float4 main(uint i : A) : SV_Target { float4 table[2] = {weights(0), weights(1)}; return table[i]; }`
	if text := compile(t, source, "wgsl", passes.HLSLOptions{}).WGSL; strings.Contains(text, "sin(") || !strings.Contains(text, "0.7413") {
		t.Error(text)
	}
}

func TestAWideTexelIsLoadedAsWordsInDXIL(t *testing.T) {
	const source = `Texture2D<uint64_t> T; RWStructuredBuffer<uint64_t> B; [numthreads(1, 1, 1)] void main() { B[0] = T[uint2(1, 0)] + 1; }`
	const job = `{"resources": [
		{"name": "T", "kind": "Texture2D", "dx": {"register": 0}, "format": "UInt32", "channels": 2, "size": [2, 1],
			"data": [1, 2, 4294967295, 4]},
		{"name": "B", "kind": "RWStructuredBuffer", "dx": {"register": 0}, "format": "UInt32", "data": [9, 9]}],
		"expect": [{"name": "B", "data": [0, 5]}]}`
	result, err := passes.Run(t.Context(), compile(t, source, "dxil", passes.HLSLOptions{}).Binary, []byte(job), passes.RunOptions{})
	if err != nil || result.Mismatches != nil {
		t.Error(result, err)
	}
}
