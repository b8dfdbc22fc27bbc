package passes_test

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/testkit"
	"github.com/gpulower/gpulower/internal/testkit/vulkan"
	"github.com/gpulower/gpulower/passes"
)

const (
	linkedVertex = `cbuffer Object : register(b0) { float4 place; };
		float4 vs(out float2 uv : UV, out float shade : SHADE) : SV_Position { uv = place.xy; shade = 1; return place; }`
	linkedPixel = `cbuffer Material : register(b0) { float4 colour; };
		float4 ps(float shade : SHADE) : SV_Target { return colour * shade; }`
	linkedCompute = `RWStructuredBuffer<uint> Out; [numthreads(1, 1, 1)] void cs() { Out[0] = 1; }`
	apartRoot     = "CBV(b0, visibility = SHADER_VISIBILITY_VERTEX), CBV(b0, visibility = SHADER_VISIBILITY_PIXEL)"
)

func sources(texts ...string) (shaders []passes.Shader) {
	for _, text := range texts {
		shaders = append(shaders, passes.Shader{Input: []byte(text)})
	}
	return shaders
}

func mustLink(t *testing.T, shaders []passes.Shader, options passes.Options) *passes.Linked {
	t.Helper()
	linked, err := passes.Link(t.Context(), shaders, options)
	if err != nil {
		t.Fatal(err)
	}
	for _, stage := range linked.Stages() {
		if stage.Binary != nil {
			vulkan.Validate(t, stage.Binary, "vulkan1.3", stage.Features)
		}
	}
	return linked
}

func listBindings(linked *passes.Linked) string {
	var list []string
	for _, r := range linked.Resources {
		list = append(list, fmt.Sprintf("%s@%d%s", r.Name, r.Binding, r.Stages))
	}
	return strings.Join(list, " ")
}

func entriesOf(linked *passes.Linked) string {
	var names []string
	for _, stage := range linked.Stages() {
		names = append(names, stage.Entries[0].Name)
	}
	return strings.Join(names, " ")
}

func TestLinkGivesEachStageItsOwnRegisters(t *testing.T) {
	asDXIL := func(source string) string {
		return string(mustLower(t, []byte(source), passes.Options{Emit: "dxil"}).Binary)
	}
	for _, shaders := range [][]passes.Shader{
		sources(linkedVertex + linkedPixel), sources(linkedPixel, linkedVertex), sources(asDXIL(linkedVertex), linkedPixel),
		sources(asDXIL(linkedVertex), asDXIL(linkedPixel)),
	} {
		for _, emit := range []string{"spirv", "wgsl"} {
			// Without names, only the root signature tells the two apart.
			linked := mustLink(t, shaders, passes.Options{Emit: emit, RootSignature: apartRoot})
			if len(linked.Resources) != 2 || linked.Vertex.Resources[0].Binding != 800 || linked.Pixel.Resources[0].Binding != 0 {
				t.Errorf("got %s", listBindings(linked))
			}
			written, read := linked.Vertex.Entries[0].Outputs, linked.Pixel.Entries[0].Inputs[0]
			at := slices.IndexFunc(written, func(v passes.Variable) bool { return v.Semantic == read.Semantic })
			if at < 0 || *written[at].Location != *read.Location || written[at].Component != read.Component {
				t.Errorf("the vertex shader writes %s for %s", asJSON(written), asJSON(read))
			}
		}
	}
}

func TestLinkTellsOneResourceFromTwo(t *testing.T) {
	const vertex = `cbuffer Frame : register(b0) { float4 place; }; float4 vs() : SV_Position { return place; }`
	for _, c := range []struct{ block, root, want string }{
		{"Frame : register(b0) { float4 place, colour; }", "", "Frame@0[vertex pixel]"},
		{"Frame : register(b0) { float4 colour; }", "", "Frame@800[vertex] Frame@0[pixel]"},
		{"Frame : register(b0) { float4 place, colour; }", apartRoot, "Frame@800[vertex] Frame@0[pixel]"},
		{"Other : register(b0) { float4 colour; }", "", "Frame@800[vertex] Other@0[pixel]"},
		{"Other : register(b0) { float4 colour; }", "CBV(b0)", "Frame@0[vertex] Other@0[pixel]"},
	} {
		pixel := "cbuffer " + c.block + "; float4 ps() : SV_Target { return colour; }"
		linked := mustLink(t, sources(vertex, pixel), passes.Options{Emit: "wgsl", RootSignature: c.root})
		if got := listBindings(linked); got != c.want {
			t.Errorf("with %s and %q, got %s", c.block, c.root, got)
		}
		if len(linked.Resources) == 1 && (linked.Resources[0].Size != 32 || linked.Vertex.Resources[0].Layout.Buffer.MinBindingSize != 32) {
			t.Errorf("the shorter declaration counts: %s", asJSON(linked.Vertex.Resources))
		}
	}
}

