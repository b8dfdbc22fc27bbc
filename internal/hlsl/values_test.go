package hlsl_test

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/testkit"
	"github.com/gpulower/gpulower/internal/testkit/cases"
)

// firstLine returns the flags of a test file, and the targets that follow them behind a bar.
func firstLine(source []byte) (flags string, targets []string) {
	line, _, _ := strings.Cut(string(source), "\n")
	flags, only, isLimited := strings.Cut(strings.TrimPrefix(line, "// "), " | ")
	if !isLimited {
		only = "spirv wgsl"
	}
	return flags, strings.Fields(only)
}

func testFiles(t testing.TB, folder string) []string {
	paths, _ := filepath.Glob(filepath.Join("testdata", folder, "*.hlsl"))
	if len(paths) == 0 {
		t.Fatalf("there is no file in %s", folder)
	}
	return paths
}

// Each CHECK of a file writes 1, or else its line. In, Words, Bytes and the cbuffer at b0 all hold 0, 1, 2 and so on.
func TestValues(t *testing.T) {
	var counting strings.Builder
	for i := range 128 {
		fmt.Fprint(&counting, ",", i)
	}
	for _, path := range testFiles(t, "values") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			source := testkit.Read(t, path)
			checks := bytes.Count(source, []byte("CHECK("))
			job := fmt.Sprintf(`{"resources": [
				{"name": "Out", "kind": "RWStructuredBuffer", "dx": {"register": 0}, "count": %[1]d},
				{"name": "Words", "kind": "RWStructuredBuffer", "dx": {"register": 1}, "data": [%[2]s]},
				{"name": "Bytes", "kind": "RWByteAddressBuffer", "dx": {"register": 2}, "data": [%[2]s]},
				{"name": "In", "kind": "StructuredBuffer", "dx": {"register": 0}, "data": [%[2]s]},
				{"name": "Constants", "kind": "ConstantBuffer", "format": "Float32", "dx": {"register": 0}, "data": [%[2]s]}
			], "expect": [{"name": "Out", "data": [%[3]s]}]}`, checks, counting.String()[1:], strings.Repeat(",1", checks)[1:])
			flags, targets := firstLine(source)
			cases.RunSource(t, path, flags, []byte(job), targets...)
		})
	}
}
