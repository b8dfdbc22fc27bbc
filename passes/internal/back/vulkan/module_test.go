package vulkan_test

import (
	"bytes"
	"errors"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/testkit"
	"github.com/gpulower/gpulower/internal/testkit/vulkan"
	"github.com/gpulower/gpulower/passes"
)

// TestListings checks what no compute dispatch can show.
func TestListings(t *testing.T) {
	for _, c := range []struct {
		name, environment string
		shader
		has, lacks []string
	}{
		{name: "the triple picks the version", environment: "vulkan1.1", has: []string{`Version: 1\.3`}},
		{
			name: "only Shader is always declared", environment: "vulkan1.2",
			has: []string{`Version: 1\.5`, `OpCapability Shader\s+OpMemoryModel`},
		},
		{name: "pixel shader", environment: "vulkan1.1", shader: shader{stage: "pixel", body: `
			%n = load i32, ptr addrspace(7) @count
			%x = sitofp i32 %n to half
			%d = call half @llvm.spv.ddx.fine.f16(half %x)
			%z = fpext half %d to float
			call void @llvm.spv.discard()
			store float %z, ptr addrspace(8) @depth`, globals: `
			@count = external addrspace(7) constant i32, !spirv.Decorations !0
			@depth = external addrspace(8) global float, !spirv.Decorations !2
			declare half @llvm.spv.ddx.fine.f16(half)
			declare void @llvm.spv.discard()
			!0 = !{!1}
			!1 = !{i32 30, i32 4}
			!2 = !{!3}
			!3 = !{i32 11, i32 22}`},
			has: []string{
				`%count Location 4`, `%count Flat`, `DepthReplacing`, `OpDPdxFine %float`, `SPV_EXT_demote_to_helper_invocation`,
			}},
		{name: "a position has four lanes", environment: "vulkan1.3", shader: shader{stage: "pixel", body: `
			%xy = load <2 x float>, ptr addrspace(7) @position
			out <2 x float> %xy 0`,
			globals: `@position = external addrspace(7) constant <2 x float>, !spirv.Decorations !{!{i32 11, i32 15}}`},
			has: []string{`%position = OpVariable %_ptr_Input_v4float`}},
		{name: "a boolean input is a word", environment: "vulkan1.3", shader: shader{stage: "pixel", body: `
			%on = load <2 x i1>, ptr addrspace(7) @on
			%n = zext <2 x i1> %on to <2 x i32>
			out <2 x i32> %n 0`, globals: `@on = external addrspace(7) constant <2 x i1>, !spirv.Decorations !{!{i32 30, i32 0}}`},
			has: []string{`%on = OpVariable %_ptr_Input_v2uint`, `OpINotEqual`}},
		{name: "a boolean output is a word", environment: "vulkan1.3", shader: shader{stage: "vertex", body: `
			store <2 x i1> <i1 true, i1 false>, ptr addrspace(8) @on`,
			globals: `@on = external addrspace(8) global <2 x i1>, !spirv.Decorations !{!{i32 30, i32 0}}`},
			has: []string{`%on = OpVariable %_ptr_Output_v2uint`, `OpConstantComposite %v2uint %uint_1 %uint_0`}},
		{name: "cbuffer structs with three lanes are a row apart", environment: "vulkan1.3", shader: shader{body: strings.ReplaceAll(`
			%cb = call CB @llvm.spv.resource.handlefrombinding.p0(i32 1, i32 0, i32 1, i32 0, ptr null)
			%balls = call ptr addrspace(12) @llvm.spv.resource.getpointer.p12(CB %cb, i32 0)
			%x = load float, ptr addrspace(12) %balls
			out float %x 0`, "CB", cbufferOfBalls), globals: strings.ReplaceAll(`
			%Ball = type <{ <3 x float>, float }>
			declare CB @llvm.spv.resource.handlefrombinding.p0(i32, i32, i32, i32, ptr)
			declare ptr addrspace(12) @llvm.spv.resource.getpointer.p12(CB, i32)`, "CB", cbufferOfBalls)},
			has: []string{`%_arr_Ball_uint_3 ArrayStride 16`, `1 Offset 48`}},
		{name: "strict arithmetic is not fused", environment: "vulkan1.3", shader: shader{body: `
			%x = in float 0
			%y = fmul float %x, %x
			out float %y 0`}, has: []string{`NoContraction`}},
		{name: "fast arithmetic may be", environment: "vulkan1.3", shader: shader{body: `
			%x = in float 0
			%y = fmul fast float %x, %x
			out float %y 0`}, lacks: []string{`NoContraction`}},
		{name: "control hints", environment: "vulkan1.3", shader: shader{body: `
			br label %loop
		loop:
			%x = load volatile i1, ptr addrspace(11) %in
			br i1 %x, label %then, label %latch, !hlsl.controlflow.hint !2
		then:
			store i32 1, ptr addrspace(11) %out
			br label %latch
		latch:
			%y = load volatile i1, ptr addrspace(11) %in
			br i1 %y, label %loop, label %exit, !llvm.loop !0
		exit:`, globals: `
			!0 = distinct !{!0, !1}
			!1 = !{!"llvm.loop.unroll.count", i32 4}
			!2 = !{!"hlsl.controlflow.hint", i32 1}`},
			has: []string{`OpLoopMerge .* PartialCount 4`, `OpSelectionMerge .* DontFlatten`, `OpLoad .* Volatile`}},
		{name: "each entry point lists its own variables", environment: "vulkan1.3", shader: shader{globals: `
			@position = external addrspace(8) global <4 x float>, !spirv.Decorations !{!{i32 11, i32 0}}
			define void @place() "hlsl.shader"="vertex" {
				store <4 x float> zeroinitializer, ptr addrspace(8) @position
				ret void
			}`}, has: []string{`Vertex %place "place" %position\n`, `GLCompute %main "main"\n`}},
	} {
		t.Run(c.name, func(t *testing.T) {
			listing := testkit.Run(t, c.lower(t, c.environment).Binary, "spirv-dis", "-")
			for _, pattern := range append(c.has, c.lacks...) {
				if wanted := slices.Contains(c.has, pattern); regexp.MustCompile(pattern).Match(listing) != wanted {
					t.Errorf("%s should be there: %t\n%s", pattern, wanted, listing)
				}
			}
		})
	}
}

