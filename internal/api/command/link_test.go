package command

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/passes"
)

func newPipelineFake() *fake {
	const vertex = "cbuffer A : register(b0) { float4 a; }; float4 vs() : SV_Position { return a; } float4 flat() : SV_Position { return 0; }"
	const pixel = "cbuffer B : register(b1) { float4 b; }; Texture2D T[]; float4 ps() : SV_Target { return b + T[b.x].Load(0); }"
	return &fake{written: map[string]string{}, files: map[string]string{
		"v.hlsl": vertex, "p.hlsl": pixel, "both.hlsl": vertex + pixel,
		"root.txt": "\uFEFFCBV(b1),\r\nCBV(b0),\r\nDescriptorTable(SRV(t0, numDescriptors = unbounded))",
	}}
}

func TestLinkWritesEachStage(t *testing.T) {
	f := newPipelineFake()
	status := f.run(t, "link v.hlsl p.hlsl -E vs,ps -emit=spirv -root-signature=root.txt -root-bindings -outdir=out -reflect=r.json")
	written := slices.Sorted(maps.Keys(f.written))
	if status != success || !slices.Equal(written, []string{"out/pixel.spv", "out/vertex.spv", "r.json"}) {
		t.Fatalf("got %d, %q: %s", status, written, f.log)
	}
	var linked passes.Linked
	if err := json.Unmarshal([]byte(f.written["r.json"]), &linked); err != nil {
		t.Fatal(err)
	}
	if linked.Vertex.Binary != nil || linked.Vertex.Resources[0].Binding != 1 || linked.Pixel.Resources[0].Binding != 0 {
		t.Errorf("got %s", f.written["r.json"])
	}
}

func TestLinkPrintsTheWholeResult(t *testing.T) {
	f := newPipelineFake()
	status := f.run(t, "link both.hlsl -E flat,ps -emit=wgsl -array-lengths=T=2 -sample-types=t0=depth")
	var linked passes.Linked
	if err := json.Unmarshal([]byte(f.written[stdio]), &linked); status != success || err != nil {
		t.Fatalf("got %d, %v: %s", status, err, f.log)
	}
	if !strings.Contains(linked.Vertex.WGSL, "fn flat") || strings.Count(linked.Pixel.WGSL, "texture_depth_2d") != 2 {
		t.Errorf("got %s\n%s", linked.Vertex.WGSL, linked.Pixel.WGSL)
	}
}

func TestLinkUsage(t *testing.T) {
	for line, message := range map[string]string{
		"link v.hlsl p.hlsl -E a,b,c -emit=wgsl":           "one entry in -E for each input",
		"link p.hlsl":                                      "spirv or wgsl",
		"link p.hlsl -emit=wgsl -array-lengths=T=x":        "takes an integer for T",
		"link p.hlsl -emit=wgsl -array-lengths=T=0":        "at least one element",
		"link p.hlsl -emit=wgsl -sample-types=T=colour":    "not float, unfilterable-float or depth",
		"link p.hlsl -emit=wgsl -root-bindings -shift=t=1": "give one or the other",
	} {
		f := newPipelineFake()
		if status := f.run(t, line); status != badUsage || !strings.Contains(f.log, message) {
			t.Errorf("%s gives %d: %s", line, status, f.log)
		}
	}
}
