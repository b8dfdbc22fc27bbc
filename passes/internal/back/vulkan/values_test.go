package vulkan_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/testkit/vulkan"
)

// valueCase is a shader with its input, and all that it must give and ask of the device.
type valueCase struct {
	name string
	shader
	in, want []byte
	features []string
	job      vulkan.Job
}

// TestValues validates each case for every Vulkan version, and runs the oldest and the newest.
func TestValues(t *testing.T) {
	for _, c := range slices.Concat(arithmeticCases, memoryCases, resourceCases) {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			c.lower(t, "vulkan1.2")
			for _, environment := range []string{"vulkan1.1", "vulkan1.3"} {
				result := c.lower(t, environment)
				features := slices.DeleteFunc(result.Features, func(name string) bool {
					isRobustness := name == "nullDescriptor" || strings.HasPrefix(name, "robust")
					return name == "shaderIntegerDotProduct" || isRobustness || isExtension(name)
				})
				if !slices.Equal(features, c.features) {
					t.Errorf("%s: features are %q, want %q", environment, features, c.features)
				}
				job := c.job
				job.Bindings = slices.Clone(job.Bindings)
				for i := range job.Bindings {
					job.Bindings[i].Data = slices.Clone(job.Bindings[i].Data)
					for j, data := range job.Bindings[i].Data {
						job.Bindings[i].Data[j] = bytes.Clone(data)
					}
				}
				if got := dispatch(t, result.Binary, c.in, len(c.want), job); !bytes.Equal(got, c.want) {
					t.Errorf("%s:\n got %x\nwant %x", environment, got, c.want)
				}
			}
		})
	}
}

var arithmeticCases = []valueCase{
	{name: "remainder has the dividend's sign", in: words(-7, 7, 3, -3), want: words(-1, 1), shader: shader{body: `
		%x = in <2 x i32> 0
		%y = in <2 x i32> 8
		%r = srem <2 x i32> %x, %y
		out <2 x i32> %r 0`}},
	{name: "booleans compare as one-bit numbers", in: words(0, 0, 1, 1, 2, 3, 2, 3), want: words(0, 0, -1, 0, 1.0, 1.0, 0.0, 1.0),
		shader: shader{body: `
		%x = in <4 x i32> 0
		%y = in <4 x i32> 16
		%p = trunc <4 x i32> %x to <4 x i1>
		%q = trunc <4 x i32> %y to <4 x i1>
		%less = icmp slt <4 x i1> %p, %q
		%most = icmp ule <4 x i1> %p, %q
		%a = sext <4 x i1> %less to <4 x i32>
		%b = uitofp <4 x i1> %most to <4 x float>
		out <4 x i32> %a 0
		out <4 x float> %b 16`}},
	{name: "unordered comparison and a scalar condition", in: words(0x7fc00000, 1.0, 5, 6), want: words(5, 6), shader: shader{body: `
		%x = in float 0
		%y = in float 4
		%v = in <2 x i32> 8
		%nan = fcmp uno float %x, %y
		%r = select i1 %nan, <2 x i32> %v, <2 x i32> zeroinitializer
		out <2 x i32> %r 0`}},
	{name: "bits of 64-bit integers", in: words(uint64(0x30_0000_0000)), features: []string{"shaderInt64"},
		want: words(uint64(2), uint64(26), uint64(36), uint64(0xc00_0000), 37), shader: shader{body: `
		%x = in i64 0
		%count = call i64 @llvm.ctpop.i64(i64 %x)
		%leading = call i64 @llvm.ctlz.i64(i64 %x, i1 false)
		%trailing = call i64 @llvm.cttz.i64(i64 %x, i1 false)
		%reversed = call i64 @llvm.bitreverse.i64(i64 %x)
		%negative = xor i64 %x, -1
		%high = call i32 @llvm.spv.firstbitshigh.i64(i64 %negative)
		out i64 %count 0
		out i64 %leading 8
		out i64 %trailing 16
		out i64 %reversed 24
		out i32 %high 32`, globals: "declare i32 @llvm.spv.firstbitshigh.i64(i64)"}},
	{name: "zero has only zeros", in: words(0), want: words(32, 32), shader: shader{body: `
		%x = in i32 0
		%leading = call i32 @llvm.ctlz.i32(i32 %x, i1 false)
		%trailing = call i32 @llvm.cttz.i32(i32 %x, i1 false)
		out i32 %leading 0
		out i32 %trailing 4`}},
	{name: "packed dot product", in: words(0x01ff0203, 0x04050607), want: words(100 + 4 - 5 + 12 + 21), shader: shader{body: `
		%x = in i32 0
		%y = in i32 4
		%r = call i32 @llvm.spv.dot4add.i8packed(i32 100, i32 %x, i32 %y)
		out i32 %r 0`, globals: "declare i32 @llvm.spv.dot4add.i8packed(i32, i32, i32)"}},
	{name: "constant expressions", want: words(0, 0x40000000, 7), shader: shader{body: `
		%pair = freeze <2 x i32> bitcast (double 2.0 to <2 x i32>)
		%lane = add i32 0, extractelement (<2 x i32> bitcast (i64 30064771072 to <2 x i32>), i32 1)
		out <2 x i32> %pair 0
		out i32 %lane 8`}},
	{name: "a 64-bit loop counter needs no Int64", in: words(3), want: words(60), shader: shader{body: `
		%n = in i32 0
		%wide = zext i32 %n to i64
		br label %loop
	loop:
		%i = phi i64 [ 0, %entry ], [ %next, %loop ]
		%sum = phi i32 [ 0, %entry ], [ %more, %loop ]
		%p = getelementptr i32, ptr addrspace(10) @table, i64 %i
		%v = load i32, ptr addrspace(10) %p
		%more = add i32 %sum, %v
		%next = add nuw nsw i64 %i, 1
		%done = icmp eq i64 %next, %wide
		br i1 %done, label %exit, label %loop, !llvm.loop !0
	exit:
		out i32 %more 0`, globals: `
		@table = private addrspace(10) constant [4 x i32] [i32 10, i32 20, i32 30, i32 40]
		!0 = distinct !{!0, !1}
		!1 = !{!"llvm.loop.unroll.count", i32 2}`}},
}

