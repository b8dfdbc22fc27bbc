package resource_test

import (
	"encoding/hex"
	"fmt"
	"strings"
	"testing"

	gpu "github.com/gpulower/gpulower/internal/testkit/vulkan"
	"github.com/gpulower/gpulower/passes"
)

// onMovedFields is a shader for struct { uint3 a; uint b; uint c; uint3 d; }, whose
// body has the element at %p and the thread in %i, and writes %x to its word of Out.
const onMovedFields = directX + `
%S = type { <3 x i32>, [4 x i8], i32, i32, <3 x i32>, [4 x i8] }
@table = private constant [3 x i32] [i32 20, i32 poison, i32 28]
define void @main() #0 {
entry:
  %h = call IN @llvm.dx.resource.handlefrombinding.p0(i32 0, i32 0, i32 1, i32 0, ptr null)
  %out = call OUT @llvm.dx.resource.handlefrombinding.p1(i32 0, i32 1, i32 1, i32 0, ptr null)
  %i = call i32 @llvm.dx.flattened.thread.id.in.group()
  %second = icmp ne i32 %i, 0
  %p = call ptr @llvm.dx.resource.getpointer.p0(IN %h, i32 1)
BODY
  %word = call ptr @llvm.dx.resource.getpointer.p1(OUT %out, i32 %i)
  store i32 %x, ptr %word
  ret void
}
declare IN @llvm.dx.resource.handlefrombinding.p0(i32, i32, i32, i32, ptr)
declare OUT @llvm.dx.resource.handlefrombinding.p1(i32, i32, i32, i32, ptr)
declare ptr @llvm.dx.resource.getpointer.p0(IN, i32)
declare ptr @llvm.dx.resource.getpointer.p1(OUT, i32)
declare { %S, i1 } @llvm.dx.resource.load.rawbuffer.s_Ss(IN, i32, i32)
declare { <8 x i32>, i1 } @llvm.dx.resource.load.rawbuffer.v8i32(IN, i32, i32)
declare void @llvm.dx.resource.store.rawbuffer.s_Ss(IN, i32, i32, %S)
declare i32 @llvm.dx.flattened.thread.id.in.group()
attributes #0 = { "hlsl.numthreads"="2,1,1" "hlsl.shader"="compute" }
`

