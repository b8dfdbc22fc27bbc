package exec_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/exec"
	"github.com/gpulower/gpulower/internal/exec/job"
	"github.com/gpulower/gpulower/internal/format/irtext"
	"github.com/gpulower/gpulower/internal/limit"
	"github.com/gpulower/gpulower/internal/testkit"
	"github.com/gpulower/gpulower/passes"
)

func run(t *testing.T, shader, job []byte) *passes.RunResult {
	t.Helper()
	result, err := passes.Run(t.Context(), shader, job, passes.RunOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func meetsJob(t *testing.T, shader, job []byte) *passes.RunResult {
	t.Helper()
	result := run(t, shader, job)
	for _, mismatch := range result.Mismatches {
		t.Error(mismatch)
	}
	return result
}

func lower(t *testing.T, shader []byte, options passes.Options) *passes.Result {
	t.Helper()
	result, err := passes.Lower(t.Context(), shader, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

type object = map[string]any

func marshal(t *testing.T, job object) []byte {
	t.Helper()
	text, err := json.Marshal(job)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

// TestFiles runs each testdata/run/NAME.ll with NAME.json: as it is, after each
// pass, and as DXIL. A line "; PASSES: a,b" names other passes than the pipeline.
func TestFiles(t *testing.T) {
	paths, _ := filepath.Glob("testdata/run/*.ll")
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			shader, job := testkit.Read(t, path), testkit.Read(t, strings.TrimSuffix(path, ".ll")+".json")
			meetsJob(t, shader, job)
			options := passes.Options{Check: string(job)}
			if _, names, ok := strings.Cut(string(shader), "; PASSES: "); ok {
				options.Passes = strings.Split(strings.Fields(names)[0], ",")
			} else if strings.Contains(string(shader), `triple = "dxil`) {
				options.Emit = "dxil"
			}
			lowered := lower(t, shader, options)
			meetsJob(t, append(lowered.Binary, lowered.IR...), job)
		})
	}
}

func TestRunLeavesTheModuleAlone(t *testing.T) {
	paths, _ := filepath.Glob("testdata/run/*.ll")
	for _, path := range paths {
		meter := limit.NewMeter(limit.Limits{}, nil)
		m := irtext.Parse(string(testkit.Read(t, path)), meter)
		j := job.Read(testkit.Read(t, strings.TrimSuffix(path, ".ll")+".json"), meter)
		state := func() string {
			return fmt.Sprint(irtext.Print(m, "", 0), m.NumConstants(), m.NumTypes(), j.Resources[0].Data)
		}
		before := state()
		if exec.Run(m, j, meter); state() != before {
			t.Errorf("running %s changed the module or the job", path)
		}
	}
}
