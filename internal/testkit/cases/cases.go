// Package cases runs the tests that are files. A case is an HLSL file in a package's testdata, with what the compilers made of it.
//
// Its first lines say how it is compiled, and its last comment is a JSON list of checks:
//
//	// dxil: -T cs_6_0      NAME.dxil, by DXC
//	// vs.dxil: -T vs_6_0   NAME.vs.dxil, the vertex shader of a draw
//	// vk.ll: compute -O3   NAME.vk.ll, by clang 23
//	// dx.ll: compute -O3   NAME.dx.ll, the same for DirectX
//	...
//	/* [{"job": {"resources": [...], "expect": [...]}}] */
//
// The source itself is an input too, with the flags of the first line. What the output has or lacks is not checked for it.
// A job runs in the executor after each pass, as SPIR-V on lavapipe and as WGSL on Dawn. A draw runs on Dawn alone.
// With -update, the snapshots NAME.wgsl are written again, and so is the compilers' output where DXC names
// Microsoft's compiler and HLSL_HEADERS the folder of clang's hlsl.h.
package cases

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/testkit"
	"github.com/gpulower/gpulower/internal/testkit/vulkan"
	"github.com/gpulower/gpulower/passes"
)

var update = flag.Bool("update", false, "write the snapshots and the compiled inputs again")

// check is one way to lower a case. Its maps are by target: "spirv" or "wgsl".
type check struct {
	Options passes.Options
	// Only limits the targets, among which "executor" counts.
	Only []string
	// Unlinked lowers the vertex shader without nextStage.
	Unlinked bool
	Job      json.RawMessage
	// Refused is part of the error that lowering gives. For "webgpu", it is that of running the job.
	Refused map[string]string
	// Has and Lacks are parts of the WGSL or the disassembly, or of the reflection as JSON.
	Has, Lacks map[string][]string
	// Snapshot keeps the WGSL of the first input beside the case.
	Snapshot bool
	// mayLiftRefusal is for source, which has facts that DXIL may have lost.
	mayLiftRefusal bool
}

func (c check) wants(target string) bool { return c.Only == nil || slices.Contains(c.Only, target) }

func (c check) isDispatch() bool { return c.Job != nil && !bytes.Contains(c.Job, []byte(`"draw"`)) }

func (c check) runsInExecutor() bool { return c.wants("executor") && c.isDispatch() }

// Run checks each case in the testdata of the calling package.
func Run(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.hlsl")
	if len(paths) == 0 {
		t.Fatal("there is no case in testdata")
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".hlsl"), func(t *testing.T) { runFile(t, path) })
	}
}

func runFile(t *testing.T, path string) {
	source, stem := testkit.Read(t, path), strings.TrimSuffix(path, "hlsl")
	decoder := json.NewDecoder(bytes.NewReader(source[bytes.LastIndex(source, []byte("/*"))+2:]))
	decoder.DisallowUnknownFields()
	var checks []check
	err := decoder.Decode(&checks)
	if err != nil || len(checks) == 0 {
		t.Fatalf("the last comment is no list of checks: %v", err)
	}
	var inputs []shaders
	var vertex, sourceVertex input
	for line := range strings.Lines(string(source)) {
		suffix, flags, _ := strings.Cut(strings.TrimPrefix(line, "// "), ": ")
		if !slices.Contains([]string{"dxil", "vs.dxil", "vk.ll", "dx.ll"}, suffix) {
			break
		}
		if *update {
			compile(t, path, stem+suffix, strings.Fields(flags))
		}
		switch suffix {
		case "vs.dxil":
			vertex, sourceVertex = input{path: stem + suffix}, sourceInput(path, flags)
		case "dxil":
			inputs = append(inputs, shaders{main: input{path: stem + suffix}}, shaders{main: sourceInput(path, flags)})
		default:
			inputs = append(inputs, shaders{main: input{path: stem + suffix}})
		}
	}
	if inputs == nil {
		t.Fatal("the first line does not say how to compile it")
	}
	for i, c := range checks {
		for _, s := range inputs {
			own := c
			s.vertex = vertex
			if s.main.isSource() {
				s.vertex, own.Has, own.Lacks, own.mayLiftRefusal = sourceVertex, nil, nil, true
			}
			t.Run(fmt.Sprintf("%d/%s", i, strings.TrimPrefix(s.main.path, stem)), func(t *testing.T) { own.run(t, s) })
			c.Snapshot = false
		}
	}
}

// shaders has a vertex shader only for a draw.
type shaders struct{ main, vertex input }

