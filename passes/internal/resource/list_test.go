package resource_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/testkit"
	"github.com/gpulower/gpulower/passes"
)

func bindings(resources []passes.Resource) string {
	var list []string
	for _, r := range resources {
		list = append(list, fmt.Sprintf("%s %s %d:%d+%d", r.Name, r.Class, r.Space, r.Binding, r.Count))
	}
	return strings.Join(list, ", ")
}

func checkResources(t *testing.T, got []passes.Resource, wantJSON string) {
	t.Helper()
	var want []passes.Resource
	if err := json.Unmarshal([]byte(wantJSON), &want); err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestListTracesSlotsAndCalls(t *testing.T) {
	result := lower(t, bind(`
define internal void @make(i32 %register, ptr %name) {
  %slot = alloca i32
  store i32 %register, ptr %slot
  %r = load i32, ptr %slot
  %h = BIND(i32 0, i32 %r, i32 1, i32 0, ptr %name)
  ret void
}
define void @main(i32 %n) {
  call void @make(i32 %n, ptr @C)
  call void @make(i32 5, ptr @A)
  call void @make(i32 3, ptr @B)
  ret void
}`), "verify")
	if got, want := bindings(result.Resources), "B uav 0:3+1, A uav 0:5+1, C uav 0:-1+1"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestListsMembers(t *testing.T) {
	const array = `<{ [2 x <{ float, target("dx.Padding", 12) }>], float }>`
	result := lower(t, directX+strings.ReplaceAll(`
@Frame.cb = global HANDLE poison
@_ZN5light5colorE = external addrspace(2) global <3 x float>
@weights = external addrspace(2) global `+array+`
declare HANDLE @llvm.dx.resource.handlefromimplicitbinding.tdx(i32, i32, i32, i32, ptr)
define void @f() {
  %h = call HANDLE @llvm.dx.resource.handlefromimplicitbinding.tdx(i32 0, i32 2, i32 1, i32 0, ptr null)
  ret void
}
!hlsl.cbs = !{!0}
!0 = !{ptr @Frame.cb, ptr addrspace(2) @_ZN5light5colorE, ptr addrspace(2) @weights}`,
		"HANDLE", `target("dx.CBuffer", <{ <3 x float>, target("dx.Padding", 4), `+array+` }>)`),
		"dxil-cbuffer-access", "dxil-resource-implicit-binding", "print<dxil-resources>")
	checkResources(t, result.Resources,
		`[{"name":"Frame","kind":"ConstantBuffer","class":"cbv","space":2,"binding":0,"count":1,"size":52,"members":[
		{"name":"light::color","type":"<3 x float>","hlslType":"float3","offset":0,"size":12},
{"name":"weights","type":"[3 x float]","hlslType":"float","dimensions":[3],"stride":16,"offset":16,"size":36}]}]`)
	if !strings.Contains(result.IR, ";   Offset of [3 x float] weights: 16\n") {
		t.Errorf("the listing lacks a member:\n%s", result.IR)
	}
}

func TestListsVulkanCountersInUse(t *testing.T) {
	result := lower(t, vulkan+strings.NewReplacer(
		"BUFFER", `target("spirv.VulkanBuffer", [0 x <3 x float>], 12, 1)`, "COUNTER", `target("spirv.VulkanBuffer", i32, 12, 1)`,
	).Replace(`@name = constant [2 x i8] c"Q\00"
declare BUFFER @llvm.spv.resource.handlefrombinding.tspirv(i32, i32, i32, i32, ptr)
declare COUNTER @llvm.spv.resource.counterhandlefrombinding.tspirv(BUFFER, i32, i32)
declare i32 @llvm.spv.resource.updatecounter.tspirv(COUNTER, i8)
define void @f() {
  %h = call BUFFER @llvm.spv.resource.handlefrombinding.tspirv(i32 1, i32 2, i32 3, i32 0, ptr @name)
  %unused = call COUNTER @llvm.spv.resource.counterhandlefrombinding.tspirv(BUFFER %h, i32 1, i32 9)
  %c = call COUNTER @llvm.spv.resource.counterhandlefrombinding.tspirv(BUFFER %h, i32 1, i32 4)
  %n = call i32 @llvm.spv.resource.updatecounter.tspirv(COUNTER %c, i8 1)
  ret void
}`), "verify")
	checkResources(t, result.Resources,
		`[{"name":"Q","kind":"RWStructuredBuffer","space":1,"binding":2,"count":3,"size":12,"type":"<3 x float>","hlslType":"float3"},
		{"name":"Q","kind":"Counter","space":1,"binding":4,"count":3,"size":4,"type":"i32"}]`)
}

func TestListsMalformedModules(t *testing.T) {
	result := lower(t, directX+`@g = global i32 0
!hlsl.cbs = !{!0, !1}
!dx.resources = !{!2}
!0 = !{}
!1 = !{ptr @g, ptr @g}
!2 = !{!3, null, !"text"}
!3 = !{null, !4}
!4 = !{i32 0, null, !"T", i32 0, i32 1, i32 -1, i32 999}`, "verify")
	if got, want := bindings(result.Resources), " srv 0:0+0, T srv 0:1+-1"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

var tableRow = regexp.MustCompile(`(?m)^;.* (?:CB|T|U|S)\d+ *(cb|t|u|s)(\d+)(?:,space(\d+))? *(\d+|unbounded)$`)

// holdsMatrix finds the cbuffers that clang 22 lays out wrongly: it does not start a row for each column.
func holdsMatrix(r passes.Resource) bool {
	var n int
	if len(r.Members) == 0 {
		return false
	}
	_, err := fmt.Sscanf(r.Members[0].Type, "[%d x float]", &n)
	return err == nil && n > 1 && r.Members[0].Size == 4*n
}

// TestListAgreesWithDXC compares with the binding table and the metadata of DXC's
// listings. Clang may keep more resources than DXC does.
func TestListAgreesWithDXC(t *testing.T) {
	classes := map[string]string{"cb": "cbv", "t": "srv", "u": "uav", "s": "sampler"}
	place := func(r passes.Resource) string { return fmt.Sprint(r.Class, r.Binding, "/", r.Space, "/", r.Count) }
	cases, resources := 0, 0
	for _, path := range testkit.Corpus(t, "[hr]*[ls]/*/dxc.txt") {
		listing := string(testkit.Read(t, path))
		var table []string
		for _, row := range tableRow.FindAllStringSubmatch(listing, -1) {
			table = append(table, classes[row[1]]+row[2]+"/"+cmp.Or(row[3], "0")+"/"+strings.Replace(row[4], "unbounded", "-1", 1))
		}
		source := string(testkit.Read(t, filepath.Join(filepath.Dir(path), "dx.ll")))
		ours := lower(t, source, "dxil-cbuffer-access", "dxil-resource-access", "dxil-resource-implicit-binding").Resources
		theirs := lower(t, listing, "verify").Resources
		if len(theirs) != len(table) {
			t.Errorf("%s: read %d resources from a table of %d", path, len(theirs), len(table))
		}
		for _, want := range theirs {
			at := slices.IndexFunc(ours, func(r passes.Resource) bool { return place(r) == place(want) })
			resources++
			switch {
			case !slices.Contains(table, place(want)):
				t.Errorf("%s: %s is not in the table %v", path, place(want), table)
			case at < 0:
				t.Errorf("%s: %s is missing", path, place(want))
			case ours[at].Kind != want.Kind || want.Size > 0 && ours[at].Size != want.Size && !holdsMatrix(ours[at]):
				t.Errorf("%s: %s is a %s of %d bytes, want a %s of %d", path, ours[at].Name, ours[at].Kind, ours[at].Size, want.Kind,
					want.Size)
			}
		}
		cases++
	}
	t.Logf("%d resources of %d shaders", resources, cases)
}
