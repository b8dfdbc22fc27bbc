package directx_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/llir/llvm/asm"
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/testkit"
	"github.com/gpulower/gpulower/passes"
)

func caseName(path string) string {
	dir := filepath.Dir(path)
	return filepath.Base(filepath.Dir(dir)) + "/" + filepath.Base(dir)
}

// declarations gives the semantics and types of one of DXC's signatures, as a user would.
func declarations(signature *ir.Metadata) (all []string) {
	for i := range signature.Len() {
		field := func(n int) int64 {
			value, _ := signature.At(i).At(n).Int()
			return value
		}
		index, _ := signature.At(i).At(4).At(0).Int()
		text := signature.At(i).At(1).Str() + strconv.FormatInt(index, 10)
		if dxil.Component(field(2)) == dxil.U32 {
			text = "uint " + text
		} else if rows, columns := field(6), field(7); rows > 1 && columns > 1 {
			text = fmt.Sprintf("float%dx%d %s", columns, rows, text)
		}
		all = append(all, text)
	}
	return all
}

func TestCorpusAgreesWithDXC(t *testing.T) {
	known := testkit.ReadList(t, "testdata/dxc-differences.txt")
	for _, path := range testkit.Corpus(t, "*/*/dxc.dxil") {
		input := filepath.Join(filepath.Dir(path), "dx.ll")
		if testkit.IsRefused(t, input) {
			continue
		}
		t.Run(caseName(path), func(t *testing.T) {
			theirs := testkit.Read(t, path)
			signatures := entryOf(theirs).At(2)
			ours := lower(t, string(testkit.Read(t, input)), passes.Options{
				Emit: "dxil", Signature: &passes.Signature{Inputs: declarations(signatures.At(0)), Outputs: declarations(signatures.At(1))},
			})
			found := differences(ours.Binary, theirs)
			if got, want := strings.Join(slices.Sorted(maps.Keys(found)), " "), known[caseName(path)]; got != want {
				t.Errorf("the differences are %q, and the list says %q: %v", got, want, found)
			}
		})
	}
}

func TestValidatorAcceptsCorpus(t *testing.T) {
	if os.Getenv("DXV") == "" {
		t.Skip("DXV does not name Microsoft's validator")
	}
	for _, path := range testkit.Lowerable(t, "*/*/dx.ll") {
		t.Run(caseName(path), func(t *testing.T) {
			t.Parallel()
			compile(t, string(testkit.Read(t, path)), guess)
		})
	}
}

func TestLLIRParsesCorpusText(t *testing.T) {
	for _, path := range testkit.Lowerable(t, "[hr]*/*/dx.ll") {
		text := lower(t, string(testkit.Read(t, path)), passes.Options{Signature: guess}).IR
		_, err := asm.ParseString(path, text)
		if err != nil {
			t.Errorf("%s: %v", caseName(path), err)
		}
	}
}

// runCase returns what is wrong with the values that a shader computes, or "".
func runCase(t *testing.T, shader, job []byte) string {
	result, err := passes.Run(t.Context(), shader, job, passes.RunOptions{})
	if err != nil {
		return err.Error()
	}
	return strings.Join(result.Mismatches, "; ")
}

func TestCorpusComputesItsValues(t *testing.T) {
	for _, path := range testkit.Lowerable(t, "*/*/dx.ll") {
		var description struct{ Run json.RawMessage }
		if err := json.Unmarshal(testkit.Read(t, filepath.Join(filepath.Dir(path), "case.json")), &description); err != nil {
			t.Fatal(err)
		}
		if description.Run == nil {
			continue
		}
		t.Run(caseName(path), func(t *testing.T) {
			input := testkit.Read(t, path)
			step, why := "input", runCase(t, input, description.Run)
			if why == "" {
				step, why = "dxil", runCase(t, lower(t, string(input), passes.Options{Emit: "dxil"}).Binary, description.Run)
			}
			if why == "" {
				step = ""
			}
			isListed := testkit.IsKnownToFail(t, path)
			if step == "dxil" || (step == "input") != isListed {
				t.Errorf("the values first go wrong in %q; listed in testdata/failing.txt: %v: %.300s", step, isListed, why)
			}
		})
	}
}

func TestPrintedIRResumesThePipeline(t *testing.T) {
	for _, path := range testkit.Corpus(t, "../suite/*/dx.ll") {
		t.Run(caseName(path), func(t *testing.T) {
			t.Parallel()
			wantResumes(t, string(testkit.Read(t, path)))
		})
	}
}

// wantResumes demands that the IR which is printed after a pass gives the same parts as the whole pipeline does.
func wantResumes(t *testing.T, input string) {
	t.Helper()
	pipeline, whole := passes.Pipelines()[0].Passes, lower(t, input, passes.Options{Emit: "dxil", Signature: guess}).Binary
	for _, last := range []string{"dxil-translate-metadata", "dxil-op-lower", "dxil-pretty-printer"} {
		printed := lower(t, input, passes.Options{Passes: pipeline[:1+slices.Index(pipeline, last)], Signature: guess}).IR
		resumed := compile(t, printed, guess).Binary
		for _, name := range []string{"SFI0", "ISG1", "OSG1", "PSV0", "RTS0", "RDAT"} {
			if !bytes.Equal(partOf(resumed, name), partOf(whole, name)) {
				t.Errorf("after %s, the part %s differs", last, name)
			}
		}
	}
}

func TestFinishedTextThatCannotGoOn(t *testing.T) {
	const rayQueries, rawBuffers = 1 << 25, 1 << 4
	toContainer := passes.Options{Emit: "dxil"}
	text := lower(t, source{body: out + keep("%n")}.String(), passes.Options{}).IR
	withRayQueries := strings.Replace(text, fmt.Sprint("i64 ", rawBuffers), fmt.Sprint("i64 ", rawBuffers|rayQueries), 1)
	wantError(t, withRayQueries, toContainer, "shader flags 0x2000000")
	wantError(t, text+"!dx.rootSignature = !{!{[2 x i8] c\"no\"}}\n", toContainer, "must hold the bytes of a root signature")

	text = lower(t, library("6.3", source{body: out + keep("%n")}), passes.Options{}).IR
	wantError(t, text+"!dx.typeAnnotations = !{!{i32 0}}\n", toContainer, "a library from DXC")
}
