// Package testkit gives tests the outside tools and the shared corpus.
package testkit

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Root returns the top of the checkout.
func Root(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, missing := os.Stat(filepath.Join(dir, "go.mod")); missing == nil {
			return dir
		}
	}
	t.Fatal("no go.mod above the working directory")
	return ""
}

// Need returns the path of an outside tool. A missing one skips the test, or fails it in CI.
func Need(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil && os.Getenv("CI") != "" {
		t.Fatalf("the tool %s is missing", name)
	} else if err != nil {
		t.Skipf("the tool %s is missing", name)
	}
	return path
}

// Run runs a tool, which must succeed, and returns what it printed.
func Run(t testing.TB, stdin []byte, tool string, args ...string) []byte {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), Need(t, tool), args...)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(stdin), &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%.2000s", tool, err, &stderr, out)
	}
	return out
}

// Corpus returns the files of ../shared/corpus that match a pattern, such as
// "hlsl/*/dx.ll". It skips the test where there is no corpus.
func Corpus(t testing.TB, pattern string) []string {
	t.Helper()
	corpus := filepath.Join(Root(t), "..", "shared", "corpus")
	if _, err := os.Stat(corpus); err != nil {
		t.Skip("there is no ../shared/corpus")
	}
	paths, err := filepath.Glob(filepath.Join(corpus, pattern))
	if err != nil || len(paths) == 0 {
		t.Fatalf("nothing in the corpus matches %s", pattern)
	}
	return paths
}

// Read returns the contents of a file.
func Read(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// TempFile writes data to a file that lasts as long as the test, and returns its path.
func TempFile(t testing.TB, name string, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
