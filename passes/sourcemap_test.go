package passes

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/testkit"
	"github.com/gpulower/gpulower/internal/testkit/vulkan"
)

// lowerMapped also checks that the option changes nothing but the lines.
func lowerMapped(t *testing.T, input []byte, options Options) *Result {
	t.Helper()
	options.HLSL.Include = func(name string) ([]byte, error) { return os.ReadFile("testdata/sourcemap/" + name) }
	plain, err := Lower(t.Context(), input, options)
	if err != nil {
		t.Fatal(err)
	}
	options.SourceMap = true
	mapped, err := Lower(t.Context(), input, options)
	if err != nil {
		t.Fatal(err)
	}
	if plain.SourceMap != nil || plain.WGSL != mapped.WGSL || !slices.Equal(plain.Features, mapped.Features) {
		t.Errorf("the option changes the result from %+v to %+v", plain, mapped)
	}
	if options.Emit == "spirv" && !bytes.Equal(withoutDebugInfo(t, plain.Binary), withoutDebugInfo(t, mapped.Binary)) {
		t.Error("the option changes the code")
	}
	return mapped
}

func withoutDebugInfo(t *testing.T, module []byte) []byte {
	return testkit.Run(t, module, "spirv-opt", "--skip-validation", "--strip-debug", "--compact-ids", "-", "-o", "-")
}

// decodedMap has "file:line: the source from its column on" for each byte of each line of WGSL.
type decodedMap struct {
	lines   []string
	origins [][]string
}

func decodeMap(t *testing.T, result *Result) decodedMap {
	t.Helper()
	if result.SourceMap == nil {
		t.Fatalf("there is no source map: %v", result.Diagnostics)
	}
	text, _ := json.Marshal(result)
	m := decodedMap{lines: strings.Split(result.WGSL, "\n")}
	if err := json.Unmarshal(testkit.Run(t, text, "node", "testdata/sourcemap/decode.mjs"), &m.origins); err != nil {
		t.Fatal(err)
	}
	return m
}

// expect takes the start of the origin of some WGSL, where that first occurs.
func (m decodedMap) expect(t *testing.T, origins map[string]string) {
	t.Helper()
	for wgsl, want := range origins {
		line := slices.IndexFunc(m.lines, func(line string) bool { return strings.Contains(line, wgsl) })
		if line < 0 {
			t.Errorf("there is no %q in\n%s", wgsl, strings.Join(m.lines, "\n"))
		} else if got := m.origins[line][strings.Index(m.lines[line], wgsl)]; !strings.HasPrefix(got, want) {
			t.Errorf("%q in %q leads to %q, want %q", wgsl, m.lines[line], got, want)
		}
	}
}

func (m decodedMap) expectAllMapped(t *testing.T) {
	t.Helper()
	for i, line := range m.lines {
		isDirective := strings.HasPrefix(line, "enable ") || strings.HasPrefix(line, "diagnostic(")
		if line != "" && !isDirective && m.origins[i][len(line)-len(strings.TrimLeft(line, " "))] == "" {
			t.Errorf("%q leads nowhere", line)
		}
	}
}

func TestSourceMapOfHLSL(t *testing.T) {
	source := testkit.Read(t, "testdata/sourcemap/main.hlsl")
	result := lowerMapped(t, source, Options{Emit: "wgsl", Filename: "main.hlsl"})
	m := decodeMap(t, result)
	m.expectAllMapped(t)
	m.expect(t, map[string]string{
		"var<uniform> Settings": "main.hlsl:4: Settings",
		"var Heights":           "main.hlsl:5: Heights;",
		"var Linear":            "main.hlsl:6: Linear;",
		"> Results":             "main.hlsl:7: Results;",
		"@compute":              "main.hlsl:11: main(",
		"fn main":               "main.hlsl:11: main(",
		"textureSampleLevel":    "main.hlsl:12: SampleLevel(",
		"loop {":                "main.hlsl:13: for (",
		"load_Results(v3) <":    "main.hlsl:14: ",
		"inverseSqrt":           "lib/light.hlsli:2: rsqrt(",
		"sum + ":                "main.hlsl:16: += falloff",
		"exp2":                  "main.hlsl:18: exp2(",
		"cos(":                  "main.hlsl:19: WOBBLE(",
		"saturate":              "main.hlsl:20: smoothstep(",
		"switch":                "main.hlsl:21: switch (",
		"floor":                 "main.hlsl:23: floor(",
		"left = false":          "main.hlsl:27: while (",
	})
	if at := slices.Index(result.SourceMap.Sources, "main.hlsl"); result.SourceMap.SourcesContent[at] != string(source) {
		t.Errorf("the map holds %q", result.SourceMap.SourcesContent)
	}
}

