package host

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gpulower/gpulower/internal/api/apitest"
	"github.com/gpulower/gpulower/internal/testkit"
	"github.com/gpulower/gpulower/passes"
)

var (
	// cacheDir lets the tests compile the module once.
	cacheDir string
	module   []byte
)

func TestMain(m *testing.M) {
	var err error
	if cacheDir, err = os.MkdirTemp("", "gpulower-host"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(cacheDir)
	m.Run()
}

func freshModule(t testing.TB) []byte {
	if module == nil {
		module = apitest.FreshModule(t)
	}
	return module
}

func open(t testing.TB, config Config) *Sandbox {
	t.Helper()
	config.Module, config.CacheDir = freshModule(t), cacheDir
	sandbox, err := New(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { sandbox.Close() })
	return sandbox
}

// trial is a call and what package passes makes of it.
type trial struct {
	name    string
	input   []byte
	options passes.Options
	kind    error
	result  *passes.Result
	err     error
}

func nestedType(depth int) []byte {
	return []byte("@g = external global " + strings.Repeat("[1 x ", depth) + "i32" + strings.Repeat("]", depth))
}

func trials(t testing.TB) []trial {
	dx, vk := apitest.Shader(t, "tint.dx.ll"), apitest.Shader(t, "tint.vk.ll")
	placed := passes.Bindings{Map: map[string]passes.Slot{"s0, space0": {Set: 2}}}
	tiny, deep := passes.Limits{InputBytes: 10}, passes.Limits{Nesting: 1000}
	list := []trial{
		{name: "DirectX text", input: dx},
		{name: "DXIL", input: dx, options: passes.Options{Emit: "dxil"}},
		{name: "SPIR-V", input: vk, options: passes.Options{Emit: "spirv"}},
		{name: "DXIL to SPIR-V", input: apitest.Shader(t, "mesh.ps.dxil"), options: passes.Options{Emit: "spirv", Bindings: placed}},
		{name: "DXIL to WGSL", input: apitest.Shader(t, "mesh.ps.dxil"), options: passes.Options{Emit: "wgsl"}},
		{name: "empty", options: passes.Options{Passes: []string{"verify"}}},
		{name: "deepest", input: nestedType(990), options: passes.Options{Passes: []string{"verify"}, Limits: deep}},
		{name: "cut off", input: dx[:len(dx)/2], options: passes.Options{Filename: "é.ll"}, kind: passes.ErrInput},
		{name: "mistyped", input: bytes.Replace(dx, []byte("fmul"), []byte("mul"), 1), kind: passes.ErrInput},
		{name: "binary", input: []byte("\x00\xff\xfe\x80"), kind: passes.ErrInput},
		{name: "unknown pass", input: dx, options: passes.Options{Passes: []string{"verfy"}}, kind: passes.ErrUsage},
		{name: "negative limit", input: dx, options: passes.Options{Limits: passes.Limits{InputBytes: -1}}, kind: passes.ErrUsage},
		{name: "too large", input: dx, options: passes.Options{Filename: "a.ll", Limits: tiny}, kind: passes.ErrLimit},
		{name: "too deep", input: nestedType(300), kind: passes.ErrLimit},
	}
	for i := range list {
		c := &list[i]
		if c.result, c.err = passes.Lower(t.Context(), c.input, c.options); !errors.Is(c.err, c.kind) {
			t.Fatalf("%s: natively the error is %v, want %v", c.name, c.err, c.kind)
		}
	}
	return list
}

func (c trial) check(t testing.TB, sandbox *Sandbox) {
	t.Helper()
	result, err := sandbox.Lower(t.Context(), c.input, c.options)
	if !reflect.DeepEqual(result, c.result) || !reflect.DeepEqual(err, c.err) {
		t.Errorf("%s: got %.300v, %v; natively %.300v, %v", c.name, fmt.Sprint(result), err, fmt.Sprint(c.result), c.err)
	}
}

func TestSameAsNative(t *testing.T) {
	sandbox := open(t, Config{})
	for _, c := range trials(t) {
		c.check(t, sandbox)
	}
	if list, err := sandbox.List(t.Context()); err != nil || !reflect.DeepEqual(list, passes.List()) {
		t.Errorf("the passes differ: %v", err)
	}
	if list, err := sandbox.Pipelines(t.Context()); err != nil || !reflect.DeepEqual(list, passes.Pipelines()) {
		t.Errorf("the pipelines differ: %v", err)
	}
	shader, job := apitest.Shader(t, "tint.dx.ll"), apitest.Shader(t, "tint.job.json")
	want, nativeErr := passes.Run(t.Context(), shader, job, passes.RunOptions{})
	got, err := sandbox.Run(t.Context(), shader, job, passes.RunOptions{})
	if err != nil || nativeErr != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("Run gave %v, %v; natively %v, %v", got, err, want, nativeErr)
	}
}

