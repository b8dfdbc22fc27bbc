package exec_test

import (
	"bytes"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/testkit"
	"github.com/gpulower/gpulower/passes"
)

// wrongInputs lists the corpus files that cannot give the expected values, by "case" or "case/file".
var wrongInputs = map[string]string{
	"CBuffer-Matrix-MatrixSubscript-matrix_subscript.f32":         "clang drops the padding between the rows of a cbuffer matrix",
	"CBuffer-Matrix-SingleSubscript-mat_cbuffer-swizzle.f32":      "clang drops the padding between the rows of a cbuffer matrix",
	"CBuffer-Matrix-SingleSubscript-mat_cbuffer.f32":              "clang drops the padding between the rows of a cbuffer matrix",
	"CBuffer-Matrix-SingleSubscript-mat_cbuffer_threadgroup.f4x2": "clang drops the padding between the rows of a cbuffer matrix",
	"HLSLLib-step_mat.16":                     "clang computes step on one scalar",
	"HLSLLib-step_mat.32":                     "clang computes step on one scalar",
	"MaximalReconvergence-loop_peeling/dx.ll": "clang's optimiser removes the loop around the wave operation",
	"CBuffer-vectors-16bit/vk.ll":             "clang puts the second member at byte 8, not 4",
	"PushConstant-explicit_offset/vk.ll":      "clang drops vk::offset",
	"StructuredBuffer-GetDimensions/vk.ll":    "clang stores 0 for the stride",
	"ResourceArrays-array-local2/dxc.dxil":    "DXC sends both stores to one buffer",
	"HLSLLib-countbits.16/dx.ll":              "the case expects a count of 3 for an input of 0",
	"HLSLLib-countbits.16/vk.ll":              "the case expects a count of 3 for an input of 0",
	"HLSLLib-countbits.16/dxc.dxil":           "the case expects a count of 3 for an input of 0",
}

// eachRunnable calls test on every corpus file of that name whose case has a job.
func eachRunnable(t *testing.T, file string, test func(t *testing.T, path string, job []byte)) {
	for _, path := range testkit.Corpus(t, "*/*/"+file) {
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
			folder := filepath.Base(filepath.Dir(path))
			excuse := wrongInputs[folder+"/"+file]
			if excuse == "" && file != "dxc.dxil" {
				excuse = wrongInputs[folder]
			}
			if result := run(t, testkit.Read(t, path), job); (result.Mismatches != nil) != (excuse != "") {
				t.Errorf("mismatches: %q; listed as wrong: %q", result.Mismatches, excuse)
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
