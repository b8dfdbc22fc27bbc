// Package apitest gives the tests of the APIs a fresh module and their shaders.
package apitest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/gpulower/gpulower/internal/testkit"
)

// FreshModule builds gpulower.wasm from the source, since the committed one may be older.
func FreshModule(t testing.TB) []byte {
	t.Helper()
	path := filepath.Join(t.TempDir(), "gpulower.wasm")
	// Go reuses a test's result unless a variable that the test itself has read changes.
	testkit.Run(t, nil, "env", "PLAIN="+os.Getenv("PLAIN"), "sh", filepath.Join(testkit.Root(t), "wasm", "build.sh"), path)
	return testkit.Read(t, path)
}

// Shader returns a file of examples/shaders.
func Shader(t testing.TB, name string) []byte {
	t.Helper()
	return testkit.Read(t, filepath.Join(testkit.Root(t), "examples", "shaders", name))
}
