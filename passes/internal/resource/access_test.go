package resource_test

import (
	"strings"
	"testing"
)

func structured(elem string) string { return `target("dx.RawBuffer", ` + elem + `, 1, 0)` }
func typed(elem string) string      { return `target("dx.TypedBuffer", ` + elem + `, 1, 0, 0)` }

func TestBufferAccess(t *testing.T) {
	const padded = "<{ half, <3 x float>, [4 x i8], [3 x <{ <3 x float>, [4 x i8], i32 }>] }>"
	for _, test := range []struct{ name, handle, body, want string }{
		{"some lanes of an element", structured("<4 x float>"), `
			%q = getelementptr i8, ptr %p, i32 4
			store <2 x float> <float 1.0, float 2.0>, ptr %q`, `
			store.rawbuffer(%h, i32 %i, i32 4, <2 x float> <float 1.000000e+00, float 2.000000e+00>)`},
		{"run-time index into a member", structured("{ i32, [5 x i32] }"), `
			%q = getelementptr { i32, [5 x i32] }, ptr %p, i32 0, i32 1, i32 %j
			store i32 7, ptr %q`, `
			%1 = mul i32 %j, 4
			%2 = add i32 %1, 4
			store.rawbuffer(%h, i32 %i, i32 %2, i32 7)`},
		{"field of a packed struct chosen at run time", structured("<{ i32, i32, i32 }>"), `
			%c = icmp eq i32 %j, 0
			%offset = select i1 %c, i32 4, i32 8
			%q = getelementptr i8, ptr %p, i32 %offset
			store i32 7, ptr %q, align 1`, `
			%c = icmp eq i32 %j, 0
			%offset = select i1 %c, i32 4, i32 8
			store.rawbuffer(%h, i32 %i, i32 %offset, i32 7)`},
		{"step to another element", structured("i64"), `
			%q = getelementptr i64, ptr %p, i32 %j
			%r = getelementptr i8, ptr %q, i32 -8
			store i64 7, ptr %r`, `
			%1 = add i32 %j, -1
			%2 = add i32 %i, %1
			store.rawbuffer(%h, i32 %2, i32 0, i64 7)`},
		{"byte buffer", structured("i8"), `
			%q = getelementptr i8, ptr %p, i32 8
			store <6 x i32> <i32 1, i32 2, i32 3, i32 4, i32 5, i32 6>, ptr %q`, `
			%1 = add i32 %i, 8
			store.rawbuffer(%h, i32 %1, i32 poison, <4 x i32> <i32 1, i32 2, i32 3, i32 4>)
			%2 = add i32 %i, 24
			store.rawbuffer(%h, i32 %2, i32 poison, <2 x i32> <i32 5, i32 6>)`},
		{"one i64 over two fields", structured("{ i32, float }"), `store i64 4575657221408423941, ptr %p`, `
			store.rawbuffer(%h, i32 %i, i32 0, i32 5)
			store.rawbuffer(%h, i32 %i, i32 4, float 1.000000e+00)`},
		{"one byte of a word", structured("i32"), `
			%q = getelementptr i8, ptr %p, i32 1
			store i8 3, ptr %q`, `
			%1 = load.rawbuffer(%h, i32 %i, i32 0)
			%2 = extractvalue { i32, i1 } %1, 0
			%3 = and i32 %2, -65281
			%4 = or i32 %3, 768
			store.rawbuffer(%h, i32 %i, i32 0, i32 %4)`},
		{"bool", structured("i32"), `store i1 true, ptr %p`, `store.rawbuffer(%h, i32 %i, i32 0, i32 1)`},
		{"packed bits", structured("<2 x i32>"), `store <64 x i1> splat (i1 true), ptr %p`, `
			store.rawbuffer(%h, i32 %i, i32 0, <2 x i32> splat (i32 -1))`},
		{"two bits", structured("i32"), `%x = load <2 x i1>, ptr %p`, `
			%1 = load.rawbuffer(%h, i32 %i, i32 0)
			%2 = extractvalue { i32, i1 } %1, 0
			%3 = trunc i32 %2 to i8
			%4 = and i8 %3, 1
			%5 = icmp ne i8 %4, 0
			%6 = and i8 %3, 2
			%7 = icmp ne i8 %6, 0
			%8 = insertelement <2 x i1> poison, i1 %5, i32 0
			%x = insertelement <2 x i1> %8, i1 %7, i32 1`},
		{"aggregate", structured("{ i16, double }"), `store { i16, double } { i16 1, double 2.0 }, ptr %p`, `
			store.rawbuffer(%h, i32 %i, i32 0, i16 1)
			store.rawbuffer(%h, i32 %i, i32 8, double 2.000000e+00)`},
		// The array starts at 18 in the IR and at 16 in the buffer, with strides of 20 and 16.
		{"repacked a[j-1].last", structured(padded), `
			%q = getelementptr i8, ptr %p, i32 14
			%r = getelementptr [20 x i8], ptr %q, i32 %j
			store i32 7, ptr %r`, `
			%1 = mul i32 %j, 16
			%2 = add i32 %1, 12
			store.rawbuffer(%h, i32 %i, i32 %2, i32 7)`},
		{"memset skips filler", structured("<{ <3 x i32>, [4 x i8], i16 }>"),
			`call void @llvm.memset.p0.i32(ptr %p, i8 1, i32 18, i1 false)`, `
			store.rawbuffer(%h, i32 %i, i32 0, <3 x i32> <i32 16843009, i32 16843009, i32 16843009>)
			store.rawbuffer(%h, i32 %i, i32 12, i16 257)`},
		{"memcpy out", structured("{ i32, <2 x half> }"), `call void @llvm.memcpy.p0.p0.i32(ptr %out, ptr %p, i32 8, i1 false)`, `
			%1 = load.rawbuffer(%h, i32 %i, i32 0)
			%2 = extractvalue { i32, i1 } %1, 0
			%3 = load.rawbuffer(%h, i32 %i, i32 4)
			%4 = extractvalue { <2 x half>, i1 } %3, 0
			store i32 %2, ptr %out
			%5 = getelementptr i8, ptr %out, i32 4
			store <2 x half> %4, ptr %5`},
		{"typed lane 0", typed("<2 x float>"), `%x = load float, ptr %p`, `
			%1 = load.typedbuffer(%h, i32 %i)
			%2 = extractvalue { <2 x float>, i1 } %1, 0
			%x = extractelement <2 x float> %2, i32 0`},
		{"typed run-time lane", typed("<4 x float>"), `
			%q = getelementptr <4 x float>, ptr %p, i32 0, i32 %j
			store i32 1065353216, ptr %q`, `
			%1 = load.typedbuffer(%h, i32 %i)
			%2 = extractvalue { <4 x float>, i1 } %1, 0
			%3 = insertelement <4 x float> %2, float 1.000000e+00, i32 %j
			store.typedbuffer(%h, i32 %i, <4 x float> %3)`},
		{"typed lane by its byte", typed("<4 x i32>"), `
			%q = getelementptr i8, ptr %p, i32 %j
			%r = getelementptr i8, ptr %q, i32 -4
			%x = load i32, ptr %r, align 4`, `
			%1 = load.typedbuffer(%h, i32 %i)
			%2 = extractvalue { <4 x i32>, i1 } %1, 0
			%3 = add i32 %j, -4
			%4 = lshr i32 %3, 2
			%x = extractelement <4 x i32> %2, i32 %4`},
		{"atomic sub", structured("{ i32, i32 }"), `
			%q = getelementptr i8, ptr %p, i32 4
			%old = atomicrmw sub ptr %q, i32 3 monotonic`, `
			%old = atomic.binop(%h, i32 %i, i32 4, i32 0, i32 -3)`},
		{"atomic umax", typed("i32"), `%old = atomicrmw umax ptr %p, i32 3 monotonic`, `
			%old = atomic.binop(%h, i32 %i, i32 poison, i32 7, i32 3)`},
		{"compare and exchange", typed("i32"), `%old = cmpxchg ptr %p, i32 1, i32 2 monotonic monotonic`, `
			%1 = atomic.compare.exchange(%h, i32 %i, i32 poison, i32 1, i32 2)
			%2 = icmp eq i32 %1, 1
			%3 = insertvalue { i32, i1 } poison, i32 %1, 0
			%old = insertvalue { i32, i1 } %3, i1 %2, 1`},
	} {
		t.Run(test.name, func(t *testing.T) {
			checkBodies(t, lower(t, onBuffer(test.handle, test.body), "dxil-resource-access").IR, test.want)
		})
	}
}

