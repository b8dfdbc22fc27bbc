package passes_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/testkit"
	"github.com/gpulower/gpulower/passes"
)

const stateKey = "gpulower.state"

func mustLower(t *testing.T, input []byte, options passes.Options) *passes.Result {
	t.Helper()
	result, err := passes.Lower(t.Context(), input, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// outcome is what a user takes from a result: the code and the reflection.
func outcome(result *passes.Result) string {
	kept := *result
	kept.IR, kept.Pipeline, kept.Trace, kept.Diagnostics = "", "", nil, nil
	// An argument's line is one of the file that was read.
	kept.Arguments = slices.Clone(kept.Arguments)
	for i := range kept.Arguments {
		kept.Arguments[i].Line = 0
	}
	text, _ := json.MarshalIndent(kept, "", " ")
	if result.IR == "" {
		return string(text)
	}
	// Text is compared up to its state, which tells the passes that have run.
	code, _, _ := strings.Cut(result.IR, "\n!")
	return code + string(text)
}

func wantSame(t *testing.T, what string, got, want *passes.Result) {
	t.Helper()
	gotLines, wantLines := strings.Split(outcome(got)+"\n", "\n"), strings.Split(outcome(want)+"\n", "\n")
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] {
			t.Fatalf("%s, line %d of the result is\n%.2000s\nand should be\n%.2000s", what, i+1, gotLines[i], wantLines[i])
		}
	}
}

// resumeEachStep lowers the IR of each step of a trace, and demands the result of the whole pipeline.
func resumeEachStep(t *testing.T, whole *passes.Result, options passes.Options) {
	t.Helper()
	for i, step := range whole.Trace {
		if !step.Changed {
			continue
		}
		resumed, err := passes.Lower(t.Context(), []byte(step.IR), options)
		if err != nil {
			t.Fatalf("after step %d, %s: %v", i, step.Pass, err)
		}
		wantSame(t, fmt.Sprintf("after step %d, %s", i, step.Pass), resumed, whole)
	}
}

// resumeAll tries each file in each format that it can be lowered to, and returns the pipelines that ran.
func resumeAll(t *testing.T, paths []string) map[string]bool {
	ran := map[string]bool{}
	for _, path := range paths {
		input := testkit.Read(t, path)
		for _, emit := range []string{"ll", "dxil", "spirv", "wgsl"} {
			options := passes.Options{Emit: emit, Signature: &passes.Signature{Guess: true}, Trace: true}
			whole, err := passes.Lower(t.Context(), input, options)
			hasOnlyText := err == nil && whole.Pipeline == "intel"
			if err != nil || emit == "ll" && !hasOnlyText {
				continue
			}
			ran[whole.Pipeline] = true
			options.Trace = false
			t.Run(path+"/"+emit, func(t *testing.T) { resumeEachStep(t, whole, options) })
		}
	}
	return ran
}

func TestEveryPipelineResumesAfterEachPass(t *testing.T) {
	var paths []string
	for _, pattern := range []string{
		"testdata/dxil/*.dxil", "internal/*/testdata/*.dxil", "internal/*/testdata/*.??.ll", "internal/front/dxil/raise/testdata/*.dxil",
		"internal/back/wgsl/testdata/*", "internal/back/opencl/testdata/*.ll", "../internal/exec/testdata/run/*.ll",
		"internal/logical/testdata/*.hlsl", "../examples/shaders/*", "../npm/playground/examples/*",
	} {
		matches, _ := filepath.Glob(pattern)
		paths = append(paths, matches...)
	}
	finished := mustLower(t, testkit.Read(t, forDirectX), passes.Options{Passes: []string{"dce"}, Emit: "dxil"})
	listing := mustLower(t, finished.Binary, passes.Options{})
	paths = append(paths, testkit.TempFile(t, "finished.ll", []byte(listing.IR)))
	ran := resumeAll(t, paths)
	for _, pipeline := range passes.Pipelines() {
		if !ran[pipeline.Name] {
			t.Errorf("no input took the pipeline %s", pipeline.Name)
		}
	}
}

func TestTheCorpusResumesAfterEachPass(t *testing.T) {
	const stride = 23
	var paths []string
	for _, pattern := range []string{"../suite/*/*.ll", "../suite/*/dxc.dxil", "hlsl*/*/*.ll", "intel/*/before.ll", "opencl/*/*.ll"} {
		for i, path := range testkit.Corpus(t, pattern) {
			if i%stride == 0 {
				paths = append(paths, path)
			}
		}
	}
	resumeAll(t, paths)
}

// stepOf returns the IR after the first run of a pass that changed it.
func stepOf(t *testing.T, result *passes.Result, name string) []byte {
	t.Helper()
	for _, step := range result.Trace {
		if step.Pass == name && step.Changed {
			return []byte(step.IR)
		}
	}
	t.Fatalf("%s changed nothing", name)
	return nil
}

