package passes

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/testkit"
)

func TestJobGivesMembersByName(t *testing.T) {
	source, job := testkit.Read(t, "testdata/members/move.hlsl"), testkit.Read(t, "testdata/members/move.json")
	for _, emit := range []string{"dxil", "spirv", "wgsl"} {
		result, err := Lower(t.Context(), source, Options{Emit: emit, Check: string(job)})
		if err != nil || len(result.Diagnostics) > 0 {
			t.Fatalf("%s: got %v and %+v", emit, err, result)
		}
	}
	result, err := Run(t.Context(), source, job, RunOptions{})
	if err != nil || len(result.Mismatches) > 0 {
		t.Fatalf("got %v and %+v", err, result)
	}
	// The position is (2, 3, 4), the life -3, and the ID 2^53 + 2.
	if got := result.Buffers["Particles"][0]; len(got) != 2*4*24 || got[:48] != "000000400000404000008040fdffffff0200000000002000" {
		t.Errorf("got %s", got)
	}
}

func TestMembersOfOtherInputs(t *testing.T) {
	const job = `{"resources": [
		{"name": "Settings", "members": {"Tint": [2, 2, 2, 2], "Offsets": [1, 10]}},
		{"name": "Colors", "format": "Float32", "data": [1, 2, 3, 4, 5, 6, 7, 8]}],
		"expect": [{"name": "Colors", "data": [3, 5, 7, 9, 20, 22, 24, 26]}]}`
	for _, name := range []string{"tint.dx.ll", "tint.vk.ll"} {
		result, err := Run(t.Context(), testkit.Read(t, "../examples/shaders/"+name), []byte(job), RunOptions{})
		if err != nil || len(result.Mismatches) > 0 {
			t.Errorf("%s: got %v and %+v", name, err, result)
		}
	}

	const pushed = `struct P { half h; double d; }; [[vk::push_constant]] P p; RWStructuredBuffer<P> Out[2];
		[numthreads(1, 1, 1)] void main() { Out[1][0].d = p.d + p.h; }`
	const pushJob = `{"pushConstants": {"members": {"h": 0.5, "d": 0.1}}, "resources": [{"name": "Out", "members": [[{}], [{}]]}],
		"expect": [{"name": "Out", "members": [[{"d": 0}], [{"d": 0.6001}]], "rule": "epsilon", "tolerance": 0.001}]}`
	result, err := Run(t.Context(), []byte(pushed), []byte(pushJob), RunOptions{HLSL: HLSLOptions{Enable16BitTypes: true}})
	if err != nil || len(result.Mismatches) > 0 {
		t.Errorf("got %v and %+v", err, result)
	}
}

func TestMistakesInMembers(t *testing.T) {
	source, job := testkit.Read(t, "testdata/members/move.hlsl"), string(testkit.Read(t, "testdata/members/move.json"))
	for _, c := range []struct{ from, to, want string }{
		{`"scale"`, `"scael"`, `job.json:4:19: error: Settings has no member "scael"; did you mean "scale"?`},
		{`"count": 3`, `"count": 1.5`, "Settings.count is a uint, which cannot hold 1.5"},
		{`[1, 2, 4]`, `[1, 2, 4, 8]`, "Settings.weights holds 3 values, but got 4"},
		{`[3, 4]`, `[3]`, "Settings.byColumns is stored by columns, so it takes columns of 2 values, but got a list of 1"},
		{`{"wind": [2, 4, 6]}`, `7`, "Settings.pushes[0] takes an object with its members by name; it has drag, wind"},
		{`"count": 4, "members"`, `"count": 1, "members"`, `"count" is less than the 2 elements`},
		{`"count": 4, "members"`, `"data": [], "members"`, `"data" does not go with "members"`},
		{`"format": "Float32", "count": 4`, `"members": [{}]`, "the shader tells of no members in Sums"},
	} {
		_, err := Run(t.Context(), source, []byte(strings.Replace(job, c.from, c.to, 1)), RunOptions{JobFilename: "job.json"})
		if !errors.Is(err, ErrInput) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s gives %v, want %q", c.to, err, c.want)
		}
	}
	result, err := Run(t.Context(), source, []byte(strings.Replace(job, `"life": -3`, `"life": -4`, 1)), RunOptions{})
	if err != nil || !slices.Equal(result.Mismatches, []string{"Particles[0].life is -3, but should be -4"}) {
		t.Errorf("got %v and %+v", err, result)
	}
}

func TestCheckNamesTheMemberThatChanged(t *testing.T) {
	breakPass(t, "dxil-legalize", func(_ *ir.Module, v *ir.Value) {
		if v.Op == ir.OpFAdd {
			v.Op = ir.OpFSub
		}
	})
	options := Options{Emit: "dxil", Check: string(testkit.Read(t, "testdata/members/move.json"))}
	_, err := Lower(t.Context(), testkit.Read(t, "testdata/members/move.hlsl"), options)
	if err == nil || !strings.Contains(err.Error(), "dxil-legalize changed a result: Particles[0].position[0] is 0, but was 2") {
		t.Errorf("got %v", err)
	}
}
