package testkit

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// ReadList reads lines of "case | what | evidence", and returns what for each case.
func ReadList(t testing.TB, path string) map[string]string {
	list := map[string]string{}
	for line := range strings.Lines(string(Read(t, path))) {
		if fields := strings.Split(line, " | "); len(fields) == 3 && !strings.HasPrefix(line, "#") {
			list[fields[0]] = fields[1]
		} else if !strings.HasPrefix(line, "#") {
			t.Fatalf("%s: bad line %q", path, line)
		}
	}
	return list
}

// IsKnownToFail reports whether testdata/failing.txt blames a file of the corpus, or else one of the drivers.
func IsKnownToFail(t testing.TB, path string, drivers ...string) bool {
	folder, file := filepath.Split(path)
	name := filepath.Base(filepath.Dir(filepath.Clean(folder))) + "/" + filepath.Base(folder)
	blamed := strings.Fields(ReadList(t, filepath.Join(Root(t), "testdata", "failing.txt"))[name])
	return slices.ContainsFunc(blamed, func(word string) bool { return word == file || slices.Contains(drivers, word) })
}