const (
	heaps      = "testdata/dxil/heaps.dxil"
	shapes     = "testdata/dxil/shapes.dxil"
	forDirectX = "../examples/shaders/tint.dx.ll"
)

func TestIRGoesOnInAnotherPipelineThatStartsAlike(t *testing.T) {
	for _, path := range []string{forDirectX, "../examples/shaders/tint.vk.ll", "testdata/dxil/defined.dxil"} {
		var results []*passes.Result
		formats := []string{"spirv", "wgsl", "dxil"}
		if path != forDirectX {
			formats = formats[:2]
		}
		for _, emit := range formats {
			results = append(results, mustLower(t, testkit.Read(t, path), passes.Options{Emit: emit, Trace: true}))
		}
		for _, first := range results {
			for i, second := range results {
				shared := 0
				for shared < min(len(first.Trace), len(second.Trace)) && first.Trace[shared].Pass == second.Trace[shared].Pass {
					shared++
				}
				mixed := *second
				mixed.Trace = first.Trace[:shared]
				resumeEachStep(t, &mixed, passes.Options{Emit: formats[i]})
			}
		}
	}
}

func TestTheFirstPassesOfAPipelineResumeWhenNamed(t *testing.T) {
	for _, path := range []string{forDirectX, "../examples/shaders/tint.vk.ll", "../examples/shaders/mesh.ps.dxil"} {
		input := testkit.Read(t, path)
		for _, emit := range []string{"spirv", "wgsl"} {
			whole := mustLower(t, input, passes.Options{Emit: emit})
			at := slices.IndexFunc(passes.Pipelines(), func(p passes.Pipeline) bool { return p.Name == whole.Pipeline })
			names := passes.Pipelines()[at].Passes
			for i, name := range names {
				printed := mustLower(t, input, passes.Options{Passes: names[:i+1]})
				wantSame(t, path+" after "+name, mustLower(t, []byte(printed.IR), passes.Options{Emit: emit}), whole)
			}
		}
	}
}

func TestANamedPassKeepsItsOwnTurnInThePipeline(t *testing.T) {
	input := testkit.Read(t, forDirectX)
	named := mustLower(t, input, passes.Options{Emit: "spirv", Passes: []string{"expand-counters", "place-bindings"}})
	wantSame(t, "with passes named", named, mustLower(t, input, passes.Options{Emit: "spirv"}))
}

func TestRaisingAloneLeavesIRForBothTargets(t *testing.T) {
	input := testkit.Read(t, "testdata/dxil/defined.dxil")
	raised := mustLower(t, input, passes.Options{Passes: []string{"dxil-raise"}})
	for _, emit := range []string{"spirv", "wgsl"} {
		options := passes.Options{Emit: emit}
		wantSame(t, "as "+emit, mustLower(t, []byte(raised.IR), options), mustLower(t, input, options))
	}
}

func TestOptionsMayChangeUntilAPassHasReadThem(t *testing.T) {
	input := testkit.Read(t, shapes)
	whole := mustLower(t, input, passes.Options{Emit: "spirv", Trace: true})
	shifted := passes.Options{Emit: "spirv", Bindings: passes.Bindings{Shift: map[string]int{"u": 40}}}
	resumed := mustLower(t, stepOf(t, whole, "dxil-raise"), shifted)
	wantSame(t, "with a shift", resumed, mustLower(t, input, shifted))
	if outcome(resumed) == outcome(whole) {
		t.Error("the shift changes nothing")
	}
	_, err := passes.Lower(t.Context(), stepOf(t, whole, "place-bindings"), shifted)
	if !errors.Is(err, passes.ErrUsage) || !strings.Contains(err.Error(), "with other options") {
		t.Errorf("got %v", err)
	}
}

func TestOptionsThatCannotMatterAreNoError(t *testing.T) {
	whole := mustLower(t, testkit.Read(t, forDirectX), passes.Options{Emit: "dxil", Trace: true})
	resumeEachStep(t, whole, passes.Options{Emit: "dxil", Signature: &passes.Signature{Guess: true}})
	shifted := passes.Options{Emit: "dxil", Bindings: passes.Bindings{Shift: map[string]int{"u": 40}}}
	wantSame(t, "from finished text", mustLower(t, stepOf(t, whole, "dxil-prepare"), shifted), whole)
}

func TestOptionsHoldInALaterCall(t *testing.T) {
	options := passes.Options{
		Bindings: passes.Bindings{Shift: map[string]int{"u": 40}}, WGSL: passes.WGSLOptions{HalfAsFloat: true, UncheckedBounds: true},
		Emit: "wgsl", Trace: true,
	}
	whole := mustLower(t, testkit.Read(t, "internal/logical/testdata/half-bits.dxil"), options)
	resumeEachStep(t, whole, passes.Options{Emit: "wgsl"})
}

