package passes

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/format/irtext"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/testkit"
)

var compileOrigins = flag.Bool("compile-origins", false, "compile the inputs in testdata/origin again, with DXC and HLSL_HEADERS")

const (
	forDirectX = "-triple dxil-unknown-shadermodel6.6-compute "
	forVulkan  = "-triple spirv1.6-unknown-vulkan1.3-compute "
)

// originCases are errors in testdata/origin/errors.hlsl. The start of an input's name is the macro that picks the error,
// and the comment that marks its line. DXC makes those that end in .dxil, and clang 23 the others.
var originCases = []struct{ input, flags, emit, message string }{
	{"double.dxil", "-O3", "wgsl", "lacks double"},
	{"double.bc", forVulkan + "-O3", "wgsl", "lacks double"},
	{"included.dxil", "-Od -Qembed_debug", "wgsl", "lacks double"},
	{"included.bc", forDirectX + "-O0", "wgsl", "lacks double"},
	{"unbounded.dxil", "-O3 -Qembed_debug", "wgsl", "unbounded array"},
	{"far_space.bc", forVulkan + "-O0", "wgsl", "would be at group 7"},
	{"ray_query.dxil", "-Od", "wgsl", ""},
	{"derivative.dxil", "-O3 -Qembed_debug", "wgsl", "lacks derivatives"},
	{"derivative.bc", forVulkan + "-O0 -DWIDTH=3", "spirv", "even width"},
	{"texture_atomic.dxil", "-Od -Qembed_debug", "wgsl", "atomics on texels"},
	{"function.dxil", "-O3 -Qembed_debug", "wgsl", "whole waves"},
	{"variable.dxil", "-O3 -Qembed_debug", "spirv", "is groupshared"},
	// clang's debug info leaves out a groupshared variable.
	{"first_use.bc", forDirectX + "-O3", "dxil", "bytes of groupshared memory"},
}

func TestErrorsGiveTheLineOfHLSL(t *testing.T) {
	t.Chdir("testdata/origin")
	// DXC itself refuses the variables that a target would.
	addPass(t, "refuse-groupshared", func(c *pass.Context) {
		for _, g := range c.Module.Globals() {
			if g.Type.AddrSpace == ir.GroupSharedSpace {
				ir.Failf(&g.Value, "this is groupshared")
			}
		}
	})
	for _, test := range originCases {
		marker := strings.TrimSuffix(test.input, filepath.Ext(test.input))
		if *compileOrigins {
			compileWithDebugInfo(t, test.input, strings.Fields(test.flags+" -D"+strings.ToUpper(marker)))
		}
		binary := testkit.Read(t, test.input)
		forms := map[string][]byte{test.input: binary}
		if filepath.Ext(test.input) == ".bc" {
			forms[test.input+" as text"] = disassembled(t, binary)
		}
		for name, input := range forms {
			t.Run(name, func(t *testing.T) {
				options := Options{Emit: test.emit}
				if marker == "variable" {
					options.Passes = []string{"refuse-groupshared"}
				}
				_, err := Lower(t.Context(), input, options)
				got, want := lastDiagnostic(t, err), markedLine(t, marker)
				if !strings.HasPrefix(strings.TrimPrefix(got.Origin, "./")+":", want+":") || !strings.Contains(got.Message, test.message) {
					t.Errorf("got %v, want %q from %s", got, test.message, want)
				}
			})
		}
	}
}

func compileWithDebugInfo(t *testing.T, output string, flags []string) {
	if filepath.Ext(output) == ".dxil" {
		testkit.Run(t, nil, os.Getenv("DXC"), append(flags, "-T", "cs_6_6", "-Zi", "errors.hlsl", "-Fo", output)...)
		return
	}
	headers := os.Getenv("HLSL_HEADERS")
	testkit.Run(t, nil, "clang-23", slices.Concat([]string{
		"-cc1", "-x", "hlsl", "-hlsl-entry", "main", "-finclude-default-header", "-internal-isystem", headers, "-w", "-fno-ident",
		"-debug-info-kind=limited", "-dwarf-version=4", "-fdebug-compilation-dir=.", "-fdebug-prefix-map=" + headers + "=include",
		"-emit-llvm-bc", "errors.hlsl", "-o", output,
	}, flags)...)
}

func disassembled(t *testing.T, binary []byte) []byte {
	result, err := Lower(t.Context(), binary, Options{Passes: []string{"verify"}})
	if err != nil {
		t.Fatal(err)
	}
	return []byte(result.IR)
}

// markedLine returns "file:line" of the comment "here: marker".
func markedLine(t *testing.T, marker string) string {
	for _, file := range []string{"errors.hlsl", "helpers.h"} {
		before, _, found := bytes.Cut(testkit.Read(t, file), []byte("// here: "+marker+"\n"))
		if found {
			return fmt.Sprintf("%s:%d", file, 1+bytes.Count(before, []byte("\n")))
		}
	}
	t.Fatalf("no line is marked %s", marker)
	return ""
}

