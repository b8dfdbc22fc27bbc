package passes_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/testkit/vulkan"
	"github.com/gpulower/gpulower/passes"
)

const engineRoot = `RootFlags(DENY_HULL_SHADER_ROOT_ACCESS | SAMPLER_HEAP_DIRECTLY_INDEXED),
	RootConstants(num32BitConstants = 3, b999), RootConstants(num32BitConstants = 1, b7), RootConstants(num32BitConstants = 4, b1),
	UAV(u0, flags = DATA_STATIC),
	DescriptorTable(SRV(t0, numDescriptors = 4), UAV(u1, numDescriptors = 2, offset = 10)),
	DescriptorTable(SRV(t0, space = 211, offset = 0, numDescriptors = unbounded, flags = DESCRIPTORS_VOLATILE),
		SRV(t0, space = 212, offset = 0, numDescriptors = unbounded)),
	StaticSampler(s100, filter = FILTER_MIN_MAG_MIP_POINT),`

// engineShader sees one bindless table as two types, and as a lone buffer in the middle of it.
const engineShader = `
cbuffer Draw : register(b999) { uint index; uint2 pair; };
cbuffer Tint : register(b1) { uint4 tint; };
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> Table : register(t2);
Buffer<uint> Typed : register(t3);
RWStructuredBuffer<uint> Counted : register(u2);
ByteAddressBuffer Bytes[] : register(t0, space211);
StructuredBuffer<uint2> Third : register(t2, space212);
[numthreads(1, 1, 1)] void main() {
	Out[0] = pair.y;
	Out[1] = tint.w;
	Out[2] = Table[1] + Typed[0];
	Out[3] = Bytes[NonUniformResourceIndex(index)].Load(4);
	Out[4] = Third[0].y;
	Out[5] = Counted.IncrementCounter();
}`

func withRootSignature(root, source string) string {
	oneLine := strings.Join(strings.Fields(root), " ")
	return strings.Replace(source, "[numthreads", fmt.Sprintf("[RootSignature(%q)] [numthreads", oneLine), 1)
}

// rootInputs gives the ways in which a root signature can reach a shader.
func rootInputs(t *testing.T, root, source string, visit func(t *testing.T, input []byte, options passes.Options)) {
	own := []byte(withRootSignature(root, source))
	other := []byte(withRootSignature(root+"CBV(b50)", source))
	toDXIL := func(input []byte, options passes.Options) []byte {
		options.Emit = "dxil"
		return mustLower(t, input, options).Binary
	}
	given := passes.Options{RootSignature: root}
	for name, way := range map[string]struct {
		input   []byte
		options passes.Options
	}{
		"attribute":                 {own, passes.Options{}},
		"container":                 {toDXIL(own, passes.Options{}), passes.Options{}},
		"option":                    {[]byte(source), given},
		"option over the attribute": {other, given},
		"option over the container": {toDXIL(other, passes.Options{}), given},
		"option in the container":   {toDXIL([]byte(source), given), passes.Options{}},
	} {
		t.Run(name, func(t *testing.T) { visit(t, way.input, way.options) })
	}
}

func asJSON(value any) string {
	text, _ := json.Marshal(value)
	return strings.ReplaceAll(string(text), `"`, "")
}

func TestTheWholeRootSignatureIsReflected(t *testing.T) {
	const want = `{version:1.1,flags:[DENY_HULL_SHADER_ROOT_ACCESS,SAMPLER_HEAP_DIRECTLY_INDEXED],parameters:[` +
		`{type:constants,visibility:all,ranges:[{class:cbv,space:0,register:999,count:1}],size:12},` +
		`{type:constants,visibility:all,ranges:[{class:cbv,space:0,register:7,count:1}],size:4},` +
		`{type:constants,visibility:all,ranges:[{class:cbv,space:0,register:1,count:1}],size:16},` +
		`{type:uav,visibility:all,ranges:[{class:uav,space:0,register:0,count:1,flags:[DATA_STATIC]}]},` +
		`{type:table,visibility:all,ranges:[{class:srv,space:0,register:0,count:4,tableOffset:0},` +
		`{class:uav,space:0,register:1,count:2,tableOffset:10}]},` +
		`{type:table,visibility:all,ranges:[{class:srv,space:211,register:0,count:-1,tableOffset:0,flags:[DESCRIPTORS_VOLATILE]},` +
		`{class:srv,space:212,register:0,count:-1,tableOffset:0}]}],` +
		`staticSamplers:[{space:0,register:100,visibility:all,sampler:{minFilter:nearest,`
	rootInputs(t, engineRoot, engineShader, func(t *testing.T, input []byte, options passes.Options) {
		for _, emit := range []string{"ll", "spirv"} {
			options.Emit = emit
			result := mustLower(t, input, options)
			if got := asJSON(result.RootSignature); !strings.HasPrefix(got, want) {
				t.Errorf("for %s, got\n%s\nwant\n%s", emit, got, want)
			}
		}
		var places []string
		for _, r := range mustLower(t, input, options).Resources {
			if r.TableOffset != nil && r.Kind != "Counter" {
				places = append(places, fmt.Sprint(*r.RootParameter, "+", *r.TableOffset))
			}
		}
		slices.Sort(places)
		if got := strings.Join(places, " "); got != "4+11 4+2 4+3 5+0 5+2" {
			t.Errorf("the resources are at %s", got)
		}
	})
}