func TestUnusualOptionsSameAsNative(t *testing.T) {
	source, pixel := apitest.Shader(t, "mesh.hlsl"), passes.HLSLOptions{Entry: "pixel"}
	next, err := passes.Lower(t.Context(), source, passes.Options{Emit: "wgsl", HLSL: pixel})
	if err != nil {
		t.Fatal(err)
	}
	levels := func(levels []float64) passes.WGSLOptions {
		return passes.WGSLOptions{LODRanges: map[string][]float64{"Filter": levels}}
	}
	vertex, sandbox := passes.HLSLOptions{Entry: "vertex"}, open(t, Config{})
	for _, c := range []trial{
		{name: "next stage", options: passes.Options{HLSL: vertex, NextStage: &next.Entries[0]}},
		{name: "nil lists", options: passes.Options{HLSL: vertex, NextStage: &passes.Entry{Stage: "pixel"}}},
		{name: "empty lists", options: passes.Options{HLSL: pixel, Accept: []string{}, StorageFormats: map[string]string{}}},
		{name: "infinite levels", options: passes.Options{HLSL: pixel, WGSL: levels([]float64{math.Inf(-1), math.Inf(1)})}},
		{name: "nil levels", options: passes.Options{HLSL: pixel, WGSL: levels(nil)}, kind: passes.ErrUsage},
	} {
		c.input, c.options.Emit = source, "wgsl"
		if c.result, c.err = passes.Lower(t.Context(), c.input, c.options); !errors.Is(c.err, c.kind) {
			t.Fatalf("%s: natively the error is %v, want %v", c.name, c.err, c.kind)
		}
		c.check(t, sandbox)
	}
	_, err = sandbox.Lower(t.Context(), source, passes.Options{HLSL: pixel, WGSL: levels([]float64{0, math.NaN()})})
	if !errors.Is(err, passes.ErrUsage) {
		t.Errorf("a level that is NaN gave %v", err)
	}
}

func TestLinkSameAsNative(t *testing.T) {
	source := []passes.Shader{{Input: []byte("#include <mesh.hlsl>\n"), Filename: "a.hlsl"}}
	served := passes.HLSLOptions{Include: os.DirFS("../examples/shaders").(fs.ReadFileFS).ReadFile}
	compiled := []passes.Shader{
		{Input: apitest.Shader(t, "mesh.ps.dxil"), Filename: "ps.dxil"},
		{Input: apitest.Shader(t, "mesh.vs.dxil"), Stage: "vertex"},
	}
	compute := []passes.Shader{{Input: apitest.Shader(t, "tint.hlsl")}}
	sandbox := open(t, Config{})
	for name, c := range map[string]struct {
		shaders []passes.Shader
		options passes.Options
		kind    error
	}{
		"source":       {source, passes.Options{Emit: "wgsl", HLSL: served}, nil},
		"DXIL":         {compiled, passes.Options{Emit: "spirv"}, nil},
		"compute":      {compute, passes.Options{Emit: "spirv", Filename: "tint.hlsl"}, nil},
		"not served":   {source, passes.Options{Emit: "wgsl"}, passes.ErrInput},
		"no shader":    {nil, passes.Options{Emit: "wgsl"}, passes.ErrUsage},
		"wrong format": {compiled, passes.Options{Emit: "dxil"}, passes.ErrUsage},
		"too large":    {compiled, passes.Options{Emit: "wgsl", Limits: passes.Limits{InputBytes: 10}}, passes.ErrLimit},
	} {
		want, nativeErr := passes.Link(t.Context(), c.shaders, c.options)
		got, err := sandbox.Link(t.Context(), c.shaders, c.options)
		if !errors.Is(nativeErr, c.kind) || !reflect.DeepEqual(got, want) || !reflect.DeepEqual(err, nativeErr) {
			t.Errorf("%s: got %+v, %v; natively %+v, %v", name, got, err, want, nativeErr)
		}
	}
}

