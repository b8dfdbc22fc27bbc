package generic_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/testkit"
	"github.com/gpulower/gpulower/passes"
)

func lower(t *testing.T, source, pipeline string) string {
	t.Helper()
	result, err := passes.Lower(t.Context(), []byte(source), passes.Options{Passes: strings.Split(pipeline, ","), VerifyEach: true})
	if err != nil {
		t.Fatal(err)
	}
	return result.IR
}

// program is a list of cases for lli. Each is a function of one i32 that hands its results to @put.
type program struct {
	text  strings.Builder
	names []string
	next  int
}

func (p *program) line(format string, args ...any) { fmt.Fprintf(&p.text, format+"\n", args...) }

// value adds an instruction and returns its name.
func (p *program) value(format string, args ...any) string {
	p.next++
	p.line("  %%v%d = %s", p.next, fmt.Sprintf(format, args...))
	return fmt.Sprintf("%%v%d", p.next)
}

func (p *program) begin(name string) {
	p.line("define void @case%d(i32 %%round) {\nentry:", len(p.names))
	p.names = append(p.names, name)
}

func (p *program) end() { p.line("  ret void\n}") }

// put reports an integer, 32 bits at a time.
func (p *program) put(width int, v string) {
	for at := 0; at < width; at += 32 {
		p.line("  call void @put(i32 %s)", p.resize(p.value("lshr i%d %s, %d", width, v, at), width, 32))
	}
}

func (p *program) resize(v string, from, to int) string {
	switch {
	case from < to:
		return p.value("zext i%d %s to i%d", from, v, to)
	case from > to:
		return p.value("trunc i%d %s to i%d", from, v, to)
	}
	return v
}

// input makes an integer from the words that @word gives for this round.
func (p *program) input(width, salt int) string {
	sum := "0"
	for at := 0; at < width; at += 32 {
		word := p.resize(p.value("call i32 @word(i32 %%round, i32 %d)", salt*8+at/32), 32, width)
		sum = p.value("or i%d %s, %s", width, sum, p.value("shl i%d %s, %d", width, word, at))
	}
	return sum
}

// harness is linked in after the passes have run. Half of @word's results are edge values.
const harness = `
@hash = global i32 0
@format = constant [4 x i8] c"%x\0A\00"
@edges = constant [16 x i32] [i32 0, i32 0, i32 0, i32 1, i32 2, i32 3, i32 -1, i32 -1, i32 -2, i32 127, i32 128,
  i32 32768, i32 2147483647, i32 -2147483648, i32 2139095040, i32 1056964607]
declare i32 @printf(ptr, ...)
define void @put(i32 %v) {
  %old = load i32, ptr @hash
  %mixed = call i32 @mix(i32 %old, i32 %v)
  store i32 %mixed, ptr @hash
  ret void
}
define i32 @mix(i32 %a, i32 %b) {
  %1 = mul i32 %a, 741103597
  %2 = add i32 %1, %b
  %3 = lshr i32 %2, 15
  %4 = xor i32 %2, %3
  %5 = mul i32 %4, 1597334677
  %6 = lshr i32 %5, 13
  %7 = xor i32 %5, %6
  ret i32 %7
}
define i32 @word(i32 %round, i32 %salt) {
  %random = call i32 @mix(i32 %round, i32 %salt)
  %choice = call i32 @mix(i32 %random, i32 1)
  %index = and i32 %choice, 15
  %at = getelementptr i32, ptr @edges, i32 %index
  %edge = load i32, ptr %at
  %plain = icmp slt i32 %choice, 0
  %word = select i1 %plain, i32 %random, i32 %edge
  ret i32 %word
}
define void @try(ptr %case) {
entry:
  store i32 1, ptr @hash
  br label %loop
loop:
  %round = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void %case(i32 %round)
  %next = add i32 %round, 1
  %more = icmp ult i32 %next, 1000
  br i1 %more, label %loop, label %done
done:
  %hash = load i32, ptr @hash
  call i32 (ptr, ...) @printf(ptr @format, i32 %hash)
  ret void
}
define double @dx.asdouble.i32(i32 %low, i32 %high) {
  %1 = insertelement <2 x i32> poison, i32 %low, i32 0
  %2 = insertelement <2 x i32> %1, i32 %high, i32 1
  %3 = bitcast <2 x i32> %2 to double
  ret double %3
}
define { i32, i32 } @dx.splitdouble.i32(double %x) {
  %slot = alloca double
  store double %x, ptr %slot
  %halves = load { i32, i32 }, ptr %slot
  ret { i32, i32 } %halves
}
define i32 @dx.firstbituhigh.i32(i32 %x) {
  %count = call i32 @llvm.ctlz.i32(i32 %x, i1 false)
  %zero = icmp eq i32 %x, 0
  %result = select i1 %zero, i32 -1, i32 %count
  ret i32 %result
}
define i32 @dx.firstbitlow.i32(i32 %x) {
  %reversed = call i32 @llvm.bitreverse.i32(i32 %x)
  %result = call i32 @dx.firstbituhigh.i32(i32 %reversed)
  ret i32 %result
}
`

var linked = regexp.MustCompile(`(?m)^declare .*@(put|word|dx\.[\w.]+)\(.*$`)

func (p *program) execute(t *testing.T, module string) []string {
	t.Helper()
	module = strings.NewReplacer("@llvm.dx.", "@dx.", "@llvm.spv.", "@dx.").Replace(module)
	text := linked.ReplaceAllString(module, "") + harness + "define i32 @main() {\n"
	for i := range p.names {
		text += fmt.Sprintf("  call void @try(ptr @case%d)\n", i)
	}
	return strings.Fields(string(testkit.Run(t, []byte(text+"  ret i32 0\n}\n"), "lli-22", "-O0")))
}

// compare has lli run the program before and after each pipeline, whose output must not match its pattern.
func (p *program) compare(t *testing.T, pipelines map[string]string) {
	t.Helper()
	source := p.text.String() + "declare void @put(i32)\ndeclare i32 @word(i32, i32)\n"
	// Intrinsics get their declarations from opt.
	source = string(testkit.Run(t, []byte(source), "opt-22", "-S"))
	want := p.execute(t, string(testkit.Run(t, []byte(source), "opt-22", "-S", "-passes=lower-matrix-intrinsics")))
	for pipeline, gone := range pipelines {
		lowered := lower(t, source, pipeline)
		left := regexp.MustCompile("(?m)^  .*(" + gone + ").*").FindString(lowered)
		if left != "" {
			t.Errorf("%s leaves %s", pipeline, left)
		}
		for i, got := range p.execute(t, lowered) {
			if got != want[i] {
				t.Errorf("%s changes the results of @case%d, %s", pipeline, i, p.names[i])
			}
		}
	}
}