// The engine here knows only the root signature's reflection, and none of the shader's.
func TestAnEngineBindsByTheRootSignatureAlone(t *testing.T) {
	const r32Uint = 98
	rootInputs(t, engineRoot, engineShader, func(t *testing.T, input []byte, options passes.Options) {
		options.Emit, options.Bindings.FromRootSignature, options.VerifyEach, options.Trace = "spirv", true, true, true
		result := mustLower(t, input, options)
		vulkan.Validate(t, result.Binary, "vulkan1.3", result.Features)
		if len(result.Diagnostics) > 0 || result.Limits != nil && len(result.Limits) != 1 {
			t.Errorf("got %v, and the limits %v", result.Diagnostics, result.Limits)
		}
		parameters, out := result.RootSignature.Parameters, make([]byte, 24)
		job := vulkan.Job{PushConstants: make([]byte, 48)}
		copy(job.PushConstants[*parameters[0].Offset:], vulkan.Words(1, 5, 6))
		copy(job.PushConstants[*parameters[2].Offset:], vulkan.Words(7, 8, 9, 10))
		bind := func(r passes.RootRange, index, descriptorType int, b vulkan.Binding) {
			b.Set, b.Binding = r.Slot.Set, r.Slot.Binding+descriptorType*r.Stride+index
			job.Bindings = append(job.Bindings, b)
		}
		bind(parameters[3].Ranges[0], 0, 0, storage(out))
		bind(parameters[4].Ranges[0], 2, 1, storage(vulkan.Words(0, 100)))
		bind(parameters[4].Ranges[0], 3, 2, vulkan.Binding{Type: vulkan.UniformTexel, Format: r32Uint, Data: [][]byte{vulkan.Words(23)}})
		bind(parameters[4].Ranges[1], 1, 3, storage(vulkan.Words(77)))
		bind(parameters[5].Ranges[1], 0, 1, storage(vulkan.Words(0, 30), vulkan.Words(0, 31), vulkan.Words(0, 32)))
		if err := vulkan.Run(t, result.Binary, job); err != nil {
			t.Fatal(err)
		}
		if want := vulkan.Words(6, 10, 123, 31, 32, 77); !bytes.Equal(out, want) {
			t.Errorf("got %v, want %v", out, want)
		}
		options.Trace = false
		resumeEachStep(t, result, options)
	})
}

