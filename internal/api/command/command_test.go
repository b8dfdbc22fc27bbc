package command

import (
	"context"
	"io/fs"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gpulower/gpulower/passes"
)

// fake is a System in memory. Standard input is files["-"].
type fake struct {
	files, written map[string]string
	log            string
	terminal       bool
	writing        sync.Mutex
}

func (f *fake) ReadFile(path string) ([]byte, error) {
	if text, ok := f.files[path]; ok {
		return []byte(text), nil
	}
	return nil, fs.ErrNotExist
}

func (f *fake) Kind(path string) FileKind {
	if _, ok := f.files[path]; ok {
		return Regular
	}
	below, _ := f.ListFiles(path)
	if below != nil {
		return Other
	}
	return Missing
}

func (f *fake) WriteFile(path string, data []byte) error {
	f.writing.Lock()
	defer f.writing.Unlock()
	f.written[path] = string(data)
	return nil
}

func (f *fake) MakeDirectory(string) error  { return nil }
func (f *fake) Absolute(name string) string { return path.Join("/", name) }
func (f *fake) Log(text string)             { f.log += text }
func (f *fake) IsTerminal(int) bool         { return f.terminal }

func (f *fake) Engine(context.Context, string) (Engine, error) { return InProcess, nil }

const good = "define void @f() {\n  ret void\n}\n"

func newFake() *fake {
	return &fake{written: map[string]string{}, files: map[string]string{
		"-": good, "s/a/x.ll": good, "s/b/x.ll": good, "s/a/x.bc": good, "empty.json": "", "typo.json": `{"input": []}`,
		"null.json": `{"shift": {"t": null}}`, "text.json": `{"map": {"A": {"binding": "1"}}}`, "list.json": "[]", "cut.json": `{"map": {`,
		"comma.json": "{\n  \"shift\": {\"t\": 1,}\n}", "maps.json": `{"maps": {}}`, "wide.json": "\xFF\xFE{\x00}\x00",
		"s/bad.ll": "define void @f() {\n  ret i32 0\n}\n",
	}}
}

func (f *fake) run(t *testing.T, line string) int { return Main(t.Context(), strings.Fields(line), f) }

func TestFlags(t *testing.T) {
	want := &arguments{inputs: []string{"-in"}, output: "-", options: passes.Options{
		Passes: []string{"a", "b<x=1,2;y>", "c"}, Emit: "dxil", Trace: true, Limits: passes.Limits{Steps: 5, Nesting: 6},
	}}
	for _, line := range []string{
		"-passes=a,b<x=1,2;y>,c -emit=dxil -o - -S -trace -limits=steps=5,nesting=6 -- -in",
		"--passes a --passes b<x=1,2;y>,c --emit dxil --o=- --trace=true -verify-each=false -limits steps=5 -limits nesting=6 -- -in",
	} {
		if got, err := parse(strings.Fields(line), newFake()); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", line, got, err)
		}
	}
}

func TestSignatureMayBeGuessed(t *testing.T) {
	f := newFake()
	f.files["-"] = `target triple = "dxil-pc-shadermodel6.0-pixel"
declare void @llvm.dx.store.output.f32(i32, i32, i32, i8, i32, float)
define void @main() "hlsl.shader"="pixel" {
  call void @llvm.dx.store.output.f32(i32 4, i32 0, i32 0, i8 0, i32 poison, float 1.0)
  ret void
}`
	if f.run(t, "-emit=dxil") != badInput || !strings.Contains(f.log, "error: the IR does not hold") || len(f.written) > 0 {
		t.Errorf("without a signature it wrote %v and logged %q", f.written, f.log)
	}
	if f.run(t, "-signature=guess") != success || !strings.Contains(f.written["-"], "SV_Target") {
		t.Errorf("with a guess it wrote %v and logged %q", f.written, f.log)
	}
}

