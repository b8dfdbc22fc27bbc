package passes_test

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/testkit"
	"github.com/gpulower/gpulower/internal/testkit/vulkan"
	"github.com/gpulower/gpulower/passes"
)

const outBinding, heapBuffers, heapCounters = 256, 770, 776

// fromBothInputs runs a test on some entries of a file in testdata/stages: on their source, and on DXC's DXIL of it.
func fromBothInputs(t *testing.T, name string, entries []string, test func(*testing.T, []passes.Shader)) {
	var source, compiled []passes.Shader
	for _, entry := range entries {
		path := "testdata/stages/" + name
		source = append(source, passes.Shader{Input: testkit.Read(t, path+".hlsl"), Filename: name + ".hlsl", Entry: entry})
		compiled = append(compiled, passes.Shader{Input: testkit.Read(t, path+"-"+entry+".dxil")})
	}
	t.Run("HLSL", func(t *testing.T) { test(t, source) })
	t.Run("DXIL", func(t *testing.T) { test(t, compiled) })
}

func lowerStage(t *testing.T, s passes.Shader, profile string, options passes.Options) *passes.Result {
	t.Helper()
	options.Emit, options.VerifyEach = "spirv", true
	if s.Filename != "" {
		options.HLSL.Entry, options.HLSL.Profile = s.Entry, profile
	}
	result, err := passes.Lower(t.Context(), s.Input, options)
	if err != nil {
		t.Fatal(err)
	}
	vulkan.Validate(t, result.Binary, "vulkan1.3", result.Features)
	return result
}

func stagesOf(results ...*passes.Result) (stages []vulkan.Stage) {
	for _, r := range results {
		stages = append(stages, vulkan.Stage{Kind: r.Entries[0].Stage, Entry: r.Entries[0].Name, Code: r.Binary})
	}
	return stages
}

func storageAt(binding int, buffers ...[]byte) vulkan.Binding {
	return vulkan.Binding{Binding: binding, Type: vulkan.Storage, Data: buffers}
}

