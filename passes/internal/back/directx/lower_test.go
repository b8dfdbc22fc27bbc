package directx_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/llir/llvm/asm"
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/format/dxil/operand"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes"
)

// convert turns the value %from into %to, by way of i32.
func convert(name, from, value, to string) string {
	cast := func(result, from, value, to string) string {
		op := "bitcast"
		switch isFloat := func(t string) bool { return t[0] != 'i' }; {
		case isFloat(to):
			op = "uitofp"
		case isFloat(from):
			op = "fptoui"
		case from == "i64" || from == "i32" && (to == "i1" || to == "i16"):
			op = "trunc"
		case from != to:
			op = "zext"
		}
		return fmt.Sprintf("  %s = %s %s %s to %s\n", result, op, from, value, to)
	}
	return cast(name+".i", from, value, "i32") + cast(name, "i32", name+".i", to)
}

// exercise calls an intrinsic that becomes op, and stores a scalar of its result.
func exercise(op *dxil.Op, from dxil.Source, overload *ir.Type) string {
	m := ir.NewModule(nil)
	defer m.Release()
	spell := func(t dxil.Type) string {
		typ := t.In(m, overload)
		switch {
		case typ.Kind != ir.StructKind:
			return typ.String()
		case op.Code == dxil.WaveActiveBallot:
			return "<4 x i32>"
		}
		return m.StructOf(typ.Fields...).String()
	}
	body, result, name := out, spell(op.Result), from.Intrinsic.Name(true)
	var arguments []string
	for _, o := range op.Operands[:len(op.Operands)-len(from.Constants)] {
		for range o.Count {
			argument := "%x" + strconv.Itoa(len(arguments))
			body += convert(argument, "i32", "%n", spell(o.Type))
			if o.Name == operand.Axis {
				argument = "1"
			}
			arguments = append(arguments, spell(o.Type)+" "+argument)
		}
	}
	if op.Code == dxil.Countbits {
		result = overload.String()
	}
	call := fmt.Sprintf("call %s @%s(%s)\n", result, name, strings.Join(arguments, ", "))
	switch result[0] {
	case 'v':
		return body + call
	case '{':
		return body + "%r = " + call + "%y = extractvalue " + result + " %r, 0" + keep("%y")
	case '<':
		return body + "%r = " + call + "%y = extractelement " + result + " %r, i32 2" + keep("%y")
	}
	return body + "%r = " + call + convert("%y", result, "%r", "i32") + keep("%y")
}

// The validator knows each operation's name, type, attributes and flags.
func TestEveryOperationInEveryOverload(t *testing.T) {
	backEnd := passes.Options{Passes: []string{"dxil-translate-metadata", "dxil-op-lower"}}
	for code := range 256 {
		op := dxil.Lookup(dxil.Code(code))
		if op == nil {
			continue
		}
		overloads := op.OverloadTypes()
		if len(overloads) == 0 {
			overloads = []*ir.Type{ir.Void}
		}
		for _, from := range op.From {
			for _, overload := range overloads {
				t.Run(from.Intrinsic.Name(true)+"."+overload.String(), func(t *testing.T) {
					s := source{target: "6.6-compute", top: native16, body: exercise(op, from, overload)}
					if !op.Stages.Has(shader.Compute) || op.Code == dxil.IsHelperLane {
						s.target = "6.6-pixel"
					}
					wantContains(t, lower(t, s.String(), backEnd).IR, "@dx.op."+op.Class, fmt.Sprintf("(i32 %d", code))
					compile(t, s.String(), nil)
				})
			}
		}
	}
}

const everyAccess = out + `
  %any = call i32 @res.nonuniformindex(i32 %n)
  %next = add i32 %any, 1
  %ro = call $RO @bind.tdx.ro(i32 2, i32 5, i32 -1, i32 %next, ptr @b)
  %bytes = call $BYTES @bind.tdx.bytes(i32 0, i32 3, i32 4, i32 %n, ptr null)
  %typed = call $TYPED @bind.tdx.typed(i32 0, i32 1, i32 1, i32 0, ptr null)
  %cb = call $CB @bind.tdx.cb(i32 0, i32 2, i32 1, i32 0, ptr null)
  %one = call { i32, i1 } @res.load.rawbuffer.tdx.ro($RO %ro, i32 %n, i32 0)
  %x = extractvalue { i32, i1 } %one, 0
  %mapped = extractvalue { i32, i1 } %one, 1
  %row = call { i32, i32, i32, i32 } @res.load.cbufferrow.4.i32($CB %cb, i32 1)
  %y = extractvalue { i32, i32, i32, i32 } %row, 0
  %z = select i1 %mapped, i32 %x, i32 %y
  %pair = insertelement <2 x i32> poison, i32 %z, i32 0
  call void @res.store.rawbuffer.v2i32($BYTES %bytes, i32 8, i32 poison, <2 x i32> %pair)
  %size = call i32 @res.getdimensions.x($TYPED %typed)
  %slot = call i32 @res.updatecounter($RW %out, i8 -1)
  %old = call i32 @res.atomic.binop.i32($TYPED %typed, i32 %slot, i32 poison, i32 0, i32 %size)
  %was = call i32 @res.atomic.compare.exchange.i32($RW %out, i32 2, i32 0, i32 %old, i32 7)
  call void @res.store.typedbuffer.i32($TYPED %typed, i32 3, i32 %was)
`

