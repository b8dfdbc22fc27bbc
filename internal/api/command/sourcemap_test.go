package command

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/passes"
)

func TestSourcesAreRelativeToTheMap(t *testing.T) {
	const source = "#include \"../lib/#1.h\"\nfloat4 main(float x : X) : SV_Target { return f(x) * x; }\n"
	for _, c := range []struct {
		line, output, url string
		sources           []string
	}{
		{"src/a.hlsl -o a.wgsl", "a.wgsl", "a.wgsl.map", []string{"src/a.hlsl", "lib/%231.h"}},
		{"src/a.hlsl -o src/50%.wgsl", "src/50%.wgsl", "50%25.wgsl.map", []string{"a.hlsl", "../lib/%231.h"}},
		{"src/a.hlsl -outdir=out/web", "out/web/a.wgsl", "a.wgsl.map", []string{"../../src/a.hlsl", "../../lib/%231.h"}},
		{"link src/a.hlsl -outdir=out", "out/pixel.wgsl", "pixel.wgsl.map", []string{"../src/a.hlsl", "../lib/%231.h"}},
		{"- -T ps_6_0 -I src -o out/a.wgsl", "out/a.wgsl", "a.wgsl.map", []string{"<stdin>", "../lib/%231.h"}},
		{"renamed.hlsl -o out/a.wgsl", "out/a.wgsl", "a.wgsl.map", []string{"C:/art/a.hlsl"}},
	} {
		f := newFake()
		f.files["-"], f.files["src/a.hlsl"], f.files["lib/#1.h"] = source, source, "float f(float x) { return sin(x); }"
		f.files["renamed.hlsl"] = "#line 1 \"C:\\\\art\\\\a.hlsl\"\nfloat4 main() : SV_Target { return 1; }"
		if status := f.run(t, c.line+" -emit=wgsl -source-map"); status != success {
			t.Fatalf("%s: status %d, logged %q", c.line, status, f.log)
		}
		var written passes.SourceMap
		if err := json.Unmarshal([]byte(f.written[c.output+".map"]), &written); err != nil || !slices.Equal(written.Sources, c.sources) {
			t.Errorf("%s: the sources are %q, with the error %v", c.line, written.Sources, err)
		}
		if !strings.HasSuffix(f.written[c.output], "}\n//# sourceMappingURL="+c.url+"\n") {
			t.Errorf("%s: wrote %q", c.line, f.written[c.output])
		}
	}
}
