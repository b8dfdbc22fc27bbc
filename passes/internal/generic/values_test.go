package generic_test

import (
	"fmt"
	"strings"
	"testing"
)

// integerCases are computed on T. $a, $b and $c are inputs, $s is a valid shift and $d a valid divisor.
var integerCases = []string{
	"add T $a, $b", "sub T $a, $b", "mul T $a, $b", "xor T $a, $b", "shl T $a, $s", "lshr T $a, $s", "ashr T $a, $s",
	"shl T $a, 1", "ashr T $a, 1", "freeze T $a", "udiv T $a, $d", "sdiv T $a, $d", "srem T $a, $d",
	"icmp slt T $a, $b", "icmp uge T $a, $b", "icmp ne T $a, $b", "icmp sle T $a, $b", "sext T $a to i160", "sitofp T $a to float",
	"call T @llvm.abs(T $a, i1 false)", "call T @llvm.ctpop(T $a)", "call T @llvm.bitreverse(T $a)",
	"call T @llvm.ctlz(T $a, i1 false)", "call T @llvm.cttz(T $a, i1 false)",
	"call T @llvm.smin(T $a, T $b)", "call T @llvm.umax(T $a, T $b)",
	"call T @llvm.uadd.sat(T $a, T $b)", "call T @llvm.usub.sat(T $a, T $b)",
	"call T @llvm.sadd.sat(T $a, T $b)", "call T @llvm.ssub.sat(T $a, T $b)",
	"call T @llvm.ushl.sat(T $a, T $s)", "call T @llvm.sshl.sat(T $a, T $s)",
	"call T @llvm.fshl(T $a, T $b, T $c)", "call T @llvm.fshr(T $a, T $b, T $c)",
	"call T @llvm.fshr(T $a, T $b, T 1)", "call i2 @llvm.scmp(T $a, T $b)", "call i8 @llvm.ucmp(T $a, T $b)", "call T @llvm.bswap(T $a)",
	"call { T, i1 } @llvm.umul.with.overflow(T $a, T $b)", "call { T, i1 } @llvm.smul.with.overflow(T $a, T $b)",
	"call { T, i1 } @llvm.ssub.with.overflow(T $a, T $b)",
}

func (p *program) integerCase(text string, width int) {
	t := fmt.Sprint("i", width)
	p.begin(strings.ReplaceAll(text, "T", t))
	a, b, c := p.input(width, 0), p.input(width, 1), p.input(width, 2)
	shift := p.resize(p.value("urem i32 %s, %d", p.input(32, 3), width), 32, width)
	divisor := p.value("or %s %s, 1", t, p.value("lshr %s %s, 1", t, b))
	result := p.value("%s", strings.NewReplacer("T", t, "$a", a, "$b", b, "$c", c, "$s", shift, "$d", divisor).Replace(text))
	switch {
	case strings.Contains(text, "overflow"):
		p.put(width, p.value("extractvalue { %s, i1 } %s, 0", t, result))
		p.put(1, p.value("extractvalue { %s, i1 } %s, 1", t, result))
	case strings.HasSuffix(text, "float"):
		p.put(32, p.value("bitcast float %s to i32", result))
	default:
		for part, bits := range map[string]int{"icmp": 1, "i2 @": 2, "i8 @": 8, "i160": 160} {
			if strings.Contains(text, part) {
				width = bits
			}
		}
		p.put(width, result)
	}
	p.end()
}

func TestIntegersOfEveryWidth(t *testing.T) {
	var p program
	for _, width := range []int{3, 8, 16, 32, 33, 64, 65, 128} {
		for _, text := range integerCases {
			needsRegister := strings.Contains(text, "$d") || strings.Contains(text, "float") || width == 65 && strings.Contains(text, "fsh")
			if (width <= 64 || !needsRegister) && (width%16 == 0 || !strings.Contains(text, "bswap")) {
				p.integerCase(text, width)
			}
		}
	}
	p.compare(t, map[string]string{
		"expand-intrinsics,legalize-integers<narrow>,instsimplify,dce": `\bi(2|3|8|16|33|65|128)\b|\.sat|overflow|fsh|bswap`,
	})
}

func TestI64IsDroppedWhereOnlyArithmeticHasIt(t *testing.T) {
	var p program
	for _, text := range integerCases {
		if !strings.Contains(text, "$d") && !strings.Contains(text, "float") {
			p.integerCase(text, 64)
		}
	}
	p.compare(t, map[string]string{
		"expand-intrinsics,legalize-integers<narrow>": `i64`,
		"expand-intrinsics,dxil-legalize":             `i64|freeze|llvm.ctlz`,
	})
}

