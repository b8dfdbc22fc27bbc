package wgsl_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/testkit"
	"github.com/gpulower/gpulower/internal/testkit/cases"
	"github.com/gpulower/gpulower/passes"
)

func fromSource(t *testing.T, source string, options passes.Options) *passes.Result {
	t.Helper()
	options.Filename, options.Emit, options.VerifyEach = "shader.hlsl", "wgsl", true
	result, err := passes.Lower(t.Context(), []byte(source), options)
	if err != nil {
		t.Fatalf("%v\n%s", err, source)
	}
	return result
}

func requireParts(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		unwanted, isUnwanted := strings.CutPrefix(part, "no ")
		if strings.Contains(text, unwanted) == isUnwanted {
			t.Errorf("the WGSL should have %s:\n%s", part, text)
		}
	}
}

func TestMeshReadsLikeItsSource(t *testing.T) {
	source := string(testkit.Read(t, filepath.Join(testkit.Root(t), "examples", "shaders", "mesh.hlsl")))
	pixel := fromSource(t, source, passes.Options{HLSL: passes.HLSLOptions{Profile: "ps_6_0", Entry: "pixel"}})
	requireParts(t, pixel.WGSL, "towardLight: vec3f,", "ambient: f32,", "let light = Light.ambient + ",
		"dot(normalize(input_normal), Light.towardLight)", "textureSample(Albedo, Filter, input_uv)", ".xyz * light, 1.0f)")
	vertex := fromSource(t, source, passes.Options{HLSL: passes.HLSLOptions{Profile: "vs_6_0", Entry: "vertex"}})
	requireParts(t, vertex.WGSL, "transform: mat4x4f,", "position: vec3f", "normal: vec3f", "uv: vec2f",
		"let result_position = Camera.transform * vec4f(position, 1.0f);", "no v1")
	if refusal := cases.OnDawn(t, []*passes.Result{pixel, vertex}, nil); refusal != "" {
		t.Error(refusal)
	}
}

// agreeWithExecutor runs a compute shader on Dawn, and expects in its buffers what the executor makes of the source.
// Each cbuffer and structured buffer starts with words that differ, and are small whole numbers as floats.
func agreeWithExecutor(t *testing.T, source string, options passes.Options) string {
	t.Helper()
	options.HLSL.Profile, options.HLSL.Entry = "cs_6_2", "main"
	shader := fromSource(t, source, options)
	var resources, expected []map[string]any
	for i, r := range shader.Resources {
		words := make([]int, max(r.Size, 16))
		if r.Kind == "ConstantBuffer" {
			words = words[:(r.Size+15)/16*4]
		}
		for k := range words {
			words[k] = (k*7+i)%61 + 1 + k/61*64
		}
		register := map[string]any{"register": r.From.Register}
		resources = append(resources, map[string]any{"name": r.Name, "kind": r.Kind, "format": "Float32", "dx": register, "data": words})
	}
	job, _ := json.Marshal(map[string]any{"resources": resources})
	outcome, err := passes.Run(t.Context(), []byte(source), job, passes.RunOptions{Filename: "shader.hlsl", HLSL: options.HLSL})
	if err != nil {
		t.Fatalf("%v\n%s", err, source)
	}
	for name, data := range outcome.Buffers {
		expected = append(expected, map[string]any{"name": name, "data": data, "rule": "exact"})
	}
	job, _ = json.Marshal(map[string]any{"resources": resources, "expect": expected})
	options.Check = string(job)
	fromSource(t, source, options)
	if refusal := cases.OnDawn(t, []*passes.Result{shader}, job); refusal != "" {
		t.Errorf("%s\n%s", refusal, shader.WGSL)
	}
	if t.Failed() {
		t.Log(source)
	}
	return shader.WGSL
}

