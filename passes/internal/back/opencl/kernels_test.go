package opencl_test

import (
	"bytes"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/testkit"
	"github.com/gpulower/gpulower/passes"
)

// write returns the SPIR-V of a module, which spirv-val must accept.
func write(t *testing.T, input []byte, names ...string) []byte {
	t.Helper()
	result, err := passes.Lower(t.Context(), input, passes.Options{Emit: "spirv", Passes: names, VerifyEach: true})
	if err != nil {
		t.Fatal(err)
	}
	testkit.Run(t, result.Binary, "spirv-val", "-")
	return result.Binary
}

func compile(t *testing.T, source []byte, triple string, flags ...string) []byte {
	t.Helper()
	return testkit.Run(t, source, "clang-22", append([]string{
		"-cc1", "-triple", triple, "-x", "cl", "-cl-std=CL2.0", "-Itestdata",
		"-finclude-default-header", "-fdeclare-opencl-builtins", "-w", "-emit-llvm", "-o", "-",
	}, flags...)...)
}

func compileForIntel(t *testing.T, binary []byte) {
	t.Helper()
	// This device has doubles.
	testkit.Run(t, nil, "ocloc", "compile", "-q", "-spirv_input", "-device", "skl", "-file", testkit.TempFile(t, "k.spv", binary),
		"-out_dir", t.TempDir())
}

// pocl runs kernels on the CPU, through testdata/run.c.
type pocl struct {
	runner, cache string
	kernels       []string
}

func newPoCL(t *testing.T, kernels ...string) pocl {
	t.Helper()
	if testing.Short() {
		t.Skip("runs PoCL")
	}
	testkit.Need(t, "llvm-spirv-15")
	p := pocl{filepath.Join(t.TempDir(), "run"), t.TempDir(), kernels}
	testkit.Run(t, nil, "clang-22", "testdata/run.c", "-l:libOpenCL.so.1", "-o", p.runner)
	return p
}

func (p pocl) run(t *testing.T, name string, program []byte) string {
	t.Helper()
	command := []string{"POCL_CACHE_DIR=" + p.cache, "OCL_ICD_VENDORS=pocl.icd", p.runner, testkit.TempFile(t, name, program)}
	return string(testkit.Run(t, nil, "env", append(command, p.kernels...)...))
}

// runSPIRV goes through Khronos's translator, since Debian's PoCL reads only bitcode.
func (p pocl) runSPIRV(t *testing.T, binary []byte) string {
	t.Helper()
	return p.run(t, "k.bc", testkit.Run(t, nil, "llvm-spirv-15", "-r", testkit.TempFile(t, "k.spv", binary), "-o", "-"))
}

// compareResults wants equal lines, but for the last digits of floats: two compilers may fuse different operations.
func compareResults(t *testing.T, got, want string) {
	t.Helper()
	gotLines, wantLines := strings.Split(got, "\n"), strings.Split(want, "\n")
	kernel := ""
	for i := range min(len(gotLines), len(wantLines)) {
		if name, starts := strings.CutPrefix(wantLines[i], "== "); starts {
			kernel = name
		}
		if gotLines[i] != wantLines[i] && !closeFloats(gotLines[i], wantLines[i]) {
			t.Fatalf("%s: got %q, want %q", kernel, gotLines[i], wantLines[i])
		}
	}
	if len(gotLines) != len(wantLines) || want == "" {
		t.Fatalf("got %d results, want %d", len(gotLines)-1, len(wantLines)-1)
	}
}

func closeFloats(a, b string) bool {
	placeA, textA, _ := strings.Cut(a, " ")
	placeB, textB, _ := strings.Cut(b, " ")
	x, _ := strconv.ParseFloat(textA, 64)
	y, _ := strconv.ParseFloat(textB, 64)
	return placeA == placeB && strings.HasPrefix(a, "floats[") && math.Abs(x-y) <= 1e-6*max(1, math.Abs(y))
}

// kernels returns the source of each kernel, by the name of its function.
func kernels(t *testing.T) map[string][]byte {
	t.Helper()
	sources := map[string][]byte{}
	paths, _ := filepath.Glob("testdata/kernels/*.cl")
	for _, path := range paths {
		name := "test_" + strings.ReplaceAll(strings.TrimSuffix(filepath.Base(path), ".cl"), "-", "_")
		sources[name] = append([]byte("#include \"prelude.h\"\n"), testkit.Read(t, path)...)
	}
	if len(sources) < 20 {
		t.Fatalf("found only %d kernels", len(sources))
	}
	return sources
}

// TestKernelValues has PoCL run the kernels from their source and from our SPIR-V.
// They make one program, since the judges are slow to start.
func TestKernelValues(t *testing.T) {
	sources := kernels(t)
	judge := newPoCL(t, slices.Sorted(maps.Keys(sources))...)
	program := testkit.Read(t, "testdata/prelude.h")
	for _, name := range judge.kernels {
		program = append(program, bytes.SplitN(sources[name], []byte("\n"), 2)[1]...)
	}
	want := judge.run(t, "k.cl", program)
	for _, level := range []string{"-O0", "-O2"} {
		t.Run(level, func(t *testing.T) {
			t.Parallel()
			// PoCL's builtins take no generic pointers.
			binary := write(t, compile(t, program, "spirv64", level, "-cl-std=CL3.0", "-D__opencl_c_named_address_space_builtins"))
			compileForIntel(t, binary)
			compareResults(t, judge.runSPIRV(t, binary), want)
		})
	}
}

// TestKernelsAlone shows that each builtin declares what it needs, with generic pointers and both pointer sizes.
func TestKernelsAlone(t *testing.T) {
	for name, source := range kernels(t) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			write(t, compile(t, source, "spir64", "-O0"))
			write(t, compile(t, source, "spirv32", "-O2"))
		})
	}
}

// TestBuiltinsThatPoCLLacks has no judge of values.
func TestBuiltinsThatPoCLLacks(t *testing.T) {
	for _, level := range []string{"-O0", "-O2"} {
		compileForIntel(t, write(t, compile(t, testkit.Read(t, "testdata/not-run.cl"), "spirv64", level)))
	}
}

func TestCorpus(t *testing.T) {
	for _, path := range testkit.Corpus(t, "opencl/*/kernel.ll") {
		t.Run(filepath.Base(filepath.Dir(path)), func(t *testing.T) { write(t, testkit.Read(t, path)) })
	}
}