func TestLoopsAndBranchesKeepTheirLines(t *testing.T) {
	source := testkit.Read(t, "testdata/sourcemap/main.hlsl")
	withoutBarrier := bytes.Replace(source, []byte("GroupMemoryBarrierWithGroupSync();"), nil, 1)
	for _, input := range [][]byte{source, withoutBarrier} {
		m := decodeMap(t, lowerMapped(t, input, Options{Emit: "wgsl", Filename: "main.hlsl"}))
		var loops []string
		for i, line := range m.lines {
			if strings.HasSuffix(line, "loop {") {
				loops = append(loops, m.origins[i][len(line)-1][:len("main.hlsl:13")])
			}
		}
		if !slices.Equal(loops, []string{"main.hlsl:13", "main.hlsl:27"}) {
			t.Errorf("the loops lead to %q", loops)
		}
	}
}

func TestSourceMapHonoursLineDirectives(t *testing.T) {
	const source = `#line 7 "graph.node"
RWStructuredBuffer<float> Results;
#include "lib/light.hlsli"
[numthreads(1, 1, 1)] void main() {
#line 500
    Results[0] = falloff(Results[1]);
}`
	result := lowerMapped(t, []byte(source), Options{Emit: "wgsl", Filename: "made.hlsl"})
	decodeMap(t, result).expect(t, map[string]string{
		"> Results": "graph.node:7: ", "store_Results(0u": "graph.node:500: ", "inverseSqrt": "lib/light.hlsli:2: rsqrt(",
	})
	// The text that was read is not that of graph.node.
	if got := result.SourceMap; !slices.Equal(got.Sources, []string{"lib/light.hlsli", "graph.node"}) || len(got.SourcesContent) != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestSourceMapOfOddText(t *testing.T) {
	const code = "RWStructuredBuffer<float> R;\r\n[numthreads(1, 1, 1)] void main() { /* %s */ R[0] = sqrt(R[1]); }"
	for _, source := range []string{fmt.Sprintf(code, "caf\xE9 \xE2\x82"), "\uFEFF" + fmt.Sprintf(code, "😀😀")} {
		m := decodeMap(t, lowerMapped(t, []byte(source), Options{Emit: "wgsl"}))
		m.expect(t, map[string]string{"> R": "<source>:1: R;", "sqrt": "<source>:2: sqrt("})
	}
}

func TestLinkedStagesHaveSourceMaps(t *testing.T) {
	shaders := []Shader{{Input: testkit.Read(t, "../examples/shaders/mesh.hlsl")}}
	linked, err := Link(t.Context(), shaders, Options{Emit: "wgsl", Filename: "mesh.hlsl", SourceMap: true})
	if err != nil {
		t.Fatal(err)
	}
	for _, stage := range []*Result{linked.Vertex, linked.Pixel} {
		m := decodeMap(t, stage)
		m.expectAllMapped(t)
		name := stage.Entries[0].Name
		header := slices.IndexFunc(m.lines, func(line string) bool { return strings.HasPrefix(line, "fn "+name) })
		if got := m.origins[header][0]; !strings.Contains(got, ": "+name+"(") {
			t.Errorf("%s leads to %q", name, got)
		}
	}
}

// lineBefore returns "file:line" of the OpLine that holds for the first instruction that has some text.
func lineBefore(listing, instruction string) string {
	before, _, _ := strings.Cut(listing, instruction)
	marks := regexp.MustCompile(`OpLine (%\d+) (\d+)|OpNoLine|OpLabel`).FindAllStringSubmatch(before, -1)
	if len(marks) == 0 || marks[len(marks)-1][1] == "" {
		return ""
	}
	last := marks[len(marks)-1]
	return regexp.MustCompile(last[1] + ` = OpString "(.*)"`).FindStringSubmatch(listing)[1] + ":" + last[2]
}

func TestLinesOfSPIRV(t *testing.T) {
	source := testkit.Read(t, "testdata/sourcemap/main.hlsl")
	for _, version := range []string{"1.1", "1.3"} {
		result := lowerMapped(t, source, Options{Emit: "spirv", Filename: "main.hlsl", VulkanVersion: version})
		vulkan.Validate(t, result.Binary, "vulkan"+version, result.Features)
		listing := string(testkit.Run(t, result.Binary, "spirv-dis", "-"))
		for instruction, want := range map[string]string{
			"%Heights = OpVariable": "main.hlsl:5", "= OpFunction ": "main.hlsl:11", "OpImageSampleExplicitLod": "main.hlsl:12",
			"OpLoopMerge": "main.hlsl:13", " InverseSqrt ": "lib/light.hlsli:2", " Cos ": "main.hlsl:19", "OpSwitch": "main.hlsl:21",
			"OpControlBarrier": "main.hlsl:29",
		} {
			if got := lineBefore(listing, instruction); got != want {
				t.Errorf("%s has the line %q, want %s", instruction, got, want)
			}
		}
		if misplaced := regexp.MustCompile(`Merge .*\n *OpLine|OpLine .*\n.*(OpPhi|OpLine)`).FindString(listing); misplaced != "" {
			t.Errorf("a line is out of place: %s", misplaced)
		}
		if !strings.Contains(listing, "return rsqrt(distance);") {
			t.Error("the module lacks the text of the include")
		}
	}
}

func TestLongSourceInSPIRV(t *testing.T) {
	const letters = 200_000
	source := "//" + strings.Repeat("€", letters) + "\nRWBuffer<float> R; [numthreads(1, 1, 1)] void main() { R[0] = 1; }"
	result := lowerMapped(t, []byte(source), Options{Emit: "spirv"})
	vulkan.Validate(t, result.Binary, "vulkan1.3", result.Features)
	listing := string(testkit.Run(t, result.Binary, "spirv-dis", "-"))
	if strings.Count(listing, "€") != letters || strings.Count(listing, "OpSourceContinued") != 2 {
		t.Errorf("the module has %d of %d letters", strings.Count(listing, "€"), letters)
	}
}

func TestLinesFromDebugInfo(t *testing.T) {
	t.Chdir("testdata/origin")
	for _, input := range []string{"double.dxil", "included.dxil", "double.bc", "included.bc"} {
		binary := testkit.Read(t, input)
		marker, extension, _ := strings.Cut(input, ".")
		forms := [][]byte{binary}
		if extension == "bc" {
			forms = append(forms, disassembled(t, binary))
		}
		for _, form := range forms {
			result := lowerMapped(t, form, Options{Emit: "spirv", VulkanVersion: "1.1"})
			vulkan.Validate(t, result.Binary, "vulkan1.1", result.Features)
			listing := string(testkit.Run(t, result.Binary, "spirv-dis", "-"))
			if got, want := lineBefore(listing, "OpFMul %double"), markedLine(t, marker); got != want {
				t.Errorf("%s: the product has the line %q, want %s", input, got, want)
			}
			if !strings.Contains(listing, "// here: "+marker+"\n") {
				t.Errorf("%s: the module lacks the text", input)
			}
		}
	}
}

func TestSourceMapOfContainer(t *testing.T) {
	result := lowerMapped(t, testkit.Read(t, "testdata/origin/variable.dxil"), Options{Emit: "wgsl"})
	m := decodeMap(t, result)
	m.expectAllMapped(t)
	t.Chdir("testdata/origin")
	m.expect(t, map[string]string{
		"var<workgroup>": markedLine(t, "variable") + ": groupshared", "@group(0)": "errors.hlsl:8: RWStructuredBuffer",
	})
}

// debugIR has a column behind a letter of two bytes, and a file with its folder and its text.
const debugIR = `target triple = "TRIPLE"
@shared = addrspace(3) global float undef
define ENTRY !dbg !2 {
  %x = load float, ptr addrspace(3) @shared, !dbg !3
  %y = fmul float %x, %x, !dbg !3
  store float %y, ptr addrspace(3) @shared, !dbg !3
  ret void
}
!llvm.dbg.cu = !{!0}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1)
!1 = !DIFile(filename: "a.hlsl", directory: "/project", source: "void main() {\0A/*\C3\A9*/ x *= x;\0A}")
!2 = distinct !DISubprogram(name: "main", file: !1, line: 1, unit: !0)
!3 = !DILocation(line: 2, column: 8, scope: !2)
`

func TestSourceMapOfEmbeddedText(t *testing.T) {
	input := strings.NewReplacer(
		"TRIPLE", "spirv-unknown-vulkan1.3-compute", "ENTRY", `void @main() "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute"`,
	).Replace(debugIR)
	m := decodeMap(t, lowerMapped(t, []byte(input), Options{Emit: "wgsl"}))
	m.expect(t, map[string]string{"fn main": "/project/a.hlsl:1: void main", " * ": "/project/a.hlsl:2: x *= x;"})

	// Debug info may point past the text that it embeds.
	for _, place := range []string{"line: 2, column: 900", "line: 900, column: 8", "line: 2, column: 4"} {
		outside := strings.Replace(input, "line: 2, column: 8", place, 1)
		if result := lowerMapped(t, []byte(outside), Options{Emit: "wgsl"}); result.SourceMap == nil {
			t.Errorf("%s gives no map", place)
		}
	}
}

func TestLinesOfKernel(t *testing.T) {
	input := strings.NewReplacer("TRIPLE", "spirv64-unknown-unknown", "ENTRY", "spir_kernel void @square()").Replace(debugIR)
	result := lowerMapped(t, []byte(input), Options{Emit: "spirv"})
	testkit.Run(t, result.Binary, "spirv-val", "-")
	if got := lineBefore(string(testkit.Run(t, result.Binary, "spirv-dis", "-")), "OpFMul"); got != "/project/a.hlsl:2" {
		t.Errorf("the product has the line %q", got)
	}
}

func TestInputWithoutLinesGetsAWarning(t *testing.T) {
	for _, emit := range []string{"wgsl", "spirv"} {
		result := lowerMapped(t, testkit.Read(t, "../examples/shaders/mesh.ps.dxil"), Options{Emit: emit})
		if result.SourceMap != nil || len(result.Diagnostics) != 1 || !strings.Contains(result.Diagnostics[0].Message, "dxc -Zi") {
			t.Errorf("%s: got %v and %v", emit, result.SourceMap, result.Diagnostics)
		}
	}
}

// All statements stand in one long line that is not ASCII, at the end of a long chain of macros or behind it.
func BenchmarkSourceMapOfOneLongLine(b *testing.B) {
	const count = 10_000
	statements := strings.Repeat("R[0] = R[1]; /* "+strings.Repeat("é", 100)+" */ ", count)
	var source strings.Builder
	fmt.Fprintf(&source, "#define M0 %s\n", statements)
	for i := range count {
		fmt.Fprintf(&source, "#define M%d M%d\n", i+1, i)
	}
	fmt.Fprintf(&source, "RWStructuredBuffer<float> R; [numthreads(1, 1, 1)] void main() { M%d %s }", count, statements)
	for _, emit := range []string{"wgsl", "spirv"} {
		for _, isMapped := range []bool{false, true} {
			b.Run(fmt.Sprintf("%s/mapped=%v", emit, isMapped), func(b *testing.B) {
				options := Options{Emit: emit, Filename: "a.hlsl", SourceMap: isMapped}
				for b.Loop() {
					if _, err := Lower(b.Context(), []byte(source.String()), options); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

func TestStepsOfATraceHaveMaps(t *testing.T) {
	source := testkit.Read(t, "testdata/sourcemap/main.hlsl")
	trace := lowerMapped(t, source, Options{Emit: "wgsl", Filename: "main.hlsl", Trace: true}).Trace
	for _, step := range trace {
		if (step.SourceMap != nil) != step.Changed {
			t.Fatalf("after %s the map is %v", step.Pass, step.SourceMap)
		}
		if step.Changed {
			decodeMap(t, &Result{WGSL: step.IR, SourceMap: step.SourceMap}).expect(t, map[string]string{
				"define void @main": "main.hlsl:11:", "float @llvm.floor": "main.hlsl:23:", "  ret void": "main.hlsl:",
			})
		}
	}
}
