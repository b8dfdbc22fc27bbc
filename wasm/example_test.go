//go:build !js

package wasm

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/api/apitest"
	"github.com/gpulower/gpulower/internal/testkit"
	"github.com/gpulower/gpulower/passes"
)

const exampleHost = "../examples/cpp/host.cpp"

func TestExampleHostIsShort(t *testing.T) {
	if lines := bytes.Count(testkit.Read(t, exampleHost), []byte("\n")); lines >= 60 {
		t.Errorf("it has %d lines", lines)
	}
}

func TestExampleHostSameAsNative(t *testing.T) {
	// WABT's library comes in one package with this program.
	testkit.Need(t, "wasm-interp")
	program := filepath.Join(t.TempDir(), "host")
	testkit.Run(t, nil, "g++", "-std=c++17", exampleHost, "-lwabt", "-o", program)
	module := testkit.TempFile(t, "gpulower.wasm", apitest.FreshModule(t))
	run := func(source, options string) (stdout, stderr string, status int) {
		var code, messages strings.Builder
		command := exec.CommandContext(t.Context(), program, module, testkit.TempFile(t, "a.hlsl", []byte(source)), options)
		command.Dir, command.Stdout, command.Stderr = "../examples", &code, &messages
		if err := command.Run(); command.ProcessState == nil {
			t.Fatal(err)
		}
		return code.String(), messages.String(), command.ProcessState.ExitCode()
	}
	native := func(source, emit string) (*passes.Result, error) {
		include := func(path string) ([]byte, error) { return fs.ReadFile(os.DirFS("../examples"), path) }
		hlsl := passes.HLSLOptions{Entry: "pixel", IncludeDirs: []string{"shaders"}, Include: include}
		return passes.Lower(t.Context(), []byte(source), passes.Options{Emit: emit, Filename: "a.hlsl", HLSL: hlsl})
	}
	options := func(emit string) string {
		return `{"emit": "` + emit + `", "filename": "a.hlsl", "hlsl": {"entry": "pixel", "includeDirs": ["shaders"]}}`
	}

	const source = "#include \"mesh.hlsl\"\n"
	for _, emit := range []string{"wgsl", "spirv"} {
		want, err := native(source, emit)
		if err != nil {
			t.Fatal(err)
		}
		code, messages, status := run(source, options(emit))
		if status != 0 || messages != "" || code != want.WGSL+string(want.Binary) {
			t.Errorf("%s: got the status %d, the messages %q and the code %.200q", emit, status, messages, code)
		}
	}

	const broken = source + "static float x = missing;\n"
	_, err := native(broken, "wgsl")
	want, isFailure := errors.AsType[*passes.Error](err)
	if !isFailure {
		t.Fatalf("natively the error is %v", err)
	}
	code, messages, status := run(broken, options("wgsl"))
	if status != 1 || code != "" || messages != want.Diagnostics[0].String()+"\n" {
		t.Errorf("a broken shader gave the status %d and %q; natively %q", status, messages, want.Diagnostics[0].String())
	}

	_, messages, status = run(source, `{"hlsl": {"entry": 1}}`)
	if status != 1 || messages != `error: in the options, "hlsl.entry" must be a string, not 1`+"\n" {
		t.Errorf("a mistyped option gave the status %d and %q", status, messages)
	}
}