func TestPipedSourceHasLines(t *testing.T) {
	text := disassembled(t, testkit.Read(t, "testdata/origin/double.bc"))
	_, err := Lower(t.Context(), bytes.ReplaceAll(text, []byte("errors.hlsl"), []byte("<stdin>")), Options{Emit: "wgsl"})
	got := lastDiagnostic(t, err)
	if !strings.HasPrefix(got.Origin, "<stdin>:") {
		t.Errorf("got %v", got)
	}
}

func TestDebugInfoIsReadOnlyForAMessage(t *testing.T) {
	for _, name := range []string{"double.dxil", "double.bc"} {
		input := testkit.Read(t, "testdata/origin/"+name)
		l := lowering{call: newCall(t.Context(), name, Limits{}), options: Options{Emit: "spirv"}}
		addPass(t, "watch-"+name, func(*pass.Context) {
			l.origins.read = func() *debugInfo {
				t.Errorf("%s: the debug info is read", name)
				return nil
			}
		})
		l.options.Passes = []string{"watch-" + name}
		err := l.guard(func() { l.run(input) })
		if err != nil {
			t.Error(err)
		}
	}
}

// TestValuesKeepTheirLines looks at the module after each pass of each pipeline that takes an input.
func TestValuesKeepTheirLines(t *testing.T) {
	var current *lowering
	losses := map[string]string{}
	note := func(name, loss string) {
		if loss != "" && losses[name] == "" {
			losses[name] = fmt.Sprintf("%s to %s: %s", current.filename, current.options.Emit, loss)
		}
	}
	original := slices.Clone(table)
	t.Cleanup(func() { copy(table, original) })
	for i, p := range original {
		table[i].Run = func(c *pass.Context) {
			// A loss is the fault of the first pass that shows it.
			wasWhole := findLoss(current.call) == ""
			p.Run(c)
			if wasWhole {
				note(p.Name, findLoss(current.call))
			}
		}
	}
	for _, path := range auditedInputs(t) {
		input := testkit.Read(t, path)
		reader := newCall(t.Context(), path, Limits{})
		current = &lowering{call: reader}
		err := reader.guard(func() {
			reader.read(input)
			note("reading", findLoss(reader))
		})
		if err != nil {
			continue
		}
		for _, emit := range []string{"dxil", "spirv", "wgsl"} {
			current = &lowering{call: newCall(t.Context(), path, Limits{}), options: Options{Emit: emit}}
			if emit == "dxil" || filepath.Base(path) == "dx.ll" {
				current.options.Signature = &Signature{Guess: true}
			}
			// Many inputs suit only some targets.
			err := current.guard(func() { current.run(input) })
			if errors.Is(err, ErrInternal) {
				t.Errorf("%s to %s: %v", path, emit, err)
			}
		}
	}
	for name, loss := range losses {
		t.Errorf("after %s, %s", name, loss)
	}
}

// findLoss describes the first value that a message could not place, or gives "".
func findLoss(c *call) string {
	hasDebugInfo := false
	isLost := func(v *ir.Value) bool {
		pos := v.SourcePos()
		if v.IsInstruction() || v.Op == ir.OpBlock {
			pos = v.Pos
		}
		return pos.Line == 0 || hasDebugInfo && c.origins.describe(pos) == ""
	}
	for _, g := range c.Module.Globals() {
		if isUsedByCode(&g.Value) && g.SourcePos().Line == 0 {
			return "@" + g.Name + " has no line"
		}
	}
	for _, f := range c.Module.Definitions() {
		// Debug info may have no line at all for a function, such as one of the compiler's that nothing calls.
		hasDebugInfo = c.origins.describe(f.Pos) != ""
		if isLost(&f.Value) || slices.ContainsFunc(f.Params, isLost) {
			return "@" + f.Name + " has no line"
		}
		for block := range f.Blocks() {
			if isLost(&block.Value) {
				return "a block of @" + f.Name + " has no line"
			}
			for v := range block.Instructions() {
				if !v.IntrinsicID().Has(intrinsic.Debug) && isLost(v) {
					return irtext.Instruction(v) + " in @" + f.Name + " has no line"
				}
			}
		}
	}
	return ""
}

func isUsedByCode(v *ir.Value) bool {
	return slices.ContainsFunc(v.Users(), func(user *ir.Value) bool {
		return user.IsInstruction() || user.IsConstantExpr() && isUsedByCode(user)
	})
}

// auditedInputs lists the project's own inputs, and a sample of those in ../shared if that is there.
func auditedInputs(t *testing.T) (paths []string) {
	err := filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		if slices.Contains([]string{".ll", ".bc", ".dxil"}, filepath.Ext(path)) {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, sample := range []struct {
		pattern string
		stride  int
	}{
		{"suite/*/dxc.dxil", 7}, {"suite/*/dx.ll", 11}, {"suite/*/vk.ll", 11},
		{"corpus/hlsl-debug/*/*.ll", 2}, {"corpus/opencl/*/*.ll", 5}, {"faults/zi-no-lines/*.dxil", 1},
	} {
		found, _ := filepath.Glob(filepath.Join(testkit.Root(t), "..", "shared", sample.pattern))
		for i := 0; i < len(found); i += sample.stride {
			paths = append(paths, found[i])
		}
	}
	return paths
}
