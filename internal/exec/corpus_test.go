package exec_test

import (
	"bytes"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/testkit"
	"github.com/gpulower/gpulower/passes"
)

// eachRunnable calls test on every corpus file of that name whose case has a job.
func eachRunnable(t *testing.T, file string, test func(t *testing.T, path string, job []byte)) {
	for _, path := range testkit.Lowerable(t, "*/*/"+file) {
		job := testkit.Read(t, filepath.Join(filepath.Dir(path), "case.json"))
		if bytes.Contains(job, []byte(`"run"`)) {
			t.Run(caseName(path), func(t *testing.T) {
				t.Parallel()
				test(t, path, job)
			})
		}
	}
}

func caseName(path string) string {
	parts := strings.Split(filepath.ToSlash(path), "/")
	return strings.Join(parts[len(parts)-3:], "/")
}

func TestCorpusGivesExpectedValues(t *testing.T) {
	for _, file := range []string{"dx.ll", "vk.ll", "dxc.dxil"} {
		eachRunnable(t, file, func(t *testing.T, path string, job []byte) {
			isListed := testkit.IsKnownToFail(t, path)
			if result := run(t, testkit.Read(t, path), job); (result.Mismatches != nil) != isListed {
				t.Errorf("mismatches: %q; listed in testdata/failing.txt: %v", result.Mismatches, isListed)
			}
		})
	}
}

func TestNoPassChangesACorpusResult(t *testing.T) {
	for file, format := range map[string]string{"dx.ll": "dxil", "vk.ll": "spirv"} {
		eachRunnable(t, file, func(t *testing.T, path string, job []byte) {
			lower(t, testkit.Read(t, path), passes.Options{Emit: format, Check: string(job)})
		})
	}
}

// eachKernelJob calls test on the corpus files that match, with each job that testdata has for their kernels.
func eachKernelJob(t *testing.T, pattern string, test func(t *testing.T, kernel, job []byte)) {
	for _, path := range testkit.Corpus(t, pattern) {
		name := strings.TrimSuffix(strings.TrimSuffix(filepath.Base(filepath.Dir(path)), "-legacy"), "-advanced")
		jobs, _ := filepath.Glob(filepath.Join("testdata", "jobs", name+".*json"))
		t.Run(caseName(path), func(t *testing.T) {
			if len(jobs) == 0 {
				t.Skip("there is no job for this kernel")
			}
			for _, job := range jobs {
				test(t, testkit.Read(t, path), testkit.Read(t, job))
			}
		})
	}
}

func TestCorpusKernels(t *testing.T) {
	eachKernelJob(t, "intel/*/after.ll", func(t *testing.T, kernel, job []byte) { meetsJob(t, kernel, job) })
	for _, pattern := range []string{"intel/*/before.ll", "opencl/*/kernel.ll"} {
		eachKernelJob(t, pattern, func(t *testing.T, kernel, job []byte) {
			meetsJob(t, kernel, job)
			meetsJob(t, []byte(lower(t, kernel, passes.Options{Check: string(job)}).IR), job)
		})
	}
}

func TestUpstreamsWrongKernelsFail(t *testing.T) {
	eachKernelJob(t, "intel/*/upstream-wrong.ll", func(t *testing.T, kernel, job []byte) {
		result, err := passes.Run(t.Context(), kernel, job, passes.RunOptions{})
		switch {
		case err != nil && !strings.Contains(err.Error(), "not the address of any buffer"):
			t.Errorf("it fails for another reason: %v", err)
		case err == nil && result.Mismatches == nil:
			t.Error("it gives the expected values")
		}
	})
}