func compile(t *testing.T, source, output string, flags []string) {
	dxc, headers := os.Getenv("DXC"), os.Getenv("HLSL_HEADERS")
	if strings.HasSuffix(output, ".dxil") && dxc != "" {
		testkit.Run(t, nil, dxc, append(flags, source, "-Fo", output)...)
	} else if strings.HasSuffix(output, ".ll") && headers != "" {
		triple := "spirv1.6-unknown-vulkan1.3-"
		if strings.HasSuffix(output, ".dx.ll") {
			triple = "dxil-unknown-shadermodel6.6-"
		}
		testkit.Run(t, nil, "clang-23", append([]string{
			"-cc1", "-triple", triple + flags[0], "-x", "hlsl", "-hlsl-entry", "main", "-finclude-default-header",
			"-internal-isystem", headers, "-w", "-fno-ident", "-emit-llvm", source, "-o", output,
		}, flags[1:]...)...)
	}
}

func (c check) run(t *testing.T, s shaders) {
	if c.runsInExecutor() {
		options := passes.RunOptions{Filename: s.main.path, HLSL: s.main.hlsl}
		result, err := passes.Run(t.Context(), testkit.Read(t, s.main.path), c.Job, options)
		if err != nil {
			t.Fatal(err)
		}
		for _, mismatch := range result.Mismatches {
			t.Errorf("in the executor, %s", mismatch)
		}
	}
	if stages := c.lower(t, "spirv", s); stages != nil && c.isDispatch() {
		OnLavapipe(t, stages[0], c.Job)
	}
	stages := c.lower(t, "wgsl", s)
	if stages == nil {
		return
	}
	if c.Snapshot {
		compareSnapshot(t, strings.TrimSuffix(strings.TrimSuffix(s.main.path, ".dxil"), ".vk.ll")+".wgsl", stages[0].WGSL)
	}
	refusal := OnDawn(t, stages, c.Job)
	if wanted := c.Refused["webgpu"]; (refusal == "") != (wanted == "") || !strings.Contains(refusal, wanted) {
		t.Errorf("on Dawn, the error is %q, and should be %q\n%s", refusal, wanted, stages[0].WGSL)
	}
}

// lower returns the shader, and then its vertex shader if it has one. It returns nil if there is nothing to run.
func (c check) lower(t *testing.T, target string, s shaders) (stages []*passes.Result) {
	if !c.wants(target) {
		return nil
	}
	options, text := c.Options, ""
	options.Emit, options.VerifyEach = target, true
	if c.runsInExecutor() {
		options.Check = string(c.Job)
	}
	for _, stage := range slices.DeleteFunc([]input{s.main, s.vertex}, func(stage input) bool { return stage.path == "" }) {
		options.Filename, options.HLSL = stage.path, stage.hlsl
		result, err := passes.Lower(t.Context(), testkit.Read(t, stage.path), options)
		if err != nil && c.Refused[target] != "" && strings.Contains(err.Error(), c.Refused[target]) {
			return nil
		} else if err != nil {
			t.Fatalf("to %s: %v", target, err)
		}
		if !c.Unlinked {
			options.NextStage = &result.Entries[0]
		}
		stages, text = append(stages, result), text+describe(t, result)
	}
	if c.Refused[target] != "" && !c.mayLiftRefusal {
		t.Errorf("%s is not refused with %q", target, c.Refused[target])
	}
	for _, part := range c.Has[target] {
		if !strings.Contains(text, part) {
			t.Errorf("%s lacks %s:\n%s", target, part, text)
		}
	}
	for _, part := range c.Lacks[target] {
		if strings.Contains(text, part) {
			t.Errorf("%s has %s:\n%s", target, part, text)
		}
	}
	return stages
}

// describe gives the code, which it validates if it is SPIR-V, and the reflection with ' for ".
func describe(t *testing.T, result *passes.Result) string {
	code := result.WGSL
	if result.Binary != nil {
		vulkan.Validate(t, result.Binary, "vulkan1.3", result.Features)
		code = string(testkit.Run(t, result.Binary, "spirv-dis", "-"))
	}
	reflection, _ := json.Marshal([]any{result.Entries, result.Resources, result.Features})
	return code + strings.ReplaceAll(string(reflection), `"`, "'")
}

func compareSnapshot(t *testing.T, path, text string) {
	if *update {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if string(testkit.Read(t, path)) != text {
		t.Errorf("the WGSL is no longer that of %s; if that is right, run the test with -update\n%s", path, text)
	}
}
