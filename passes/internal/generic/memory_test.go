package generic_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

type accessType struct {
	name string
	size int
}

var accessTypes = []accessType{
	{"i32", 4}, {"float", 4}, {"<2 x i32>", 8}, {"<3 x float>", 12}, {"double", 8}, {"i64", 8},
	{"i16", 2}, {"i8", 1}, {"<2 x i16>", 4}, {"i24", 3},
	{"<32 x i1>", 4},
}

// variableTypes all take 48 bytes.
var variableTypes = []string{
	"[12 x i32]", "[3 x <4 x float>]", "[48 x i8]", "[2 x { i8, double, i16, float }]", "{ [2 x [2 x i64]], <2 x float>, [4 x i16] }",
}

// memoryWriter makes a function that reads and writes two variables at random, in nested branches and loops.
type memoryWriter struct {
	*program
	*rand.Rand
	types     []accessType
	variables [2]string
	dynamic   bool
}

func (w *memoryWriter) pointer(size, align int) string {
	base, offsets := w.variables[w.IntN(2)], (48-size)/align+1
	if w.dynamic && w.IntN(3) == 0 {
		return w.value("getelementptr [%d x i8], ptr %s, i32 %s", align, base, w.value("urem i32 %s, %d", w.input(32, w.IntN(99)), offsets))
	}
	return w.value("getelementptr i8, ptr %s, i32 %d", base, align*w.IntN(offsets))
}

func (w *memoryWriter) statement(depth int) {
	t := w.types[w.IntN(len(w.types))]
	align := min(t.size&-t.size, 4)
	length := align * (1 + w.IntN(24/align))
	kind := w.IntN(10)
	switch {
	case kind < 3:
		v := w.value("bitcast i%d %s to %s", 8*t.size, w.input(8*t.size, w.IntN(99)), t.name)
		w.line("  store %s %s, ptr %s, align %d", t.name, v, w.pointer(t.size, align), align)
	case kind < 5:
		v := w.value("load %s, ptr %s, align %d", t.name, w.pointer(t.size, align), align)
		w.put(8*t.size, w.value("bitcast %s %s to i%d", t.name, v, 8*t.size))
	case kind == 5:
		w.line("  call void @llvm.memset(ptr align %d %s, i8 %s, i32 %s, i1 false)",
			align, w.pointer(length, align), w.input(8, 7), w.upTo(length, align))
	case kind == 6:
		w.line("  call void @llvm.memmove(ptr align %d %s, ptr align %[1]d %[3]s, i32 %s, i1 false)",
			align, w.pointer(length, align), w.pointer(length, align), w.upTo(length, align))
	case kind == 7:
		w.line("  call void @swap(ptr %s, ptr %s)", w.pointer(8, 4), w.pointer(8, 4))
	case depth < 3:
		w.region(depth, kind == 8)
	}
}

func (w *memoryWriter) upTo(length, step int) string {
	if w.dynamic && w.IntN(2) == 0 {
		return w.value("mul nuw i32 %s, %d", w.value("urem i32 %%round, %d", length/step+1), step)
	}
	return fmt.Sprint(length)
}

// region makes an if, or a loop that runs twice.
func (w *memoryWriter) region(depth int, loops bool) {
	w.next++
	id := w.next
	if loops {
		w.line("  br label %%before%d\nbefore%[1]d:\n  br label %%body%[1]d\nbody%[1]d:", id)
		w.line("  %%first%d = phi i1 [ true, %%before%[1]d ], [ false, %%latch%[1]d ]", id)
	} else {
		w.line("  br i1 %s, label %%body%d, label %%done%[2]d\nbody%[2]d:", w.input(1, id), id)
	}
	for range 3 {
		w.statement(depth + 1)
	}
	if loops {
		w.line("  br label %%latch%d\nlatch%[1]d:\n  br i1 %%first%[1]d, label %%body%[1]d, label %%done%[1]d\ndone%[1]d:", id)
	} else {
		w.line("  br label %%done%d\ndone%[1]d:", id)
	}
}

// swap keeps its pointers in stack slots and returns early, as clang's -O0 code does.
const swap = `define internal void @swap(ptr %a, ptr %b) noinline optnone {
  %a.addr = alloca ptr
  store ptr %a, ptr %a.addr
  %x = load { i32, float }, ptr %a
  %key = extractvalue { i32, float } %x, 0
  %skip = icmp slt i32 %key, 0
  br i1 %skip, label %early, label %work
early:
  ret void
work:
  %y = load { i32, float }, ptr %b
  %again = load ptr, ptr %a.addr
  store { i32, float } %y, ptr %again
  store { i32, float } %x, ptr %b
  ret void
}`

func memoryProgram(dynamic bool) *program {
	p := new(program)
	p.line("%s", swap)
	for seed := range uint64(33) {
		types := accessTypes[:1+int(seed)%len(accessTypes)]
		w := memoryWriter{program: p, Rand: rand.New(rand.NewPCG(seed, 1)), dynamic: dynamic, types: types}
		p.begin(fmt.Sprint("seed ", seed))
		for i := range w.variables {
			w.variables[i] = p.value("alloca %s, align 16", variableTypes[w.IntN(len(variableTypes))])
			p.line("  store <12 x i32> splat (i32 %d), ptr %s, align 16", 0x01020304*(i+1), w.variables[i])
		}
		for range 10 {
			w.statement(0)
		}
		for _, variable := range w.variables {
			p.put(384, p.value("bitcast <12 x i32> %s to i384", p.value("load <12 x i32>, ptr %s, align 16", variable)))
		}
		p.end()
	}
	return p
}

func TestSlotsWithConstantOffsetsBecomeValues(t *testing.T) {
	memoryProgram(false).compare(t, map[string]string{"inline,sroa,instsimplify,simplifycfg,dce": "alloca|load|store|llvm.mem|@swap"})
}

func TestSlotsWithRunTimeOffsets(t *testing.T) {
	const pipeline = "inline,sroa,lower-mem-intrinsics,dxil-data-scalarization,scalarizer<load-store>,dse," +
		"dxil-flatten-arrays,dxil-legalize,instsimplify,dce"
	memoryProgram(true).compare(t, map[string]string{pipeline: `llvm.mem| i8\b| i24|<|alloca.*\{`})
}
