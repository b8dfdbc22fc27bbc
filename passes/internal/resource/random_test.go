package resource_test

import (
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/passes"
)

// element has the filler that clang puts behind three lanes: 40 bytes in the IR, 36 in the buffer.
const (
	element       = "<{ <3 x i32>, [4 x i8], [4 x i32], i32, i32 }>"
	elementStride = 36
	elementHandle = `target("dx.RawBuffer", ` + element + `, 1, 0)`
)

// shader writes random code that merges pointers to elements, arrays of four and scalars.
type shader struct {
	*rand.Rand
	text  strings.Builder
	names int
	block string
	scope
}

// scope has the values that dominate the current place.
type scope struct {
	pointers [3][]string
	ints     []string
}

const (
	toElement = iota
	toArray
	toScalar
)

func (s *shader) line(format string, args ...any) { fmt.Fprintf(&s.text, format+"\n", args...) }

func (s *shader) name() string {
	s.names++
	return fmt.Sprint("v", s.names)
}

func (s *shader) value(format string, args ...any) string {
	name := "%" + s.name()
	s.line("%s = %s", name, fmt.Sprintf(format, args...))
	return name
}

func (s *shader) start(block string) {
	s.block = block
	s.line("%s:", block)
}

// pick favours recent values, which makes chains.
func (s *shader) pick(from []string) string { return from[max(s.IntN(len(from)), s.IntN(len(from)))] }

func (s *shader) below(n int) string {
	if s.IntN(3) == 0 {
		return fmt.Sprint(s.IntN(n))
	}
	return s.value("urem i32 %s, %d", s.pick(s.ints), n)
}

func (s *shader) condition() string { return s.value("icmp eq i32 %s, 0", s.below(2)) }

func (s *shader) add(kind int, pointer string) { s.pointers[kind] = append(s.pointers[kind], pointer) }

func (s *shader) bufferElement() {
	register, count := 0, 2
	if s.IntN(3) == 0 {
		register, count = 2, 1
	}
	h := s.value("call HANDLE @llvm.dx.resource.handlefrombinding.tdx(i32 0, i32 %d, i32 %d, i32 %s, ptr null)", register, count,
		s.below(count))
	s.add(toElement, s.value("call ptr @llvm.dx.resource.getpointer.p0.tdx(HANDLE %s, i32 %s)", h, s.below(2)))
}

func (s *shader) step(depth int) {
	from := func(kind int) string { return s.pick(s.pointers[kind]) }
	switch kind := s.IntN(3); s.IntN(12) {
	case 0:
		s.bufferElement()
	case 1:
		s.add(toArray, s.value("getelementptr i8, ptr %s, i32 16", from(toElement)))
	case 2:
		s.add(toScalar, s.value("getelementptr i8, ptr %s, i32 %d", from(toElement), []int{0, 8, 20, 32, 36}[s.IntN(5)]))
	case 3:
		s.add(toScalar, s.value("getelementptr i32, ptr %s, i32 %s", from(toArray), s.below(4)))
	case 4, 5:
		s.add(kind, s.value("select i1 %s, ptr %s, ptr %s", s.condition(), from(kind), from(kind)))
	case 6:
		s.ints = append(s.ints, s.value("load i32, ptr %s", from(toScalar)))
	case 7, 8:
		s.line("store i32 %s, ptr %s", s.value("add i32 %s, %d", s.pick(s.ints), s.names), from(toScalar))
	case 9:
		s.line("call void @llvm.memmove.p0.p0.i32(ptr %s, ptr %s, i32 %d, i1 false)", from(toArray), from(toArray), 4+4*s.IntN(4))
	case 10:
		s.branch(kind, depth)
	case 11:
		s.loop(kind, depth)
	}
}

// nested writes steps whose values do not outlive it, but for one pointer.
func (s *shader) nested(kind, depth int) string {
	outer := s.scope
	for range max(0, 8-3*depth) {
		s.step(depth + 1)
	}
	pointer := s.pick(s.pointers[kind])
	s.scope = outer
	return pointer
}

