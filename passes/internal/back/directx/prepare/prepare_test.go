package prepare

import (
	"strings"
	"testing"

	"github.com/llir/llvm/asm"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/format/bitcode"
	"github.com/gpulower/gpulower/internal/format/irtext"
	"github.com/gpulower/gpulower/internal/testkit"
	"github.com/gpulower/gpulower/internal/verify"
)

type prepared struct {
	text             string
	bitcode          []byte
	droppedDebugInfo bool
}

func prepare(source string) (p prepared, err *diag.Error) {
	err = diag.Catch(func() {
		m := irtext.Parse(source, nil)
		verify.Module(m)
		p.droppedDebugInfo, m.Untouched = Module(m), false
		verify.Module(m)
		p.text, p.bitcode = irtext.Print(m, "", 0), bitcode.WriteDXIL(m)
	})
	return p, err
}

// TestFiles wants the text of each CHECK comment somewhere in the output.
func TestFiles(t *testing.T) {
	for name, hasDebugInfo := range map[string]bool{"pointers.ll": false, "features.ll": true} {
		t.Run(name, func(t *testing.T) {
			source := string(testkit.Read(t, "testdata/"+name))
			p, err := prepare(source)
			if err != nil {
				t.Fatal(err)
			}
			for line := range strings.Lines(source) {
				if want, ok := strings.CutPrefix(strings.TrimSpace(line), "; CHECK: "); ok && !strings.Contains(p.text, want) {
					t.Errorf("missing: %s", want)
				}
			}
			if p.droppedDebugInfo != hasDebugInfo || strings.Contains(p.text, "lifetime") {
				t.Errorf("droppedDebugInfo is %v, or a lifetime marker is left", p.droppedDebugInfo)
			}
			if again, err := prepare(p.text); err != nil || again.text != p.text {
				t.Errorf("a second run changed the module: %v", err)
			}
			if _, err := asm.ParseString(name, p.text); err != nil {
				t.Errorf("llir: %v", err)
			}
			if t.Failed() {
				t.Fatal(p.text)
			}
			testkit.Run(t, p.bitcode, "opt-22", "-disable-output")
		})
	}
}

func TestRefusesTypesThatDXILLacks(t *testing.T) {
	for _, source := range []string{`declare void @f(target("dx.Sampler", 0))`, "@g = global [2 x bfloat] undef"} {
		if _, err := prepare(source); err == nil || err.Pos.Line != 1 || !strings.Contains(err.Message, "DXIL has no type") {
			t.Errorf("%s: got %v", source, err)
		}
	}
}

// TestCorpusKernels takes clang's OpenCL for its variety of pointers.
func TestCorpusKernels(t *testing.T) {
	for _, path := range append(testkit.Corpus(t, "opencl/*/*.ll"), testkit.Corpus(t, "igc-ir/*/*.ll")...) {
		p, err := prepare(string(testkit.Read(t, path)))
		if err != nil && !strings.Contains(err.Message, "DXIL") {
			t.Errorf("%s: %v", path, err)
		} else if err == nil {
			if err := diag.Catch(func() { verify.Module(bitcode.Read(p.bitcode, nil)) }); err != nil {
				t.Errorf("%s, read back: %v", path, err)
			}
		}
	}
}