func TestRootBindingsFitWebGPU(t *testing.T) {
	options := passes.Options{Emit: "wgsl", RootSignature: engineRoot, Bindings: passes.Bindings{FromRootSignature: true}}
	options.WGSL.ArrayLengths = map[string]int{"Bytes": 2}
	var slots []string
	for _, r := range mustLower(t, []byte(engineShader), options).Resources {
		slots = append(slots, fmt.Sprint(r.Name, ":", r.Space, ".", r.Binding))
	}
	slices.Sort(slots)
	const want = "Bytes:2.0 Bytes:2.1 Counted:1.15 Counted:1.19 Draw:0.0 Out:0.3 Table:1.6 Third:2.130 Tint:0.2 Typed:1.11"
	if got := strings.Join(slots, " "); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestManyTablesShareTheLastSet(t *testing.T) {
	const source = `Texture2D<uint> Rest[] : register(t5); RWTexture2D<uint> Out : register(u0);
		[numthreads(1, 1, 1)] void main(uint i : SV_GroupID) { Out[int2(0, 0)] = Rest[i][int2(0, 0)]; }`
	const root = `DescriptorTable(CBV(b0)), DescriptorTable(Sampler(s0)),
		DescriptorTable(SRV(t3, numDescriptors = 5)), DescriptorTable(UAV(u0))`
	options := passes.Options{Emit: "spirv", RootSignature: root, Bindings: passes.Bindings{FromRootSignature: true}}
	result := mustLower(t, []byte(source), options)
	rest, out := result.Resources[0], result.Resources[1]
	// An unbounded array ends with its range.
	if got := fmt.Sprint(rest.Space, rest.Binding, rest.Count, out.Space, out.Binding); got != "3 2 3 3 20" {
		t.Errorf("got %s", got)
	}
}

func TestRootBindingsGoBeforeVulkanAttributes(t *testing.T) {
	const source = `struct P { uint x; }; [[vk::push_constant]] ConstantBuffer<P> Push : register(b1);
		[[vk::binding(9, 9)]] RWStructuredBuffer<uint> Out : register(u0); [numthreads(1, 1, 1)] void main() { Out[0] = Push.x; }`
	options := passes.Options{Emit: "spirv", RootSignature: engineRoot, Bindings: passes.Bindings{FromRootSignature: true}}
	resources := mustLower(t, []byte(source), options).Resources
	push, out := resources[0], resources[1]
	if push.Kind != "PushConstant" || push.Offset != 32 || out.Space != 0 || out.Binding != 3 {
		t.Errorf("got %s", asJSON(resources))
	}
}

func TestRootSignatureFaults(t *testing.T) {
	for _, c := range []struct {
		root, message string
		kind          error
	}{
		{"", "the shader has no root signature; give one as the option rootSignature", passes.ErrInput},
		{"CBV(b0", "in the option rootSignature: expected ')', found its end", passes.ErrUsage},
		{"CBV(b0), CBV(b0)", "in the option rootSignature: b0 in parameter 1 overlaps b0 in parameter 0", passes.ErrUsage},
		{strings.Replace(engineRoot, "b1)", "b2)", 1), "that the compute stage sees covers Tint (b1)", passes.ErrInput},
		{strings.Replace(engineRoot, "b1)", "b1, visibility = SHADER_VISIBILITY_PIXEL)", 1), "covers Tint (b1)", passes.ErrInput},
		{strings.Replace(engineRoot, "= 4), UAV", "= 3), UAV", 1) + "SRV(t3)", "Typed needs a descriptor table", passes.ErrInput},
	} {
		options := passes.Options{Emit: "spirv", RootSignature: c.root, Bindings: passes.Bindings{FromRootSignature: true}}
		_, err := passes.Lower(t.Context(), []byte(engineShader), options)
		if !errors.Is(err, c.kind) || !strings.Contains(err.Error(), c.message) {
			t.Errorf("got %v, want %s", err, c.message)
		}
	}
}

func TestOnlyArraysThatAliasOnPurposeGetNoWarning(t *testing.T) {
	for second, warnings := range map[string]int{"TextureCube B[]": 0, "Buffer<float4> B[]": 1} {
		source := `[[vk::binding(0, 1)]] Texture2D A[]; [[vk::binding(0, 1)]] ` + second + `; RWStructuredBuffer<float4> Out;
			void size(TextureCube t, out uint x) { uint y; t.GetDimensions(x, y); }
			void size(Buffer<float4> b, out uint x) { b.GetDimensions(x); }
			[numthreads(1, 1, 1)] void main(uint i : SV_GroupID) { uint x; size(B[i], x); Out[0] = A[i][int2(x, 0)]; }`
		result := mustLower(t, []byte(source), passes.Options{Emit: "spirv", Filename: "alias.hlsl"})
		if len(result.Diagnostics) != warnings {
			t.Errorf("with %s, got %v", second, result.Diagnostics)
		}
	}
}

func TestLargeTablesFitWebGPU(t *testing.T) {
	const source = `Texture2D<uint> A : register(t0), B : register(t127, space2); RWStructuredBuffer<uint> Out : register(u63);
		[numthreads(1, 1, 1)] void main() { Out[0] = A[int2(0, 0)] + B[int2(0, 0)]; }`
	const root = `DescriptorTable(SRV(t0, numDescriptors = 128), SRV(t0, space = 1, numDescriptors = 128),
		SRV(t0, space = 2, numDescriptors = 128), UAV(u0, numDescriptors = 64))`
	options := passes.Options{Emit: "wgsl", RootSignature: root, Bindings: passes.Bindings{FromRootSignature: true}}
	var got []int
	for _, r := range mustLower(t, []byte(source), options).Resources {
		got = append(got, r.Binding)
	}
	// The UAVs keep a run for each of four types, and the three long ranges follow.
	if slices.Sort(got); !slices.Equal(got, []int{64 + 63, 256, 256 + 2*128 + 127}) {
		t.Errorf("got %v", got)
	}
}
