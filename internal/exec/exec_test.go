package exec_test

import (
	"encoding/json"
	"testing"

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