// Each word of the buffer holds its own number, so element 1 has a at 8, b at 11, c at 12 and d at 13.
func TestMovedFields(t *testing.T) {
	const read = "\n%q = getelementptr i8, ptr %p, i32 %offset\n%x = load i32, ptr %q"
	buffer := func(name string, register int, words ...uint32) string {
		return fmt.Sprintf(`{"name": %q, "kind": "RWStructuredBuffer", "format": "UInt32", "channels": 1,
"dx": {"register": %d, "space": 0}, "data": ["%x"]}`,
			name, register, gpu.Words(words...))
	}
	job := `{"groups": [1, 1, 1], "resources": [` + buffer("In", 0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15) + "," +
		buffer("Out", 1, 0, 0) + "]}"
	for _, test := range []struct {
		name, body string
		want       [2]uint32
	}{
		{"select", "%offset = select i1 %second, i32 24, i32 4" + read, [2]uint32{9, 13}},
		{"phi", `
			br i1 %second, label %then, label %join
			then:
			br label %join
			join:
			%offset = phi i32 [ 16, %entry ], [ 32, %then ]` + read, [2]uint32{11, 15}},
		{"shifted condition", `
			%bit = zext i1 %second to i32
			%offset = shl nuw nsw i32 %bit, 4` + read, [2]uint32{8, 11}},
		{"masked bit behind a vector", `
			%four = shl i32 %i, 2
			%bit = and i32 %four, 4
			%offset = or disjoint i32 %bit, 16` + read, [2]uint32{11, 12}},
		{"shifted sign", `
			%negated = sub i32 0, %i
			%sign = lshr i32 %negated, 31
			%offset = shl nuw nsw i32 %sign, 4` + read, [2]uint32{8, 11}},
		{"constant behind the choice", `
			%four = shl i32 %i, 2
			%offset = and i32 %four, 4
			%near = getelementptr i8, ptr %p, i32 %offset
			%q = getelementptr i8, ptr %near, i32 16
			%x = load i32, ptr %q`, [2]uint32{11, 12}},
		{"table", `
			%slot = getelementptr [2 x i32], ptr @table, i32 %i
			%offset = load i32, ptr %slot` + read, [2]uint32{12, 14}},
		{"offset meant for another variable", `
			%lane = getelementptr i32, ptr %p, i32 %i
			%always = icmp ult i32 %i, 2
			%offset = select i1 %always, i32 24, i32 200
			%q = getelementptr i8, ptr %lane, i32 %offset
			%x = load i32, ptr %q`, [2]uint32{13, 14}},
		{"struct with its status", `
			%r = call { %S, i1 } @llvm.dx.resource.load.rawbuffer.s_Ss(IN %h, i32 %i, i32 0)
			%c = extractvalue { %S, i1 } %r, 0, 3
			%mapped = extractvalue { %S, i1 } %r, 1
			%x = select i1 %mapped, i32 %c, i32 0`, [2]uint32{4, 12}},
		{"matrix", `
			%r = call { <8 x i32>, i1 } @llvm.dx.resource.load.rawbuffer.v8i32(IN %h, i32 %i, i32 0)
			%m = extractvalue { <8 x i32>, i1 } %r, 0
			%x = extractelement <8 x i32> %m, i32 6`, [2]uint32{6, 14}},
		{"store of a struct", `
			%s = insertvalue %S zeroinitializer, i32 99, 2
			call void @llvm.dx.resource.store.rawbuffer.s_Ss(IN %h, i32 1, i32 0, %S %s)
			%offset = select i1 %second, i32 20, i32 16` + read, [2]uint32{99, 0}},
	} {
		t.Run(test.name, func(t *testing.T) {
			source := strings.NewReplacer("IN", structured("%S"), "OUT", structured("i32")).Replace(strings.Replace(onMovedFields, "BODY",
				test.body, 1))
			lowered, err := passes.Lower(t.Context(), []byte(source), passes.Options{Emit: "dxil", VerifyEach: true})
			if err != nil {
				t.Fatal(err)
			}
			result, err := passes.Run(t.Context(), lowered.Binary, []byte(job), passes.RunOptions{})
			if err != nil {
				t.Fatal(err)
			}
			if got, want := result.Buffers["Out"][0], hex.EncodeToString(gpu.Words(test.want[:]...)); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
}

// The layouts are as clang 22 writes them for Vulkan, and the offsets as DXC assigns them.
func TestVulkanCBufferBehindThreeLanes(t *testing.T) {
	const types = "%Light = type <{ <3 x float>, float, <3 x float> }>\n%Ball = type <{ <3 x float>, float }>\n" +
		"%Point = type <{ <3 x float> }>\n"
	pad := strings.NewReplacer("P(", `target("spirv.Padding", `)
	for _, test := range []struct{ hlsl, layout, want string }{
		{"Light a[3]; float4 b;", "<{ [2 x <{ %Light, P(12) }>], %Light }>, P(12), <4 x float>", "0 96 /112"},
		{"float3 a[2]; float4 b;", "<{ [1 x <{ <3 x float>, P(4) }>], <3 x float> }>, P(12), <4 x float>", "0 32 /48"},
		{
			"Ball a; float4 b; Ball c[2]; float2 d;", "%Ball, P(12), <4 x float>, <{ [1 x <{ %Ball, P(12) }>], %Ball }>, P(4), <2 x float>",
			"0 16 32 64 /72",
		},
		{"Point a[2]; float b; Point c; Ball d;", "[2 x %Point], float, P(12), %Point, %Ball", "0 28 32 48 /64"},
		{"Ball a : c0; float4 b : c1; float c : c5.y;", "%Ball, <4 x float>, P(48), float", "0 16 84 /88"},
		{"float3 a; float b : c1.y;", "<3 x float>, P(8), float", "0 20 /24"},
	} {
		source := vulkan + types + strings.ReplaceAll(`
declare HANDLE @llvm.spv.resource.handlefrombinding.p0(i32, i32, i32, i32, ptr)
define void @f() {
  %h = call HANDLE @llvm.spv.resource.handlefrombinding.p0(i32 0, i32 0, i32 1, i32 0, ptr null)
  ret void
}`, "HANDLE", `target("spirv.VulkanBuffer", <{ `+pad.Replace(test.layout)+` }>, 2, 0)`)
		buffer, got := lower(t, source, "verify").Resources[0], ""
		for _, member := range buffer.Members {
			got += fmt.Sprint(member.Offset, " ")
		}
		got += fmt.Sprint("/", buffer.Size)
		if got != test.want {
			t.Errorf("%s: got offsets and size %s, want %s", test.hlsl, got, test.want)
		}
	}
}
