package directx_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/testkit"
	"github.com/gpulower/gpulower/passes"
)

func TestLoweringErrors(t *testing.T) {
	const count = "%c = call i32 @res.updatecounter($RW %out, i8 1)\n"
	derivative := out + "%x = uitofp i32 %n to float\n" +
		"%d = call float @llvm.dx.ddx.fine.f32(float %x)\n%y = fptoui float %d to i32" + keep("%y")
	for want, s := range map[string]source{
		"Dot4AddI8Packed is not available in a compute shader of model 6.3; it needs shader model 6.4": {
			target: "6.3-compute", body: out + "%d = call i32 @llvm.dx.dot4add.i8packed(i32 %n, i32 %n, i32 %n)" + keep("%d"),
		},
		"ThreadId is not available in a pixel shader of model 6.0; only compute": {
			target: "6.0-pixel", body: out + "%d = call i32 @llvm.dx.thread.id(i32 0)" + keep("%d"),
		},
		"Discard is not available in a compute shader":                                  {body: "call void @llvm.dx.discard(i1 true)"},
		"DerivFineX is not available in a compute shader of model 6.5; it needs shader": {body: derivative},
		"DerivFineX is not available in a vertex shader of model 6.6":                   {target: "6.6-vertex", body: derivative},
		"Rsqrt has no form for double, only for half float": {body: out + `%x = uitofp i32 %n to double
			%d = call double @llvm.dx.rsqrt.f64(double %x)
			%y = fptoui double %d to i32` + keep("%y")},
		"the intrinsic llvm.dx.unheard.of is not supported": {body: "call void @llvm.dx.unheard.of()"},
		"B (u0-u3) overlaps A (u0)": {body: out + `%h = call $BYTES @bind.tdx.b(i32 0, i32 0, i32 4, i32 1, ptr @b)
			call void @res.store.rawbuffer.tdx.b($BYTES %h, i32 0, i32 poison, i32 %n)`},
		"B (u1-u4) has no element 4": {body: out + `%h = call $BYTES @bind.tdx.b(i32 0, i32 1, i32 4, i32 4, ptr @b)
			call void @res.store.rawbuffer.tdx.b($BYTES %h, i32 0, i32 poison, i32 %n)`},
		"B (t0) is read-only": {body: `%h = call $RO @bind.tdx.b(i32 0, i32 0, i32 1, i32 0, ptr @b)
			call void @res.store.rawbuffer.tdx.b($RO %h, i32 0, i32 0, i32 1)`},
		"the counter of A (u0) is both incremented and decremented": {
			body: out + count + "%d = call i32 @res.updatecounter($RW %out, i8 -1)",
		},
		"can only step by a constant 1 or -1": {body: out + strings.Replace(count, "i8 1", "i8 2", 1)},
		"does not apply to A (u0), which is a RWStructuredBuffer": {
			body: out + "call void @res.store.typedbuffer($RW %out, i32 0, i32 1)",
		},
		"starts undefined": {
			top: "@s = internal addrspace(3) global i32 7", body: "%old = atomicrmw add ptr addrspace(3) @s, i32 1 monotonic",
		},
		"a constant 0, 1 or 2":                        {body: out + "%x = call i32 @llvm.dx.thread.id(i32 %n)" + keep("%x")},
		"this is a compute shader":                    {body: transfers(nil, []string{"float"})},
		"shader model 6.9 is not supported":           {target: "6.9-compute"},
		"must name a shader model and a stage":        {target: "6.5-kernel"},
		"three numbers between commas":                {attributes: `"hlsl.numthreads"="4,1"`},
		"a wave size needs shader model 6.6, not 6.5": {attributes: `"hlsl.numthreads"="4,1,1" "hlsl.wavesize"="8,0,0"`},
		"a range of wave sizes needs shader model 6.8": {
			target: "6.7-compute", attributes: `"hlsl.numthreads"="4,1,1" "hlsl.wavesize"="8,16,0"`,
		},
		"a major and a minor version": {top: "!dx.valver = !{!0}\n!0 = !{i32 1, i32 -1}"},
		"@other is one already":       {top: `define void @other() "hlsl.shader"="compute" { ret void }`},
		"each path must make all of them once": {target: "6.0-pixel", body: out +
			"%odd = trunc i32 %n to i1\nbr i1 %odd, label %then, label %done\nthen:\n" +
			transfers(nil, []string{"float", "float"}) + "br label %done\ndone:"},
	} {
		t.Run(want, func(t *testing.T) { wantError(t, s.String(), passes.Options{Emit: "dxil"}, want) })
	}
	conservative := source{target: "6.0-pixel", body: transfers([]string{"<4 x float>"}, []string{"float"})}.String()
	depth := &passes.Signature{Inputs: []string{"SV_Position"}, Outputs: []string{"SV_DepthLessEqual"}}
	wantError(t, conservative, passes.Options{Signature: depth}, "centroid SV_Position")
	wantError(t, string(compile(t, source{}.String(), nil).Binary), passes.Options{Emit: "dxil"}, "DXIL already")
}