func TestBufferAccessErrors(t *testing.T) {
	for _, test := range []struct{ handle, body, want string }{
		{structured("i32"), `call void (...) @use(ptr %p)`, "cannot pass between functions"},
		{structured("i32"), `store ptr %p, ptr %out`, "cannot be kept in memory"},
		{structured("i32"), `%n = ptrtoint ptr %p to i32`, "has no address"},
		{structured("i32"), `call void @llvm.memset.p0.i32(ptr %p, i8 0, i32 %j, i1 false)`, "constant length"},
		{structured("i32"), `%x = atomicrmw nand ptr %p, i32 1 monotonic`, "no atomic nand"},
		{structured("i32"), `store <2 x i32> zeroinitializer, ptr %p`, "past the end of an element"},
		{structured("i8"), `%x = load i8, ptr %p`, "aligned scalars"},
		{typed("<2 x i32>"), `%x = atomicrmw add ptr %p, i32 1 monotonic`, "whole element"},
		{typed("{ i32 }"), `store i32 0, ptr %p`, "up to four scalars"},
		{`target("dx.RawBuffer", i32, 0, 0)`, `store i32 0, ptr %p`, "StructuredBuffer cannot be written"},
	} {
		_, err := try(t, onBuffer(test.handle, test.body), "dxil-resource-access")
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %q", test.body, err, test.want)
		}
	}
}