func TestBuffersInEveryModel(t *testing.T) {
	for model := range 9 {
		input := source{target: fmt.Sprintf("6.%d-compute", model), body: everyAccess}.String()
		result := lower(t, input, passes.Options{})
		wantContains(t, result.IR, "i32 %was, i32 %was, i32 %was, i32 %was, i8 15)",
			"i32 8, i32 undef, i32 %z, i32 0, i32 undef, i32 undef, i8 3",
			"add i32 %next, 5", "i1 true)", "@dx.op.checkAccessFullyMapped.i32", "r/w+cnt", "t5,space2 unbounded")
		if strings.Count(result.IR, "i1 true)") != 1 {
			t.Errorf("6.%d: only one index is non-uniform", model)
		}
		if strings.Contains(result.IR, "rawBufferLoad") != (model >= 2) || strings.Contains(result.IR, "annotateHandle") != (model >= 6) {
			t.Errorf("6.%d has the operations of another model:\n%s", model, result.IR)
		}
		if _, err := asm.ParseString("", result.IR); err != nil {
			t.Errorf("llir/llvm: %v", err)
		}
		features := compile(t, input, nil).Features
		if !slices.Equal(features, []string{"TiledResources"}) {
			t.Errorf("6.%d needs %v", model, features)
		}
	}
}

func TestEveryValidatorVersion(t *testing.T) {
	for minor := range 10 {
		top := fmt.Sprintf("!dx.valver = !{!0}\n!0 = !{i32 1, i32 %d}", minor)
		t.Run(strconv.Itoa(minor), func(t *testing.T) {
			compile(t, source{target: "6.0-compute", top: top, body: everyAccess}.String(), nil)
			signature := &passes.Signature{Inputs: []string{"SV_Position", "UV0", "UV1"}, Outputs: []string{"SV_Target"}}
			body := transfers([]string{"<4 x float>", "float", "<2 x float>"}, []string{"<4 x float>"})
			compile(t, source{target: "6.0-pixel", top: top, body: body}.String(), signature)
		})
	}
}

func TestFeaturesAgreeWithDXC(t *testing.T) {
	const wide, doubles = `target("dx.TypedBuffer", i64, 1, 0, 0)`, `target("dx.RawBuffer", double, 1, 0)`
	for name, test := range map[string]struct {
		source
		hlsl string
	}{
		"typed atomic": {source{target: "6.6-compute", body: `
  %h = call ` + wide + ` @bind.tdx.wide(i32 0, i32 0, i32 1, i32 0, ptr @a)
  %old = call i64 @res.atomic.binop.i64(` + wide + ` %h, i32 0, i32 poison, i32 0, i64 1)`},
			`RWBuffer<uint64_t> A; [numthreads(4,1,1)] void main() { InterlockedAdd(A[0], (uint64_t)1); }`},
		"shared atomic": {source{target: "6.6-compute", top: "@s = internal addrspace(3) global i64 undef", body: out + `
  %old = atomicrmw add ptr addrspace(3) @s, i64 1 monotonic
  %low = trunc i64 %old to i32` + keep("%low")},
			`RWStructuredBuffer<uint> A; groupshared uint64_t s;
			[numthreads(4,1,1)] void main() { uint64_t old; InterlockedAdd(s, (uint64_t)1, old); A[1] = old; }`},
		"double division": {source{target: "6.7-compute", body: `
  %h = call ` + doubles + ` @bind.f64(i32 0, i32 0, i32 9, i32 2, ptr @a)
  %p = call ptr @res.getpointer(` + doubles + ` %h, i32 0)
  %x = load double, ptr %p
  %y = fdiv double 3.0, %x
  store double %y, ptr %p`},
			`RWStructuredBuffer<double> A[9]; [numthreads(4,1,1)] void main() { A[2][0] = 3.0 / A[2][0]; }`},
		"wave range": {source{target: "6.8-compute", attributes: `"hlsl.numthreads"="4,1,1" "hlsl.wavesize"="8,64,32"`,
			body: out + keep("%n")},
			`RWStructuredBuffer<uint> A; [WaveSize(8,64,32)] [numthreads(4,1,1)] void main() { A[1] = A[0]; }`},
		"one wave size": {source{target: "6.8-compute", attributes: `"hlsl.numthreads"="4,1,1" "hlsl.wavesize"="8,0,0"`},
			`[WaveSize(8)] [numthreads(4,1,1)] void main() {}`},
		"vertex UAV": {source{target: "6.0-vertex", body: out + keep("%n")}, `RWStructuredBuffer<uint> A; void main() { A[1] = A[0]; }`},
		"ordered view": {source{target: "6.6-pixel", body: strings.ReplaceAll(out+keep("%n"), "$RW", `target("dx.RawBuffer", i32, 1, 1)`)},
			`RasterizerOrderedStructuredBuffer<uint> A; void main() { A[1] = A[0]; }`},
	} {
		t.Run(name, func(t *testing.T) {
			ours := compile(t, test.String(), nil).Binary
			profile := test.target[4:5] + "s_6_" + test.target[2:3]
			for what, how := range differences(ours, compileHLSL(t, test.hlsl, "-T", profile)) {
				t.Error(what, how)
			}
		})
	}
}