func TestTimePassesInTheTrace(t *testing.T) {
	result, err := open(t, Config{}).Lower(t.Context(), apitest.Shader(t, "tint.dx.ll"), passes.Options{Trace: true})
	if err != nil {
		t.Fatal(err)
	}
	total := 0.0
	for _, step := range result.Trace {
		total += step.Milliseconds
	}
	if total <= 0 || total > 60_000 {
		t.Errorf("the passes took %g ms", total)
	}
}

func TestCorpusSameAsNative(t *testing.T) {
	sandbox := open(t, Config{})
	for _, row := range []struct{ pattern, emit string }{
		{"*/*/dx.ll", "dxil"}, {"*/*/vk.ll", "spirv"}, {"*/*/vk.ll", "wgsl"},
		{"*/*/dxc.dxil", "ll"}, {"../suite/*/dxc.dxil", "spirv"}, {"../suite/*/dxc.dxil", "wgsl"},
		{"intel/*/before.ll", "ll"}, {"opencl/*/*.ll", "spirv"},
	} {
		paths, written := testkit.Corpus(t, row.pattern), 0
		for _, path := range paths {
			options := passes.Options{Emit: row.emit, Signature: &passes.Signature{Guess: true}}
			c := trial{name: path + " to " + row.emit, input: testkit.Read(t, path), options: options}
			c.result, c.err = passes.Lower(t.Context(), c.input, c.options)
			c.check(t, sandbox)
			if c.err == nil {
				written++
			}
		}
		// Equal refusals count as agreement, but hold little of the module to account.
		if written < len(paths)*2/3 {
			t.Errorf("only %d of %d files of %s are written as %s", written, len(paths), row.pattern, row.emit)
		}
	}
}

// Floating point is where wasm and a native processor could differ.
func TestCorpusRunsSameAsNative(t *testing.T) {
	sandbox, calls := open(t, Config{}), 0
	for _, path := range testkit.Corpus(t, "hlsl/*/dx.ll") {
		var c struct{ Run json.RawMessage }
		if err := json.Unmarshal(testkit.Read(t, filepath.Join(filepath.Dir(path), "case.json")), &c); err != nil || c.Run == nil {
			continue
		}
		shader := testkit.Read(t, path)
		want, wantErr := passes.Run(t.Context(), shader, c.Run, passes.RunOptions{})
		got, err := sandbox.Run(t.Context(), shader, c.Run, passes.RunOptions{})
		if !reflect.DeepEqual(got, want) || !reflect.DeepEqual(err, wantErr) {
			t.Errorf("%s: got %.300v, %v; natively %.300v, %v", path, fmt.Sprint(got), err, fmt.Sprint(want), wantErr)
		}
		calls++
	}
	t.Logf("%d jobs", calls)
}

func TestManyGoroutinesWithFlatMemory(t *testing.T) {
	const goroutines, instances, bound = 16, 2, 64 << 20
	calls := 10_000
	if testing.Short() {
		calls = 500
	}
	sandbox, list := open(t, Config{MaxInstances: instances}), trials(t)
	var group sync.WaitGroup
	for g := range goroutines {
		group.Go(func() {
			for i := g; i < calls && !t.Failed(); i += goroutines {
				list[(i/goroutines+g)%len(list)].check(t, sandbox)
				if memory := sandbox.MemoryBytes(); memory > instances*bound {
					t.Errorf("after %d calls the instances hold %d bytes", i, memory)
				}
			}
		})
	}
	group.Wait()
	t.Logf("%d instances hold %d bytes", instances, sandbox.MemoryBytes())
}

