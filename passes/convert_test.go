package passes_test

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/testkit"
	"github.com/gpulower/gpulower/internal/testkit/vulkan"
	"github.com/gpulower/gpulower/passes"
)

const r32Uint, r32Sint, r32Float = 98, 99, 100

func floatBytes(values ...float32) []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, values)
	return data
}

func countingTo(n int) []byte {
	var values []float32
	for i := range n {
		values = append(values, float32(i+1))
	}
	return floatBytes(values...)
}

func convert(t *testing.T, path string, options passes.Options) *passes.Result {
	t.Helper()
	options.Emit, options.VerifyEach = cmp.Or(options.Emit, "spirv"), true
	result, err := passes.Lower(t.Context(), testkit.Read(t, path), options)
	if err != nil {
		t.Fatal(err)
	}
	if options.Emit == "spirv" {
		vulkan.Validate(t, result.Binary, "vulkan1.3", result.Features)
	}
	return result
}

// dispatchByName binds each resource where the reflection says.
func dispatchByName(t *testing.T, result *passes.Result, byName map[string]vulkan.Binding) {
	t.Helper()
	var job vulkan.Job
	for _, r := range result.Resources {
		b := byName[r.Name]
		b.Set, b.Binding = r.Space, r.Binding
		if r.Kind == "PushConstant" {
			job.PushConstants = b.Data[0]
		} else {
			job.Bindings = append(job.Bindings, b)
		}
	}
	if err := vulkan.Run(t, result.Binary, job); err != nil {
		t.Fatal(err)
	}
}

func texture(shape vulkan.Shape, data ...[]byte) vulkan.Binding {
	return vulkan.Binding{Type: vulkan.SampledImage, Format: r32Float, Shape: shape, Data: data}
}

func storage(data ...[]byte) vulkan.Binding { return vulkan.Binding{Type: vulkan.Storage, Data: data} }

var linearSampler = vulkan.Binding{Type: vulkan.Sampler, Data: [][]byte{nil}}

func TestTexturesOfEachShapeOnLavapipe(t *testing.T) {
	const view1D, view2D, view3D, cube, array1D, array2D, cubeArray = 0, 1, 2, 3, 4, 5, 6
	out := make([]byte, 40)
	dispatchByName(t, convert(t, "testdata/dxil/shapes.dxil", passes.Options{}), map[string]vulkan.Binding{
		"Line":   texture(vulkan.Shape{View: view1D, Width: 2, Mips: 2}, floatBytes(1, 3, 9)),
		"Lines":  texture(vulkan.Shape{View: array1D, Width: 2, Layers: 2}, countingTo(4)),
		"Layers": texture(vulkan.Shape{View: array2D, Width: 2, Height: 2, Layers: 3}, countingTo(12)),
		"Volume": texture(vulkan.Shape{View: view3D, Width: 2, Height: 2, Depth: 2}, countingTo(8)),
		"Cube":   texture(vulkan.Shape{View: cube, Layers: 6}, countingTo(6)),
		"Cubes":  texture(vulkan.Shape{View: cubeArray, Layers: 12}, countingTo(12)),
		"Signed": {
			Type: vulkan.SampledImage, Format: r32Sint, Shape: vulkan.Shape{View: view2D, Width: 2},
			Data: [][]byte{vulkan.Words(4, 1<<32-5)},
		},
		"Stored": {
			Type: vulkan.StorageImage, Format: r32Uint, Shape: vulkan.Shape{View: view3D, Width: 2, Depth: 2},
			Data: [][]byte{make([]byte, 16)},
		},
		"Linear": linearSampler, "Out": storage(out),
	})
	if want := floatBytes(2, 9, 3, 6, 6.5, 3, 4, 11, -5, 223); !bytes.Equal(out, want) {
		t.Errorf("got  %x\nwant %x", out, want)
	}
}

func TestHeapsUnboundedArraysAndSamples(t *testing.T) {
	out, want := make([]byte, 24), floatBytes(6, 2, 10, 20, 11, 11)
	dispatchByName(t, convert(t, "testdata/dxil/heaps.dxil", passes.Options{}), map[string]vulkan.Binding{
		"ResourceDescriptorHeap": texture(vulkan.Shape{View: 1, Width: 2}, floatBytes(1, 3), floatBytes(5, 7)),
		"SamplerDescriptorHeap":  linearSampler,
		"Samples":                texture(vulkan.Shape{View: 1, Samples: 4}, floatBytes(7)),
		"Unbounded":              storage(floatBytes(10), floatBytes(20)), "Out": storage(out),
	})
	if !bytes.Equal(out, want) {
		t.Errorf("lavapipe gives %x, not %x", out, want)
	}
	const job = `{"resources": [
{"name": "a", "kind": "Texture2D", "heap": 0, "format": "Float32", "channels": 1, "size": [2, 1], "data": [[1, 3], [5, 7]]},
{"name": "s", "kind": "SamplerState", "heap": 0, "sampler": {"minFilter": "linear", "magFilter": "linear"}},
{"name": "m", "kind": "Texture2DMS", "dx": {"register": 0}, "format": "Float32", "channels": 1, "size": [1, 1],
 "samples": 4, "data": [7, 0, 0, 9]},
{"name": "u", "kind": "StructuredBuffer", "dx": {"register": 1}, "format": "Float32", "data": [[10], [20]]},
{"name": "Out", "kind": "RWStructuredBuffer", "dx": {"register": 0}, "format": "Float32", "count": 6}],
"expect": [{"name": "Out", "data": [6, 2, 10, 20, 11, 13]}]}`
	result, err := passes.Run(t.Context(), testkit.Read(t, "testdata/dxil/heaps.dxil"), []byte(job), passes.RunOptions{})
	if err != nil || result.Mismatches != nil {
		t.Errorf("the executor gives %v, %v", result, err)
	}
}