func expectWords(t *testing.T, data []byte, want ...uint32) {
	t.Helper()
	got := make([]uint32, len(data)/4)
	if _, err := binary.Decode(data, binary.LittleEndian, got); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// runForWords adds the buffer Out to a job, and checks it afterwards.
func runForWords(t *testing.T, module []byte, job vulkan.Job, want ...uint32) {
	t.Helper()
	out := make([]byte, 4*len(want))
	job.Bindings = append(job.Bindings, storageAt(outBinding, out))
	if err := vulkan.Run(t, module, job); err != nil {
		t.Fatal(err)
	}
	expectWords(t, out, want...)
}

func expectJSON(t *testing.T, value any, want string) {
	t.Helper()
	if got, _ := json.Marshal(value); string(got) != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func expectFeatures(t *testing.T, features []string, want ...string) {
	t.Helper()
	for _, feature := range want {
		if !slices.Contains(features, feature) {
			t.Errorf("%s is not among %v", feature, features)
		}
	}
}

func TestGeometryShaderPicksLayersAndViewports(t *testing.T) {
	fromBothInputs(t, "layers", []string{"vs", "gs", "ps"}, func(t *testing.T, shaders []passes.Shader) {
		linked := mustLink(t, shaders, passes.Options{Emit: "spirv"})
		expectJSON(t, linked.Geometry.Entries[0].Primitives,
			`{"input":"triangle","inputVertices":3,"output":"triangle","outputVertices":3,"instances":2}`)
		expectFeatures(t, linked.Features, "geometryShader", "multiViewport")
		var apart []*passes.Result
		for _, s := range shaders {
			apart = append(apart, lowerStage(t, s, s.Entry+"_6_0", passes.Options{}))
		}
		for _, results := range [][]*passes.Result{linked.Stages(), apart} {
			runForWords(t, nil, vulkan.Job{Stages: stagesOf(results...), Topology: vulkan.Triangles, Groups: [3]int{3}}, 70010, 71031)
		}
	})
}

func TestStreamsAreCaptured(t *testing.T) {
	fromBothInputs(t, "streams", []string{"vs", "gs"}, func(t *testing.T, shaders []passes.Shader) {
		linked := mustLink(t, shaders, passes.Options{Emit: "spirv", StreamOutput: []passes.StreamOutput{
			{Semantics: []string{"PAIR", "id"}}, {Stream: 1, Semantics: []string{"SQUARE"}, Stride: 8},
		}})
		expectFeatures(t, linked.Features, "geometryStreams", "transformFeedback", "VK_EXT_transform_feedback")
		even, odd := make([]byte, 24), make([]byte, 16)
		job := vulkan.Job{Stages: stagesOf(linked.Stages()...), Topology: vulkan.Points, Groups: [3]int{4}}
		job.Bindings = []vulkan.Binding{storageAt(vulkan.Captured, even, odd)}
		if err := vulkan.Run(t, nil, job); err != nil {
			t.Fatal(err)
		}
		expectWords(t, even, 10, 20, 0, 12, 22, 2)
		expectWords(t, odd, 1, 0, 9, 0)
	})
}

func TestBothPhasesOfAHullShaderReachTheDomainShader(t *testing.T) {
	var hulls, domains, vertices []*passes.Result
	fromBothInputs(t, "patches", []string{"vs", "hs", "ds"}, func(t *testing.T, shaders []passes.Shader) {
		vertices = append(vertices, lowerStage(t, shaders[0], "vs_6_0", passes.Options{}))
		hulls = append(hulls, lowerStage(t, shaders[1], "hs_6_0", passes.Options{}))
		domains = append(domains, lowerStage(t, shaders[2], "ds_6_0", passes.Options{}))
		expectJSON(t, mustLink(t, shaders, passes.Options{Emit: "spirv"}).Hull.Entries[0].Primitives, `{"input":"patch","inputVertices":3,`+
			`"output":"point","outputVertices":2,"domain":"quad","partitioning":"integer","maxTessFactor":4}`)
	})
	// Source and DXIL mix, since both get DXC's registers.
	for i, hull := range hulls {
		for _, domain := range domains {
			job := vulkan.Job{Stages: stagesOf(vertices[i], hull, domain), Topology: vulkan.Patch, Groups: [3]int{3}}
			// Two edges stop at [maxtessfactor]. Each phase starts with its own static variable.
			runForWords(t, nil, job, 1, 2, 4, 4, 3, 15, 6, 9+105+6, 6, 4)
		}
	}
}

func TestProcessedTessellationFactors(t *testing.T) {
	const source = `RWStructuredBuffer<uint> Out : register(u0);
		struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };
		Factors perPatch() {
			float4 edges; float3 three; float2 inside, unrounded; float one, other;
			ProcessQuadTessFactorsMax(float4(0.5, 1.5, 2.5, 9), 0.25, edges, inside, unrounded);
			Out[0] = 10 * edges.x; Out[1] = 10 * edges.z; Out[2] = 10 * inside.y; Out[3] = 100 * unrounded.x;
			Process2DQuadTessFactorsMin(float4(5, 7, 10, 20), float2(1, 0.5), edges, inside, unrounded);
			Out[4] = 10 * inside.x; Out[5] = 10 * inside.y;
			ProcessTriTessFactorsAvg(float3(70, 5, 3), 0.25, three, one, other);
			Out[6] = three.x; Out[7] = round(10 * one);
			ProcessIsolineTessFactors(2.5, 5.5, one, other);
			Out[8] = 10 * one; Out[9] = 10 * other;
			return (Factors)1;
		}
		float4 vs() : SV_Position { return 0; }
		[domain("tri")] [partitioning(WAY)] [outputtopology("point")] [outputcontrolpoints(1)] [patchconstantfunc("perPatch")] void hs() {}
		[domain("tri")] float4 ds() : SV_Position { return 0; }`
	for way, want := range map[string][]uint32{
		"integer":         {10, 30, 30, 225, 50, 50, 64, 70, 30, 60},
		"pow2":            {10, 40, 40, 225, 80, 80, 64, 80, 40, 80},
		"fractional_even": {20, 25, 22, 225, 50, 50, 64, 65, 25, 55},
		"fractional_odd":  {10, 25, 30, 300, 50, 50, 63, 65, 25, 55},
	} {
		linked := mustLink(t, sources(source), passes.Options{Emit: "spirv",
			HLSL: passes.HLSLOptions{Defines: map[string]string{"WAY": `"` + way + `"`}}})
		runForWords(t, nil, vulkan.Job{Stages: stagesOf(linked.Stages()...), Topology: vulkan.Patch, Groups: [3]int{1}}, want...)
	}
}

func TestLinkingMarksTheAttributesOfPrimitives(t *testing.T) {
	fromBothInputs(t, "mesh", []string{"as", "ms", "ps"}, func(t *testing.T, shaders []passes.Shader) {
		linked := mustLink(t, shaders, passes.Options{Emit: "spirv"})
		var perPrimitive []string
		for _, input := range linked.Pixel.Entries[0].Inputs {
			if input.Per == "primitive" {
				perPrimitive = append(perPrimitive, input.Semantic)
			}
		}
		expectJSON(t, perPrimitive, `["TAG0","SV_RenderTargetArrayIndex0"]`)
		if text := testkit.Run(t, linked.Pixel.Binary, "spirv-dis", "-"); !strings.Contains(string(text), "%TAG0 PerPrimitiveEXT") {
			t.Errorf("TAG0 is not marked in\n%s", text)
		}
		expectJSON(t, []int{linked.Amplification.Entries[0].PayloadSize, linked.Mesh.Entries[0].PayloadSize}, "[32,32]")
		expectFeatures(t, linked.Features, "meshShader", "taskShader", "VK_EXT_mesh_shader")
		runForWords(t, nil, vulkan.Job{Stages: stagesOf(linked.Stages()...)}, 7632, 14633, 42)

		if alone := lowerStage(t, shaders[1], "ms_6_5",
			passes.Options{}); !strings.Contains(fmt.Sprint(alone.Diagnostics), "link the two") {
			t.Errorf("got %v, want a warning", alone.Diagnostics)
		}
	})
}

func TestMeshAndPixelShaderAgree(t *testing.T) {
	const source = `RWStructuredBuffer<uint> Out : register(u0);
		struct Vertex { float4 position : SV_Position; uint a : A0; uint b : A1; };
		struct Primitive { uint c : C; };
		[outputtopology("triangle")] [numthreads(1, 1, 1)]
		void ms(out vertices Vertex v[3], out indices uint3 corners[1], out primitives Primitive p[1]) {
			SetMeshOutputCounts(3, 1);
			for (uint i = 0; i < 3; i++) { Vertex made = {float4(i == 1 ? 3 : -1, i == 2 ? 3 : -1, 0, 1), 5, 6}; v[i] = made; }
			corners[0] = uint3(0, 1, 2);
			p[0].c = 7;
		}
		void inOrder(Vertex v, Primitive p) { Out[0] = 100 * v.a + 10 * v.b + p.c; }
		void asArray(uint c : C, uint a[2] : A) { Out[0] = 100 * a[c - 7] + 10 * a[1] + c; }`
	shader := func(stage, entry string) passes.Shader {
		return passes.Shader{Input: []byte(source), Filename: "a.hlsl", Stage: stage, Entry: entry}
	}
	for _, pixel := range []string{"inOrder", "asArray"} {
		linked := mustLink(t, []passes.Shader{shader("mesh", "ms"), shader("pixel", pixel)}, passes.Options{Emit: "spirv"})
		runForWords(t, nil, vulkan.Job{Stages: stagesOf(linked.Stages()...)}, 567)
	}
}

func TestLinkFindsAVertexShaderWithoutAPosition(t *testing.T) {
	const source = `struct Point { float2 at : AT; }; struct Corner { float4 position : SV_Position; };
		Point first(Point p) { return p; }
		[maxvertexcount(1)] void second(point Point p[1], inout PointStream<Corner> s) { Corner c = {p[0].at, 0, 1}; s.Append(c); }`
	named := []passes.Shader{{Input: []byte(source), Entry: "first"}, {Input: []byte(source), Entry: "second"}}
	for _, shaders := range [][]passes.Shader{sources(source), named} {
		if got := entriesOf(mustLink(t, shaders, passes.Options{Emit: "spirv"})); got != "first second" {
			t.Errorf("got %s", got)
		}
	}
}

func TestUnboundedArraysOfALibraryComeLast(t *testing.T) {
	fromBothInputs(t, "open", []string{"generate"}, func(t *testing.T, shaders []passes.Shader) {
		library := lowerStage(t, shaders[0], "lib_6_3", passes.Options{})
		bindings := map[string]int{}
		for _, r := range library.Resources {
			bindings[r.Name] = r.Binding + 1000*r.Space
		}
		expectJSON(t, bindings, `{"Many":129,"One":128,"Out":256}`)
		job := vulkan.Job{Bindings: []vulkan.Binding{storageAt(128, vulkan.Words(3)), storageAt(129, vulkan.Words(0), vulkan.Words(40))}}
		job.Stages = []vulkan.Stage{
			{Kind: "raygeneration", Entry: "generate", Code: library.Binary}, {Kind: "callable", Entry: "flip", Code: library.Binary},
		}
		runForWords(t, nil, job, 43, 1, 0, 9)
	})
}

func eachLibrary(t *testing.T, test func(*testing.T, passes.Shader)) {
	for _, file := range []string{"rays.hlsl", "rays-6.3.dxil", "rays-6.6.dxil"} {
		s := passes.Shader{Input: testkit.Read(t, "testdata/stages/"+file)}
		if strings.HasSuffix(file, ".hlsl") {
			s.Filename = file
		}
		t.Run(file, func(t *testing.T) { test(t, s) })
	}
}

func callShade(library *passes.Result, records ...[]byte) vulkan.Job {
	job := vulkan.Job{Groups: [3]int{len(records)},
		Stages: []vulkan.Stage{{Kind: "raygeneration", Entry: "generate", Code: library.Binary}}}
	for _, record := range records {
		job.Stages = append(job.Stages, vulkan.Stage{Kind: "callable", Entry: "shade", Code: library.Binary, Record: record})
	}
	heap := storageAt(heapBuffers)
	for i := range uint32(8) {
		heap.Data = append(heap.Data, vulkan.Words(1<<i))
	}
	job.Bindings = []vulkan.Binding{heap}
	return job
}

const seven, nine = 0x40E00000, 0x41100000

func TestLocalRootSignaturesBecomeShaderRecords(t *testing.T) {
	eachLibrary(t, func(t *testing.T, s passes.Shader) {
		library := lowerStage(t, s, "lib_6_6", passes.Options{})
		// The constants, a gap, and then the heap's indices of the buffer and of the table, whose t2 comes second.
		job := callShade(library, vulkan.Words(2, 0, seven, 0, 0, 0, 1, 0), vulkan.Words(3, 0, nine, 0, 1, 0, 4, 0))
		runForWords(t, nil, job, 2*4+7, 1+4, 21, 3*4+9, 2+64, 21)
	})
}

func TestTheOptionReplacesALocalRootSignature(t *testing.T) {
	eachLibrary(t, func(t *testing.T, s passes.Shader) {
		library := lowerStage(t, s, "lib_6_6", passes.Options{LocalRootSignatures: map[string]string{
			"shade": "DescriptorTable(SRV(t0, space = 1, numDescriptors = 4)), RootConstants(num32BitConstants = 3, b0, space = 1)",
		}})
		runForWords(t, nil, callShade(library, vulkan.Words(3, 0, 5, 0, seven)), 5*4+7, 8+64, 21)
	})
}

func TestShaderRecordAttribute(t *testing.T) {
	const source = `RWStructuredBuffer<uint> Out : register(u0);
		struct Record { uint first; uint rest[2]; };
		[[vk::shader_record_ext]] ConstantBuffer<Record> record;
		[shader("raygeneration")] void generate() { Out[0] = record.rest[record.first]; }`
	library := lowerStage(t, passes.Shader{Input: []byte(source), Filename: "a.hlsl"}, "", passes.Options{})
	stages := stagesOf(library)
	stages[0].Record = vulkan.Words(1, 20, 30)
	runForWords(t, nil, vulkan.Job{Stages: stages}, 30)
}

func TestLibraryReflection(t *testing.T) {
	eachLibrary(t, func(t *testing.T, s passes.Shader) {
		library := lowerStage(t, s, "lib_6_6", passes.Options{Bindings: passes.Bindings{FromRootSignature: true}})
		var entries, resources []string
		for _, e := range library.Entries {
			text := fmt.Sprint(e.Name, " ", e.Stage, " ", e.PayloadSize, " ", e.AttributeSize)
			for i := 0; e.LocalRootSignature != nil && i < len(e.LocalRootSignature.Parameters); i++ {
				text += fmt.Sprint(" @", *e.LocalRootSignature.Parameters[i].Offset)
			}
			entries = append(entries, text)
		}
		for _, r := range library.Resources {
			resources = append(resources, fmt.Sprint(r.Name, " ", r.Kind, " ", r.Binding))
		}
		slices.Sort(entries)
		slices.Sort(resources)
		expectJSON(t, entries, `["any anyhit 36 12 @0 @16 @24","closest closesthit 36 12 @0 @16 @24","generate raygeneration 0 0",`+
			`"intersect intersection 0 0 @0 @16 @24","miss miss 36 0","shade callable 36 0 @0 @16 @24"]`)
		expectJSON(t, resources, `["Direct ShaderRecord -1","Material ShaderRecord -1","Out RWStructuredBuffer 0",`+
			`"ResourceDescriptorHeap RWByteAddressBuffer 770","Scene RaytracingAccelerationStructure 1","Table ShaderRecord -1"]`)
		expectJSON(t, library.RayTracing, `{"hitGroups":[{"name":"boxes","procedural":true,"anyHit":"any","closestHit":"closest",`+
			`"intersection":"intersect"}],"maxPayloadSize":48,"maxAttributeSize":12,"maxRecursionDepth":2}`)
		expectFeatures(t, library.Features, "rayTracingPipeline", "accelerationStructure", "VK_KHR_deferred_host_operations")
	})
}

func TestRayQueriesThatAreChosenAtRunTime(t *testing.T) {
	fromBothInputs(t, "queries", []string{"main"}, func(t *testing.T, shaders []passes.Shader) {
		result := lowerStage(t, shaders[0], "cs_6_6", passes.Options{})
		expectFeatures(t, result.Features, "rayQuery", "rayTraversalPrimitiveCulling", "runtimeDescriptorArray", "VK_KHR_ray_query")
		text := string(testkit.Run(t, result.Binary, "spirv-dis", "-"))
		// Each query is a variable, and starts with the flags of its type and of its call.
		for part, count := range map[string]int{"OpRayQueryProceedKHR %bool %query": 2, " %uint_256 %uint_255 ": 1,
			" %uint_257 %uint_1 ": 1} {
			if strings.Count(text, part) < count {
				t.Errorf("%q is not there %d times in\n%s", part, count, text)
			}
		}
	})
}

func TestCallsOffsetsAndHeapCounters(t *testing.T) {
	fromBothInputs(t, "operations", []string{"cs"}, func(t *testing.T, shaders []passes.Shader) {
		result := lowerStage(t, shaders[0], "cs_6_7", passes.Options{})
		expectFeatures(t, result.Features, "maintenance8")
		const r32Float, view2D = 100, 1
		counted, counter := make([]byte, 16), vulkan.Words(1)
		runForWords(t, result.Binary, vulkan.Job{Entry: "cs", Bindings: []vulkan.Binding{
			{
				Binding: 128, Type: vulkan.SampledImage, Format: r32Float, Shape: vulkan.Shape{View: view2D, Width: 4},
				Data: [][]byte{vulkan.Words(seven, 0, 0, nine)},
			},
			{Binding: 384, Type: vulkan.Sampler, Data: [][]byte{nil}},
			storageAt(heapBuffers, make([]byte, 4), counted), storageAt(heapCounters, make([]byte, 4), counter),
		}}, 303, 306, 12, 12, 9, 7)
		expectWords(t, counted, 0, 8, 8, 0)
		expectWords(t, counter, 3)
	})
}

func TestTheCallerGivesTheSamplesOfTheTarget(t *testing.T) {
	const source = `RWStructuredBuffer<uint> Out : register(u0);
		float4 vs(uint id : SV_VertexID) : SV_Position { return float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0, 1); }
		void ps(float4 position : SV_Position) {
			Out[0] = GetRenderTargetSampleCount();
			Out[1] = 16 * GetRenderTargetSamplePosition(1).x;
			Out[2] = 16 * GetRenderTargetSamplePosition(4).y;
		}`
	draw := func(options passes.Options, want ...uint32) {
		options.Emit = "spirv"
		stages := stagesOf(mustLink(t, sources(source), options).Stages()...)
		runForWords(t, nil, vulkan.Job{Stages: stages, Topology: vulkan.Triangles, Groups: [3]int{3}}, want...)
	}
	draw(passes.Options{SampleCount: 4}, 4, 6, 0)
	draw(passes.Options{SampleCount: 2, SamplePositions: [][]float64{{0, 0}, {0.125, 0.5}}}, 2, 2, 0)
}

// Lavapipe has no barycentrics, so this only looks at the module.
func TestAttributesAtVertices(t *testing.T) {
	fromBothInputs(t, "operations", []string{"ps"}, func(t *testing.T, shaders []passes.Shader) {
		result := lowerStage(t, shaders[0], "ps_6_7", passes.Options{SampleCount: 4})
		expectFeatures(t, result.Features, "fragmentShaderBarycentric")
		// The index shares a location with the corners.
		if text := string(testkit.Run(t, result.Binary, "spirv-dis", "-")); strings.Count(text, "PerVertexKHR") != 2 {
			t.Errorf("want two inputs with PerVertexKHR in\n%s", text)
		}
	})
}

func TestOtherOutputsNameTheStage(t *testing.T) {
	for _, c := range []struct{ file, profile, emit, want string }{
		{"layers-gs.dxil", "", "wgsl", "gs is a geometry shader; WGSL can be written for compute, vertex and pixel shaders"},
		{"patches.hlsl", "hs_6_0", "dxil", "hs is a hull shader; DXIL can be written for compute, vertex and pixel shaders"},
		{"mesh.hlsl", "as_6_5", "wgsl", "as is an amplification shader; WGSL"},
		{"rays-6.3.dxil", "", "wgsl", "any is an anyhit shader; WGSL"},
		{"queries.hlsl", "cs_6_6", "dxil", "this is a ray query; DXIL"},
		{"queries-main.dxil", "", "wgsl", "this is a ray query; WGSL"},
		{"rays.hlsl", "lib_6_9", "spirv", "shader model 6.9 is not supported"},
		{"operations-ps.dxil", "", "spirv", "give their number as the option sampleCount"},
	} {
		options := passes.Options{Emit: c.emit, HLSL: passes.HLSLOptions{Profile: c.profile}}
		if _, err := passes.Lower(t.Context(), testkit.Read(t, "testdata/stages/"+c.file), options); !strings.Contains(fmt.Sprint(err),
			c.want) {
			t.Errorf("%s: got %v, want %q", c.file, err, c.want)
		}
	}
}

func TestFaultsOfStagesAreExplained(t *testing.T) {
	const types = "struct V { float4 p : SV_Position; }; struct P { float x; };\n"
	const hull = `[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)] `
	const mesh = `[outputtopology("triangle")] [numthreads(1, 1, 1)] `
	for _, c := range [][3]string{
		{"gs_6_0", "void main(point V v[1], inout PointStream<V> s) {}", "needs [maxvertexcount]"},
		{"gs_6_0", "[maxvertexcount(1)] void main(line V v[3], inout PointStream<V> s) {}", "2 for a line"},
		{"gs_6_0", "[maxvertexcount(1)] void main(point V v[1], inout LineStream<V> a, inout LineStream<V> b) {}", "one stream too many"},
		{"gs_6_0", "[maxvertexcount(1)] void main(InputPatch<V, 4> v, inout PointStream<V> s) {}",
			"Vulkan has no geometry shader that takes a patch"},
		{"hs_6_0", hull + `[patchconstantfunc("perPatc")] void main() {} void perPatch() {}`, `did you mean "perPatch"?`},
		{"hs_6_0", `void f(out float e[4] : SV_TessFactor) {}` + hull + `[patchconstantfunc("f")] void main() {}`,
			"must give 3 floats as SV_TessFactor"},
		{"ds_6_0", `[domain("triangle")] void main() {}`, `domain cannot take "triangle"`},
		{"ms_6_5", mesh + "void main(out vertices V v[3]) { v[0].p = v[1].p; }", "cannot read its outputs"},
		{"ms_6_5", mesh + "void main(out indices uint2 i[3]) {}", "uint3 for triangles"},
		{"as_6_5", "[numthreads(1, 1, 1)] void main() {}", "must call DispatchMesh"},
		{"lib_6_6", `[shader("miss")] void a(P p) {}`, "must be inout"},
		{"lib_6_6", `[shader("miss")] void a(inout P p) { IgnoreHit(); }`, "only anyhit shaders have it"},
		{"lib_6_6", `[shader("node")] [numthreads(1, 1, 1)] void a() {}`, "work graphs are not supported"},
		{"lib_6_6", "float f() { return 1; }", "mark its entry points with [shader]"},
	} {
		_, err := passes.Lower(t.Context(), []byte(types+c[1]), passes.Options{Emit: "spirv", HLSL: passes.HLSLOptions{Profile: c[0]}})
		if !strings.Contains(fmt.Sprint(err), c[2]) {
			t.Errorf("%s: got %v, want %q", c[1], err, c[2])
		}
	}
}

func TestStagesThatDoNotLink(t *testing.T) {
	stage := func(name string) passes.Shader {
		return passes.Shader{Input: testkit.Read(t, "testdata/stages/"+name+".dxil")}
	}
	for want, shaders := range map[string][]passes.Shader{
		"a hull and a domain shader, or neither":                {stage("patches-vs"), stage("patches-hs")},
		"mesh shader cannot be in one pipeline with the vertex": {stage("layers-vs"), stage("mesh-ms")},
		"reads ID0, which the vertex shader does not write":     {stage("layers-vs"), stage("streams-gs")},
	} {
		if _, err := passes.Link(t.Context(), shaders, passes.Options{Emit: "spirv"}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
