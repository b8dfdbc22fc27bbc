package ir_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"unsafe"

	"github.com/gpulower/gpulower/internal/format/irtext"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/testkit"
	"github.com/gpulower/gpulower/internal/verify"
)

// A module's memory is mostly values, so their growth should be a decision.
func TestValueSize(t *testing.T) {
	if size := unsafe.Sizeof(ir.Value{}); size > 176 {
		t.Errorf("a Value has %d bytes", size)
	}
}

func TestReplacingKeepsUsesAndMetadata(t *testing.T) {
	m := irtext.Parse(`
@old = global i32 0
@new = global i32 1
@gone = global i32 2
define i32 @f() {
  %a = load i32, ptr @old
  %b = load i32, ptr getelementptr (i8, ptr @old, i32 4)
  %c = add i32 %a, %b
  ret i32 %c
}
!named = !{!0}
!0 = !{ptr @old, ptr @gone}`, nil)
	old, fresh := m.Lookup("old"), m.Lookup("new")
	old.ReplaceUses(fresh)
	old.AsGlobal().Erase()
	m.Lookup("gone").AsGlobal().Erase()
	m.ExpandConstantUsers(fresh)
	verify.Module(m)
	if users := fresh.Users(); len(users) != 2 || users[0].Name != "a" || !users[1].IsInstruction() {
		t.Errorf("@new has the users %v", users)
	}
	for _, want := range []string{"%1 = getelementptr i8, ptr @new, i32 4\n  %b = load i32, ptr %1", "!0 = !{ptr @new, null}"} {
		if got := irtext.Print(m, "", 0); !strings.Contains(got, want) {
			t.Errorf("no %q in\n%s", want, got)
		}
	}
}

func TestLoopMayEraseAhead(t *testing.T) {
	f := irtext.Parse("define void @f(i8 %x) {\n%a = add i8 %x, 1\n%b = add i8 %x, 2\n%c = add i8 %x, 3\nret void\n}", nil).Function("f")
	visited := ""
	for v := range f.Instructions() {
		visited += v.Name
		if v.Name == "a" {
			v.Next().Erase()
			v.Erase()
		}
	}
	if visited != "ac" || len(f.Params[0].Users()) != 1 {
		t.Errorf("visited %q", visited)
	}
}

func TestFloatRounding(t *testing.T) {
	for bits := range uint64(1 << 16) {
		if again := ir.EncodeFloat(ir.Half, ir.DecodeFloat(ir.Half, bits)); again != bits {
			t.Fatalf("half %#x came back as %#x", bits, again)
		}
	}
	for x, want := range map[float64]uint64{
		1: 0x3C00, 65519: 0x7BFF, 65520: 0x7C00, 0x1p-25: 0, 0x1.1p-25: 1, 1 + 0x1p-11: 0x3C00, 1 + 0x3p-11: 0x3C02,
	} {
		if got := ir.EncodeFloat(ir.Half, x); got != want {
			t.Errorf("%v is half %#x, not %#x", x, want, got)
		}
	}
	r := rand.New(rand.NewPCG(1, 2))
	for range 100_000 {
		x := math.Ldexp(r.NormFloat64(), r.IntN(320)-170)
		if got, want := ir.EncodeFloat(ir.Float, x), uint64(math.Float32bits(float32(x))); got != want {
			t.Fatalf("%v is float %#x, not %#x", x, want, got)
		}
	}
}

func TestLayoutAgreesWithLLVM(t *testing.T) {
	types := []string{
		"i1", "i24", "i64", "i128", "half", "<3 x float>", "<3 x i16>", "<5 x i1>", "ptr", "ptr addrspace(3)", "[3 x i24]",
		"{ i8, i64, i8 }", "<{ i8, <3 x float> }>", "{}", `<{ i32, target("dx.Padding", 12) }>`,
	}
	for _, layout := range []string{"", "e-p:32:32-i1:32-i64:64-v48:16:16-v96:32:32", "e-p3:16:16-a:64-f16:32"} {
		source := fmt.Sprintf("target datalayout = %q\n", layout)
		for i, name := range types {
			source += fmt.Sprintf(`define <2 x i32> @f%d() {
				%%second = getelementptr %[2]s, ptr null, i32 1
				%%padded = getelementptr { i8, %[2]s }, ptr null, i32 0, i32 1
				%%size = ptrtoint ptr %%second to i32
				%%align = ptrtoint ptr %%padded to i32
				%%half = insertelement <2 x i32> poison, i32 %%size, i32 0
				%%both = insertelement <2 x i32> %%half, i32 %%align, i32 1
				ret <2 x i32> %%both }`, i, name)
		}
		m := irtext.Parse(source, nil)
		folded := irtext.Parse(string(testkit.Run(t, []byte(source), "opt-22", "-S", "-passes=instcombine")), nil)
		for i, f := range m.Functions() {
			typ, want := f.Entry().First().ElemType, folded.Functions()[i].Entry().First().Operand(0)
			llvm := [2]int{int(folded.Member(want, 0).Bits), int(folded.Member(want, 1).Bits)}
			if ours := [2]int{m.Layout().Size(typ), m.Layout().Align(typ)}; ours != llvm {
				t.Errorf("%s in %q has size and alignment %v; LLVM has %v", typ, layout, ours, llvm)
			}
		}
	}
}

func TestIntrinsicNames(t *testing.T) {
	m := ir.NewModule(nil)
	handle := m.TargetType("dx.RawBuffer", []*ir.Type{m.VectorOf(ir.Float, 4)}, []int{1, 0})
	if got := ir.Mangle("llvm.dx.resource.getpointer", ir.Ptr, handle); got != "llvm.dx.resource.getpointer.p0.tdx.RawBuffer_v4f32_1_0t" {
		t.Error(got)
	}
	for name, want := range map[string]string{
		"llvm.dx.resource.load.cbufferrow.4.f32.f32": "llvm.dx.resource.load.cbufferrow.4",
		"llvm.dx.dot4add.i8packed":                   "llvm.dx.dot4add.i8packed",
		"llvm.memcpy.p0.p2.i32":                      "llvm.memcpy", "dx.op.unary.f16": "dx.op.unary", "main.i32": "",
	} {
		if got := m.NewFunction(name, m.FunctionOf(ir.Void, nil, false)).Intrinsic; got != want {
			t.Errorf("%s has the base %q", name, got)
		}
	}
}