func TestDirect3DsResultsHoldWithPushConstants(t *testing.T) {
	data := slices.Concat(vulkan.Words(0, 33), floatBytes(1e20, float32(math.NaN()), 0))
	scene := make([]byte, 80)
	for offset, value := range map[int][]byte{0: vulkan.Words(1), 8: vulkan.Words(20), 40: floatBytes(300), 76: vulkan.Words(4000)} {
		copy(scene[offset:], value)
	}
	result := convert(t, "testdata/dxil/defined.dxil", passes.Options{PushConstants: "b2,space1"})
	dispatchByName(t, result, map[string]vulkan.Binding{"Data": storage(data), "Scene": storage(scene)})
	if want := vulkan.Words(math.MaxUint32, 2, math.MaxInt32, math.Float32bits(2), 4321); !bytes.Equal(data, want) {
		t.Errorf("got  %x\nwant %x", data, want)
	}
}

func describeMembers(members []passes.Member) (text string) {
	for _, m := range members {
		text += fmt.Sprintf("%s %s%v@%d+%d{%s} ", m.HLSLType, m.Name, m.Dimensions, m.Offset, m.Stride, describeMembers(m.Members))
	}
	return strings.NewReplacer("[]", "", "+0", "", "{}", "", " }", "}").Replace(text)
}

func TestMembersFollowHLSLsPacking(t *testing.T) {
	scene := convert(t, "testdata/dxil/defined.dxil", passes.Options{}).Resources[0]
	const want = "uint a@0 uint2 b@4 float2x3 m@16 Light lights[2]@48+16{float3 at@0 int kind@12} "
	got := describeMembers(scene.Members)
	if got != want || *scene.Members[2].Matrix != (passes.Matrix{Rows: 2, Columns: 3, RowMajor: true, Stride: 16}) {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestBindingsArePlaced(t *testing.T) {
	for want, bindings := range map[string]passes.Bindings{
		"Light 0:1 Filter 0:384 Albedo 0:128 ": {},
		"Light 0:1 Filter 0:20 Albedo 0:10 ":   {Shift: map[string]int{"t": 10, "sampler": 20}},
		"Light 2:5 Filter 1:0 Albedo 0:10 ": {
			Shift: map[string]int{"t": 10, "s": 20},
			Map:   map[string]passes.Slot{"Light": {Set: 2, Binding: 5}, "s0": {Set: 1}, "Other": {}},
		},
		"Light 0:1 Filter 0:384 Albedo 0:1 warning": {Shift: map[string]int{"t": 1}},
	} {
		result, got := convert(t, "../examples/shaders/mesh.ps.dxil", passes.Options{Bindings: bindings}), ""
		for _, r := range result.Resources {
			got += fmt.Sprintf("%s %d:%d ", r.Name, r.Space, r.Binding)
		}
		for _, d := range result.Diagnostics {
			got += d.Severity
		}
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestEntriesDescribeTheirVariables(t *testing.T) {
	entry, got := convert(t, "../examples/shaders/mesh.vs.dxil", passes.Options{}).Entries[0], ""
	for _, v := range slices.Concat(entry.Inputs, entry.Outputs) {
		got += v.HLSLType + " " + v.Semantic + " " + v.BuiltIn
		if v.Location != nil {
			got += strconv.Itoa(*v.Location)
		}
		got += ", "
	}
	const want = "float3 POSITION0 0, float3 NORMAL0 1, float2 TEXCOORD0 2, " +
		"float4 SV_Position0 Position, float3 NORMAL0 1, float2 TEXCOORD0 2, "
	if got != want || entry.Name != "vertex" || entry.Stage != "vertex" {
		t.Errorf("%s, a %s shader, has %s", entry.Name, entry.Stage, got)
	}
}

func TestWGSLNamesWhatWebGPULacks(t *testing.T) {
	_, err := passes.Lower(t.Context(), testkit.Read(t, "testdata/dxil/heaps.dxil"), passes.Options{Emit: "wgsl"})
	if !errors.Is(err, passes.ErrInput) || !strings.Contains(err.Error(), "an unbounded array, which WebGPU lacks; give it a length") {
		t.Errorf("got %v", err)
	}
}

func TestABuffersLengthCanBeAnIndexInWGSL(t *testing.T) {
	const buffer = `target("spirv.VulkanBuffer", [0 x i32], 12, 1)`
	input := strings.ReplaceAll(`target datalayout = "e-ve"
target triple = "spirv-unknown-vulkan1.3-compute"
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
%a = call BUFFER @llvm.spv.resource.handlefrombinding.i8(i32 0, i32 0, i32 1, i32 0, ptr null)
%b = call BUFFER @llvm.spv.resource.handlefrombinding.i8(i32 0, i32 1, i32 1, i32 0, ptr null)
%n = call i32 @llvm.spv.resource.getdimensions.x.i8(BUFFER %a)
%p = call ptr addrspace(11) @llvm.spv.resource.getpointer.i8(BUFFER %b, i32 %n)
store i32 1, ptr addrspace(11) %p
ret void
}`, "BUFFER", buffer)
	result, err := passes.Lower(t.Context(), []byte(input), passes.Options{Emit: "wgsl", VerifyEach: true})
	if err != nil || !strings.Contains(result.WGSL, "arrayLength(") {
		t.Errorf("got %v, %v", result, err)
	}
}
