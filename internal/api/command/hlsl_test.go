package command

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/api/apitest"
	"github.com/gpulower/gpulower/passes"
)

const spirvMagic = "\x03\x02\x23\x07"

func withSources(t *testing.T) *fake {
	f := newFake()
	maps.Copy(f.files, map[string]string{
		"mesh.hlsl":           string(apitest.Shader(t, "mesh.hlsl")),
		"tint.hlsl":           string(apitest.Shader(t, "tint.hlsl")),
		"tint.job.json":       string(apitest.Shader(t, "tint.job.json")),
		"src/a.hlsl":          "#include \"near.hlsli\"\nfloat4 main() : SV_Target { return LEVEL; }\n",
		"src/b.hlsl":          "float4 main(float4 wide : A) : SV_Target { float2 narrow = wide; return narrow.x; }\n",
		"src/near.hlsli":      "#include <lib/far.hlsli>\n",
		"inc/lib/far.hlsli":   "#define LEVEL QUALITY\n",
		"src/lib/far.hlsli/x": "a folder is no file to include",
		"wrapper.hlsl":        "#include <tint.hlsl>\n",
		"dash.hlsl":           "#include \"-\"\n",
		"/Data/c.hlsl":        "float4 main() : SV_Target { return 1; }\n",
		"spaces.hlsl":         "Buffer<float4> A : register(t1, space1);\nfloat4 main() : SV_Target { return A[0]; }\n",
	})
	return f
}

func TestDXCSpellings(t *testing.T) {
	want := passes.HLSLOptions{
		Profile: "ps_6_2", Entry: "pixel", Defines: map[string]string{"A": "1", "B": "x=2", "C": ""}, IncludeDirs: []string{"inc", "/abs"},
		Version: "2018", Enable16BitTypes: true, RowMajor: true, Strict: true, Denorm: "ftz",
		RootSignatureDefine: "RS", RootSignatureVersion: "1.0", Vulkan: true, WarningsAreErrors: true,
	}
	const rest = " -enable-16bit-types -Zpr -Gis -rootsig-define RS -force-rootsig-ver rootsig_1_0 -spirv "
	for _, line := range []string{
		"a.hlsl -T ps_6_2 -E pixel -D A -D B=x=2 -D C= -I inc -I /abs -HV 2018 -denorm ftz -WX" + rest,
		"-Tps_6_2 -Epixel -DA -DB=1 -DB=x=2 -DC= -Iinc -I/abs -HV=2018 -denormftz -Werror" + rest + "a.hlsl",
		"/T ps_6_2 /Epixel /DA /D B=x=2 /DC= /Iinc /I/abs /HV 2018 a.hlsl /denorm ftz /WX /Zi /nologo" + rest,
		"--T=ps_6_2 -E=pixel -DA -DB=x=2 -DC= -Iinc -I/abs -HV 2018 -denorm=ftz -WX a.hlsl -O3 -Od -Qstrip_debug -Wall -Vd" + rest +
			"-all-resources-bound -fspv-target-env=vulkan1.2 -fvk-use-dx-layout -validator-version 1.8",
	} {
		got, err := parse(strings.Fields(line), newFake())
		if err != nil || !reflect.DeepEqual(got.options.HLSL, want) || !slices.Equal(got.inputs, []string{"a.hlsl"}) {
			t.Errorf("%s: got %+v, %v", line, got, err)
		}
	}
}

func TestMeshToEveryFormat(t *testing.T) {
	for entry, profile := range map[string]string{"vertex": "vs_6_0", "pixel": "ps_6_0"} {
		for emit, want := range map[string]string{"dxil": "DXBC", "spirv": spirvMagic, "wgsl": "fn " + entry, "ll": "@" + entry} {
			f := withSources(t)
			status := f.run(t, "mesh.hlsl -T "+profile+" -E "+entry+" -emit="+emit+" -o out -reflect=out.json")
			if status != success || !strings.Contains(f.written["out"], want) || !strings.Contains(f.written["out.json"], `"`+entry+`"`) {
				t.Errorf("%s to %s: status %d, logged %q", entry, emit, status, f.log)
			}
		}
	}
}

func TestHLSLOutputs(t *testing.T) {
	for _, c := range []struct{ line, file, want string }{
		{"mesh.hlsl -E pixel -Fo out", "out", "DXBC"},
		{"mesh.hlsl -E pixel -spirv /Foout", "out", spirvMagic},
		{"mesh.hlsl -E pixel -spirv -Fo out -emit=wgsl", "out", "@fragment"},
		{"src/a.hlsl -I inc -DQUALITY=7 -P -Fo object", "src/a.i", "return 7"},
		{"src/a.hlsl -I inc -DQUALITY -P -Fi out", "out", "return 1"},
		{"src/a.hlsl -I inc -Po out", "out", "return QUALITY"},
		{"src/a.hlsl -I inc -emit=hlsl", "-", "return QUALITY"},
		{"/Data/c.hlsl -emit=wgsl", "-", "@fragment"},
		{"src/b.hlsl -WX -no-warnings -Fo out", "out", "DXBC"},
		{"tint.hlsl -emit=entries", "-", "compute main\n"},
		{"run wrapper.hlsl tint.job.json -T cs_6_0 -O3", "-", `"00008040000000400000803f`},
	} {
		f := withSources(t)
		status := f.run(t, c.line)
		if status != success || len(f.written) != 1 || !strings.Contains(f.written[c.file], c.want) || f.log != "" {
			t.Errorf("%s: status %d, wrote %.200q, logged %q", c.line, status, f.written, f.log)
		}
	}
}

