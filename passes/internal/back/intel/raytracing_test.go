package intel_test

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/passes"
)

const stateful = "raytracing-stateful-init"

// The last region is plain BINDLESS, whose offset is not shifted.
const regions = `
!IGCMetadata = !{!0}
!0 = !{!"ModuleMD", !1, !{!"pushInfo", !{!"rtSyncSurfPtrOffset", i32 9}, !{!"inlineRTGlobalPtrOffset", i32 11}}}
!1 = !{!"rtInfo",
  !{!"RTAsyncStackAddrspace", i32 3080192}, !{!"RTAsyncStackSurfaceStateOffset", !{!"RTAsyncStackSurfaceStateOffsetOption", i32 0}},
  !{!"SWHotZoneAddrspace", i32 3080193}, !{!"SWHotZoneSurfaceStateOffset", !{!"SWHotZoneSurfaceStateOffsetOption", i32 1}},
  !{!"SWStackAddrspace", i32 3080194}, !{!"SWStackSurfaceStateOffset", !{!"SWStackSurfaceStateOffsetOption", i32 2}},
  !{!"RTSyncStackAddrspace", i32 2490371}, !{!"RTSyncStackSurfaceStateOffset", !{!"RTSyncStackSurfaceStateOffsetOption", i32 3}}}
`

func shader(space int, body string) []byte {
	text := "define void @shader(PTR %p) {\n" + body + "\nret void\n}\n" + regions
	return []byte(strings.ReplaceAll(text, "PTR", fmt.Sprintf("ptr addrspace(%d)", space)))
}

func TestEachRegionInEachShader(t *testing.T) {
	const pushed = "[[BASE:%.+]] = call i32 @llvm.genx.GenISA.RuntimeValue.i32(i32 9)"
	const global = `[[DATA:%.+]] = call align 256 ptr addrspace(1) @llvm.genx.GenISA.GlobalBufferPointer.p1()
CHECK-NEXT: [[FIELD:%.+]] = getelementptr inbounds %"struct.IGC::RayDispatchGlobalData", ptr addrspace(1) [[DATA]], i32 0, i32 24
CHECK-NEXT: [[BASE:%.+]] = load i32, ptr addrspace(1) [[FIELD]], align 4, !invariant.load`
	const wide = `[[ADDRESS:%.+]] = call i64 @llvm.genx.GenISA.RuntimeValue.i64(i32 11)
CHECK-NEXT: [[DATA:%.+]] = inttoptr i64 [[ADDRESS]] to ptr addrspace(1)
CHECK-NEXT: [[FIELD:%.+]] = getelementptr inbounds i64, ptr addrspace(1) [[DATA]], i32 20
CHECK-NEXT: [[BASE:%.+]] = load i64, ptr addrspace(1) [[FIELD]], align 8`
	const rest = `CHECK: %s
CHECK-NEXT: [[STATE:%%.+]] = add %s [[BASE]], %d{{$}}
CHECK-NEXT: [[OFFSET:%%.+]] = ptrtoint ptr addrspace(%d) %%p to i32
CHECK-NEXT: [[SURFACE:%%.+]] = inttoptr %[2]s [[STATE]] to ptr addrspace(%[4]d)
CHECK-NEXT: `
	for _, c := range []struct {
		options, base, width string
		offsets              [4]int
	}{
		{"", pushed, "i32", [4]int{0, 4096, 8192, 3}},
		{"<offset-shift=6>", pushed, "i32", [4]int{0, 64, 128, 3}},
		{"<shader=raytracing;offset-shift=6>", global, "i32", [4]int{0, 64, 128, 3}},
		{"<efficient-64b;offset-shift=6>", wide, "i64", [4]int{0, 64, 128, 3}},
	} {
		for i, space := range []int{3080192, 3080193, 3080194, 2490371} {
			lead := fmt.Sprintf(rest, c.base, c.width, c.offsets[i], space)
			operands := fmt.Sprintf("(ptr addrspace(%d) [[SURFACE]], i32 [[OFFSET]], ", space)
			checks := fmt.Sprintf("%s%%v = call float @llvm.genx.GenISA.ldraw.indexed.f32.p%d%si32 8, i1 false)\n"+
				"%[1]scall void @llvm.genx.GenISA.storeraw.indexed.p%[2]d.f32%[3]sfloat %%v, i32 4, i1 false)\n", lead, space, operands)
			input := shader(space, "%v = load float, PTR %p, align 8\nstore float %v, PTR %p")
			fileCheck(t, lower(t, input, stateful+c.options).IR, []byte(checks))
		}
	}
}