func TestOutOfMemoryHarmsNoOtherCall(t *testing.T) {
	sandbox := open(t, Config{MaxMemoryBytes: 48 << 20, MaxInstances: 1})
	huge := "define void @f(ptr %p) {\n" + strings.Repeat("load i8, ptr %p\n", 600_000) + "ret void\n}"
	for _, input := range [][]byte{[]byte(huge), make([]byte, 50<<20)} {
		_, err := sandbox.Lower(t.Context(), input, passes.Options{Passes: []string{"verify"}})
		if !errors.Is(err, passes.ErrLimit) || !strings.Contains(err.Error(), "MaxMemoryBytes") {
			t.Errorf("got %v, want the memory limit", err)
		}
		trials(t)[0].check(t, sandbox)
	}
	include := passes.HLSLOptions{Include: func(string) ([]byte, error) { return make([]byte, 47<<20), nil }}
	_, err := sandbox.Lower(t.Context(), []byte("#include <a>\n"), passes.Options{HLSL: include})
	if !errors.Is(err, passes.ErrLimit) || !strings.Contains(err.Error(), "MaxMemoryBytes") {
		t.Errorf("a large include gave %v, want the memory limit", err)
	}
	trials(t)[0].check(t, sandbox)
}

func runForever(ctx context.Context, t *testing.T, sandbox *Sandbox) error {
	options := passes.RunOptions{Limits: passes.Limits{Steps: 1 << 60}}
	_, err := sandbox.Run(ctx, testkit.Read(t, "testdata/endless.ll"), []byte(`{"groups": [1, 1, 1]}`), options)
	return err
}

func TestDeadlineHarmsNoOtherCall(t *testing.T) {
	for _, hardStop := range []bool{false, true} {
		// With one instance, the next call can start only if the module really stopped.
		sandbox := open(t, Config{MaxInstances: 1, HardStop: hardStop})
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		defer cancel()
		for range 2 {
			if err := runForever(ctx, t, sandbox); !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("got %v, want the deadline", err)
			}
		}
		trials(t)[0].check(t, sandbox)
	}
}

func TestCloseStopsCalls(t *testing.T) {
	sandbox := open(t, Config{MaxInstances: 1})
	time.AfterFunc(100*time.Millisecond, func() { sandbox.Close() })
	for range 2 {
		if err := runForever(t.Context(), t, sandbox); !errors.Is(err, ErrClosed) {
			t.Errorf("got %v, want ErrClosed", err)
		}
	}
}

func TestCacheIsWritten(t *testing.T) {
	open(t, Config{})
	if entries, err := os.ReadDir(cacheDir); len(entries) == 0 {
		t.Errorf("the cache is empty: %v", err)
	}
}

func TestCutCacheIsCompiledAgain(t *testing.T) {
	open(t, Config{})
	files, _ := filepath.Glob(filepath.Join(cacheDir, "*", "*"))
	for _, file := range files {
		if err := os.Truncate(file, 1000); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := open(t, Config{}).Lower(t.Context(), apitest.Shader(t, "tint.dx.ll"), passes.Options{}); err != nil || len(files) == 0 {
		t.Errorf("with %d files cut short: %v", len(files), err)
	}
}

func TestOtherBinariesAreRefused(t *testing.T) {
	for want, binary := range map[string][]byte{
		"it is not gpulower.wasm": []byte("\x00asm\x01\x00\x00\x00"),
		"invalid magic number":    []byte("<!doctype html>"),
		"it is version 9.9.9":     bytes.ReplaceAll(freshModule(t), []byte(passes.Version), []byte("9.9.9")),
		"gpulower.typescript":     bytes.Replace(freshModule(t), []byte("javascript"), []byte("typescript"), 1),
	} {
		if _, err := New(t.Context(), Config{Module: binary}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func BenchmarkCall(b *testing.B) {
	sandbox := open(b, Config{})
	for _, c := range trials(b)[:4] {
		b.Run(c.name, func(b *testing.B) {
			b.RunParallel(func(pb *testing.PB) {
				for pb.Next() {
					if _, err := sandbox.Lower(context.Background(), c.input, c.options); err != nil {
						b.Error(err)
					}
				}
			})
		})
	}
}
