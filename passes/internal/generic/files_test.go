package generic_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/testkit"
	"github.com/gpulower/gpulower/passes"
)

// TestFiles runs each file of testdata, here and in dxlegal, through the passes on its
// "; PASSES:" line. An "; ERROR:" line gives the failure, and else FileCheck judges the output.
func TestFiles(t *testing.T) {
	own, _ := filepath.Glob("testdata/*.ll")
	directx, _ := filepath.Glob("../directx/legalize/testdata/*.ll")
	for _, path := range append(own, directx...) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			source := string(testkit.Read(t, path))
			directive := func(name string) string {
				_, rest, _ := strings.Cut(source, "; "+name+": ")
				line, _, _ := strings.Cut(rest, "\n")
				return strings.TrimSpace(line)
			}
			want := directive("ERROR")
			if want != "" {
				_, err := passes.Lower(t.Context(), []byte(source), passes.Options{Passes: strings.Split(directive("PASSES"), ",")})
				if err == nil || !strings.Contains(err.Error(), want) {
					t.Fatalf("got %v, want %s", err, want)
				}
				return
			}
			lowered := []byte(lower(t, source, directive("PASSES")))
			testkit.Run(t, lowered, "opt-22", "-passes=verify", "-disable-output")
			testkit.Run(t, lowered, "FileCheck-22", path)
		})
	}
}

func TestDebugInfoIsDroppedWithOneNote(t *testing.T) {
	twice := passes.Options{Passes: []string{"strip-debug", "strip-debug"}}
	result, err := passes.Lower(t.Context(), testkit.Read(t, "testdata/strip-debug.ll"), twice)
	if err != nil || len(result.Diagnostics) != 1 || result.Diagnostics[0].Severity != "note" {
		t.Fatalf("got %v, %v", result, err)
	}
}
