package passes_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/testkit"
	"github.com/gpulower/gpulower/internal/testkit/vulkan"
	"github.com/gpulower/gpulower/passes"
)

// finishedDXIL is the text of a compute shader of model 6.minor.
func finishedDXIL(minor int, top, body string) string {
	return fmt.Sprintf(`target datalayout = "e-p:32:32-i64:64"
target triple = "dxil-ms-dx"
%s
define void @main() {
%s
  ret void
}
!dx.shaderModel = !{!{!"cs", i32 6, i32 %d}}
!dx.entryPoints = !{!{void ()* @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}}}}
`, top, body, minor)
}

// fromHeaps uses one descriptor from a heap. The two numbers of its properties are DXIL's.
func fromHeaps(kind, detail int, use string) []byte {
	const top = `%dx.types.Handle = type { i8* }
%dx.types.ResourceProperties = type { i32, i32 }
%dx.types.ResRet.f32 = type { float, float, float, float, i32 }
%dx.types.CBufRet.f32 = type { float, float, float, float }
@sink = addrspace(3) global float undef
declare HANDLE @dx.op.createHandleFromHeap(i32, i32, i1, i1)
declare HANDLE @dx.op.annotateHandle(i32, HANDLE, %dx.types.ResourceProperties)
declare %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32, HANDLE, i32)
declare %dx.types.ResRet.f32 @dx.op.bufferLoad.f32(i32, HANDLE, i32, i32)
declare %dx.types.ResRet.f32 @dx.op.textureLoad.f32(i32, HANDLE, i32, i32, i32, i32, i32, i32, i32)`
	result, _, _ := strings.Cut(use, " ")
	body := fmt.Sprintf(`%%raw = call HANDLE @dx.op.createHandleFromHeap(i32 218, i32 5, i1 false, i1 false)
%%h = call HANDLE @dx.op.annotateHandle(i32 216, HANDLE %%raw, %%dx.types.ResourceProperties { i32 %d, i32 %d })
%%all = call %s
%%x = extractvalue %s %%all, 0
store float %%x, float addrspace(3)* @sink`, kind, detail, use, result)
	return []byte(strings.ReplaceAll(finishedDXIL(6, top, body), "HANDLE", "%dx.types.Handle"))
}

var documentedHeap = regexp.MustCompile("(?m)^\\| (7\\d\\d) \\| `(\\w+)` \\|(.*)\\|.*\\|$")

func TestHeapsAreBoundAsDocumented(t *testing.T) {
	const (
		row    = "%dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32 59, HANDLE %h, i32 0)"
		buffer = "%dx.types.ResRet.f32 @dx.op.bufferLoad.f32(i32 68, HANDLE %h, i32 0, i32 0)"
		texel  = "%dx.types.ResRet.f32 @dx.op.textureLoad.f32(i32 66, HANDLE %h, i32 0, i32 0, i32 0, i32 0, " +
			"i32 undef, i32 undef, i32 undef)"

		writable, oneFloat = 1 << 12, 1<<8 | 9
	)
	documented := map[string]string{}
	for _, found := range documentedHeap.FindAllStringSubmatch(string(testkit.Read(t, "../docs/reference/reflection.md")), -1) {
		documented[found[2]+" "+found[1]] = found[3]
	}
	for _, test := range []struct {
		hlsl  string
		input []byte
		want  string
	}{
		{"`ConstantBuffer`", fromHeaps(13, 16, row), "ConstantBuffer 769"},
		{"`ByteAddressBuffer`", fromHeaps(11, 0, buffer), "RWByteAddressBuffer 770"},
		{"`StructuredBuffer`", fromHeaps(12, 4, buffer), "RWByteAddressBuffer 770"},
		{"`RW`", fromHeaps(writable|12, 4, buffer), "RWByteAddressBuffer 770"},
		{"`Buffer`", fromHeaps(10, oneFloat, buffer), "Buffer 771"},
		{"`RWBuffer`", fromHeaps(writable|10, oneFloat, buffer), "RWBuffer 772"},
		{"`Texture2D`", fromHeaps(2, oneFloat, texel), "Texture 773"},
		{"`Texture2D`", fromHeaps(4, oneFloat, texel), "Texture 773"},
		{"`RWTexture2D`", fromHeaps(writable|2, oneFloat, texel), "RWTexture 774"},
		{"`SamplerState`", testkit.Read(t, "testdata/dxil/heaps.dxil"), "SamplerState 768"},
	} {
		result, err := passes.Lower(t.Context(), test.input, passes.Options{Emit: "spirv"})
		if err != nil {
			t.Fatal(test.hlsl, err)
		}
		vulkan.Validate(t, result.Binary, "vulkan1.3", result.Features)
		kind, binding, _ := strings.Cut(test.want, " ")
		got := heapsOf(result)
		if !strings.Contains(got, kind+" 0:"+binding+" ") || !strings.Contains(documented[test.want], test.hlsl) {
			t.Errorf("%s: got %s, and the reference has %q for %s", test.hlsl, got, documented[test.want], test.want)
		}
		if !strings.Contains(string(testkit.Run(t, result.Binary, "spirv-dis")), "Binding "+binding+"\n") {
			t.Errorf("%s: the SPIR-V has no binding %s", test.hlsl, binding)
		}
	}
}

func heapsOf(result *passes.Result) (list string) {
	for _, r := range result.Resources {
		if r.From != nil && r.From.Heap != "" && r.Count == -1 {
			list += fmt.Sprintf("%s %d:%d ", r.Kind, r.Space, r.Binding)
		}
	}
	return list
}

func TestHeapsCanBePlaced(t *testing.T) {
	for want, slots := range map[string]map[string]passes.Slot{
		"SamplerState 2:0 Texture 1:15 ":  {"ResourceDescriptorHeap": {Set: 1, Binding: 10}, "SamplerDescriptorHeap": {Set: 2}},
		"SamplerState 0:768 Texture 3:4 ": {"ResourceDescriptorHeap": {Set: 1}, "ResourceDescriptorHeap.Texture": {Set: 3, Binding: 4}},
	} {
		got := heapsOf(convert(t, "testdata/dxil/heaps.dxil", passes.Options{Bindings: passes.Bindings{Map: slots}}))
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
