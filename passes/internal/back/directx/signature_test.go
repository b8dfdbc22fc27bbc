package directx_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/passes"
)

// transfers reads inputs and writes outputs of the given types, as clang does. An
// output is the first input of its type, or else zero.
func transfers(inputs, outputs []string) string {
	var body strings.Builder
	for i, t := range inputs {
		fmt.Fprintf(&body, "  %%in.%d = call %s @llvm.dx.load.input.i%[1]d(i32 4, i32 0, i32 0, i8 0, i32 poison)\n", i, t)
	}
	for i, t := range outputs {
		value := "zeroinitializer"
		if at := slices.Index(inputs, t); at >= 0 {
			value = "%in." + strconv.Itoa(at)
		}
		fmt.Fprintf(&body, "  call void @llvm.dx.store.output.i%d(i32 4, i32 0, i32 0, i8 0, i32 poison, %s %s)\n", i, t, value)
	}
	return body.String()
}

// field is one input or output, in HLSL's terms.
type field struct {
	mode, base, semantic string
	lanes, columns, rows int
}

func (f field) hlslType() string {
	if f.columns > 0 {
		return fmt.Sprintf("%s%dx%d", f.base, f.lanes, f.columns)
	}
	return strings.TrimSuffix(f.base+strconv.Itoa(f.lanes), "1")
}

func (f field) irType() string {
	t := map[string]string{"float": "float", "half": "half", "int": "i32", "uint": "i32", "uint16_t": "i16"}[f.base]
	if f.columns > 0 {
		return fmt.Sprintf("[%d x %s]", f.lanes*f.columns, t)
	}
	if f.lanes > 1 {
		t = fmt.Sprintf("<%d x %s>", f.lanes, t)
	}
	if f.rows > 0 {
		t = fmt.Sprintf("[%d x %s]", f.rows, t)
	}
	return t
}

func (f field) member(name string) string {
	if f.rows > 0 {
		name += fmt.Sprintf("[%d]", f.rows)
	}
	return fmt.Sprintf("%s %s %s : %s; ", f.mode, f.hlslType(), name, f.semantic)
}

// randomFields mixes values of the user's with some of the given system values.
func randomFields(r *rand.Rand, count int, system ...field) (fields []field) {
	for i := range count {
		f := field{base: []string{"float", "float", "half", "int", "uint", "uint16_t"}[r.IntN(6)], lanes: 1 + r.IntN(4)}
		f.semantic = []string{"UV", "Color"}[r.IntN(2)] + strconv.Itoa(4*i)
		if f.base == "float" {
			f.mode = []string{"", "", "", "nointerpolation", "centroid", "noperspective", "noperspective centroid", "sample"}[r.IntN(8)]
		}
		shape := r.IntN(6)
		if shape == 0 {
			f.rows = 1 + r.IntN(3)
		} else if shape == 1 && f.base == "float" {
			f.columns = 1 + r.IntN(3)
		}
		fields = append(fields, f)
	}
	for _, f := range system {
		if r.IntN(2) == 0 {
			fields = slices.Insert(fields, r.IntN(len(fields)+1), f)
		}
	}
	return fields
}

func randomSignature(r *rand.Rand, stage string) (inputs, outputs []field) {
	number := func(semantic string) field { return field{base: "uint", lanes: 1, semantic: semantic} }
	floats := func(semantic string, lanes int) field { return field{base: "float", lanes: lanes, semantic: semantic} }
	between := []field{
		{mode: "centroid", base: "float", lanes: 4, semantic: "SV_Position"},
		floats("SV_ClipDistance0", 1+r.IntN(3)), floats("SV_ClipDistance1", 1), floats("SV_CullDistance", 1+r.IntN(2)),
		number("SV_RenderTargetArrayIndex"), number("SV_ViewportArrayIndex"), number("SV_ShadingRate"),
	}
	if stage == "vertex" {
		return randomFields(r, r.IntN(5), number("SV_VertexID"), number("SV_InstanceID")), randomFields(r, 1+r.IntN(6), between...)
	}
	in := randomFields(r, 1+r.IntN(6), append(between, number("SV_PrimitiveID"), number("SV_IsFrontFace"), number("SV_SampleIndex"))...)
	depth := floats([]string{"SV_Depth", "SV_DepthLessEqual", "SV_DepthGreaterEqual"}[r.IntN(3)], 1)
	out := randomFields(r, 0, floats("SV_Target3", 2), depth, number("SV_Coverage"), number("SV_StencilRef"), number("SV_Target1"))
	return in, append(out, floats("SV_Target", 4))
}