func TestFailuresWriteNothing(t *testing.T) {
	for _, c := range []struct {
		line   string
		status int
		log    string
	}{
		{"-pases=x", badUsage, `gpulower: error: unknown flag -pases; did you mean "-passes"?`},
		{"-verify", badUsage, "write -passes=verify"},
		{"-passes=verfy", badUsage, `gpulower: error: unknown pass "verfy"; did you mean "verify"?`},
		{"-passes=verify<a", badUsage, "closing >"},
		{"-o", badUsage, "-o needs a value"},
		{"-emit=elf", badUsage, "-emit takes one of ll, dxil, spirv, wgsl, json"},
		{"-limits=step=1", badUsage, `did you mean "steps"?`},
		{"-limits=steps=many", badUsage, "takes an integer"},
		{"a.ll b.ll", badUsage, "need -outdir"},
		{"a.ll -outdir=o -o x", badUsage, "not both"},
		{"-outdir=o", badUsage, "needs input files"},
		{"-check -", badUsage, "only one file"},
		{"run a.ll", badUsage, "run takes a shader and a job"},
		{"run a.ll b.json -trace", badUsage, "run does not take -trace"},
		{"s/a/x.ll -outdir=s/a", badUsage, "would overwrite the input s/a/x.ll"},
		{"s/a/x.ll s/a/x.bc -outdir=o", badUsage, "would both be written to o/x.ll"},
		{"gone.ll -o out", badInput, "gpulower: error: cannot read gone.ll: file does not exist"},
		{"-check empty.json", badInput, "the job empty.json is empty"},
		{"-signature typo.json", badInput, `unknown field "input"`},
		{"-bindings empty.json", badInput, "empty.json is not a set of bindings: it is empty"},
		{"-bindings null.json", badInput, `"shift.t" must be an integer, not null`},
		{"-bindings text.json", badInput, `"map.A.binding" must be an integer, not the string "1"`},
		{"-bindings list.json", badInput, "it must be an object, not a list"},
		{"-bindings cut.json", badInput, "it ends in the middle"},
		{"-bindings comma.json", badInput, "line 2, column 20: this is not JSON"},
		{"-bindings maps.json", badInput, `unknown field "maps"; did you mean "map"?`},
		{"-bindings wide.json", badInput, "it is UTF-16"},
		{"-shift=T=10", badUsage, `no register class "T"; write it in lower case`},
		{"s/bad.ll -passes=verify -o out", badInput, "\n  ret i32 0\n  "},
		{"-passes=verify -limits=inputBytes=3", badInput, "<stdin>: error: the input has 32 bytes"},
	} {
		f := newFake()
		if status := f.run(t, c.line); status != c.status || !strings.Contains(f.log, c.log) || len(f.written) > 0 {
			t.Errorf("%s: status %d, wrote %v, logged %q; want %d and %q", c.line, status, f.written, f.log, c.status, c.log)
		}
	}
}

func TestOutputs(t *testing.T) {
	for line, want := range map[string]string{
		"-passes=verify":                     "ret void",
		"s/a/x.ll -passes=verify -emit=json": `"resources": []`,
		"-version":                           "gpulower " + passes.Version,
		"-list-passes":                       "Pipelines:\n  directx: ",
		"run -h":                             "-outdir=DIR",
	} {
		f := newFake()
		if status := f.run(t, line); status != success || !strings.Contains(f.written["-"], want) || f.log != "" {
			t.Errorf("%s: status %d, wrote %v, logged %q; want %q", line, status, f.written, f.log, want)
		}
	}
}

func TestTraceGoesToStandardError(t *testing.T) {
	f := newFake()
	f.run(t, "-passes=verify -trace")
	if !strings.HasPrefix(f.log, "; *** IR after input (") || !strings.HasSuffix(f.log, "no change) ***\n") || strings.Contains(f.written["-"], "***") {
		t.Errorf("wrote %v, logged %q", f.written, f.log)
	}
}

func TestManyInputs(t *testing.T) {
	for _, terminal := range []bool{false, true} {
		f := newFake()
		f.terminal = terminal
		status := f.run(t, "-passes=verify s/a/x.ll s/bad.ll s/b/x.ll -outdir=o")
		if written := slices.Sorted(maps.Keys(f.written)); status != badInput || !slices.Equal(written, []string{"o/a/x.ll", "o/b/x.ll"}) {
			t.Errorf("status %d, wrote %v", status, written)
		}
		progress := strings.Contains(f.log, "[2/3] s/bad.ll\r\x1b[Ks/bad.ll:2:")
		if progress != terminal || !strings.HasSuffix(f.log, "gpulower: error: 1 of 3 inputs failed\n") {
			t.Errorf("with terminal %v, logged %q", terminal, f.log)
		}
	}
}

func TestTerminalGetsNoBinaryAndNoSilentWait(t *testing.T) {
	for line, want := range map[string]string{"": "Usage:", "s/a/x.ll -emit=dxil": "will not go to a terminal"} {
		f := newFake()
		f.terminal = true
		if status := f.run(t, line); status != badUsage || !strings.Contains(f.log, want) {
			t.Errorf("%q: status %d, logged %q", line, status, f.log)
		}
	}
}

func (f *fake) ListFiles(directory string) (files []string, _ error) {
	for name := range f.files {
		if below, ok := strings.CutPrefix(name, directory+"/"); ok {
			files = append(files, below)
		}
	}
	return files, nil
}