func TestKnownBase(t *testing.T) {
	got := lower(t, shader(3080193, "store i8 0, PTR %p"), stateful+"<shader=raytracing;known-base=5>").IR
	if !strings.Contains(got, "inttoptr i32 4101 to") {
		t.Errorf("got\n%s", got)
	}
}

func TestRayTracingErrors(t *testing.T) {
	const atomic = "2:1: error: an atomic access to the SWStack (address space 3080194) has no stateful form"
	const option = `!{!"SWStackSurfaceStateOffsetOption", i32 2}`
	for _, c := range []struct{ body, option, want string }{
		{"atomicrmw add PTR %p, i32 1 monotonic", option, atomic},
		{"cmpxchg PTR %p, i32 1, i32 2 monotonic monotonic", option, atomic},
		{"store atomic i32 1, PTR %p release, align 4", option, atomic},
		{"call void @llvm.memset.p3080194.i32(PTR %p, i8 0, i32 4, i1 false)", option, "run lower-mem-intrinsics first"},
		{"store i32 1, PTR %p", "ptr null", "rtInfo gives the SWStack an address space but no SWStackSurfaceStateOffset"},
		{"store i32 1, PTR %p", `!{!"SWStackSurfaceStateOffsetOption", i32 1048576}`, "does not fit in 32 bits when shifted by 12"},
	} {
		input := strings.Replace(string(shader(3080194, c.body)), option, c.option, 1) +
			"declare void @llvm.memset.p3080194.i32(ptr addrspace(3080194), i8, i32, i1)"
		_, err := passes.Lower(t.Context(), []byte(input), passes.Options{})
		if !errors.Is(err, passes.ErrInput) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %s", c.body, err, c.want)
		}
	}
}

// Each value moves from byte 64 of a region to byte 128, and must arrive whole.
func TestRegionsKeepTheirValues(t *testing.T) {
	const base = 0x5000
	bases := map[string]string{
		"":                                    `"runtimeValues": [0, 0, 0, 0, 0, 0, 0, 0, 0, 20480]`,
		";shader=raytracing;known-base=20480": `"groups": [1]`,
		";shader=raytracing":                  `"groups": [1]`,
		";efficient-64b":                      `"runtimeValues": [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, {"address": "globalBuffer"}]`,
	}
	// RayDispatchGlobalData has the 32-bit base at byte 144, and the 64-bit one at 160.
	globalData := make([]byte, 192)
	binary.LittleEndian.PutUint32(globalData[144:], base)
	binary.LittleEndian.PutUint32(globalData[160:], base)
	before := make([]byte, 192)
	for i := range 64 {
		before[64+i] = byte(i + 1)
	}
	sizes := map[string]int{
		"i8": 1, "i16": 2, "half": 2, "i32": 4, "float": 4, "i64": 8, "double": 8, "<3 x float>": 12, "<4 x i16>": 8, "[3 x i32]": 12,
		"{ i32, [2 x i16], <2 x float> }": 16,
	}
	for options, top := range bases {
		for i, space := range []int{3080192, 3080193, 3080194, 2490371} {
			job := fmt.Appendf(nil, `{"localSize": [1], %s, "resources": [{"name": "globalBuffer", "data": "%x"},
{"name": "R", "addressSpace": %d, "surface": %d, "data": "%x"}]}`,
				top, globalData, space, base+[]int{0, 64, 128, 3}[i], before)
			for moved, size := range sizes {
				body := fmt.Sprintf("%%from = inttoptr i32 64 to PTR\n%%to = getelementptr i8, PTR %%from, i32 64\n"+
					"%%v = load %s, PTR %%from\nstore %[1]s %%v, PTR %%to", moved)
				input := bytes.Replace(shader(space, body), fmt.Appendf(nil, "(ptr addrspace(%d) %%p)", space), []byte("()"), 1)
				want := slices.Clone(before)
				copy(want[128:], before[64:64+size])
				for _, text := range [][]byte{input, []byte(lower(t, input, stateful+"<offset-shift=6"+options+">").IR)} {
					result, err := passes.Run(t.Context(), text, job, passes.RunOptions{})
					if err != nil || result.Buffers["R"][0] != hex.EncodeToString(want) {
						t.Fatalf("got %v, %v, for\n%s", result, err, text)
					}
				}
			}
		}
	}
}
