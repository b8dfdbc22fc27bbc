package resource_test

import (
	"strings"
	"testing"
)

// bind spells the calls that make handles in short: BIND(space, register, size, index, name) and IMPLICIT(...).
func bind(source string) string {
	source = strings.NewReplacer(
		"BIND(", "call HANDLE @llvm.dx.resource.handlefrombinding.tdx(",
		"IMPLICIT(", "call HANDLE @llvm.dx.resource.handlefromimplicitbinding.tdx(",
		"POINTER(", "call ptr @llvm.dx.resource.getpointer.p0.tdx(HANDLE ",
	).Replace(source) + `
@A = private constant [2 x i8] c"A\00"
@B = private constant [2 x i8] c"B\00"
@C = private constant [2 x i8] c"C\00"
declare HANDLE @llvm.dx.resource.handlefrombinding.tdx(i32, i32, i32, i32, ptr) memory(none)
declare HANDLE @llvm.dx.resource.handlefromimplicitbinding.tdx(i32, i32, i32, i32, ptr) memory(none)
declare ptr @llvm.dx.resource.getpointer.p0.tdx(HANDLE, i32) memory(none)
declare void @use(...)`
	return directX + strings.ReplaceAll(source, "HANDLE", structured("i32"))
}

func TestForwardHandles(t *testing.T) {
	text := lower(t, bind(`
@pair = internal global { HANDLE, HANDLE } poison
@copy = internal global HANDLE poison
define void @init(i32 %n) {
  store HANDLE poison, ptr @pair
  %a = BIND(i32 0, i32 1, i32 1, i32 0, ptr @A)
  store HANDLE %a, ptr @pair
  %b = BIND(i32 0, i32 2, i32 4, i32 %n, ptr @B)
  store HANDLE %b, ptr getelementptr (i8, ptr @pair, i32 4)
  %a2 = load HANDLE, ptr @pair
  store HANDLE %a2, ptr @copy
  %b2 = load HANDLE, ptr getelementptr (i8, ptr @pair, i32 4)
  call void (...) @use(HANDLE %b2)
  ret void
}
define void @other() {
  %slot = alloca HANDLE
  %h = load HANDLE, ptr @copy
  store HANDLE %h, ptr %slot
  %g = load HANDLE, ptr %slot
  call void (...) @use(HANDLE %g)
  ret void
}`), "dxil-forward-handle-accesses").IR
	checkBodies(t, text, `
		%a = handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr @A)
		%b = handlefrombinding(i32 0, i32 2, i32 4, i32 %n, ptr @B)
		call void (...) @use(%b)
		%a = handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr @A)
		call void (...) @use(%a)`)
	if strings.Contains(text, "@pair") || strings.Contains(text, "@copy") {
		t.Errorf("a handle global is left:\n%s", text)
	}
}

func TestGlobalWithTwoHandlesIsNotForwarded(t *testing.T) {
	text := lower(t, bind(`
@g = global HANDLE poison
define void @first() {
  %a = BIND(i32 0, i32 1, i32 1, i32 0, ptr @A)
  store HANDLE %a, ptr @g
  call void @second()
  %h = load HANDLE, ptr @g
  call void (...) @use(HANDLE %h)
  ret void
}
define void @second() {
  %b = BIND(i32 0, i32 2, i32 1, i32 0, ptr @B)
  store HANDLE %b, ptr @g
  ret void
}`), "forward-handles").IR
	if !strings.Contains(bodies(text), "%h = load") {
		t.Errorf("the load must stay:\n%s", text)
	}
}

