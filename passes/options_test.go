package passes_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/passes"
)

// inTwoSpaces has the cbuffer b1, a texture at u2 in space 3, and a buffer with a counter at u0.
const inTwoSpaces = `target triple = "dxil-pc-shadermodel6.5-compute"
declare target("dx.CBuffer", <{ float }>) @llvm.dx.resource.handlefrombinding.p0(i32, i32, i32, i32, ptr)
declare target("dx.Texture", <4 x float>, 1, 0, 0, 2) @llvm.dx.resource.handlefrombinding.f32(i32, i32, i32, i32, ptr)
declare target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding.i32(i32, i32, i32, i32, ptr)
declare ptr addrspace(2) @llvm.dx.resource.getpointer.p2(target("dx.CBuffer", <{ float }>), i32)
declare ptr @llvm.dx.resource.getpointer.p0(target("dx.Texture", <4 x float>, 1, 0, 0, 2), <2 x i32>)
declare i32 @llvm.dx.resource.updatecounter.i32(target("dx.RawBuffer", i32, 1, 0), i8)
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %c = call target("dx.CBuffer", <{ float }>) @llvm.dx.resource.handlefrombinding.p0(i32 0, i32 1, i32 1, i32 0, ptr null)
  %t = call target("dx.Texture", <4 x float>, 1, 0, 0, 2) @llvm.dx.resource.handlefrombinding.f32(i32 3, i32 2, i32 1, i32 0, ptr null)
  %b = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding.i32(i32 0, i32 0, i32 1, i32 0, ptr null)
  %n = call i32 @llvm.dx.resource.updatecounter.i32(target("dx.RawBuffer", i32, 1, 0) %b, i8 1)
  %from = call ptr addrspace(2) @llvm.dx.resource.getpointer.p2(target("dx.CBuffer", <{ float }>) %c, i32 0)
  %x = load float, ptr addrspace(2) %from
  %texel = insertelement <4 x float> zeroinitializer, float %x, i32 0
  %to = call ptr @llvm.dx.resource.getpointer.p0(target("dx.Texture", <4 x float>, 1, 0, 0, 2) %t, <2 x i32> zeroinitializer)
  store <4 x float> %texel, ptr %to
  ret void
}`

func lowerWithJSON(t *testing.T, text string) (*passes.Result, error) {
	options := passes.Options{Emit: "spirv"}
	err := json.Unmarshal([]byte(text), &options)
	if err != nil {
		return nil, err
	}
	return passes.Lower(t.Context(), []byte(inTwoSpaces), options)
}

func TestEverySpellingOfARegister(t *testing.T) {
	const want = "PushConstant 0:-1 ,RWStructuredBuffer 1:2 ,RWTexture2D 5:6 rgba8unorm,Counter 3:4 ,"
	for _, keys := range [][3]string{
		{"b1", "u0", "u2,space3"}, {"b1,space0", "u0,space0", "u2, space3"}, {"B1", "U0, space0", " u02 , Space3"},
	} {
		result, err := lowerWithJSON(t, fmt.Sprintf(`{"pushConstants": %q, "storageFormats": {%[3]q: "rgba8unorm"}, "bindings": {"map": {
			%[2]q: {"set": 1, "binding": 2}, "%[2]s.counter": {"set": 3, "binding": 4}, %[3]q: {"set": 5, "binding": 6},
			"u2": {"binding": 9}, "t0,space0": {"binding": 9}}}}`, keys[0], keys[1], keys[2]))
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		for _, r := range result.Resources {
			got += fmt.Sprintf("%s %d:%d %s,", r.Kind, r.Space, r.Binding, r.Format)
		}
		if got != want {
			t.Errorf("%q gives %s, want %s", keys, got, want)
		}
	}
}

func TestSlipsInOptionsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		`{"bindings": {"shift": {"T": 10}}}`:                                         `class "T"; write it in lower case, as "t"`,
		`{"bindings": {"shift": {"x": 10}}}`:                                         "the classes are b, t, u and s",
		`{"bindings": {"shift": {"t": -1}}}`:                                         "negative shift",
		`{"bindings": {"shift": {"t": 1, "srv": 2}}}`:                                "one class two shifts",
		`{"bindings": {"map": {"u0,spce1": {"binding": 1}}}}`:                        "neither a name nor a register",
		`{"bindings": {"map": {"u0": {"binding": 1}, "u0,space0": {"binding": 2}}}}`: "one register two values",
		`{"storageFormats": {"u2 space3": "r32float"}}`:                              "neither a name nor a register",
		`{"storageFormats": {"u2,space3": null}}`:                                    "unknown format",
		`{"pushConstants": "register(b1)"}`:                                          "neither a name nor a register",
		`{"bindings": {"shift": {"t": null}}}`:                                       `"shift.t" must be an integer, not null`,
		`{"bindings": {"map": {"u0": null}}}`:                                        `"map.u0" must be an object, not null`,
		`{"bindings": {"map": {"u0": {"set": null, "binding": 1}}}}`:                 `"map.u0.set" must be an integer, not null`,
		`{"bindings": {"map": {"u0": {"set": 1}}}}`:                                  `"map.u0" lacks its "binding"`,
	} {
		_, err := lowerWithJSON(t, text)
		if err == nil || errors.Is(err, passes.ErrInternal) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %s", text, err, want)
		}
	}
}