// sourceCases have declarations, the body of a thread t that writes Out, and parts of the WGSL.
var sourceCases = []struct {
	name, declarations, body string
	parts                    []string
}{
	{
		"matrices", "cbuffer C { float4x4 a; row_major float4x3 b; float3x3 c; float2x2 d; };",
		"float4x4 copy = a, square = mul(copy, a); Out[t] = mul(square, Out[t]) + float4(mul(c, mul(Out[t], b)), mul(d, square[1].xy).y);",
		[]string{"let copy = C.a;", "let square = copy * ", "b: mat4x3f,", "C.c * (C.b * ", "mat2x2f(C.d[0].xy, C.d[1].xy)"},
	},
	{
		"precise product", "cbuffer C { float4x4 a; };", "precise float4 p = mul(a, Out[t]); Out[t] = p;",
		[]string{"opaque_zero", "no C.a *"},
	},
	{
		"matrix across a barrier", "cbuffer C { float2x2 a; }; groupshared float2 cells[4];",
		`float2x2 m = mul(a, a); cells[t] = 0;
		if (Out[0].x > 0) {
			m = mul(m, a); cells[t] = mul(m, Out[t].xy); GroupMemoryBarrierWithGroupSync(); Out[t].zw = mul(m, cells[t ^ 1]);
		}`,
		[]string{"var<workgroup> cells"},
	},
	{
		"members in the last row of another", "struct S { float3 v; }; cbuffer C { float w[3]; uint n; S s; int k; float3x3 m; float f; };",
		"Out[t] = float4(w[t % 3], asfloat(n), asfloat(k), f) + mul(m, s.v).xyzx;",
		[]string{"C.w[2].n", "C.s.k", "k: i32", "C.m[2].f", "no select("},
	},
	{
		"unaligned vectors", "cbuffer C { float a : packoffset(c1); float3 b : packoffset(c1.y); float2 c : packoffset(c3.y); };",
		"Out[t] = float4(a * b, c.y);",
		[]string{"@size(16) padding: u32", "C.a * vec3f(C.b_x, C.b_y, C.b_z)", "@size(24) b_z: f32"},
	},
	{
		"past the end", "struct L { float3 at; float3x3 turn; }; cbuffer C { float4 first; L lights[2]; };",
		"Out[t] = float4(mul(lights[t].turn, first.xyz), lights[t].at.y);",
		[]string{"load_C_lights_turn(t) * C.first.xyz", "select(vec3f(), C.lights[t].at, t < 2u)"},
	},
	{
		"far past the end", "cbuffer C { float4 rows[4]; };", "Out[t] = rows[t << 28] + rows[int(t) * 2];",
		[]string{"rows: array<vec4f, 4>"},
	},
	{
		"counted loop", "cbuffer C { float4x4 bones[3]; };",
		"float4 sum = 0; for (int i = 0; i < 3; i++) sum += mul(bones[i], Out[t]); Out[t] = sum;",
		[]string{"sum = sum + ", "C.bones[i] * ", "i = i + 1u;"},
	},
	{
		"fields of elements", "struct P { float3 at; uint age; float4 speed; }; RWStructuredBuffer<P> Ps;",
		"uint count, stride; Ps.GetDimensions(count, stride); P p = Ps[t]; Ps[t].at = p.at + p.speed.xyz; Ps[t].age = count; Ps[99] = p;",
		[]string{"Ps: array<P>", "let p_speed = load_Ps_speed(t);", "store_Ps_at(t, p_at + p_speed.xyz)", "no bitcast"},
	},
	{
		"threads that share a vector", "struct P { float2 at; }; RWStructuredBuffer<P> Ps;",
		"if (t & 1) Ps[t / 2].at.x = t; else Ps[t / 2].at.y = t;",
		[]string{"at_x: f32"},
	},
	{
		"atomics on a field", "struct P { float2 at; uint n; }; RWStructuredBuffer<P> Ps;", "InterlockedAdd(Ps[1].n, t);",
		[]string{"array<atomic<u32>>"},
	},
	{
		"names that WGSL has",
		"struct vec4f { float let, let_, length; }; cbuffer fn { vec4f loop; float2x2 mat2x2f; }; static float matrix_;",
		`float select = loop.let + loop.let_; float v1 = select * loop.length; float __x = v1 + 1; float output = __x * __x;
		matrix_ = output - 1; float2 f32 = mul(mat2x2f, float2(matrix_, 1)); Out[t] = t ? f32.xyxy : output;`,
		[]string{"struct vec4f_", "length: f32", "let select_ = fn_.loop_.let_ + fn_.loop_.let__1;"},
	},
	{
		"inputs", "",
		"uint column = id.x; float3 v = Out[column].xyz * (column + 1); Out[t] = float4(v.zy, 0, v.x);",
		[]string{"id: vec3u", "t: u32", "let column = id.x;", "vec4f(v.zy, "},
	},
}

