package exec_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/testkit"
)

// operands writes random constants, of which many lie at the ends of their range.
type operands struct{ *rand.Rand }

func (o operands) integer(width int) string {
	if o.IntN(2) == 0 {
		return fmt.Sprint(o.IntN(7) - 3)
	}
	digits := fmt.Sprintf("%016x%016x%016x", o.Uint64(), o.Uint64(), o.Uint64())
	return "u0x" + digits[:(width+3)/4]
}

func (o operands) float(t string) string {
	switch x := (o.Float64() - 0.5) * float64(int(1)<<o.IntN(12)); t {
	case "half":
		return fmt.Sprintf("0xH%04X", o.IntN(0x7C00)|o.IntN(2)<<15)
	case "float":
		return fmt.Sprintf("%.60f", float32(x))
	default:
		return fmt.Sprintf("%.80f", x)
	}
}

// expression returns an instruction on constants, and its type.
func (o operands) expression() (text, result string) {
	pick := func(words string) string {
		list := strings.Fields(words)
		return list[o.IntN(len(list))]
	}
	width := []int{3, 8, 16, 24, 32, 33, 64}[o.IntN(7)]
	kind := o.IntN(11)
	if kind < 4 && o.IntN(3) == 0 {
		width = []int{65, 96, 128, 192}[o.IntN(4)]
	}
	i, f := fmt.Sprint("i", width), pick("half float double")
	a, b, x, y := o.integer(width), o.integer(width), o.float(f), o.float(f)
	switch kind {
	case 0:
		return fmt.Sprintf("%s %s %s, %s", pick("add sub mul and or xor"), i, a, b), i
	case 1:
		return fmt.Sprintf("%s %s %s, %d", pick("shl lshr ashr"), i, a, o.IntN(width)), i
	case 2:
		return fmt.Sprintf("icmp %s %s %s, %s", pick("eq ne ult ule ugt uge slt sle sgt sge"), i, a, b), "i1"
	case 3:
		return fmt.Sprintf("%s %s %s to i256", pick("sext zext"), i, a), "i256"
	case 4:
		return fmt.Sprintf("%s %s %s, %s", pick("udiv sdiv urem srem"), i, a, pick("3 -3 2")), i
	case 5:
		return fmt.Sprintf("call %s @llvm.%s.%[1]s(%[1]s %[3]s, %[1]s %[4]s)", i, pick("smax umin uadd.sat usub.sat sadd.sat ssub.sat"), a, b), i
	case 6:
		return fmt.Sprintf("call %s @llvm.%s.%[1]s(%[1]s %[3]s, %[1]s %[4]s, %[1]s %[5]s)", i, pick("fshl fshr"), a, b, o.integer(width)), i
	case 7:
		return fmt.Sprintf("call { %s, i1 } @llvm.%s.with.overflow.%[1]s(%[1]s %[3]s, %[1]s %[4]s)", i, pick("sadd uadd ssub usub smul umul"), a, b), "{ " + i + ", i1 }"
	case 8:
		return fmt.Sprintf("%s %s %s, %s", pick("fadd fsub fmul fdiv frem"), f, x, y), f
	case 9:
		return fmt.Sprintf("%s %s %s to %s", pick("sitofp uitofp"), i, a, f), f
	}
	return fmt.Sprintf("call %s @llvm.fma(%[1]s %s, %[1]s %[3]s, %[1]s %[4]s)", f, x, y, o.float(f)), f
}

// TestArithmeticAgreesWithLLVM compares each result with the constant that opt folds it to.
func TestArithmeticAgreesWithLLVM(t *testing.T) {
	const count, slotSize = 2000, 32
	o := operands{rand.New(rand.NewPCG(7, 7))}
	var body strings.Builder
	texts := make([]string, count)
	for n := range texts {
		text, result := o.expression()
		texts[n] = text
		fmt.Fprintf(&body, "  %%v%d = %s\n  %%p%[1]d = getelementptr i8, ptr %%out, i32 %[3]d\n  store %[4]s %%v%[1]d, ptr %%p%[1]d\n", n, text, n*slotSize, result)
	}
	optimize := func(pipeline string) []byte {
		return testkit.Run(t, []byte("define void @f(ptr %out) {\n"+body.String()+"  ret void\n}\n"), "opt-22", "-S", "-passes="+pipeline)
	}
	folded := optimize("instsimplify")
	if regexp.MustCompile(`%v\d+ = `).Match(folded) {
		t.Fatal("opt did not fold everything")
	}
	job := marshal(t, object{"localSize": []int{1}, "arguments": []string{"out"}, "resources": []object{{"name": "out", "count": count * slotSize / 4}}})
	got, want := run(t, optimize("verify"), job).Buffers["out"][0], run(t, folded, job).Buffers["out"][0]
	for n, text := range texts {
		if g, w := got[2*n*slotSize:][:2*slotSize], want[2*n*slotSize:][:2*slotSize]; g != w {
			t.Errorf("%s gives %s, want %s", text, g, w)
		}
	}
}