func TestLinkAgreesOnSampleTypes(t *testing.T) {
	const (
		compares = "T.SampleCmpLevelZero(C, 0, 0.5)"
		samples  = "T.SampleLevel(S, 0, 0)"
		loads    = "T.Load(0)"
	)
	for _, c := range []struct{ vertex, pixel, want string }{
		{compares, samples, "depth"}, {samples, compares, "depth"}, {compares, loads, "depth"},
		{loads, samples, "float"}, {samples, loads, "float"}, {loads, loads, "unfilterable-float"},
	} {
		source := `Texture2D<float> T : register(t0); SamplerState S : register(s0); SamplerComparisonState C : register(s1);
			float4 vs() : SV_Position { return ` + c.vertex + `; } float4 ps() : SV_Target { return ` + c.pixel + `; }`
		for _, stage := range mustLink(t, sources(source), passes.Options{Emit: "wgsl"}).Stages() {
			r := stage.Resources[slices.IndexFunc(stage.Resources, func(r passes.Resource) bool { return r.Name == "T" })]
			if r.Binding != 128 || r.Layout.Texture.SampleType != c.want {
				t.Errorf("with %s and %s, the %s shader has %s", c.vertex, c.pixel, stage.Entries[0].Stage, asJSON(r))
			}
		}
	}
}

func TestLinkFindsTheEntries(t *testing.T) {
	mainIsPixel := linkedVertex + strings.Replace(linkedPixel, " ps(", " main(", 1)
	byMacro := "#if __SHADER_TARGET_STAGE == __SHADER_STAGE_VERTEX\n" + linkedVertex +
		"\n#elif __SHADER_TARGET_STAGE == __SHADER_STAGE_PIXEL\n" + linkedPixel + "\n#endif"
	byDefine := []byte("#ifdef VERTEX\n" + linkedVertex + "\n#else\n" + linkedPixel + "\n#endif")
	twoVertices := []byte(linkedVertex + linkedPixel + "float4 shadow() : SV_Position { return place; }")
	for _, c := range []struct {
		shaders []passes.Shader
		want    string
	}{
		{sources(linkedCompute), "cs"},
		{sources(linkedVertex), "vs"},
		{sources(linkedVertex + linkedPixel + linkedCompute), "vs ps"},
		{sources(mainIsPixel), "vs main"},
		{sources(byMacro), "vs ps"},
		{[]passes.Shader{{Input: byDefine, Defines: map[string]string{"VERTEX": ""}}, {Input: byDefine}}, "vs ps"},
		{[]passes.Shader{{Input: twoVertices, Entry: "shadow"}}, "shadow"},
		{[]passes.Shader{{Input: twoVertices, Stage: "pixel"}, {Input: twoVertices, Entry: "vs"}}, "vs ps"},
		{[]passes.Shader{{Input: []byte(linkedPixel + linkedCompute), Stage: "compute"}}, "cs"},
	} {
		// The profile gives only the model.
		options := passes.Options{Emit: "wgsl", HLSL: passes.HLSLOptions{Profile: "ps_6_2"}}
		if got := entriesOf(mustLink(t, c.shaders, options)); got != c.want {
			t.Errorf("got %s, want %s, from %s", got, c.want, c.shaders[0].Input)
		}
	}
}

func TestOneStageBringsTheRootSignature(t *testing.T) {
	vertex := strings.Replace(linkedVertex, "float4 vs", `[RootSignature("`+apartRoot+`")] float4 vs`, 1)
	options := passes.Options{Emit: "spirv", Bindings: passes.Bindings{FromRootSignature: true}}
	linked := mustLink(t, sources(vertex, linkedPixel), options)
	if got := listBindings(linked); got != "Object@0[vertex] Material@1[pixel]" || linked.Pixel.RootSignature == nil {
		t.Errorf("got %s", got)
	}
	pixel := strings.Replace(linkedPixel, "float4 ps", `[RootSignature("CBV(b0)")] float4 ps`, 1)
	_, err := passes.Link(t.Context(), sources(vertex, pixel), options)
	if !errors.Is(err, passes.ErrInput) || !strings.Contains(err.Error(), "different root signatures") {
		t.Errorf("got %v", err)
	}
}

