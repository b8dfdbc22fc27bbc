package exec_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/testkit"
)

// poclJob turns what run.c printed for one kernel into the same dispatch, and the text that the kernel printed.
func poclJob(t *testing.T, kernel, report string) (job []byte, printed string) {
	const length = 1024
	a, x, seed := make([]int32, length), make([]float32, length), uint32(1)
	for i := range length {
		seed = seed*1664525 + 1013904223
		a[i], x[i] = int32(seed^seed>>15)>>(i%5*6), float32(int32(seed>>16)-32768)/8192
	}
	want := map[string][]string{"ints": slices.Repeat([]string{"0x0"}, length), "floats": slices.Repeat([]string{"0x0"}, length)}
	for line := range strings.Lines(report) {
		var name, value string
		var i int
		if _, err := fmt.Sscanf(strings.NewReplacer("[", " ", "]", "", "-nan", "nan").Replace(line), "%s %d %s", &name, &i, &value); err == nil && want[name] != nil {
			want[name][i] = value
		} else {
			printed += line
		}
	}
	numbers := func(values []string) (list []any) {
		for _, value := range values {
			if list = append(list, value); json.Valid([]byte(value)) {
				list[len(list)-1] = json.Number(value)
			}
		}
		return list
	}
	job = marshal(t, object{
		"kernel": kernel, "globalSize": []int{16}, "localSize": []int{8}, "arguments": []string{"ints", "floats", "a", "x"},
		"resources": []object{
			{"name": "ints", "format": "Int32", "count": length}, {"name": "floats", "format": "Float32", "count": length},
			{"name": "a", "format": "Int32", "data": a}, {"name": "x", "format": "Float32", "data": x},
		},
		"expect": []object{
			{"name": "ints", "data": numbers(want["ints"])},
			{"name": "floats", "data": numbers(want["floats"]), "rule": "relative", "tolerance": 1e-4},
		},
	})
	return job, printed
}

// TestKernelsAgreeWithPoCL runs the OpenCL writer's test kernels, which cover the builtins, here and on PoCL.
func TestKernelsAgreeWithPoCL(t *testing.T) {
	if testing.Short() {
		t.Skip("runs PoCL")
	}
	t.Parallel()
	dir := filepath.Join(testkit.Root(t), "passes", "internal", "back", "opencl", "testdata")
	program, runner := testkit.Read(t, filepath.Join(dir, "prelude.h")), filepath.Join(t.TempDir(), "run")
	paths, _ := filepath.Glob(filepath.Join(dir, "kernels", "*.cl"))
	var kernels []string
	for _, path := range paths {
		if name := strings.TrimSuffix(filepath.Base(path), ".cl"); name != "images" {
			program, kernels = append(program, testkit.Read(t, path)...), append(kernels, "test_"+strings.ReplaceAll(name, "-", "_"))
		}
	}
	testkit.Need(t, "llvm-spirv-15")
	testkit.Run(t, nil, "clang-22", filepath.Join(dir, "run.c"), "-l:libOpenCL.so.1", "-o", runner)
	command := []string{"POCL_CACHE_DIR=" + t.TempDir(), "OCL_ICD_VENDORS=pocl.icd", runner, testkit.TempFile(t, "k.cl", program)}
	reports := strings.Split(string(testkit.Run(t, nil, "env", append(command, kernels...)...)), "== ")[1:]
	if len(reports) != len(kernels) || len(reports) == 0 {
		t.Fatalf("PoCL ran %d of %d kernels", len(reports), len(kernels))
	}
	for _, variant := range [][2]string{{"spirv64", "-O0"}, {"spirv64", "-O2"}, {"spirv32", "-O0"}} {
		module := testkit.Run(t, program, "clang-22", "-cc1", "-triple", variant[0], variant[1], "-x", "cl", "-cl-std=CL2.0",
			"-finclude-default-header", "-fdeclare-opencl-builtins", "-w", "-emit-llvm", "-o", "-")
		for _, report := range reports {
			kernel, results, _ := strings.Cut(report, "\n")
			t.Run(variant[0]+variant[1]+"/"+kernel, func(t *testing.T) {
				job, printed := poclJob(t, kernel, results)
				if got := meetsJob(t, module, job).Output; got != printed {
					t.Errorf("printed %q, want %q", got, printed)
				}
			})
		}
	}
}
