package testkit

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// ReadList reads lines of "case | what | evidence", and returns what for each case.
func ReadList(t testing.TB, path string) map[string]string { return readColumn(t, path, 1) }

func readColumn(t testing.TB, path string, column int) map[string]string {
	list := map[string]string{}
	for line := range strings.Lines(string(Read(t, path))) {
		if fields := strings.Split(line, " | "); len(fields) == 3 && !strings.HasPrefix(line, "#") {
			list[fields[0]] = fields[column]
		} else if !strings.HasPrefix(line, "#") {
			t.Fatalf("%s: bad line %q", path, line)
		}
	}
	return list
}

// IsKnownToFail reports whether testdata/failing.txt blames a file of the corpus, or else one of the drivers.
func IsKnownToFail(t testing.TB, path string, drivers ...string) bool {
	blamed := strings.Fields(ReadList(t, failingList(t))[caseOf(path)])
	return slices.ContainsFunc(blamed, func(word string) bool { return word == filepath.Base(path) || slices.Contains(drivers, word) })
}

// IsRefused reports whether testdata/failing.txt says that pipelines must refuse a file of the corpus.
func IsRefused(t testing.TB, path string) bool {
	return IsKnownToFail(t, path) && strings.HasPrefix(readColumn(t, failingList(t), 2)[caseOf(path)], "refused:")
}

// Lowerable is Corpus without the files that pipelines must refuse.
func Lowerable(t testing.TB, pattern string) []string {
	t.Helper()
	return slices.DeleteFunc(Corpus(t, pattern), func(path string) bool { return IsRefused(t, path) })
}

func failingList(t testing.TB) string { return filepath.Join(Root(t), "testdata", "failing.txt") }

func caseOf(path string) string {
	folder := filepath.Dir(path)
	return filepath.Base(filepath.Dir(folder)) + "/" + filepath.Base(folder)
}