// validatesAsText reports whether the validator accepts what the pipeline makes without our checker.
func validatesAsText(t *testing.T, input string) (verdict string, ok bool) {
	pipeline := slices.DeleteFunc(passes.Pipelines()[0].Passes, func(name string) bool { return name == "dxil-check" })
	text := lower(t, input, passes.Options{Passes: pipeline}).IR
	said, err := exec.CommandContext(t.Context(), os.Getenv("DXV"), testkit.TempFile(t, "shader.ll", []byte(text))).CombinedOutput()
	return string(said), err == nil
}

// Each rule of our checker is one that the validator has too.
func TestCheckerRules(t *testing.T) {
	through := func(handle, value string) string {
		return fmt.Sprintf("%s%%h = call %s @bind.tdx.h(i32 0, i32 1, i32 1, i32 0, ptr @b)\n"+
			"call void @res.store.rawbuffer.tdx.h(%[2]s %%h, i32 0, i32 0, %s)", out, handle, value)
	}
	shared := func(t string) source {
		return source{top: "@s = internal addrspace(3) global " + t + " undef", body: out + `
			%p = getelementptr i32, ptr addrspace(3) @s, i32 %n
			%old = atomicrmw add ptr addrspace(3) %p, i32 1 monotonic` + keep("%old")}
	}
	pixelShared := shared("[4 x i32]")
	pixelShared.target = "6.0-pixel"
	for want, s := range map[string]source{
		"needs hlsl.numthreads":      {attributes: "nounwind"},
		"this one has 32 x 33 x 1":   {attributes: `"hlsl.numthreads"="32,33,1"`},
		"this one has 1 x 1 x 65":    {attributes: `"hlsl.numthreads"="1,1,65"`},
		"hlsl.wavesize is 24,0,0":    {target: "6.6-compute", attributes: `"hlsl.numthreads"="4,1,1" "hlsl.wavesize"="24,0,0"`},
		"hlsl.wavesize is 8,16,32":   {target: "6.8-compute", attributes: `"hlsl.numthreads"="4,1,1" "hlsl.wavesize"="8,16,32"`},
		"the newest validator known": {top: "!dx.valver = !{!0}\n!0 = !{i32 2, i32 0}"},
		"of a mesh shader":           {target: "6.5-mesh"},
		"32772 bytes of groupshared": shared("[8193 x i32]"),
		"has no groupshared memory":  pixelShared,
		"the limit is 2048":          {body: through(`target("dx.RawBuffer", [513 x i32], 1, 0)`, "i32 %n")},
		"has 2 bytes, which needs":   {body: through(`target("dx.RawBuffer", i16, 1, 0)`, "i16 1")},
		"rasterizer-ordered":         {body: through(`target("dx.RawBuffer", i32, 1, 1)`, "i32 %n")},
		"row 2 lies outside B (b0)": {body: out + `%h = call $CB @bind.tdx.h(i32 0, i32 0, i32 1, i32 0, ptr @b)
			%row = call { i32, i32, i32, i32 } @res.load.cbufferrow.4($CB %h, i32 2)
			%x = extractvalue { i32, i32, i32, i32 } %row, 0` + keep("%x")},
		"it needs shader model 6.6": {
			top: "@s = internal addrspace(3) global i64 undef", body: "%old = atomicrmw add ptr addrspace(3) @s, i64 1 monotonic",
		},
		"a barrier for the group": {target: "6.0-pixel", body: "call void @llvm.dx.group.memory.barrier.with.group.sync()"},
		"divides into quads": {target: "6.6-compute", attributes: `"hlsl.numthreads"="3,2,1"`, body: out +
			"%x = uitofp i32 %n to float\n%d = call float @llvm.dx.ddy.coarse.f32(float %x)\n%y = fptoui float %d to i32" + keep("%y")},
		"no fence instruction":         {body: "fence seq_cst"},
		"no ptrtoint instruction":      {body: out + "%s = alloca i32\n%x = ptrtoint ptr %s to i32" + keep("%x")},
		"must be any, ftz or preserve": {attributes: `"hlsl.numthreads"="4,1,1" "fp32-denorm-mode"="flush"`},
		"a bitcast to i16 needs": {
			body: out + "%x = uitofp i32 %n to half\n%y = bitcast half %x to i16\n%z = zext i16 %y to i32" + keep("%z"),
		},
		"@g is external": {top: "@g = external global i32", body: out + "%x = load i32, ptr @g" + keep("%x")},
		"@f has no body": {top: "declare void @f()", body: "call void @f()"},
		"this loop has no exit": {
			body: out + "%odd = trunc i32 %n to i1\nbr i1 %odd, label %loop, label %done\nloop:" + keep("1") + "br label %loop\ndone:",
		},
	} {
		t.Run(want, func(t *testing.T) {
			wantError(t, s.String(), passes.Options{}, want)
			if os.Getenv("DXV") == "" {
				return
			}
			said, ok := validatesAsText(t, s.String())
			if ok {
				t.Errorf("the validator has no such rule: %s", said)
			} else {
				t.Log(said)
			}
		})
	}
	if os.Getenv("DXV") != "" {
		said, ok := validatesAsText(t, source{body: everyAccess}.String())
		if !ok {
			t.Errorf("the validator refuses good text: %s", said)
		}
	}
}