var memoryCases = []valueCase{
	{name: "a table of bytes needs no Int8", in: words(4), want: words(-3), shader: shader{body: `
		%i = in i32 0
		%p = getelementptr i8, ptr addrspace(10) @table, i32 %i
		%b = load i8, ptr addrspace(10) %p
		%r = sext i8 %b to i32
		out i32 %r 0`, globals: `@table = private addrspace(10) constant [5 x i8] c"\01\02\03\04\FD"`}},
	{name: "an index may leave its inner array", in: words(5), want: words(6, 3), shader: shader{body: `
		%i = in i32 0
		%p = getelementptr i32, ptr addrspace(10) @grid, i32 %i
		%a = load i32, ptr addrspace(10) %p
		%q = getelementptr i32, ptr addrspace(10) getelementptr (i8, ptr addrspace(10) @pair, i32 -8), i32 %i
		%b = load i32, ptr addrspace(10) %q
		out i32 %a 0
		out i32 %b 4`, globals: `
		@grid = private addrspace(10) constant [2 x [3 x i32]] [[3 x i32] [i32 1, i32 2, i32 3], [3 x i32] [i32 4, i32 5, i32 6]]
		@pair = private addrspace(10) constant { [2 x i32], [2 x i32] } { [2 x i32] [i32 0, i32 1], [2 x i32] [i32 2, i32 3] }`}},
	{name: "a lane of a packed struct is less aligned than clang says", in: words(1), want: words(7), shader: shader{body: `
		%i = in i32 0
		%s = getelementptr <{ <2 x i32>, i8 }>, ptr addrspace(10) @packed, i32 %i
		%lane = getelementptr i32, ptr addrspace(10) %s, i32 %i
		store i32 7, ptr addrspace(10) %lane, align 4
		%r = load i32, ptr addrspace(10) getelementptr (i8, ptr addrspace(10) @packed, i32 13), align 1
		out i32 %r 0`, globals: `@packed = internal addrspace(10) global [2 x <{ <2 x i32>, i8 }>] zeroinitializer`}},
	{name: "a copy of a field chosen at run time has no gaps", in: words(1), want: words(5, 6, 7, 8), shader: shader{body: `
		%i = in i32 0
		%second = icmp ne i32 %i, 0
		%offset = select i1 %second, i32 16, i32 32
		%field = getelementptr i8, ptr addrspace(10) @fields, i32 %offset
		%copy = alloca [16 x i8]
		call void @llvm.memcpy.p0.p10.i32(ptr %copy, ptr addrspace(10) %field, i32 16, i1 false)
		%r = load <4 x i32>, ptr %copy, align 1
		out <4 x i32> %r 0`, globals: `
		declare void @llvm.memcpy.p0.p10.i32(ptr, ptr addrspace(10), i32, i1)
		@fields = private addrspace(10) constant { <3 x i32>, <4 x i32>, <4 x i32> }
			{ <3 x i32> zeroinitializer, <4 x i32> <i32 5, i32 6, i32 7, i32 8>, <4 x i32> zeroinitializer }`}},
	{name: "a table chooses among lanes that are less aligned than clang says", in: words(1), want: words(7), shader: shader{body: `
		%i = in i32 0
		%entry.of.table = getelementptr i64, ptr addrspace(10) @offsets, i32 %i
		%offset = load i64, ptr addrspace(10) %entry.of.table
		%lane = getelementptr i8, ptr addrspace(10) @packed, i64 %offset
		store i32 7, ptr addrspace(10) %lane, align 4
		%r = load i32, ptr addrspace(10) getelementptr (i8, ptr addrspace(10) @packed, i32 6), align 1
		out i32 %r 0`, globals: `
		@offsets = private addrspace(10) constant [2 x i64] [i64 2, i64 6]
		@packed = internal addrspace(10) global <{ i16, <2 x i32> }> zeroinitializer`}, features: []string{"shaderInt64"}},
	{name: "booleans in memory", in: words(1, 2), want: words(1, 0), shader: shader{body: `
		%flags = alloca [3 x i1]
		store [3 x i1] zeroinitializer, ptr %flags
		%i = in i32 0
		%j = in i32 4
		%p = getelementptr i1, ptr %flags, i32 %i
		%q = getelementptr i1, ptr %flags, i32 %j
		store i1 true, ptr %p
		%first = load i8, ptr %p
		%second = load i1, ptr %q
		%a = zext i8 %first to i32
		%b = zext i1 %second to i32
		out i32 %a 0
		out i32 %b 4`}},
	{name: "threads share the words of a byte array", want: words(0x04030201), shader: shader{threads: "4,1,1", body: `
		%id = call i32 @llvm.spv.flattened.thread.id.in.group()
		%next = add i32 %id, 1
		%byte = trunc i32 %next to i8
		%p = getelementptr i8, ptr addrspace(3) @bytes, i32 %id
		store i8 %byte, ptr addrspace(3) %p
		call void @llvm.spv.group.memory.barrier.with.group.sync()
		%all = load i32, ptr addrspace(3) @bytes
		out i32 %all 0`, globals: `
		@bytes = addrspace(3) global [4 x i8] undef
		declare i32 @llvm.spv.flattened.thread.id.in.group()
		declare void @llvm.spv.group.memory.barrier.with.group.sync() convergent`}},
	{name: "atomics", want: words(6, 1, 3), shader: shader{threads: "4,1,1", body: `
		%id = call i32 @llvm.spv.thread.id.i32(i32 0)
		store atomic i32 0, ptr addrspace(3) @most syncscope("workgroup") seq_cst, align 4
		call void @llvm.spv.group.memory.barrier.with.group.sync()
		%sum = atomicrmw add ptr addrspace(11) %out, i32 %id seq_cst
		%max = atomicrmw umax ptr addrspace(3) @most, i32 %id syncscope("workgroup") monotonic
		%flag = getelementptr i32, ptr addrspace(11) %in, i32 0
		%try = cmpxchg ptr addrspace(11) %flag, i32 0, i32 1 syncscope("device") release acquire
		%won = extractvalue { i32, i1 } %try, 1
		%one = zext i1 %won to i32
		%winners = getelementptr i32, ptr addrspace(11) %out, i32 1
		%count = atomicrmw add ptr addrspace(11) %winners, i32 %one monotonic
		fence acq_rel
		call void @llvm.spv.group.memory.barrier.with.group.sync()
		%most = load atomic i32, ptr addrspace(3) @most acquire, align 4
		out i32 %most 8`, globals: `
		@most = addrspace(3) global float undef
		declare i32 @llvm.spv.thread.id.i32(i32)
		declare void @llvm.spv.group.memory.barrier.with.group.sync() convergent`}},
	{name: "push constants are packed", want: words(4, 3), features: []string{"scalarBlockLayout"},
		in: words(2), job: vulkan.Job{PushConstants: words(0, 0, 1, 2, 3, 4)}, shader: shader{body: `
		%last = load i32, ptr addrspace(13) getelementptr (i8, ptr addrspace(13) @push, i64 24)
		%i = in i32 0
		%p = getelementptr i32, ptr addrspace(13) getelementptr (i8, ptr addrspace(13) @push, i64 8), i32 %i
		%lane = load i32, ptr addrspace(13) %p
		out i32 %last 0
		out i32 %lane 4`, globals: `@push = external addrspace(13) externally_initialized global <{ <2 x i32>, <3 x i32>, i32 }>`}},
	{name: "specialization constants", want: words(9, 2.5, 1),
		job: vulkan.Job{SpecConstants: []vulkan.SpecConstant{{ID: 3, Data: words(9)}, {ID: 5, Data: words(1)}}}, shader: shader{body: `
		%a = call i32 @_Z20__spirv_SpecConstantii(i32 3, i32 1)
		%b = call float @_Z20__spirv_SpecConstantif(i32 4, float 2.5)
		%on = call i1 @_Z20__spirv_SpecConstantib(i32 5, i1 false)
		%c = zext i1 %on to i32
		out i32 %a 0
		out float %b 4
		out i32 %c 8`, globals: `
		declare i32 @_Z20__spirv_SpecConstantii(i32, i32)
		declare float @_Z20__spirv_SpecConstantif(i32, float)
		declare i1 @_Z20__spirv_SpecConstantib(i32, i1)`}},
}

