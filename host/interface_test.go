package host

// These tests play a host that follows docs/reference/module.md, or fails to. They share no code with the package.

import (
	"context"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"github.com/gpulower/gpulower/internal/testkit"
)

const (
	wgslOptions   = `{"emit": "wgsl", "filename": "a.hlsl"}`
	pixelShader   = "float4 main() : SV_Target { return 1; }"
	includeShader = "#include <a.hlsli>\n"
)

// bareHost has a clock that stands still, and no JavaScript.
type bareHost struct {
	*testing.T
	compiled  wazero.CompiledModule
	module    api.Module
	include   func() uint32
	cancelled uint32
}

func newBareHost(t *testing.T) *bareHost {
	const maxPages = 128 << 20 / pageBytes
	h, ctx := &bareHost{T: t}, t.Context()
	// This fills the cache, on all cores.
	open(t, Config{})
	cache, err := wazero.NewCompilationCacheWithDir(cacheDir)
	h.check(err)
	runtime := wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfig().WithCompilationCache(cache).WithMemoryLimitPages(maxPages))
	t.Cleanup(func() { runtime.Close(context.Background()) })
	_, err = runtime.NewHostModuleBuilder("gpulower").
		NewFunctionBuilder().WithFunc(func() uint64 { return 0 }).Export("now").
		NewFunctionBuilder().WithFunc(func() uint32 { return h.cancelled }).Export("cancelled").
		NewFunctionBuilder().WithFunc(func(_, _ uint32) uint32 { return h.include() }).Export("include").
		NewFunctionBuilder().WithFunc(func(number, _ uint32) { t.Errorf("javascript(%d) was called", number) }).Export("javascript").
		Instantiate(ctx)
	h.check(err)
	h.compiled, err = runtime.CompileModule(ctx, freshModule(t))
	h.check(err)
	h.module, err = runtime.InstantiateModule(ctx, h.compiled, wazero.NewModuleConfig())
	h.check(err)
	return h
}