func TestHintsAndOpenEnds(t *testing.T) {
	input := source{top: `
!0 = !{!"hlsl.controlflow.hint", i32 2}
!1 = distinct !{!1, !2, !3}
!2 = !{!"llvm.loop.mustprogress"}
!3 = !{!"llvm.loop.unroll.count", i32 4}
@kept = internal global i32 0
@llvm.used = appending global [1 x ptr] [ptr @kept]`, body: out + `
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %latch ]
  %odd = trunc i32 %i to i1
  br i1 %odd, label %then, label %latch, !hlsl.controlflow.hint !0
then:` + keep("undef") + `
  br label %latch
latch:
  %j = add i32 %i, 1
  switch i32 %j, label %loop [ i32 9, label %done
                               i32 10, label %never ], !llvm.loop !1
never:` + keep("1") + `
  unreachable
done:`}.String()
	text := lower(t, input, passes.Options{}).IR
	wantContains(t, text, `!"dx.controlflow.hints", i32 2}`, `!{!"llvm.loop.unroll.count", i32 4}`)
	if strings.Contains(text, "unreachable") || strings.Contains(text, "mustprogress") {
		t.Errorf("DXIL lacks some of:\n%s", text)
	}
	compile(t, input, nil)
}

func TestPrinters(t *testing.T) {
	input := source{target: "6.6-compute", attributes: `"hlsl.numthreads"="8,2,1" "hlsl.wavesize"="32,0,0"`, body: out + `
  %sum = call i32 @llvm.dx.wave.reduce.sum.i32(i32 %n)` + keep("%sum")}.String()
	for pass, want := range map[string]string{
		"print<dxil-metadata>": "; Shader Model Version : 6.6\n; DXIL Version : 1.6\n; Target Shader Stage : compute\n",
		"print-dx-shader-flags": "; Shader Flags Value: 0x00080010\n;\n" +
			"; Note: shader requires additional functionality:\n;       Wave level operations\n",
		"dxil-pretty-printer": "; A                                     UAV  struct         r/w      U0             u0         1\n",
		"dxil-globals":        `@dx.sfi0 = private constant [8 x i8] c"\00@\00\00\00\00\00\00", section "SFI0"`,
	} {
		wantContains(t, lower(t, input, passes.Options{Passes: []string{pass}}).IR, want)
	}
}

func TestLaterCallsKeepTheMetadata(t *testing.T) {
	lowered := lower(t, source{body: everyAccess}.String(), passes.Options{Passes: []string{"dxil-translate-metadata", "dxil-op-lower"}}).IR
	result := lower(t, lowered, passes.Options{Passes: []string{"dxil-prepare", "dxil-embed"}})
	wantContains(t, result.IR, "%dx.types.Handle = type { i8* }", `!"B", i32 2, i32 5, i32 -1`, `c"BC\C0\DE`)
	compile(t, lowered, nil)
	bare := lower(t, source{body: everyAccess}.String(), passes.Options{Passes: []string{"dxil-op-lower"}}).IR
	wantError(t, bare, passes.Options{Passes: []string{"dxil-globals"}}, "run dxil-translate-metadata before dxil-op-lower")
}

// Alone, the passes keep what is unused, as upstream's do.
func TestLoweringAlone(t *testing.T) {
	input := source{top: "@cb = global $CB poison", body: `
  %h = call $CB @bind.tdx.h(i32 1, i32 2, i32 1, i32 0, ptr @b)
  store $CB %h, ptr @cb
  %nan = call i1 @llvm.is.fpclass.f32(float 1.0, i32 3)`}.String()
	text := lower(t, input, passes.Options{Passes: []string{"dxil-translate-metadata", "dxil-op-lower"}}).IR
	wantContains(t, text, "%h = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 2, i32 0, i32 2, i1 false)",
		"%nan = call i1 @dx.op.isSpecialFloat.f32(i32 8, float", `!"B", i32 1, i32 2, i32 1, i32 20, null}`)
	if strings.Contains(text, "target(") || strings.Contains(text, "@b") {
		t.Errorf("a handle type or a name is left:\n%s", text)
	}
}
