package opencl_test

import (
	"bytes"
	"math"
	"path/filepath"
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

func compile(t *testing.T, source []byte, triple, level string) []byte {
	t.Helper()
	return testkit.Run(t, source, "clang-22", "-cc1", "-triple", triple, "-x", "cl", "-cl-std=CL2.0", level,
		"-finclude-default-header", "-fdeclare-opencl-builtins", "-w", "-emit-llvm", "-o", "-")
}

func compileForIntel(t *testing.T, binary []byte) {
	t.Helper()
	// This device has doubles.
	testkit.Run(t, nil, "ocloc", "compile", "-q", "-spirv_input", "-device", "skl", "-file", testkit.TempFile(t, "k.spv", binary), "-out_dir", t.TempDir())
}

// pocl runs kernels on the CPU, through testdata/run.c.
type pocl struct{ runner, cache string }

func newPoCL(t *testing.T) pocl {
	t.Helper()
	if testing.Short() {
		t.Skip("runs PoCL")
	}
	testkit.Judge(t, "llvm-spirv-15")
	p := pocl{filepath.Join(t.TempDir(), "run"), t.TempDir()}
	testkit.Run(t, nil, "clang-22", "testdata/run.c", "-l:libOpenCL.so.1", "-o", p.runner)
	return p
}

func (p pocl) run(t *testing.T, name string, program []byte) string {
	t.Helper()
	return string(testkit.Run(t, nil, "env", "POCL_CACHE_DIR="+p.cache, "OCL_ICD_VENDORS=pocl.icd", p.runner, testkit.TempFile(t, name, program)))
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
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] && !closeFloats(gotLines[i], wantLines[i]) {
			t.Fatalf("got %q, want %q", gotLines[i], wantLines[i])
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

func eachKernel(t *testing.T, test func(t *testing.T, source []byte)) {
	t.Helper()
	paths, _ := filepath.Glob("testdata/kernels/*.cl")
	if len(paths) < 20 {
		t.Fatalf("found only %d kernels", len(paths))
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".cl"), func(t *testing.T) {
			t.Parallel()
			test(t, bytes.Join([][]byte{testkit.Read(t, "testdata/prelude.h"), testkit.Read(t, path)}, nil))
		})
	}
}

// TestKernels has PoCL run each kernel from its source and from our SPIR-V.
func TestKernels(t *testing.T) {
	judge := newPoCL(t)
	eachKernel(t, func(t *testing.T, source []byte) {
		want := judge.run(t, "k.cl", source)
		for _, level := range []string{"-O0", "-O2"} {
			t.Run(level, func(t *testing.T) {
				binary := write(t, compile(t, source, "spirv64", level))
				compileForIntel(t, binary)
				compareResults(t, judge.runSPIRV(t, binary), want)
			})
		}
	})
}

func TestKernelsWith32BitPointers(t *testing.T) {
	eachKernel(t, func(t *testing.T, source []byte) { write(t, compile(t, source, "spirv32", "-O1")) })
}

func TestCorpus(t *testing.T) {
	for _, path := range testkit.Corpus(t, "opencl/*/kernel.ll") {
		t.Run(filepath.Base(filepath.Dir(path)), func(t *testing.T) { write(t, testkit.Read(t, path)) })
	}
}