func TestRandomSignaturesAgreeWithDXC(t *testing.T) {
	for seed := range uint64(30) {
		stage := []string{"vertex", "pixel"}[seed%2]
		inputs, outputs := randomSignature(rand.New(rand.NewPCG(seed, 0)), stage)
		var signature passes.Signature
		var inTypes, outTypes []string
		var in, out, copies string
		for i, f := range inputs {
			signature.Inputs, inTypes = append(signature.Inputs, f.mode+" "+f.hlslType()+" "+f.semantic), append(inTypes, f.irType())
			in += f.member("f" + strconv.Itoa(i))
		}
		for i, f := range outputs {
			signature.Outputs, outTypes = append(signature.Outputs, f.mode+":"+f.hlslType()+":"+f.semantic), append(outTypes, f.irType())
			out += f.member("f" + strconv.Itoa(i))
			// A matrix and an array can share an IR type, but not an assignment.
			if at := slices.Index(inTypes, f.irType()); at >= 0 && f.columns+inputs[at].columns == 0 {
				copies += fmt.Sprintf("o.f%d = i.f%d; ", i, at)
			} else if at >= 0 {
				outTypes = nil
				break
			}
		}
		if outTypes == nil {
			continue
		}
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
			input := source{target: "6.5-" + stage, top: native16, body: transfers(inTypes, outTypes)}
			ours := compile(t, input.String(), &signature).Binary
			hlsl := fmt.Sprintf("struct I { %s}; struct O { %s}; O main(I i) { O o = (O)0; %sreturn o; }", in, out, copies)
			for what, how := range differences(ours, compileHLSL(t, hlsl, "-T", stage[:1]+"s_6_5", "-enable-16bit-types")) {
				t.Error(hlsl, what, how)
			}
		})
	}
}

// The validator demands its own order of the records that share a register and a name.
func TestLongSignatures(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 12 {
		types := make([]string, 17+r.IntN(24))
		for i := range types {
			types[i] = []string{"float", "<2 x float>", "i32", "[2 x float]"}[r.IntN(4)]
		}
		compile(t, source{target: "6.0-vertex", body: transfers(nil, types)}.String(), guess)
	}
}

func TestDependenciesAgreeWithDXC(t *testing.T) {
	ours := compile(t, source{target: "6.0-pixel", body: `
  %table = alloca [2 x float]
  %in = call <4 x float> @llvm.dx.load.input.v4f32(i32 4, i32 0, i32 0, i8 0, i32 poison)
  %x = extractelement <4 x float> %in, i32 0
  %y = extractelement <4 x float> %in, i32 1
  %z = extractelement <4 x float> %in, i32 2
  %w = extractelement <4 x float> %in, i32 3
  %second = getelementptr [2 x float], ptr %table, i32 0, i32 1
  store float %z, ptr %table
  store float 1.0, ptr %second
  %index = fptoui float %w to i32
  %slot = getelementptr [2 x float], ptr %table, i32 0, i32 %index
  %picked = load float, ptr %slot
  br label %loop
loop:
  %sum = phi float [ 1.0, %entry ], [ %next, %loop ]
  %count = phi float [ 0.0, %entry ], [ %more, %loop ]
  %next = fadd float %sum, %y
  %more = fadd float %count, 1.0
  %again = fcmp olt float %more, %x
  br i1 %again, label %loop, label %done
done:
  %o0 = insertelement <3 x float> zeroinitializer, float %next, i32 0
  %o1 = insertelement <3 x float> %o0, float %picked, i32 1
  call void @llvm.dx.store.output.v3f32(i32 4, i32 0, i32 0, i8 0, i32 poison, <3 x float> %o1)`}.String(),
		&passes.Signature{Inputs: []string{"A"}, Outputs: []string{"SV_Target"}}).Binary
	if psv := partOf(ours, "PSV0"); !bytes.HasSuffix(psv, dxil.AppendWords(nil, 1, 1, 2, 2)) {
		t.Errorf("x and y should reach the first output, and z and w the second: %x", psv)
	}
	for what, how := range differences(ours, compileHLSL(t, `float3 main(float4 a : A) : SV_Target {
		float table[2] = {a.z, 1}, sum = 1, count = 0;
		do { sum += a.y; } while (++count < a.x);
		return float3(sum, table[(uint)a.w], 0); }`, "-T", "ps_6_0")) {
		t.Error(what, how)
	}
}

func TestGuessedSemantics(t *testing.T) {
	body := transfers([]string{"[2 x float]", "<4 x float>"}, []string{"i32", "<4 x float>", "<4 x float>"})
	for _, test := range [][3]string{
		{"vertex", body, "TEXCOORD0, TEXCOORD2;|TEXCOORD0, SV_Position, TEXCOORD1;"},
		{"pixel", body, "TEXCOORD0, SV_Position;|SV_Target0, SV_Target1, SV_Target2;"},
		{"vertex", strings.NewReplacer("in.0", "WEIGHT3", "in.1", "POSITION0").Replace(body), "WEIGHT3, POSITION0;"},
	} {
		result := compile(t, source{target: "6.0-" + test[0], body: test[1]}.String(), guess)
		wantContains(t, fmt.Sprint(result.Diagnostics), strings.Split(test[2], "|")...)
	}
}