func TestImplicitBindings(t *testing.T) {
	result := lower(t, bind(`define void @f(i32 %n) {
  %fixed = BIND(i32 0, i32 1, i32 2, i32 0, ptr null)
  %open = IMPLICIT(i32 0, i32 0, i32 -1, i32 %n, ptr @C)
  %one = IMPLICIT(i32 2, i32 0, i32 1, i32 0, ptr @B)
  %two = IMPLICIT(i32 1, i32 0, i32 2, i32 0, ptr @A)
  %again = IMPLICIT(i32 1, i32 0, i32 2, i32 1, ptr @A)
  %apart = IMPLICIT(i32 3, i32 7, i32 1, i32 0, ptr null)
  ret void
}`), "dxil-resource-implicit-binding")
	checkBodies(t, result.IR, `
		%fixed = handlefrombinding(i32 0, i32 1, i32 2, i32 0, ptr null)
		%open = handlefrombinding(i32 0, i32 5, i32 -1, i32 %n, ptr @C)
		%one = handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @B)
		%two = handlefrombinding(i32 0, i32 3, i32 2, i32 0, ptr @A)
		%again = handlefrombinding(i32 0, i32 3, i32 2, i32 1, ptr @A)
		%apart = handlefrombinding(i32 7, i32 0, i32 1, i32 0, ptr null)`)
	if got, want := bindings(result.Resources), "B uav 0:0+1,  uav 0:1+2, A uav 0:3+2, C uav 0:5+-1,  uav 7:0+1"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestImplicitBindingWithoutRoom(t *testing.T) {
	_, err := try(t, bind(`define void @f() {
  %all = BIND(i32 0, i32 1, i32 -1, i32 0, ptr @A)
  %two = IMPLICIT(i32 0, i32 0, i32 2, i32 0, ptr @B)
  ret void
}`), "dxil-resource-implicit-binding")
	if want := "space 0 has no free u registers for the resource B"; err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func TestSplitMerges(t *testing.T) {
	for _, test := range []struct{ name, source, want string }{
		{"one array of resources", `define void @f(i1 %c, i32 %i) {
			%a = BIND(i32 0, i32 1, i32 4, i32 2, ptr @A)
			%b = BIND(i32 0, i32 1, i32 4, i32 %i, ptr @A)
			%h = select i1 %c, HANDLE %a, HANDLE %b
			call void (...) @use(HANDLE %h)
			ret void }`, `
			%h.index = select i1 %c, i32 2, i32 %i
			%1 = nonuniformindex(i32 %h.index)
			%a = handlefrombinding(i32 0, i32 1, i32 4, i32 %1, ptr @A)
			call void (...) @use(%a)`},
		{"the stride stays", `@g = global [8 x { i32, i32, i32 }] zeroinitializer
			define void @f(i1 %c, i32 %i) {
			%a = getelementptr [8 x { i32, i32, i32 }], ptr @g, i32 0, i32 %i, i32 1
			%p = select i1 %c, ptr %a, ptr getelementptr (i8, ptr @g, i32 40)
			store i32 1, ptr %p
			ret void }`, `
			%p.index = select i1 %c, i32 %i, i32 3
			%1 = getelementptr [12 x i8], ptr @g, i32 %p.index
			%2 = getelementptr i8, ptr %1, i32 4
			store i32 1, ptr %2`},
		{"a pointer that walks", `define void @f(i1 %c) {
			entry:
			%a = alloca [9 x i32]
			br label %loop
			loop:
			%p = phi ptr [ %a, %entry ], [ %next, %loop ]
			store i32 1, ptr %p
			%next = getelementptr i8, ptr %p, i32 8
			br i1 %c, label %loop, label %end
			end:
			ret void }`, `
			entry:
			%a = alloca [9 x i32]
			br label %loop
			loop:
			%p.index = phi i32 [ 0, %entry ], [ %1, %loop ]
			%0 = getelementptr [4 x i8], ptr %a, i32 %p.index
			store i32 1, ptr %0
			%1 = add i32 %p.index, 2
			br i1 %c, label %loop, label %end
			end:`},
		{"the branch is at the access", `@x = global i32 0
			@y = global i32 0
			define i32 @f(i1 %c) {
			%p = select i1 %c, ptr @x, ptr @y
			store i32 1, ptr @x
			%v = load i32, ptr %p
			ret i32 %v }`, `
			store i32 1, ptr @x
			br i1 %c, label %access, label %access1
			access:
			%v = load i32, ptr @x
			br label %access.end
			access1:
			%v1 = load i32, ptr @y
			br label %access.end
			access.end:
			%v2 = phi i32 [ %v, %access ], [ %v1, %access1 ]
			ret i32 %v2`},
		{"a returned pointer stays", `define ptr @f(i1 %c) {
			%p = select i1 %c, ptr @A, ptr @B
			ret ptr %p }`, `
			%p = select i1 %c, ptr @A, ptr @B
			ret ptr %p`},
	} {
		t.Run(test.name, func(t *testing.T) { checkBodies(t, lower(t, bind(test.source), "split-pointer-merges").IR, test.want) })
	}
}

func TestVulkanGlobals(t *testing.T) {
	result := lower(t, vulkan+strings.ReplaceAll(`
@CB.cb = global HANDLE poison
@m = external addrspace(12) global <4 x float>
@block = external addrspace(13) externally_initialized global { i32, <3 x float> }
declare HANDLE @llvm.spv.resource.handlefrombinding.tspirv(i32, i32, i32, i32, ptr)
define void @init() {
  %h = call HANDLE @llvm.spv.resource.handlefrombinding.tspirv(i32 1, i32 2, i32 1, i32 0, ptr null)
  store HANDLE %h, ptr @CB.cb
  ret void
}
define void @f(i32 %n) {
entry:
  %x = load float, ptr addrspace(12) getelementptr (i8, ptr addrspace(12) @m, i64 4)
  switch i32 %n, label %end [ i32 1, label %end ]
end:
  %p = phi ptr addrspace(13) [ getelementptr (i8, ptr addrspace(13) @block, i64 16), %entry ],
    [ getelementptr (i8, ptr addrspace(13) @block, i64 16), %entry ]
  ret void
}
!hlsl.cbs = !{!0}
!0 = !{ptr @CB.cb, null, ptr addrspace(12) @m}`, "HANDLE",
		`target("spirv.VulkanBuffer", <{ i32, target("spirv.Padding", 12), <4 x float> }>, 2, 0)`),
		"spirv-cbuffer-access", "spirv-pushconstant-access", "spirv-pushconstant-access")
	checkBodies(t, result.IR, `
		%h = handlefrombinding(i32 1, i32 2, i32 1, i32 0, ptr null)
		entry:
		%h = handlefrombinding(i32 1, i32 2, i32 1, i32 0, ptr null)
		%0 = getpointer(%h, i32 2)
		%1 = getelementptr i8, ptr addrspace(12) %0, i64 4
		%x = load float, ptr addrspace(12) %1
		%2 = pushconstant.getpointer(ptr addrspace(13) @block.1)
		%3 = getelementptr i8, ptr addrspace(13) %2, i64 16
		switch i32 %n, label %end [
		i32 1, label %end
		]
		end:
		%p = phi ptr addrspace(13) [ %3, %entry ], [ %3, %entry ]`)
	checkResources(t, result.Resources, `[
		{"name":"CB","kind":"ConstantBuffer","space":1,"binding":2,"count":1,"size":32,"members":[
			{"name":"","type":"i32","offset":0,"size":4},{"name":"m","type":"<4 x float>","hlslType":"float4","offset":16,"size":16}]},
		{"name":"block","kind":"PushConstant","space":0,"binding":-1,"count":1,"size":16,"members":[
			{"name":"","type":"i32","offset":0,"size":4},{"name":"","type":"<3 x float>","hlslType":"float3","offset":4,"size":12}]}]`)
}
