package llir_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/llir/llvm/asm"

	"github.com/gpulower/gpulower/internal/testkit"
	"github.com/gpulower/gpulower/passes"
	"github.com/gpulower/gpulower/passes/llir"
)

var promote = passes.Options{Passes: []string{"igc-promote-stateless-to-bindless"}}

// instructions returns the function bodies as gpulower prints them. Attachments are cut, since llir renumbers metadata.
func instructions(t *testing.T, text string) string {
	t.Helper()
	result, err := passes.Lower(t.Context(), []byte(text), passes.Options{Passes: []string{"verify"}})
	if err != nil {
		t.Fatal(err)
	}
	var kept []string
	for line := range strings.Lines(result.IR) {
		if strings.HasPrefix(line, "  ") || strings.HasPrefix(line, "define") {
			line, _, _ = strings.Cut(line, ", !")
			kept = append(kept, strings.TrimSpace(line))
		}
	}
	return strings.Join(kept, "\n")
}

func TestCorpusGivesTheSameFunctionsAsText(t *testing.T) {
	for _, path := range testkit.Corpus(t, "intel/*/before.ll") {
		m, err := asm.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		viaModule, err := llir.Lower(t.Context(), m, promote)
		if err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		viaText, err := passes.Lower(t.Context(), testkit.Read(t, path), promote)
		if err != nil {
			t.Fatal(err)
		}
		if got, want := instructions(t, viaModule.Module.String()), instructions(t, viaText.IR); got != want {
			t.Errorf("%s: got\n%s\nwant\n%s", path, got, want)
		}
	}
}

// fixed is an engine that always gives its text.
type fixed string

func (text fixed) Lower(context.Context, []byte, passes.Options) (*passes.Result, error) {
	return &passes.Result{IR: string(text)}, nil
}

func TestSaysWhatLLIRLacks(t *testing.T) {
	for text, want := range map[fixed]string{
		"@\"a ptr\" = global i8 0\ndeclare void @f(ptr)": "no opaque pointers, as in: declare void @f(ptr)",
		`declare target("dx.Sampler", 0) @f()`:           "no target types",
		"declare void @f() memory(none)":                 "no memory(...) attributes",
		"declare void @f() nounwind(1, 2)":               "syntax error",
	} {
		_, err := llir.LowerWith(t.Context(), text, copyKernel(), promote)
		if !errors.Is(err, llir.ErrInexpressible) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestUnfinishedModuleIsBadInput(t *testing.T) {
	m := copyKernel()
	m.Funcs[0].Blocks[0].Term = nil
	if _, err := llir.Lower(t.Context(), m, promote); !errors.Is(err, passes.ErrInput) {
		t.Errorf("got %v", err)
	}
}