// inCBuffer wraps a body that reads the second member, @m, of a cbuffer.
func inCBuffer(layout, member, body string) string {
	return directX + `%S = type <{ float, [2 x <2 x float>] }>
@CB.cb = global target("dx.CBuffer", ` + layout + `) poison
@m = external addrspace(2) global ` + member + `
define void @f(i32 %i, i1 %c) {
` + body + `
  ret void
}
!hlsl.cbs = !{!0}
!0 = !{ptr @CB.cb, null, ptr addrspace(2) @m}`
}

func TestCBufferAccess(t *testing.T) {
	explicit := func(member string) string { return `<{ i32, target("dx.Padding", 12), ` + member + ` }>` }
	const nested = `target("dx.Layout", %S, 40, 0, 16)`
	older := func(member string) string { return `target("dx.Layout", { i32, ` + member + ` }, 120, 0, 32)` }
	for _, test := range []struct {
		name               string
		layout             func(string) string
		member, body, want string
	}{
		{"half", explicit, "<4 x half>", `%x = load half, ptr addrspace(2) getelementptr (i8, ptr addrspace(2) @m, i32 6)`, `
			%x.load = load.cbufferrow.8(%CB.cb, i32 1)
			%x.extract = extractvalue { half, half, half, half, half, half, half, half } %x.load, 3`},
		{"two rows", explicit, "<3 x double>",
			`%x = load <2 x double>, ptr addrspace(2) getelementptr (double, ptr addrspace(2) @m, i32 1)`, `
			%x.load = load.cbufferrow.2(%CB.cb, i32 1)
			%x.extract = extractvalue { double, double } %x.load, 1
			%x.load1 = load.cbufferrow.2(%CB.cb, i32 2)
			%x.extract1 = extractvalue { double, double } %x.load1, 0
			%1 = insertelement <2 x double> poison, double %x.extract, i32 0
			%x = insertelement <2 x double> %1, double %x.extract1, i32 1`},
		{"run-time row", explicit, "[3 x [2 x <4 x i32>]]", `
			%p = getelementptr [3 x [2 x <4 x i32>]], ptr addrspace(2) @m, i32 0, i32 %i, i32 1, i32 2
			%x = load i32, ptr addrspace(2) %p`, `
			%1 = mul i32 %i, 2
			%2 = add i32 %1, 2
			%x.load = load.cbufferrow.4(%CB.cb, i32 %2)
			%x.extract = extractvalue { i32, i32, i32, i32 } %x.load, 2`},
		{"shifted byte offset", explicit, "[3 x <4 x i32>]", `
			%n = shl i32 %i, 4
			%p = getelementptr i8, ptr addrspace(2) @m, i32 %n
			%x = load float, ptr addrspace(2) %p`, `
			%n = shl i32 %i, 4
			%1 = lshr i32 %n, 4
			%2 = add i32 %1, 1
			%x.load = load.cbufferrow.4(%CB.cb, i32 %2)
			%x.extract = extractvalue { float, float, float, float } %x.load, 0`},
		{"run-time lane", explicit, "<4 x i64>", `
			%p = getelementptr i64, ptr addrspace(2) @m, i32 %i
			%x = load i64, ptr addrspace(2) %p`, `
			%1 = add i32 %i, 2
			%2 = lshr i32 %1, 1
			%x.load = load.cbufferrow.2(%CB.cb, i32 %2)
			%3 = and i32 %1, 1
			%4 = extractvalue { i64, i64 } %x.load, 0
			%5 = icmp eq i32 %3, 1
			%6 = extractvalue { i64, i64 } %x.load, 1
			%x = select i1 %5, i64 %6, i64 %4`},
		{"half of a word", explicit, "i32", `%x = load i16, ptr addrspace(2) getelementptr (i8, ptr addrspace(2) @m, i32 2)`, `
			%x.load = load.cbufferrow.4(%CB.cb, i32 1)
			%x.extract = extractvalue { i32, i32, i32, i32 } %x.load, 0
			%1 = lshr i32 %x.extract, 16
			%x = trunc i32 %1 to i16`},
		{"dx.Layout array", older, "[4 x float]", `%x = load float, ptr addrspace(2) getelementptr (i8, ptr addrspace(2) @m, i32 8)`, `
			%x.load = load.cbufferrow.4(%CB.cb, i32 4)
			%x.extract = extractvalue { float, float, float, float } %x.load, 0`},
		{"dx.Layout structs", older, "[2 x " + nested + "]", `
			%p = getelementptr [2 x ` + nested + `], ptr addrspace(2) @m, i32 0, i32 %i
			%q = getelementptr %S, ptr addrspace(2) %p, i32 0, i32 1, i32 1, i32 1
			%x = load float, ptr addrspace(2) %q`, `
			%1 = mul i32 %i, 3
			%2 = add i32 %1, 4
			%x.load = load.cbufferrow.4(%CB.cb, i32 %2)
			%x.extract = extractvalue { float, float, float, float } %x.load, 1`},
	} {
		t.Run(test.name, func(t *testing.T) {
			text := lower(t, inCBuffer(test.layout(test.member), test.member, test.body), "dxil-cbuffer-access", "dxil-resource-access").IR
			if strings.Contains(text, "@m ") || strings.Contains(text, "hlsl.cbs") {
				t.Errorf("the member is left:\n%s", text)
			}
			var rest []string
			for line := range strings.Lines(text) {
				if !strings.Contains(line, "%CB.cb = load") {
					rest = append(rest, line)
				}
			}
			checkBodies(t, strings.Join(rest, ""), test.want)
		})
	}
}