func TestHLSLFailures(t *testing.T) {
	for _, c := range []struct {
		line   string
		status int
		log    string
	}{
		{"src/a.hlsl", badInput, "src/near.hlsli:1:2: error: cannot find the file <lib/far.hlsli>"},
		{"src/a.hlsl -I inc", badInput, "\ninc/lib/far.hlsli:1:15: note: "},
		{"dash.hlsl", badInput, `cannot find the file "-"`},
		{"src/b.hlsl -WX", badInput, "src/b.hlsl:1:"},
		{"/Data/typo.hlsl", badInput, "cannot read /Data/typo.hlsl"},
		{"mesh.hlsl -T", badUsage, "-T needs a value"},
		{"mesh.hlsl -T xs_6_0", badUsage, "xs_6_0"},
		{"mesh.hlsl -Zpr -Zpc", badUsage, "not both"},
		{"mesh.hlsl -force-rootsig-ver 2", badUsage, "takes rootsig_1_0 or rootsig_1_1"},
		{"mesh.hlsl -Fh mesh.h", badUsage, "-Fh of DXC is not supported"},
		{"mesh.hlsl -fvk-invert-y", badUsage, "-fvk-invert-y of DXC is not supported"},
		{"mesh.hlsl -Fo a -o b", badUsage, "only one of -Fo, -o and -outdir"},
		{"-P out.i mesh.hlsl", badUsage, "name its output with -Fi"},
		{"-P mesh.i", badUsage, "would overwrite the input"},
		{"-P mesh.hlsl -emit=wgsl", badUsage, "only preprocesses"},
		{"run tint.hlsl tint.job.json -Fo out", badUsage, "run does not take -Fo"},
		{"spaces.hlsl -fvk-t-shift 5", badUsage, "and then a register space"},
		{"spaces.hlsl -fvk-t-shift 5 0 -fvk-t-shift 6 1", badUsage, "the same in every space"},
		{"spaces.hlsl -emit=wgsl -fvk-t-shift 5 0", badUsage, "leaves out space 1, where A is"},
	} {
		f := withSources(t)
		status := f.run(t, c.line)
		if status != c.status || !strings.Contains(f.log, c.log) || len(f.written) > 0 {
			t.Errorf("%s: status %d, logged %q; want %d and %q", c.line, status, f.log, c.status, c.log)
		}
	}
}

func TestWaivedWarningFailsNoBuild(t *testing.T) {
	f := withSources(t)
	status := f.run(t, "src/b.hlsl -WX -Wno-conversion -Fo out")
	if status != success || !strings.Contains(f.log, "warning: ") {
		t.Errorf("status %d, logged %q", status, f.log)
	}
}

func reflectionOf(t *testing.T, line string) (result passes.Result) {
	f := withSources(t)
	f.run(t, line+" -reflect=out.json")
	if err := json.Unmarshal([]byte(f.written["out.json"]), &result); err != nil {
		t.Fatalf("%s: %v, logged %q", line, err, f.log)
	}
	return result
}

func TestReflectionListsIncludes(t *testing.T) {
	got := reflectionOf(t, "src/a.hlsl -I inc -DQUALITY").Includes
	if !slices.Equal(got, []string{"src/near.hlsli", "inc/lib/far.hlsli"}) {
		t.Errorf("got %q", got)
	}
}

func TestDXCShifts(t *testing.T) {
	got := map[string]int{}
	for _, r := range reflectionOf(t, "mesh.hlsl -E pixel -emit=spirv -fvk-t-shift 10 0 -fvk-b-shift 20 all").Resources {
		got[r.Name] = r.Binding
	}
	if !maps.Equal(got, map[string]int{"Albedo": 10, "Light": 21, "Filter": 0}) {
		t.Errorf("got %v", got)
	}
}

func TestManySources(t *testing.T) {
	for _, inputs := range []string{"src/a.hlsl src/b.hlsl", "src"} {
		f := withSources(t)
		status := f.run(t, inputs+" -T ps_6_0 -I inc -DQUALITY -emit=wgsl -outdir=o")
		written := slices.Sorted(maps.Keys(f.written))
		if status != success || !slices.Equal(written, []string{"o/a.wgsl", "o/b.wgsl"}) {
			t.Errorf("%s: status %d, wrote %v, logged %q", inputs, status, written, f.log)
		}
	}
}
