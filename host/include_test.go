package host

import (
	"context"
	"errors"
	"io/fs"
	"reflect"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/gpulower/gpulower/internal/api/apitest"
	"github.com/gpulower/gpulower/passes"
)

func TestHLSLSameAsNative(t *testing.T) {
	served := fstest.MapFS{
		"inc/far.hlsli":   {Data: []byte("#include \"empty.hlsli\"\n#define LEVEL QUALITY\n")},
		"inc/empty.hlsli": {},
	}
	options := func(emit string, include includeFunc, defines map[string]string) passes.Options {
		return passes.Options{Emit: emit, Filename: "src/a.hlsl", HLSL: passes.HLSLOptions{
			Files: map[string]string{"src/near.hlsli": "#include <far.hlsli>\n"}, IncludeDirs: []string{"none", "inc"},
			Include: include, Defines: defines,
		}}
	}
	source, quality := []byte("#include \"near.hlsli\"\nfloat4 main() : SV_Target { return LEVEL; }\n"), map[string]string{"QUALITY": "2"}
	denied := func(string) ([]byte, error) { return nil, fs.ErrPermission }
	list := []trial{
		{name: "served", input: source, options: options("wgsl", served.ReadFile, quality)},
		{name: "preprocessed", input: source, options: options("hlsl", served.ReadFile, quality)},
		{name: "error with notes", input: source, options: options("wgsl", served.ReadFile, nil), kind: passes.ErrInput},
		{name: "denied", input: source, options: options("wgsl", denied, quality), kind: passes.ErrInput},
		{name: "on disk but not served", input: []byte("#include \"../examples/shaders/tint.hlsl\"\n"), kind: passes.ErrInput},
	}
	for _, entry := range []string{"vertex", "pixel"} {
		for _, emit := range []string{"dxil", "spirv", "wgsl", "ll"} {
			mesh := passes.Options{Emit: emit, HLSL: passes.HLSLOptions{Entry: entry}}
			list = append(list, trial{name: entry + " to " + emit, input: apitest.Shader(t, "mesh.hlsl"), options: mesh})
		}
	}
	sandbox := open(t, Config{})
	for i := range list {
		c := &list[i]
		c.result, c.err = passes.Lower(t.Context(), c.input, c.options)
		if !errors.Is(c.err, c.kind) {
			t.Fatalf("%s: natively the error is %v, want %v", c.name, c.err, c.kind)
		}
		c.check(t, sandbox)
	}
	if got := list[0].result.Includes; !slices.Equal(got, []string{"src/near.hlsli", "inc/far.hlsli", "inc/empty.hlsli"}) {
		t.Errorf("it included %q", got)
	}
}

func TestRunServesIncludes(t *testing.T) {
	served := fstest.MapFS{"tint.hlsl": {Data: apitest.Shader(t, "tint.hlsl")}}
	source, job := []byte("#include <tint.hlsl>\n"), apitest.Shader(t, "tint.job.json")
	options := passes.RunOptions{HLSL: passes.HLSLOptions{Include: served.ReadFile}}
	want, nativeErr := passes.Run(t.Context(), source, job, options)
	got, err := open(t, Config{}).Run(t.Context(), source, job, options)
	if err != nil || nativeErr != nil || !reflect.DeepEqual(got, want) || len(got.Mismatches) > 0 {
		t.Errorf("Run gave %v, %v; natively %v, %v", got, err, want, nativeErr)
	}
}

func TestSlowIncludeDelaysNoCancellation(t *testing.T) {
	sandbox := open(t, Config{})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	returned := make(chan struct{})
	defer close(returned)
	include := func(string) ([]byte, error) {
		cancel()
		<-returned
		return nil, fs.ErrNotExist
	}
	_, err := sandbox.Lower(ctx, []byte("#include <a>\n"), passes.Options{HLSL: passes.HLSLOptions{Include: include}})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
