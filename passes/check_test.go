package passes

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/testkit"
)

// breakPass makes a pass also spoil the calls of an intrinsic, until the test ends.
func breakPass(t *testing.T, name, intrinsic string, spoil func(m *ir.Module, call *ir.Value)) {
	row := &table[slices.IndexFunc(table, func(p pass.Pass) bool { return p.Name == name })]
	sound := row.Run
	t.Cleanup(func() { row.Run = sound })
	row.Run = func(c *pass.Context) {
		sound(c)
		for v := range c.Module.Function("main").Instructions() {
			if v.Intrinsic() == intrinsic {
				spoil(c.Module, v)
			}
		}
	}
}

func checkFails(t *testing.T, want string) {
	t.Helper()
	const name = "../internal/exec/testdata/run/layout-type"
	_, err := Lower(t.Context(), testkit.Read(t, name+".ll"), Options{Check: string(testkit.Read(t, name+".json"))})
	if !errors.Is(err, ErrInput) || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func TestCheckNamesThePassThatChangesAResult(t *testing.T) {
	breakPass(t, "dxil-resource-access", "llvm.dx.resource.load.cbufferrow.4", func(m *ir.Module, load *ir.Value) { load.SetOperand(1, m.I32(0)) })
	checkFails(t, "dxil-resource-access changed a result: element 0 of buffer Out (byte 0) is 2, but was 4321")
}

func TestCheckNamesThePassThatStopsTheShader(t *testing.T) {
	breakPass(t, "dxil-legalize", "llvm.dx.resource.handlefrombinding", func(m *ir.Module, bind *ir.Value) { bind.SetOperand(1, m.I32(9)) })
	checkFails(t, "the shader no longer runs after dxil-legalize: the job has no resource for register b9")
}

func TestCheckPointsIntoTheJob(t *testing.T) {
	_, err := Lower(t.Context(), []byte("define void @f() {\n  ret void\n}\n"), Options{Passes: []string{"verify"}, Check: "\uFEFF{\r\n \"group\": [1]\r\n}"})
	var failure *Error
	if !errors.As(err, &failure) || !strings.HasPrefix(err.Error(), "<job>:2:2: ") || failure.Diagnostics[0].Source != ` "group": [1]` {
		t.Errorf("got %#v", err)
	}
}
