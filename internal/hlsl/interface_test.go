package hlsl_test

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/testkit"
	"github.com/gpulower/gpulower/internal/testkit/cases"
	"github.com/gpulower/gpulower/internal/testkit/vulkan"
	"github.com/gpulower/gpulower/passes"
)

// interfaceOf spells the registers and locations that a container has.
func interfaceOf(t *testing.T, container []byte) string {
	result, err := passes.Lower(t.Context(), container, passes.Options{Emit: "spirv"})
	if err != nil {
		t.Fatal(err)
	}
	var words []string
	for _, r := range result.Resources {
		words = append(words, fmt.Sprintf("%s%d/%d:%s", r.From.Class, *r.From.Register, *r.From.Space, r.Name))
	}
	entry := result.Entries[0]
	for _, v := range append(entry.Inputs, entry.Outputs...) {
		if v.Location != nil {
			words = append(words, fmt.Sprintf("%s@%d.%d", v.Semantic, *v.Location, v.Component))
		}
	}
	slices.Sort(words)
	return strings.Join(words, " ")
}

func TestRegistersAndSignaturesAreDXCs(t *testing.T) {
	for _, c := range []struct{ name, flags, source, want string }{
		{"unbound resources fill the gaps, and unused ones take none", "-T ps_6_0", `
			Buffer<float> Unused, First, Pair[2], Fixed : register(t2), Spaced : register(space1); float global;
			cbuffer Own : register(b0) { float own; };
			float main() : SV_Target { return First[0] + Pair[1][0] + Fixed[0] + Spaced[0] + global + own; }`,
			"SV_Target0@0.0 cbv0/0:Own cbv1/0:$Globals srv0/0:First srv0/1:Spaced srv2/0:Fixed srv3/0:Pair"},
		{"each resource in a struct has a register", "-T ps_6_0", `
			struct S { Buffer<float> a, b[2]; }; S list[2] : register(t4);
			float main() : SV_Target { return list[0].b[1][0] + list[1].a[0]; }`,
			"SV_Target0@0.0 srv6/0:list.0.b.1 srv7/0:list.1.a"},
		{"tbuffers and members take their registers last", "-T ps_6_0", `
			tbuffer T { float t; }; struct S { Buffer<float> b; }; cbuffer C { S inner; }; S outer; Buffer<float> Plain[3];
			float main() : SV_Target { return t + inner.b[0] + outer.b[0] + Plain[1][0]; }`,
			"SV_Target0@0.0 srv0/0:Plain srv3/0:outer.b srv4/0:inner.b srv5/0:T"},
		{"minimum precision shares a register", "-T ps_6_0", `
			float main(float2 a : A, min16float2 b : B, nointerpolation float c : C, float d : D) : SV_Target {
				return a.x + b.x + c + d;
			}`,
			"A0@0.0 B0@0.2 C0@1.0 D0@2.0 SV_Target0@0.0"},
		{"an array of targets", "-T ps_6_0", `
			void main(out float4 colors[2] : SV_Target1) { colors[0] = 1; colors[1] = 2; }`,
			"SV_Target1@1.0 SV_Target2@2.0"},
		{"views", "-T vs_6_1", `
			float4 main(float4 p : P, uint view : SV_ViewID, out float4 same : S) : SV_Position { same = p; return p * view; }`,
			"P0@0.0 S0@1.0"},
	} {
		t.Run(c.name, func(t *testing.T) {
			ours := compile(t, c.source, "dxil", cases.Options(c.flags)).Binary
			if got := interfaceOf(t, ours); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
			dxc, dxv := os.Getenv("DXC"), os.Getenv("DXV")
			if dxc == "" || dxv == "" {
				t.Skip("DXC and DXV do not name Microsoft's compiler and validator")
			}
			container := testkit.TempFile(t, "out.dxil", ours)
			testkit.Run(t, nil, dxv, container)
			testkit.Run(t, nil, dxc, append(strings.Fields(c.flags), testkit.TempFile(t, "a.hlsl", []byte(c.source)), "-Fo", container)...)
			if got := interfaceOf(t, testkit.Read(t, container)); got != c.want {
				t.Errorf("DXC gives %s", got)
			}
		})
	}
}

func TestAnOuterSemanticCountsThroughEachElement(t *testing.T) {
	const source = "struct S { float a; float3 b; };\nfloat4 main(S list[2] : N) : SV_Position { return float4(list[0].b, list[1].a); }"
	var got []string
	for _, v := range compile(t, source, "spirv", passes.HLSLOptions{}).Entries[0].Inputs {
		got = append(got, v.Semantic+":"+v.HLSLType)
	}
	if want := "N0:float N1:float3 N2:float N3:float3"; strings.Join(got, " ") != want {
		t.Errorf("got %q, want %s", got, want)
	}
}

func TestVulkansAttributes(t *testing.T) {
	const source = `
		[[vk::binding(5, 2)]] Texture2D Albedo : register(t0);
		[[vk::binding(6), vk::image_format("rgba8")]] RWTexture2D<float4> Image;
		struct Push { float3 tint; float scale; [[vk::offset(48)]] float far; };
		[[vk::push_constant]] Push push;
		[[vk::constant_id(7)]] const int steps = 3;
		struct Targets { [[vk::location(0)]] float4 color : SV_Target0; [[vk::location(0), vk::index(1)]] float4 blend : SV_Target1; };
		Targets main([[vk::location(4)]] float2 uv : UV, [[vk::builtin("PointCoord")]] float2 spot : SPOT) {
			Targets t = { Albedo[uv] * push.scale, Image[spot] * push.far * steps };
			return t;
		}`
	result := compile(t, source, "spirv", cases.Options("-T ps_6_0"))
	vulkan.Validate(t, result.Binary, "vulkan1.3", result.Features)
	listing := testkit.Run(t, result.Binary, "spirv-dis", "-")
	for _, want := range []string{
		`%Albedo DescriptorSet 2`, `%Albedo Binding 5`, `%Image Binding 6`, `2 Rgba8`, `Offset 12\n`, `Offset 48\n`, `SpecId 7`,
		`%UV0 Location 4`, `BuiltIn PointCoord`, `%SV_Target1 Location 0`, `%SV_Target1 Index 1`, `OpVariable \S+ PushConstant`,
	} {
		if !regexp.MustCompile(want).Match(listing) {
			t.Errorf("there is no %s in\n%s", want, listing)
		}
	}
	const forDirect3D = "SPOT0@0.2 SV_Target0@0.0 SV_Target1@1.0 UV0@0.0 cbv0/0:$Globals srv0/0:Albedo uav0/0:Image"
	if got := interfaceOf(t, compile(t, source, "dxil", cases.Options("-T ps_6_0")).Binary); got != forDirect3D {
		t.Errorf("DXIL has %s", got)
	}
}