func TestErrors(t *testing.T) {
	for message, s := range map[string]shader{
		`a mesh shader needs [outputtopology]`: {stage: "mesh"},
		"built-in 28 has the type <3 x i32>, not i32": {
			body:    "%x = load volatile i32, ptr addrspace(7) @g",
			globals: "@g = external addrspace(7) global i32, !spirv.Decorations !{!{i32 11, i32 28}}",
		},
		"only a compute, amplification or mesh shader can do this": {
			stage: "vertex", body: "%x = call i32 @llvm.spv.thread.id.i32(i32 0)\nout i32 %x 0",
			globals: "declare i32 @llvm.spv.thread.id.i32(i32)",
		},
		"@a and @b both take location 1": {stage: "vertex", body: "store i32 0, ptr addrspace(8) @a\nstore i32 0, ptr addrspace(8) @b",
			globals: `
			@a = external addrspace(8) global [2 x i32], !spirv.Decorations !{!{i32 30, i32 0}}
			@b = external addrspace(8) global i32, !spirv.Decorations !{!{i32 30, i32 1}}`},
		"has channels of float": withResource(`target("spirv.Image", i32, 5, 2, 0, 0, 2, 3)`,
			"store i32 1, ptr addrspace(11) %p"),
		"with three positive numbers": {threads: "8,0,1"},
		"@helper has no body":         {body: "call void @helper()", globals: "declare void @helper()"},
		"llvm.spv.unheard.of is not supported": {
			body: "call void @llvm.spv.unheard.of()", globals: "declare void @llvm.spv.unheard.of()",
		},
		"Vulkan has no llvm.sin of the type double (double)": {
			body: "%x = in double 0\n%y = call double @llvm.sin.f64(double %x)\nout double %y 0",
		},
		"only a pixel shader can do this":        {body: "call void @llvm.spv.discard()", globals: "declare void @llvm.spv.discard()"},
		"cannot tell which variable or resource": {body: "%x = in i32 0\n%p = inttoptr i32 %x to ptr\nstore i32 1, ptr %p"},
		"out or inout parameter": {
			body: "%p = load ptr, ptr addrspace(7) @g\nstore i32 1, ptr %p", globals: "@g = external addrspace(7) constant ptr",
		},
		"a resource that has no binding": {
			body: `%p = call ptr addrspace(11) @llvm.spv.resource.getpointer.p11.t0(
  target("spirv.VulkanBuffer", [0 x i64], 12, 1) poison, i32 0)
store i64 1, ptr addrspace(11) %p`,
			globals: `declare ptr addrspace(11) @llvm.spv.resource.getpointer.p11.t0(target("spirv.VulkanBuffer", [0 x i64], 12, 1), i32)`,
		},
		"the size of a stack slot to be a constant": {body: "%n = in i32 0\n%p = alloca i32, i32 %n\nstore volatile i32 1, ptr %p"},
		"cannot have an initial value": {
			body: "%x = load volatile i32, ptr addrspace(3) @g", globals: "@g = addrspace(3) global i32 5",
		},
		"nothing gives @g a value": {
			body: "%x = load i32, ptr addrspace(10) @g\nout i32 %x 0", globals: "@g = external addrspace(10) global i32",
		},
		"Vulkan has no atomic nand": {body: "%x = atomicrmw nand ptr addrspace(11) %out, i32 1 monotonic"},
		"a StructuredBuffer cannot be written to": withResource(`target("spirv.VulkanBuffer", [0 x i32], 12, 0)`,
			"store i32 1, ptr addrspace(11) %p"),
		"must reach memory that is declared with that type": withResource(`target("spirv.VulkanBuffer", [0 x float], 12, 1)`,
			"%x = atomicrmw add ptr addrspace(11) %p, i32 1 monotonic"),
	} {
		_, err := passes.Lower(t.Context(), s.text("vulkan1.3"), passes.Options{Emit: "spirv"})
		failure := new(passes.Error)
		if !errors.As(err, &failure) || failure.Diagnostics[0].Line == 0 || !strings.Contains(err.Error(), message) {
			t.Errorf("got %v\nwant an error with a line and %q", err, message)
		}
	}
}

