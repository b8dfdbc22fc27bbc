package directx_test

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/testkit"
	"github.com/gpulower/gpulower/passes"
)

// In this shader, passes make extractions from one result in another order than they stand in.
func TestOutputIgnoresTheOrderOfUses(t *testing.T) {
	input := testkit.Read(t, testkit.Corpus(t, "hlsl/HLSLLib-PartiallyMappedResources/dx.ll")[0])
	whole := lower(t, string(input), passes.Options{Emit: "dxil", Trace: true})
	for _, step := range whole.Trace {
		if step.Changed && !bytes.Equal(lower(t, step.IR, passes.Options{Emit: "dxil"}).Binary, whole.Binary) {
			t.Errorf("the IR after %s gives another container", step.Pass)
		}
	}
}

func TestUnknownProfileIsNoLibrary(t *testing.T) {
	text := lower(t, source{body: out + keep("%n")}.String(), passes.Options{}).IR
	for _, emit := range []string{"dxil", "spirv"} {
		wantError(t, strings.Replace(text, `!"cs"`, `!"xs"`, 1), passes.Options{Emit: emit}, `unknown profile "xs"`)
	}
}

func TestErrorAboutAnElementNamesItsAccess(t *testing.T) {
	signature := &passes.Signature{Inputs: []string{"SV_PrimitiveID"}, Outputs: []string{"uint SV_Target"}}
	input := source{target: "6.0-pixel", body: transfers([]string{"i32"}, []string{"i32"})}
	text := lower(t, input.String(), passes.Options{Signature: signature}).IR
	const primitiveID, hullShaderOnly = `!"SV_PrimitiveID", i8 5, i8 10`, `!"SV_PrimitiveID", i8 5, i8 8`
	text = strings.Replace(text, primitiveID, hullShaderOnly, 1)
	_, err := passes.Lower(t.Context(), []byte(text), passes.Options{Emit: "spirv"})
	var failure *passes.Error
	if !errors.As(err, &failure) {
		t.Fatalf("got %v, want an error about the system value", err)
	}
	before, _, _ := strings.Cut(text, "@dx.op.loadInput")
	want := 1 + strings.Count(before, "\n")
	if failure.Diagnostics[len(failure.Diagnostics)-1].Line != want {
		t.Errorf("%v: want line %d", err, want)
	}
}