const (
	r16Sfloat        = 76
	r32Sint          = 99
	r32g32b32a32Uint = 107

	triples = `target("spirv.VulkanBuffer", [0 x <3 x float>], 12, 1)`
	counter = `target("spirv.VulkanBuffer", i32, 12, 1)`
)

var resourceCases = []valueCase{
	{name: "a non-uniform index into an unbounded array", want: words(10, 20),
		features: []string{
			"runtimeDescriptorArray", "shaderStorageBufferArrayDynamicIndexing", "shaderStorageBufferArrayNonUniformIndexing",
		},
		job: vulkan.Job{Bindings: []vulkan.Binding{{Set: 1, Type: vulkan.Storage, Data: [][]byte{words(10), words(20)}}}},
		shader: shader{threads: "2,1,1", body: `
		%id = call i32 @llvm.spv.thread.id.i32(i32 0)
		%index = call i32 @llvm.spv.resource.nonuniformindex(i32 %id)
		%h = call $BYTES @llvm.spv.resource.handlefrombinding.i8(i32 1, i32 0, i32 -1, i32 %index, ptr null)
		%p = call ptr addrspace(11) @llvm.spv.resource.getpointer.i8($BYTES %h, i32 0)
		%v = load i32, ptr addrspace(11) %p
		%q = getelementptr i32, ptr addrspace(11) %out, i32 %id
		store i32 %v, ptr addrspace(11) %q`, globals: `
		declare i32 @llvm.spv.thread.id.i32(i32)
		declare i32 @llvm.spv.resource.nonuniformindex(i32)`}},
	{name: "one channel of a texel", in: words(2), want: words(1, 2, 9, 4),
		job: vulkan.Job{
			Bindings: []vulkan.Binding{
				{Binding: 2, Type: vulkan.StorageTexel, Format: r32g32b32a32Uint, Data: [][]byte{words(1, 2, 3, 4)}},
			},
		},
		shader: withResource(`target("spirv.Image", i32, 5, 2, 0, 0, 2, 30)`, `
		%i = in i32 0
		%lane = getelementptr i32, ptr addrspace(11) %p, i32 %i
		store i32 9, ptr addrspace(11) %lane
		%all = load <4 x i32>, ptr addrspace(11) %p
		out <4 x i32> %all 0`)},
	{name: "an atomic on a signed texel", want: words(-5, 3),
		job: vulkan.Job{Bindings: []vulkan.Binding{{Binding: 2, Type: vulkan.StorageTexel, Format: r32Sint, Data: [][]byte{words(-5)}}}},
		shader: withResource(`target("spirv.SignedImage", i32, 5, 2, 0, 0, 2, 24)`, `
		%old = atomicrmw max ptr addrspace(11) %p, i32 3 monotonic
		%new = load i32, ptr addrspace(11) %p
		out i32 %old 0
		out i32 %new 4`)},
	{name: "the last element of a cbuffer array", in: words(2), want: words(3, 3, 1),
		job: vulkan.Job{Bindings: []vulkan.Binding{{Binding: 2, Type: vulkan.Uniform, Data: [][]byte{words(1, 0, 0, 0, 2, 0, 0, 0, 3)}}}},
		shader: withResource(`target("spirv.VulkanBuffer", <{ <{ [2 x <{ i32, target("spirv.Padding", 12) }>], i32 }> }>, 2, 0)`, `
		%i = in i32 0
		%q = getelementptr <{ i32, target("spirv.Padding", 12) }>, ptr addrspace(11) %p, i32 %i
		%a = load i32, ptr addrspace(11) %q
		%r = getelementptr i8, ptr addrspace(11) %p, i32 32
		%b = load i32, ptr addrspace(11) %r
		%c = load i32, ptr addrspace(11) %p
		out i32 %a 0
		out i32 %b 4
		out i32 %c 8`)},
	{name: "a choice between a lane and the next field", in: words(1), want: words(3, 5),
		job: vulkan.Job{Bindings: []vulkan.Binding{{Binding: 2, Type: vulkan.Storage, Data: [][]byte{words(1, 2, 3, 4, 5, 6)}}}},
		shader: withResource(`target("spirv.VulkanBuffer", [0 x { <2 x i32>, i32, i32, [2 x i32] }], 12, 0)`, `
		%i = in i32 0
		%c = icmp ne i32 %i, 0
		%step = zext i1 %c to i64
		%y = getelementptr i8, ptr addrspace(11) %p, i64 4
		%q = getelementptr i32, ptr addrspace(11) %y, i64 %step
		%a = load i32, ptr addrspace(11) %q
		%before = getelementptr i8, ptr addrspace(11) %p, i64 12
		%r = getelementptr i32, ptr addrspace(11) %before, i32 %i
		%b = load i32, ptr addrspace(11) %r
		out i32 %a 0
		out i32 %b 4`)},
	{name: "counters and dimensions", want: words(5, 5, 2),
		job: vulkan.Job{Bindings: []vulkan.Binding{
			{Binding: 2, Type: vulkan.Storage, Data: [][]byte{make([]byte, 24)}},
			{Binding: 3, Type: vulkan.Storage, Data: [][]byte{words(5)}},
		}},
		features: []string{"scalarBlockLayout"}, shader: withResource(triples, `
		%c = call `+counter+` @llvm.spv.resource.counterhandlefromimplicitbinding.i1(`+triples+` %h, i32 1, i32 0)
		%before = call i32 @llvm.spv.resource.updatecounter.i1(`+counter+` %c, i8 1)
		%after = call i32 @llvm.spv.resource.updatecounter.i1(`+counter+` %c, i8 -1)
		%n = call i32 @llvm.spv.resource.getdimensions.x.i1(`+triples+` %h)
		out i32 %before 0
		out i32 %after 4
		out i32 %n 8`,
			"declare "+counter+" @llvm.spv.resource.counterhandlefromimplicitbinding.i1("+triples+", i32, i32)",
			"declare i32 @llvm.spv.resource.updatecounter.i1("+counter+", i8)",
			"declare i32 @llvm.spv.resource.getdimensions.x.i1("+triples+")")},
	{name: "a 16-bit texel is read as 32 bits", want: words(0x3e00), features: []string{"shaderFloat16", "shaderInt16"},
		job: vulkan.Job{
			Bindings: []vulkan.Binding{{Binding: 2, Type: vulkan.UniformTexel, Format: r16Sfloat, Data: [][]byte{words(0x3e00)}}},
		},
		shader: withResource(`target("spirv.Image", half, 5, 2, 0, 0, 1, 0)`, `
		%v = load half, ptr addrspace(11) %p
		out half %v 0`)},
	{name: "a copy as i64 needs no Int64", want: words(1.5, 7),
		job: vulkan.Job{Bindings: []vulkan.Binding{{Binding: 2, Type: vulkan.Storage, Data: [][]byte{words(1.5, 7)}}}},
		shader: withResource(`target("spirv.VulkanBuffer", [0 x { float, i32 }], 12, 0)`, `
		%both = load i64, ptr addrspace(11) %p
		out i64 %both 0`)},
}

// withResource gives a body %h, a handle with an implicit binding, which must become 2, and %p, its first element.
func withResource(handle, body string, declarations ...string) shader {
	return shader{
		globals: "declare " + handle + " @llvm.spv.resource.handlefromimplicitbinding.i1(i32, i32, i32, i32, ptr)\n" +
			"declare ptr addrspace(11) @llvm.spv.resource.getpointer.i1(" + handle + ", i32)\n" + strings.Join(declarations, "\n"),
		body: "%h = call " + handle + " @llvm.spv.resource.handlefromimplicitbinding.i1(i32 0, i32 0, i32 1, i32 0, ptr null)\n" +
			"%p = call ptr addrspace(11) @llvm.spv.resource.getpointer.i1(" + handle + " %h, i32 0)\n" +
			"%used = in i32 0\nstore volatile i32 %used, ptr addrspace(11) %in\n" + body,
	}
}