func (s *shader) branch(kind, depth int) {
	arms, end := []string{s.name(), s.name()}, s.name()
	s.line("br i1 %s, label %%%s, label %%%s", s.condition(), arms[0], arms[1])
	for i, arm := range arms {
		s.start(arm)
		pointer := s.nested(kind, depth)
		arms[i] = fmt.Sprintf("[ %s, %%%s ]", pointer, s.block)
		s.line("br label %%%s", end)
	}
	s.start(end)
	s.add(kind, s.value("phi ptr %s", strings.Join(arms, ", ")))
}

func (s *shader) loop(kind, depth int) {
	before, head, latch, end := s.block, s.name(), s.name(), s.name()
	s.line("br label %%%s", head)
	s.start(head)
	count := s.value("phi i32 [ 0, %%%s ], [ %%%s.count, %%%[2]s ]", before, latch)
	walker := s.value("phi ptr [ %s, %%%s ], [ %%%s.walker, %%%[3]s ]", s.pick(s.pointers[toArray]), before, latch)
	s.add(kind, s.value("phi ptr [ %s, %%%s ], [ %%%s.next, %%%[3]s ]", s.pick(s.pointers[kind]), before, latch))
	s.add(toScalar, walker)
	s.ints = append(s.ints, count)
	next := s.nested(kind, depth)
	s.line("br label %%%s", latch)
	s.start(latch)
	s.line("%%%s.next = getelementptr i8, ptr %s, i32 0", latch, next)
	s.line("%%%s.walker = getelementptr i8, ptr %s, i32 4", latch, walker)
	s.line("%%%s.count = add i32 %s, 1", latch, count)
	s.line("br i1 %s, label %%%s, label %%%s", s.value("icmp ult i32 %s, 2", count), head, end)
	s.start(end)
}

func randomShader(r *rand.Rand) string {
	s := &shader{Rand: r}
	s.start("entry")
	s.ints = []string{s.value("call i32 @llvm.dx.group.id(i32 0)")}
	s.add(toArray, s.value("alloca [4 x i32]"))
	s.line("store [4 x i32] [i32 3, i32 4, i32 5, i32 6], ptr %s", s.pointers[toArray][0])
	s.pointers[toScalar] = slices.Clone(s.pointers[toArray])
	s.bufferElement()
	for range 40 {
		s.step(0)
	}
	return directX + strings.ReplaceAll(`
declare HANDLE @llvm.dx.resource.handlefrombinding.tdx(i32, i32, i32, i32, ptr) memory(none)
declare ptr @llvm.dx.resource.getpointer.p0.tdx(HANDLE, i32) memory(none)
declare i32 @llvm.dx.group.id(i32)
declare void @llvm.memmove.p0.p0.i32(ptr, ptr, i32, i1)
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
`+s.text.String()+"ret void\n}", "HANDLE", elementHandle)
}

func randomJob(r *rand.Rand) string {
	data := func() string {
		bytes := make([]byte, 2*elementStride)
		for i := range bytes {
			bytes[i] = byte(r.Uint32())
		}
		return hex.EncodeToString(bytes)
	}
	return fmt.Sprintf(`{"groups":[3,1,1],"resources":[
		{"name":"Many","kind":"RWStructuredBuffer","format":"Hex32","channels":1,"dx":{"register":0,"space":0},"data":[%q,%q]},
		{"name":"One","kind":"RWStructuredBuffer","format":"Hex32","channels":1,"dx":{"register":2,"space":0},"data":[%q]}]}`, data(),
		data(), data())
}

// TestRandomMergesKeepTheirMeaning has the executor compare the buffers before and after each pass.
func TestRandomMergesKeepTheirMeaning(t *testing.T) {
	for seed := range uint64(80) {
		r := rand.New(rand.NewPCG(seed, 1))
		source, names := randomShader(r), []string{"split-pointer-merges", "dxil-resource-access"}
		result, err := passes.Lower(t.Context(), []byte(source),
			passes.Options{Passes: names[seed%2:], Check: randomJob(r), VerifyEach: true})
		if err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, source)
		}
		if strings.Contains(result.IR, "getpointer") || seed%2 == 0 && strings.Contains(result.IR, "phi ptr") {
			t.Fatalf("seed %d: a resource pointer or merge is left:\n%s", seed, result.IR)
		}
	}
}