func (h *bareHost) check(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

func (h *bareHost) invoke(export string, args ...uint64) uint32 {
	h.Helper()
	results, err := h.module.ExportedFunction(export).Call(h.Context(), args...)
	h.check(err)
	return uint32(results[0])
}

func (h *bareHost) add(parts ...string) {
	for _, part := range parts {
		h.module.Memory().WriteString(h.invoke("add_part", uint64(len(part))), part)
	}
}

func (h *bareHost) call(parts ...string) uint32 {
	h.add(parts...)
	return h.invoke("call")
}

func (h *bareHost) reply(index uint64) string {
	part, _ := h.module.Memory().Read(h.invoke("reply_address", index), h.invoke("reply_size", index))
	return string(part)
}

// expectError also checks that the next call works.
func (h *bareHost) expectError(status uint32, code, message string) {
	h.Helper()
	if status != 1 || !strings.Contains(h.reply(0), `"code":"`+code+`"`) || !strings.Contains(h.reply(1), message) {
		h.Errorf("got status %d and %s, want an error of %s with %q", status, h.reply(0), code, message)
	}
	h.expectWGSL(h.call("lower", wgslOptions, pixelShader))
}

func (h *bareHost) expectWGSL(status uint32) {
	h.Helper()
	if status != 0 || !strings.Contains(h.reply(2), "@fragment") {
		h.Errorf("got status %d and %s, want WGSL", status, h.reply(0))
	}
}

func TestInterfaceIsAsDocumented(t *testing.T) {
	h := newBareHost(t)
	var imports []string
	for _, f := range h.compiled.ImportedFunctions() {
		from, name, _ := f.Import()
		imports = append(imports, from+"."+name)
	}
	slices.Sort(imports)
	if got := strings.Join(imports, " "); got != "gpulower.cancelled gpulower.include gpulower.javascript gpulower.now" {
		t.Errorf("it imports %s", got)
	}
	exports := slices.Sorted(maps.Keys(h.compiled.ExportedFunctions()))
	if got := strings.Join(exports, " "); got != "add_part call connect interface_version reply_address reply_size resume run" {
		t.Errorf("it exports %s", got)
	}
	if version := h.invoke("interface_version"); version != 1 || h.module.ExportedMemory("memory") == nil {
		t.Errorf("its version is %d, or it exports no memory", version)
	}
	h.expectWGSL(h.call("lower", wgslOptions, pixelShader))
	if h.invoke("reply_address", 1) == 0 || h.reply(1) != "" {
		t.Error("an empty part must have an address")
	}
	for _, index := range []uint64{3, 1<<32 - 1} {
		if h.invoke("reply_address", index) != 0 || h.invoke("reply_size", index) != 0 {
			t.Errorf("there is a part %d", index)
		}
	}
}

func TestMisuseGetsErrors(t *testing.T) {
	h := newBareHost(t)
	if got := h.reply(1); !strings.Contains(got, "there is no reply before call") {
		t.Errorf("before any call the reply is %q", got)
	}
	h.expectError(h.call(), "usage", "the request is empty")
	h.expectError(h.call("lower", `{"emti": "wgsl"}`, pixelShader), "usage", `did you mean "emit"`)
	h.expectError(h.call("run", `{"limits": {"steps": "many"}}`, pixelShader, "{}"), "usage", `"limits.steps" must be an integer`)
	h.expectError(h.call("lower", strings.Repeat("[", 1e6), ""), "usage", "nested more than")

	h.add("lower", wgslOptions)
	if address := h.invoke("add_part", 1<<32-1); address != 0 {
		t.Errorf("a part of the size -1 is at %#x", address)
	}
	h.expectError(h.call(pixelShader), "usage", "add_part was given the size 4294967295")
}

func TestIncludeMayMisbehave(t *testing.T) {
	h := newBareHost(t)
	for _, c := range []struct {
		status  uint32
		parts   []string
		message string
	}{
		{0, nil, "a.hlsli"},
		{2, []string{"the disk is gone"}, "the disk is gone"},
		{0, []string{pixelShader}, "the import include must return"},
		{1, nil, "the import include must return"},
		{1, []string{pixelShader, pixelShader}, "the import include must return"},
		{7, []string{pixelShader}, "the import include must return"},
	} {
		h.include = func() uint32 {
			h.add(c.parts...)
			return c.status
		}
		h.expectError(h.call("lower", wgslOptions, includeShader), "input", c.message)
	}
	h.include = func() uint32 {
		if status := h.call("version"); status != 1 || !strings.Contains(h.reply(1), "while another call was running") {
			t.Errorf("a call within a call gave %d and %s", status, h.reply(0))
		}
		h.add(pixelShader)
		return 1
	}
	h.expectWGSL(h.call("lower", wgslOptions, includeShader))
}

// The collector then runs while the module is entered a second time.
func TestLargeIncludesAreCollected(t *testing.T) {
	h := newBareHost(t)
	text := "/*" + strings.Repeat(" ", 4<<20) + "*/" + pixelShader
	h.include = func() uint32 {
		h.add(text)
		return 1
	}
	for range 60 {
		h.expectWGSL(h.call("lower", wgslOptions, includeShader))
	}
	// The clock stands still, so only Go's own collections can renew the pacing.
	if megabytes := h.module.Memory().Size() >> 20; megabytes > 96 {
		t.Errorf("the memory has grown to %d MiB", megabytes)
	}
}

func TestCancelledCall(t *testing.T) {
	h := newBareHost(t)
	h.cancelled = 1
	status := h.call("run", "", string(testkit.Read(t, "testdata/endless.ll")), `{"groups": [1, 1, 1]}`)
	if status != 2 || !strings.Contains(h.reply(0), `"code":"cancelled"`) {
		t.Errorf("got %d and %s", status, h.reply(0))
	}
	h.cancelled = 0
	h.expectWGSL(h.call("lower", wgslOptions, pixelShader))
}

func TestLackOfMemoryTrapsWithAReport(t *testing.T) {
	h := newBareHost(t)
	_, err := h.module.ExportedFunction("add_part").Call(t.Context(), 1<<30)
	report, _ := h.module.Memory().Read(uint32(h.module.ExportedGlobal("crash_report").Get()), 1024)
	text, _, isEnded := strings.Cut(string(report), "\x00")
	if err == nil || !isEnded || !strings.Contains(text, "out of memory") {
		t.Errorf("got %v, and the report %q", err, report)
	}
}