// These are what legalization removes, so only a shorter pipeline shows them to the checker.
func TestCheckerRefusesIllegalIR(t *testing.T) {
	backEnd := passes.Options{Passes: []string{"dxil-translate-metadata", "dxil-op-lower", "dxil-prepare", "dxil-check"}}
	for body, want := range map[string]string{
		"%x = trunc i32 %n to i8":                                                   "no values of type i8",
		"%x = add <2 x i32> zeroinitializer, zeroinitializer":                       "no values of type <2 x i32>",
		"%x = alloca [2 x [2 x i32]]":                                               "flat arrays, not [2 x [2 x i32]]",
		"%s = alloca i32\n%x = load i64, ptr %s":                                    "which has another size",
		"%s = alloca [2 x i32]\n%x = getelementptr [2 x i32], ptr %s, i32 0, i32 2": "lies outside its [2 x i32]",
		"%s = alloca i32\n%x = atomicrmw add ptr %s, i32 1 monotonic":               "needs groupshared memory",
		"%x = udiv i32 %n, 0":                                                       "division by the constant zero",
		"%c = trunc i32 %n to i1\nbr i1 %c, label %x, label %y\n" +
			"x:\nbr label %y\ny:\nbr i1 %c, label %x, label %z\nz:": "more than one entry",
		"store i32 1, ptr null": "no null pointer",
		"%x = call float @llvm.log2.f32(float 0x7FF0000000000000)":          "Log of an infinite constant",
		"call void @res.store.rawbuffer.i64($RW %out, i32 0, i32 0, i64 1)": "it needs shader model 6.3",
		"call void @res.store.rawbuffer.i16($RW %out, i32 0, i32 0, i16 1)": "16-bit data in A (u0) needs",
	} {
		wantError(t, source{target: "6.2-compute", body: out + body}.String(), backEnd, want)
	}
}

// Whatever types and constants a call has, the back end alone must answer without a fault of its own.
func TestMalformedCalls(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	types := []string{"i32", "i32", "i32", "i8", "i1", "float", "double", "<2 x float>",
		"<5 x i32>", "{ i32, i1 }", "{}", "[0 x i32]", "ptr", "$RW", "$CB", "$TYPED"}
	names := strings.Fields(`resource.load.rawbuffer resource.store.rawbuffer resource.load.typedbuffer resource.store.typedbuffer
		resource.load.cbufferrow.4 resource.atomic.binop resource.atomic.compare.exchange resource.getdimensions.x resource.updatecounter
		resource.nonuniformindex resource.handlefrombinding load.input store.output wave.ballot wave.reduce.sum
		splitdouble asdouble discard thread.id`)
	values := map[string]string{"$RW": "%out", "$CB": "%cb", "$TYPED": "%typed", "i32": "0", "i8": "1"}
	for range 4000 {
		var arguments []string
		for range r.IntN(7) {
			t := types[r.IntN(len(types))]
			if len(arguments) == 0 && r.IntN(2) == 0 {
				t = types[len(types)-1-r.IntN(3)]
			} else if r.IntN(2) == 0 {
				t = "i32"
			}
			arguments = append(arguments, t+" "+cmp.Or(values[t], "poison"))
		}
		call := fmt.Sprintf("@llvm.dx.%s.i7(%s)", names[r.IntN(len(names))], strings.Join(arguments, ", "))
		if result := types[r.IntN(len(types))]; r.IntN(3) > 0 {
			call = fmt.Sprintf("%%r = call %s %s\nstore volatile %[1]s %%r, ptr null", result, call)
		} else {
			call = "call void " + call
		}
		input := source{target: []string{"6.0-pixel", "6.6-compute"}[r.IntN(2)], body: everyAccess + call}.String()
		_, err := passes.Lower(t.Context(), []byte(input), passes.Options{
			Passes: []string{"print-dx-shader-flags", "dxil-post-optimization-validation", "dxil-translate-metadata", "dxil-op-lower"},
		})
		if err != nil && strings.Contains(err.Error(), "internal error") {
			t.Fatalf("%s: %v", call, err)
		}
	}
}
