package legalize_test

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/passes"
)

const (
	// storingShader takes code that makes the float %r, and its declarations.
	storingShader = `target triple = "dxil-unknown-shadermodel6.2-compute"
@name = constant [4 x i8] c"Out\00"
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %%out = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)
  %%at = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", float, 1, 0) %%out, i32 0)
  %s
  store float %%r, ptr %%at
  ret void
}
declare target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding(i32, i32, i32, i32, ptr)
declare ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", float, 1, 0), i32)
%s`
	storingJob = `{"groups": [1, 1, 1], "resources": [{"name": "Out", "kind": "RWStructuredBuffer", "format": "Float32",
		"channels": 1, "dx": {"register": 0, "space": 0}, "data": ["00000000"]}]}`
)

// toFloat turns %v into %r. Of a vector it takes the last lane.
var toFloat = map[string]string{
	"float":       "fadd float %v, 0.0",
	"double":      "fptrunc double %v to float",
	"i1":          "uitofp i1 %v to float",
	"i32":         "sitofp i32 %v to float",
	"<3 x float>": "extractelement <3 x float> %v, i32 2",
}

func TestExpansionsComputeTheRightValues(t *testing.T) {
	const (
		u, v     = "<3 x float> <float 2.0, float 3.0, float 6.0>", "<3 x float> <float 5.0, float 7.0, float -1.0>"
		integers = "<2 x i32> <i32 -3, i32 0>"
	)
	for _, c := range []struct {
		result, name, args string
		want               float64
	}{
		{"i32", "abs", "i32 -7; i1 false", 7},
		{"i32", "ctlz", "i32 0; i1 false", 32},
		{"i32", "cttz", "i32 48; i1 true", 4},
		{"i32", "dx.sclamp", "i32 -9; i32 -2; i32 5", -2},
		{"i32", "dx.uclamp", "i32 -9; i32 2; i32 5", 5},
		{"i32", "dx.sdot", integers + "; " + integers, 9},
		{"i32", "dx.sign", "float -0.5", -1},
		{"i32", "dx.sign", "i32 9", 1},
		{"i1", "dx.all", integers, 0},
		{"i1", "dx.any", integers, 1},
		{"i1", "dx.isinf", "double 0xFFF0000000000000", 1},
		{"i1", "dx.isnan", "double 0x7FF0000000000000", 0},
		{"i1", "dx.isnan", "double 0x7FF0000000000001", 1},
		{"float", "atan2", "float 1.0; float -2.0", math.Atan2(1, -2)},
		{"float", "atan2", "float -1.0; float -2.0", math.Atan2(-1, -2)},
		{"float", "atan2", "float -1.0; float 0.0", -math.Pi / 2},
		{"float", "atan2", "float 0.0; float 0.0", 0},
		{"float", "exp", "float 1.5", math.Exp(1.5)},
		{"float", "exp10", "float 1.5", math.Pow(10, 1.5)},
		{"float", "log", "float 5.0", math.Log(5)},
		{"float", "log10", "float 5.0", math.Log10(5)},
		{"float", "pow", "float 3.0; float 1.5", math.Pow(3, 1.5)},
		{"float", "pow", "float -3.0; float 2.0", 9},
		{"float", "fma", "float 3.0; float 2.0; float 1.0", 7},
		{"float", "dx.nclamp", "float 3.0; float 0.0; float 2.0", 2},
		{"float", "dx.lerp", "float 2.0; float 6.0; float 0.25", 3},
		{"float", "dx.step", "float 2.0; float 1.0", 0},
		{"float", "dx.step", "float 2.0; float 2.0", 1},
		{"float", "dx.degrees", "float 1.0", 180 / math.Pi},
		{"float", "dx.radians", "float 90.0", math.Pi / 2},
		{"float", "dx.normalize", "float -4.0", -1},
		{"float", "dx.fdot", u + "; " + v, 25},
		{"double", "dx.fdot", "<2 x double> <double 2.0, double 3.0>; <2 x double> <double 4.0, double 5.0>", 23},
		{"<3 x float>", "dx.cross", u + "; " + v, -1},
		{"<3 x float>", "dx.normalize", u, 6.0 / 7},
	} {
		t.Run(c.name, func(t *testing.T) {
			args := strings.Split(c.args, "; ")
			params := make([]string, len(args))
			for i, arg := range args {
				params[i], _, _ = strings.Cut(arg, " ")
				if arg[0] == '<' {
					params[i] = arg[:strings.IndexByte(arg, '>')+1]
				}
			}
			head := c.result + " @llvm." + c.name
			lowered := lower(t, fmt.Appendf(nil, storingShader,
				"%v = call "+head+"("+strings.Join(args, ", ")+")\n  %r = "+toFloat[c.result],
				"declare "+head+"("+strings.Join(params, ", ")+")"))
			if strings.Contains(lowered, head+"(") {
				t.Fatal("the call is still there")
			}
			result, err := passes.Run(t.Context(), []byte(lowered), []byte(storingJob), passes.RunOptions{})
			if err != nil {
				t.Fatal(err)
			}
			data, _ := hex.DecodeString(result.Buffers["Out"][0])
			if got := float64(math.Float32frombits(binary.LittleEndian.Uint32(data))); !(math.Abs(got-c.want) <= 1e-6*math.Abs(c.want)) {
				t.Errorf("(%s) gives %v, want %v", c.args, got, c.want)
			}
		})
	}
}
