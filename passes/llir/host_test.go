package llir_test

import (
	"path/filepath"
	"reflect"
	"regexp"
	"testing"

	"github.com/gpulower/gpulower/host"
	"github.com/gpulower/gpulower/internal/api/apitest"
	"github.com/gpulower/gpulower/internal/testkit"
	"github.com/gpulower/gpulower/passes"
	"github.com/gpulower/gpulower/passes/llir"
)

func TestSandboxGivesTheSameResults(t *testing.T) {
	sandbox, err := host.New(t.Context(), host.Config{Module: apitest.FreshModule(t)})
	if err != nil {
		t.Fatal(err)
	}
	defer sandbox.Close()

	t.Run("module", func(t *testing.T) {
		want, _ := llir.Lower(t.Context(), copyKernel(), promote)
		got, err := llir.LowerWith(t.Context(), sandbox, copyKernel(), promote)
		if err != nil || got.Module.String() != want.Module.String() {
			t.Errorf("got %+v and %v, want %+v", got, err, want)
		}
	})
	compare := func(t *testing.T, emit string, paths []string) {
		for _, path := range paths {
			input, options := testkit.Read(t, path), passes.Options{Emit: emit}
			if match := regexp.MustCompile(`; PASSES: (.*)`).FindSubmatch(input); match != nil {
				options.Passes = []string{string(match[1])}
			}
			want, err := passes.Lower(t.Context(), input, options)
			if err != nil {
				t.Fatal(err)
			}
			if got, err := sandbox.Lower(t.Context(), input, options); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%s: the sandbox gives another result, and the error %v", path, err)
			}
		}
	}
	for folder, emit := range map[string]string{"intel": "ll", "opencl": "spirv"} {
		paths, _ := filepath.Glob("../internal/back/" + folder + "/testdata/*.ll")
		if len(paths) == 0 {
			t.Fatalf("package %s has no test files", folder)
		}
		t.Run(folder, func(t *testing.T) { compare(t, emit, paths) })
	}
	t.Run("corpus", func(t *testing.T) { compare(t, "ll", testkit.Corpus(t, "intel/*/before.ll")) })
}