func TestImplicitBindingsAreReported(t *testing.T) {
	s := withResource(`target("spirv.VulkanBuffer", [0 x <3 x float>], 12, 0)`, "%x = load float, ptr addrspace(11) %p\nout float %x 0")
	resources := s.lower(t, "vulkan1.3").Resources
	at := slices.IndexFunc(resources, func(r passes.Resource) bool { return r.Kind == "StructuredBuffer" })
	if at < 0 || resources[at].Binding != 2 || resources[at].Size != 12 {
		t.Errorf("got %+v, want a StructuredBuffer of 12-byte elements at binding 2", resources)
	}
}

// cbufferOfBalls is clang's type for cbuffer { Ball balls[3]; float4 tint; }.
const cbufferOfBalls = `target("spirv.VulkanBuffer", <{ <{ [2 x <{ %Ball, target("spirv.Padding", 12) }>], %Ball }>, ` +
	`target("spirv.Padding", 4), <4 x float> }>, 2, 0)`

func TestTexelsOfDoublesArePairsOfWords(t *testing.T) {
	const image, pairs = `target("spirv.Image", double, 5, 2, 0, 0, 2, 0)`, 101
	result := shader{body: `%h = call ` + image + ` @llvm.spv.resource.handlefrombinding.f64(i32 0, i32 2, i32 1, i32 0, ptr null)
%p = call ptr addrspace(11) @llvm.spv.resource.getpointer.f64(` + image + ` %h, i32 1)
%x = load double, ptr addrspace(11) %p
%y = fmul double %x, 3.0
store double %y, ptr addrspace(11) %p`}.lower(t, "vulkan1.3")
	texels := words(uint64(0), math.Float64bits(1.5))
	dispatch(t, result.Binary, nil, 4,
		vulkan.Job{Bindings: []vulkan.Binding{{Binding: 2, Type: vulkan.StorageTexel, Format: pairs, Data: [][]byte{texels}}}})
	if want := words(uint64(0), math.Float64bits(4.5)); !bytes.Equal(texels, want) {
		t.Errorf("got %x, want %x", texels, want)
	}
}
