package intel_test

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/format/irtext"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/testkit"
	"github.com/gpulower/gpulower/passes"
)

const promote = "igc-promote-stateless-to-bindless"

func lower(t *testing.T, input []byte, names ...string) *passes.Result {
	t.Helper()
	result, err := passes.Lower(t.Context(), input, passes.Options{Passes: names, VerifyEach: true})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// directives returns the text of each "; NAME: text" line.
func directives(input []byte, name string) (list []string) {
	for _, match := range regexp.MustCompile(`(?m)^; `+name+`: (.*)$`).FindAllSubmatch(input, -1) {
		list = append(list, string(match[1]))
	}
	return list
}

func fileCheck(t *testing.T, output string, checks []byte) {
	t.Helper()
	testkit.Run(t, []byte(output), "FileCheck-22", testkit.TempFile(t, "checks", checks))
}

func ownFiles(t *testing.T, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join("testdata", pattern))
	if err != nil || len(paths) == 0 {
		t.Fatalf("nothing matches %s", pattern)
	}
	return paths
}

// TestFiles runs the PASSES of each file. ARGUMENT lines give the whole report,
// METADATA lines give values in !IGCMetadata, and CHECK lines go to FileCheck.
func TestFiles(t *testing.T) {
	for _, path := range ownFiles(t, "*.ll") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			input := testkit.Read(t, path)
			result := lower(t, input, directives(input, "PASSES")...)
			if got, want := describe(result.Arguments), directives(input, "ARGUMENT"); !slices.Equal(got, want) {
				t.Errorf("arguments:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
			}
			for _, line := range directives(input, "METADATA") {
				path, want, _ := strings.Cut(line, " = ")
				if got := metadataAt(irtext.Parse(result.IR, nil), path); got != want {
					t.Errorf("%s is %s, want %s", path, got, want)
				}
			}
			fileCheck(t, result.IR, input)
			testkit.Run(t, []byte(result.IR), "opt-22", "-passes=verify", "-disable-output")
		})
	}
}

func describe(arguments []passes.Argument) (lines []string) {
	for _, a := range arguments {
		line := fmt.Sprintf("%s %d %s: %s", a.Function, a.Position, a.Name, cmp.Or(a.Reason, "index "+strconv.Itoa(a.Index)))
		if a.Instruction != "" {
			line += ": " + a.Instruction
		}
		lines = append(lines, line)
	}
	return lines
}

func metadataAt(m *ir.Module, path string) string {
	node := m.Named("IGCMetadata")[0]
	for name := range strings.SplitSeq(path, "/") {
		at := slices.IndexFunc(node.Ops, func(child *ir.Metadata) bool { return child.At(0).Str() == name })
		if at < 0 {
			return "missing"
		}
		node = node.Ops[at]
	}
	n, _ := node.At(1).Int()
	return strconv.FormatInt(n, 10)
}