func TestSemanticsInDoubtAreRefused(t *testing.T) {
	position := &passes.Signature{Outputs: []string{"SV_Position"}}
	for _, test := range []struct {
		stage, name, input string
		signature          *passes.Signature
		want               string
	}{
		{"vertex", "POSITION0", "<2 x float>", nil, "the semantics of the vertex outputs"},
		{"pixel", "COLOR0", "<2 x float>", &passes.Signature{}, "the semantics of the pixel outputs"},
		{"vertex", "in.0", "<2 x float>", position, "the semantics of the vertex inputs"},
		{"vertex", "BONE0", "<2 x i32>", position, "the sign of BONE0"},
		{"vertex", "WORLD0", "[4 x float]", position, "the shape of WORLD0"},
	} {
		body := strings.ReplaceAll(transfers([]string{test.input}, []string{"<4 x float>"}), "in.0", test.name)
		input := source{target: "6.0-" + test.stage, body: body}.String()
		for _, emit := range []string{"ll", "dxil", "spirv", "wgsl"} {
			wantError(t, input, passes.Options{Emit: emit, Signature: test.signature}, test.want)
		}
		wantError(t, input, passes.Options{Signature: test.signature}, "-signature=guess")
	}
}

func TestNamedInputsNeedNoSignature(t *testing.T) {
	body := transfers([]string{"<3 x float>", "i32"}, []string{"<4 x float>", "<4 x float>"})
	body = strings.NewReplacer("in.0", "NORMAL2", "in.1", "SV_VertexID0").Replace(body)
	result := compile(t, source{target: "6.0-vertex", body: body}.String(), &passes.Signature{Outputs: []string{"COLOR", "SV_Position"}})
	var got []string
	for _, v := range slices.Concat(result.Entries[0].Inputs, result.Entries[0].Outputs) {
		got = append(got, v.Semantic)
	}
	want := []string{"NORMAL2", "SV_VertexID0", "COLOR0", "SV_Position0"}
	if !slices.Equal(got, want) || len(result.Diagnostics) > 0 {
		t.Errorf("got %v and %v, want %v", got, result.Diagnostics, want)
	}
}

func TestNumberedElements(t *testing.T) {
	input := source{target: "6.0-pixel", attributes: `"hlsl.numthreads"="1,1,1"`, body: `
  %b = call float @llvm.dx.load.input.f32(i32 4, i32 1, i32 2, i8 1, i32 poison)
  %a = call float @llvm.dx.load.input.f32(i32 4, i32 0, i32 0, i8 0, i32 poison)
  call void @llvm.dx.store.output.f32(i32 4, i32 0, i32 0, i8 1, i32 poison, float %b)
  call void @llvm.dx.store.output.f32(i32 4, i32 0, i32 0, i8 0, i32 poison, float %a)`}.String()
	text := lower(t, input, passes.Options{Signature: guess}).IR
	wantContains(t, text, "%b = call float @dx.op.loadInput.f32(i32 4, i32 1, i32 2, i8 1,", "i8 1, float %b)")
	compile(t, input, guess)
}

func TestBadSemantics(t *testing.T) {
	for _, test := range [][3]string{
		{"float", "A,B", "has 2 pixel inputs, but the shader has 1"},
		{"float", "SV_Positio", "SV_Position"},
		{"float", "SV_Position", "must be a float4"},
		{"float", "SV_Target", "cannot be a pixel input"},
		{"float", "2D", "a semantic is an identifier"},
		{"float", " ", "has no semantic"},
		{"float", "uint A", "holds float, not uint"},
		{"float", "float3 A", "has 1 lanes, not 3"},
		{"float", "centriod A", "centroid"},
		{"float", "flat float A", `"flat" is not an interpolation mode`},
		{"i32", "linear A", "cannot be interpolated"},
		{"i32", "SV_PrimitiveID1", "takes no index"},
		{"i32", "SV_ShadingRate", "needs shader model 6.4, not 6.0"},
		{"double", "A", "cannot hold double"},
		{"ptr", "A", "out or inout parameter"},
		{"{ float }", "A", "rows of up to four numbers"},
		{"[5 x float]", "float2x2 A", "do not make a float2x2"},
		{"[33 x float]", "A", "no room for the pixel input A0"},
		{"[3 x float]", "SV_ClipDistance", "no room"},
		{"[2 x float],float", "A,a1", "A0 and a1 have the same meaning"},
	} {
		input := source{target: "6.0-pixel", body: transfers(strings.Split(test[0], ","), nil)}.String()
		wantError(t, input, passes.Options{Signature: &passes.Signature{Inputs: strings.Split(test[1], ",")}}, test[2])
	}
}