func TestFloatExpansions(t *testing.T) {
	cases := []string{
		"T @llvm.copysign(T $a, T $b)", "T @llvm.round(T $a)", "T @llvm.rint(T $a)",
		"T @llvm.minimum(T $a, T $b)", "T @llvm.maximum(T $a, T $b)",
		"T @llvm.ldexp(T $a, i32 $n)", "T @llvm.powi(T $a, i32 $k)", "T @llvm.powi(T $a, i32 -3)",
		"i32 @llvm.fptosi.sat(T $a)", "i32 @llvm.fptoui.sat(T $a)", "{ T, T } @llvm.modf(T $a)", "{ T, i32 } @llvm.frexp(T $a)",
	}
	for _, classes := range []int{0, 1, 2, 3, 4, 8, 16, 32, 64, 128, 256, 512, 0x204, 0x1F8, 0x108, 0x2AA, 0x155, 0x3FF} {
		cases = append(cases, fmt.Sprintf("i1 @llvm.is.fpclass(T $a, i32 %d)", classes))
	}
	var p program
	for _, width := range []int{32, 64} {
		float := map[int]string{32: "float", 64: "double"}[width]
		for _, text := range cases {
			p.begin(strings.ReplaceAll(text, "T", float))
			operand := func(salt int) string { return p.value("bitcast i%d %s to %s", width, p.input(width, salt), float) }
			small := func(bound int) string { return p.value("srem i32 %s, %d", p.input(32, 2), bound) }
			exponents := width*width/3 + width*width/64*width/4
			operands := strings.NewReplacer("T", float, "$a", operand(0), "$b", operand(1), "$n", small(exponents), "$k", small(9))
			result := p.value("call %s", operands.Replace(text))
			putFloat := func(v string) {
				v = p.value("select i1 %s, %s 42.0, %[2]s %s", p.value("fcmp uno %s %s, 0.0", float, v), float, v)
				p.put(width, p.value("bitcast %s %s to i%d", float, v, width))
			}
			returned, _, _ := strings.Cut(text, " @")
			switch returned {
			case "T":
				putFloat(result)
			case "i1":
				p.put(1, result)
			case "i32":
				p.put(32, result)
			case "{ T, T }":
				putFloat(p.value("extractvalue { %s, %[1]s } %s, 0", float, result))
			default:
				putFloat(p.value("extractvalue { %s, i32 } %s, 0", float, result))
				p.put(32, p.value("extractvalue { %s, i32 } %s, 1", float, result))
			}
			p.end()
		}
	}
	p.compare(t, map[string]string{
		"expand-intrinsics":                           `llvm\.(copysign|round\.|rint|m..imum|ldexp|powi|fpto|modf|frexp|is)`,
		"expand-intrinsics,legalize-integers<narrow>": `i64`,
	})
}

func TestVectors(t *testing.T) {
	cases := []string{
		"add T $a, $b", "shufflevector T $a, T $b, <4 x i32> <i32 7, i32 0, i32 5, i32 2>", "insertelement T $a, i8 9, i32 $i",
		"select <4 x i1> $m, T $a, T $b", "call T @llvm.sadd.sat(T $a, T $b)", "call T @llvm.fshl(T $a, T $b, T $b)",
		"call T @llvm.ctlz(T $a, i1 false)",
		"call T @llvm.matrix.multiply(T $a, T $b, i32 2, i32 2, i32 2)", "call T @llvm.matrix.transpose(T $a, i32 2, i32 2)",
		"bitcast T $a to <2 x i16>|<2 x i16>", "bitcast <4 x i1> $m to i4|i4", "extractelement T $a, i32 $i|i8",
	}
	for _, name := range []string{"add", "mul", "and", "or", "xor", "smax", "smin", "umax", "umin"} {
		cases = append(cases, "call i8 @llvm.vector.reduce."+name+"(T $a)|i8")
	}
	var p program
	for _, text := range cases {
		p.begin(text)
		a, b := p.value("bitcast i32 %s to <4 x i8>", p.input(32, 0)), p.value("bitcast i32 %s to <4 x i8>", p.input(32, 1))
		text, returned, _ := strings.Cut(text+"|<4 x i8>", "|")
		returned, _, _ = strings.Cut(returned, "|")
		result := p.value("%s", strings.NewReplacer("T", "<4 x i8>", "$a", a, "$b", b,
			"$i", p.value("and i32 %%round, 3"), "$m", p.value("icmp slt <4 x i8> %s, %s", a, b)).Replace(text))
		width := map[string]int{"i4": 4, "i8": 8, "<4 x i8>": 32, "<2 x i16>": 32}[returned]
		p.put(width, p.value("bitcast %s %s to i%d", returned, result, width))
		p.end()
	}
	p.compare(t, map[string]string{
		"expand-intrinsics,scalarizer":                `<\d`,
		"expand-intrinsics,legalize-integers<narrow>": `\bi(4|8|16)\b`,
	})
}