func TestLinkGathersWhatTheStagesNeed(t *testing.T) {
	include := func(path string) ([]byte, error) {
		if path != "half.hlsli" {
			return nil, fs.ErrNotExist
		}
		return []byte("static const float2 cut = float3(1, 2, 3);"), nil
	}
	source := "#include \"half.hlsli\"\n" + linkedVertex +
		"Texture2D T[17]; float4 ps(float i : SHADE) : SV_Target { return T[i].Load(0) * half(i); }"
	options := passes.Options{Emit: "wgsl", HLSL: passes.HLSLOptions{Include: include, Enable16BitTypes: true}, PushConstants: "Object"}
	linked := mustLink(t, sources(source), options)
	const want = "[[shader-f16],{maxSampledTexturesPerShaderStage:17},[half.hlsli]]"
	if got := asJSON([]any{linked.Features, linked.Limits, linked.Includes}); got != want {
		t.Errorf("got %s", got)
	}
	// Both stages warn of the header's line.
	if len(linked.Diagnostics) != 1 {
		t.Errorf("got %v", linked.Diagnostics)
	}
	_, err := passes.Link(t.Context(), sources(source, "float4 broken("), options)
	if failure, _ := errors.AsType[*passes.Error](err); failure == nil || !slices.Contains(failure.Includes, "half.hlsli") {
		t.Errorf("got %#v", err)
	}
}

func TestLinkFaults(t *testing.T) {
	pixelDXIL, wgsl := testkit.Read(t, "../examples/shaders/mesh.ps.dxil"), passes.Options{Emit: "wgsl"}
	const geometry = `struct V { float4 p : SV_Position; }; [maxvertexcount(1)] void gs(point V v[1], inout PointStream<V> s) {}`
	for _, c := range []struct {
		shaders []passes.Shader
		options passes.Options
		kind    error
		message string
	}{
		{nil, wgsl, passes.ErrUsage, "got 0 shaders"},
		{sources(linkedPixel), passes.Options{Emit: "dxil"}, passes.ErrUsage, "spirv or wgsl"},
		{sources(linkedPixel), passes.Options{Emit: "wgsl", HLSL: passes.HLSLOptions{Entry: "ps"}}, passes.ErrUsage, "its own entry"},
		{[]passes.Shader{{Input: []byte(linkedPixel), Stage: "fragment"}}, wgsl, passes.ErrUsage, `no stage "fragment"`},
		{[]passes.Shader{{Input: pixelDXIL, Stage: "vertex"}}, wgsl, passes.ErrInput, "a pixel shader, but it was given as the vertex"},
		{sources(linkedPixel, linkedPixel), wgsl, passes.ErrInput, "pixel shader cannot be in one pipeline with the pixel shader"},
		{sources(linkedCompute, linkedPixel), wgsl, passes.ErrInput, "cannot be in one pipeline with the compute shader"},
		{sources("float f() { return 1; }"), wgsl, passes.ErrInput, "there is no entry point"},
		{sources(linkedVertex + linkedPixel + geometry), wgsl, passes.ErrInput, "geometry shader"},
		{sources(linkedPixel + "float4 other() : SV_Target { return 0; }"), wgsl, passes.ErrInput, "several entry points: ps, other"},
		{sources(linkedVertex, linkedPixel), passes.Options{Emit: "spirv", PushConstants: "b0"}, passes.ErrInput,
			"cannot both be the push"},
		{sources(linkedVertex, "float4 ps(float2 uv : TEXCOORD) : SV_Target { return uv.x; }"), wgsl, passes.ErrInput,
			"reads TEXCOORD0, which"},
		{sources(""), wgsl, passes.ErrInput, "empty"},
	} {
		_, err := passes.Link(t.Context(), c.shaders, c.options)
		if !errors.Is(err, c.kind) || !strings.Contains(err.Error(), c.message) {
			t.Errorf("got %v, want %s", err, c.message)
		}
	}
}

func TestEntriesAreListed(t *testing.T) {
	const source = `float4 tint() : SV_Target { return 1; } float helper() { return 1; }
		float4 ps() : SV_Target { return tint(); } float4 vs() : SV_Position { return 1; } [numthreads(1, 1, 1)] void cs() {}
		#if __SHADER_TARGET_STAGE == __SHADER_STAGE_VERTEX
		float4 shadow() : SV_Position { return 0; }
		#endif`
	var got []string
	for _, entry := range mustLower(t, []byte(source), passes.Options{Emit: "entries"}).Entries {
		got = append(got, entry.Stage+" "+entry.Name)
	}
	if want := "pixel ps, vertex vs, vertex shadow, compute cs"; strings.Join(got, ", ") != want {
		t.Errorf("got %q, want %s", got, want)
	}
}