func TestSource(t *testing.T) {
	const frame = "RWStructuredBuffer<float4> Out;\n%s\n[numthreads(4, 1, 1)]\n" +
		"void main(uint3 id : SV_DispatchThreadID, uint t : SV_GroupIndex) {\n%s\n}"
	for _, c := range sourceCases {
		t.Run(c.name, func(t *testing.T) {
			requireParts(t, agreeWithExecutor(t, fmt.Sprintf(frame, c.declarations, c.body), passes.Options{}), c.parts...)
		})
	}
}

func TestProductsOfHalves(t *testing.T) {
	const source = `RWStructuredBuffer<float2> Out;
		[numthreads(1, 1, 1)] void main() {
			half2x2 m = half2x2(half2(Out[0] % 4), half2(Out[1] % 4));
			Out[2] = mul(mul(m, m), m[1]);
		}`
	options := passes.Options{HLSL: passes.HLSLOptions{Enable16BitTypes: true}}
	requireParts(t, agreeWithExecutor(t, source, options), "mat2x2h(")
	options.WGSL.HalfAsFloat = true
	requireParts(t, agreeWithExecutor(t, source, options), "no f16", "no 2h")
}

// The browser evaluates what has only constants and overrides, and would refuse a division by zero or an overflow there.
func TestSpecializationConstantsKeepTheirNames(t *testing.T) {
	const source = `[[vk::constant_id(3)]] const int Steps = 0; [[vk::constant_id(4)]] const float Huge = 1e30;
		[[vk::constant_id(5)]] const bool On = true; [[vk::constant_id(6)]] const uint Far = 40;
		RWStructuredBuffer<float4> Out;
		[numthreads(1, 1, 1)] void main(uint t : SV_GroupIndex) {
			if (On) Out[t / Steps] = Out[t << Far][Far] + Huge * float4(Huge, 1, 2, 3) / Steps;
		}`
	shader := fromSource(t, source, passes.Options{HLSL: passes.HLSLOptions{Profile: "cs_6_0", Entry: "main"}})
	requireParts(t, shader.WGSL, "override Steps: i32 = 0i;", "override Huge: f32", "if On {", "no Steps_1")
	if refusal := cases.OnDawn(t, []*passes.Result{shader}, nil); refusal != "" {
		t.Errorf("%s\n%s", refusal, shader.WGSL)
	}
}

func TestPushConstantsKeepTheirMembers(t *testing.T) {
	const source = `struct Push { float4x4 model; float scale; float3 tint; %s }; [[vk::push_constant]] Push push;
		float4 main(float4 at : POSITION) : SV_Position { return mul(push.model, at) * push.tint.xyzx; }`
	// WGSL cannot pack an array as tightly.
	for more, part := range map[string]string{"": "push.model * at", "float weights[3];": "push: array<vec4f, 6>"} {
		shader := fromSource(t, fmt.Sprintf(source, more), passes.Options{HLSL: passes.HLSLOptions{Profile: "vs_6_0", Entry: "main"}})
		requireParts(t, shader.WGSL+cases.DawnCompiles(t, shader), part, "no error")
	}
}
