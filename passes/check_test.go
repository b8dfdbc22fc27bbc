package passes

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/testkit"
)

// breakPass makes a pass also spoil instructions, until the test ends.
func breakPass(t *testing.T, name string, spoil func(m *ir.Module, v *ir.Value)) {
	row := findPass(name)
	sound := row.Run
	t.Cleanup(func() { row.Run = sound })
	row.Run = func(c *pass.Context) {
		sound(c)
		for v := range c.Module.Function("main").Instructions() {
			spoil(c.Module, v)
		}
	}
}

func setSecondArgument(intrinsic string, n int) func(*ir.Module, *ir.Value) {
	return func(m *ir.Module, v *ir.Value) {
		if v.Intrinsic() == intrinsic {
			v.SetOperand(1, m.I32(n))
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
	breakPass(t, "dxil-resource-access", setSecondArgument("llvm.dx.resource.load.cbufferrow.4", 0))
	checkFails(t, "dxil-resource-access changed a result: element 0 of buffer Out (byte 0) is 2, but was 4321")
}

func TestCheckNamesThePassThatStopsTheShader(t *testing.T) {
	breakPass(t, "dxil-legalize", setSecondArgument("llvm.dx.resource.handlefrombinding", 9))
	checkFails(t, "the shader no longer runs after dxil-legalize: the job has no resource for register b9")
}

func TestCheckPointsIntoTheJob(t *testing.T) {
	_, err := Lower(t.Context(), []byte("define void @f() {\n  ret void\n}\n"),
		Options{Passes: []string{"verify"}, Check: "\uFEFF{\r\n \"group\": [1]\r\n}"})
	var failure *Error
	if !errors.As(err, &failure) || !strings.HasPrefix(err.Error(), "<job>:2:2: ") || failure.Diagnostics[0].Source != ` "group": [1]` {
		t.Errorf("got %#v", err)
	}
}

// The passes that prepare a writer's input are checked like any other.
func TestCheckFollowsAShaderToItsWriter(t *testing.T) {
	source := string(testkit.Read(t, "internal/back/wgsl/testdata/loaded-index.hlsl"))
	var checks []struct{ Job json.RawMessage }
	if err := json.Unmarshal([]byte(strings.Trim(source[strings.LastIndex(source, "/*"):], "/*\n")), &checks); err != nil {
		t.Fatal(err)
	}
	for emit, names := range map[string][]string{
		"spirv": {"place-bindings", "expand-counters", "expand-operations", "spirv-legalize-operations", "find-resource-uses"},
		"wgsl":  {"wgsl-buffers", "wgsl-operations", "wgsl-layouts", "wgsl-bounds", "wgsl-atomics", "wgsl-barriers"},
	} {
		for _, name := range names {
			t.Run(name, func(t *testing.T) {
				breakPass(t, name, func(m *ir.Module, v *ir.Value) {
					if v.Op == ir.OpStore && v.Operand(0) == m.I32(77) {
						v.SetOperand(0, m.I32(78))
					}
				})
				input := testkit.Read(t, "internal/back/wgsl/testdata/loaded-index.dxil")
				_, err := Lower(t.Context(), input, Options{Emit: emit, Check: string(checks[0].Job)})
				if err == nil || !strings.Contains(err.Error(), name+" changed a result") {
					t.Errorf("got %v", err)
				}
			})
		}
	}
}