func TestUpstreamsPassesPrintNoState(t *testing.T) {
	for path, names := range map[string][]string{
		forDirectX: {"verify", "dxil-cbuffer-access", "dxil-resource-access", "dxil-resource-implicit-binding"},
		"internal/logical/testdata/far-offsets.vk.ll": {"verify", "spirv-cbuffer-access", "spirv-legalize-implicit-binding"},
	} {
		for _, name := range names {
			result := mustLower(t, testkit.Read(t, path), passes.Options{Passes: []string{name}, Trace: true})
			if strings.Contains(fmt.Sprint(result.IR, result.Trace), stateKey) {
				t.Errorf("%s prints !%s", name, stateKey)
			}
		}
	}
}

func TestLLVMReadsTheState(t *testing.T) {
	whole := mustLower(t, testkit.Read(t, "internal/logical/testdata/far-offsets.vk.ll"), passes.Options{Emit: "wgsl", Trace: true})
	printed := stepOf(t, whole, "place-bindings")
	if !strings.Contains(string(printed), stateKey) {
		t.Fatalf("there is no state in\n%s", printed)
	}
	const clang = "clang-23"
	reprinted := testkit.Run(t, printed, clang, "-cc1", "-triple", "spirv1.6-unknown-vulkan1.3-compute", "-x", "ir", "-disable-llvm-passes",
		"-emit-llvm", "-o", "-")
	wantSame(t, "after clang", mustLower(t, reprinted, passes.Options{Emit: "wgsl"}), whole)
}

func TestMicrosoftsValidatorReadsFinishedText(t *testing.T) {
	dxv := os.Getenv("DXV")
	if dxv == "" {
		t.Skip("DXV does not name Microsoft's validator")
	}
	for _, path := range []string{shapes, forDirectX} {
		text := mustLower(t, testkit.Read(t, path), passes.Options{}).IR
		if !strings.Contains(text, stateKey) {
			t.Fatalf("there is no state in\n%s", text)
		}
		testkit.Run(t, nil, dxv, testkit.TempFile(t, "finished.ll", []byte(text)))
	}
}

func TestAMalformedStateIsRefused(t *testing.T) {
	raised := string(stepOf(t, mustLower(t, testkit.Read(t, shapes), passes.Options{Emit: "spirv", Trace: true}), "dxil-raise"))
	for _, edit := range []struct{ old, replacement, want string }{
		{`!"Entries"`, `!"Entrys"`, `malformed field "Entrys"`},
		{`!"Stage", !"`, `!"Stage", !"no`, `malformed field "Stage"`},
		{`!"ID", i32 2`, `!"ID", i32 1`, "malformed resource"},
		{`!"ID", i32 1`, `!"ID", !"1"`, `malformed field "ID"`},
		{`!"Done"`, `!"Options", !"{", !"Done"`, "malformed options"},
		{`!{!"` + stateKey + `"`, `!{i32 0`, "is malformed"},
	} {
		_, err := passes.Lower(t.Context(), []byte(strings.Replace(raised, edit.old, edit.replacement, 1)), passes.Options{Emit: "spirv"})
		if !errors.Is(err, passes.ErrInput) || !strings.Contains(err.Error(), edit.want) {
			t.Errorf("with %s, got %v, want %q", edit.replacement, err, edit.want)
		}
	}
}

// An edit may give any result or error, but for an internal one.
func TestAnEditedStateBreaksNoPass(t *testing.T) {
	const editsPerStep = 12
	random := rand.New(rand.NewPCG(24, 1))
	pair := regexp.MustCompile(`!"[A-Z]\w*", (i\d+ \w+|!"[^"]*"|ptr( addrspace\(\d+\))? @[\w.]+|!\{[^{}]*\})`)
	for _, path := range []string{
		heaps, shapes, "internal/logical/testdata/sample-centre.dxil", "internal/logical/testdata/gather-offset.vk.ll",
		"internal/logical/testdata/far-indices.dxil", forDirectX,
	} {
		for _, emit := range []string{"dxil", "spirv", "wgsl"} {
			whole, err := passes.Lower(t.Context(), testkit.Read(t, path), passes.Options{Emit: emit, Trace: true})
			if err != nil {
				continue
			}
			for _, step := range whole.Trace {
				pairs := pair.FindAllStringSubmatchIndex(step.IR, -1)
				for range min(editsPerStep, len(pairs)) {
					at, other := pairs[random.IntN(len(pairs))], pairs[random.IntN(len(pairs))]
					values := []string{step.IR[other[2]:other[3]], "i32 0", "i32 -1", "i32 7", "i32 2147483647", "i1 true", "!{}", `!""`}
					value := values[random.IntN(len(values))]
					edited := step.IR[:at[2]] + value + step.IR[at[3]:]
					_, err := passes.Lower(t.Context(), []byte(edited), passes.Options{Emit: emit})
					if errors.Is(err, passes.ErrInternal) {
						t.Errorf("%s to %s, after %s, with %s for %s: %v", path, emit, step.Pass, value, step.IR[at[0]:at[1]], err)
					}
				}
			}
		}
	}
}
