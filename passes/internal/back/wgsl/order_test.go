package wgsl_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/testkit/cases"
	"github.com/gpulower/gpulower/passes"
)

var seeds = flag.Int("seeds", 40, "how many random programs TestOrderOfAccesses tries")

// TestOrderOfAccesses runs random loads, stores, atomics and barriers whose indices come from the memory that they change.
// An address is often used again after its index's cell has been overwritten.
func TestOrderOfAccesses(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			text, job := randomProgram(rand.New(rand.NewPCG(uint64(seed), 0)))
			lower := func(target string) *passes.Result {
				result, err := passes.Lower(t.Context(), []byte(text), passes.Options{Emit: target, VerifyEach: true})
				if err != nil {
					t.Fatalf("%v\n%s", err, text)
				}
				return result
			}
			cases.OnLavapipe(t, lower("spirv"), job)
			if refusal := cases.OnDawn(t, []*passes.Result{lower("wgsl")}, job); refusal != "" {
				t.Errorf("%s\n%s", refusal, text)
			}
		})
	}
}

const cells = 8

// The memories: a buffer, and a groupshared, a static and a local array.
const buffer, groupShared, static, local, memories = 0, 1, 2, 3, 4

const bufferType = `target("spirv.VulkanBuffer", [0 x i32], 12, 1)`

// program writes IR, and at the same time runs it on a model.
type program struct {
	*rand.Rand
	text     strings.Builder
	names    int
	memory   [memories][cells]uint32
	values   []value
	pointers []pointer
	// isSkipped says that the model does not take the branch that is being written.
	isSkipped bool
}

type value struct {
	name string
	bits uint32
}

type pointer struct {
	// spelled has its type and name.
	spelled      string
	memory, cell int
}

func (p *program) emit(format string, args ...any) string {
	p.names++
	name := "%n" + strconv.Itoa(p.names)
	fmt.Fprintf(&p.text, "%s = %s\n", name, fmt.Sprintf(format, args...))
	return name
}

func (p *program) address(memory int, index value) pointer {
	space := [memories]int{11, 3, 10, 0}[memory]
	typ := fmt.Sprintf("ptr addrspace(%d)", space)
	if memory == buffer {
		name := p.emit("call %s @llvm.spv.resource.getpointer.p11(%s %%h, i32 %s)", typ, bufferType, index.name)
		return pointer{typ + " " + name, memory, int(index.bits)}
	}
	root := [memories]string{groupShared: "@shared", static: "@static", local: "%local"}[memory]
	return pointer{
		typ + " " + p.emit("getelementptr [%d x i32], %s %s, i32 0, i32 %s", cells, typ, root, index.name), memory, int(index.bits),
	}
}

func constant(n int) value { return value{fmt.Sprint(n), uint32(n)} }

func (p *program) load(at pointer) value {
	return value{p.emit("load i32, %s", at.spelled), p.memory[at.memory][at.cell]}
}

func (p *program) store(at pointer, v value) {
	fmt.Fprintf(&p.text, "store i32 %s, %s\n", v.name, at.spelled)
	if !p.isSkipped {
		p.memory[at.memory][at.cell] = v.bits
	}
}

// operand mostly takes a value that nothing has used yet, as only such a one can be written in its user's place.
func (p *program) operand() value {
	if len(p.values) == 0 || p.IntN(3) == 0 {
		return p.load(p.pointer())
	}
	at := p.IntN(len(p.values))
	v := p.values[at]
	if p.IntN(4) > 0 {
		p.values = slices.Delete(p.values, at, at+1)
	}
	return v
}

func (p *program) pointer() pointer {
	if len(p.pointers) > 0 && p.IntN(3) > 0 {
		return p.pointers[max(len(p.pointers)-1-p.IntN(4), 0)]
	}
	at := p.address(p.IntN(memories), constant(p.IntN(cells)))
	p.pointers = append(p.pointers, at)
	return at
}

// sum keeps every value a valid index.
func (p *program) sum(x, y value) value {
	return value{p.emit("and i32 %s, %d", p.emit("add i32 %s, %s", x.name, y.name), cells-1), (x.bits + y.bits) % cells}
}

func (p *program) statement(depth int) {
	switch choice := p.IntN(12); {
	case choice < 2:
		p.values = append(p.values, p.load(p.pointer()))
	case choice < 5:
		from := p.pointer()
		p.pointers = append(p.pointers, p.address([...]int{from.memory, p.IntN(memories)}[p.IntN(2)], p.load(from)))
	case choice < 9:
		p.store(p.pointer(), p.sum(p.operand(), constant(1+p.IntN(cells-1))))
	case choice == 9:
		p.exchange()
	case choice == 10:
		p.text.WriteString("call void @llvm.spv.all.memory.barrier.with.group.sync()\n")
	case depth > 0:
		p.branch(depth - 1)
	}
}

func (p *program) exchange() {
	at, v := p.pointer(), p.operand()
	if at.memory != buffer && at.memory != groupShared {
		return
	}
	p.values = append(p.values, value{p.emit("atomicrmw xchg %s, i32 %s monotonic", at.spelled, v.name), p.memory[at.memory][at.cell]})
	if !p.isSkipped {
		p.memory[at.memory][at.cell] = v.bits
	}
}

func (p *program) branch(depth int) {
	v := p.operand()
	condition := p.emit("icmp ult i32 %s, 6", v.name)
	label, values, pointers, wasSkipped := p.names, slices.Clone(p.values), slices.Clone(p.pointers), p.isSkipped
	fmt.Fprintf(&p.text, "br i1 %s, label %%then%d, label %%end%[2]d\nthen%[2]d:\n", condition, label)
	p.isSkipped = wasSkipped || v.bits >= 6
	for range 5 {
		p.statement(depth)
	}
	fmt.Fprintf(&p.text, "br label %%end%d\nend%[1]d:\n", label)
	p.values, p.pointers, p.isSkipped = values, pointers, wasSkipped
}

func randomProgram(random *rand.Rand) (text string, job []byte) {
	p := &program{Rand: random}
	for i := range cells {
		p.memory[buffer][i] = uint32(p.IntN(cells))
	}
	before := append(slices.Clone(p.memory[buffer][:]), make([]uint32, (memories-1)*cells)...)
	for memory := groupShared; memory < memories; memory++ {
		for i := range cells {
			p.store(p.address(memory, constant(i)), p.load(p.address(buffer, constant(p.IntN(cells)))))
		}
	}
	for range 60 {
		p.statement(2)
	}
	after := slices.Clone(p.memory[buffer][:])
	for memory := groupShared; memory < memories; memory++ {
		for i := range cells {
			v := p.load(p.address(memory, constant(i)))
			fmt.Fprintf(&p.text, "store i32 %s, %s\n", v.name, p.address(buffer, constant(len(after))).spelled)
			after = append(after, v.bits)
		}
	}
	job, _ = json.Marshal(map[string]any{
		"resources": []any{map[string]any{"name": "Out", "data": before}}, "expect": []any{map[string]any{"name": "Out", "data": after}},
	})
	globals := fmt.Sprintf("@shared = addrspace(3) global [%d x i32] undef\n@static = internal addrspace(10) global [%[1]d x i32] undef",
		cells)
	return computeShader(globals, fmt.Sprintf("%%local = alloca [%d x i32]\n%s", cells, &p.text)), job
}

// computeShader gives a body the buffer Out as %h.
func computeShader(globals, body string) string {
	return `target datalayout = "e-ve"
target triple = "spirv-unknown-vulkan1.3-compute"
@name = constant [4 x i8] c"Out\00"
` + globals + `
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
entry:
%h = call ` + bufferType + ` @llvm.spv.resource.handlefrombinding.i32(i32 0, i32 0, i32 1, i32 0, ptr @name)
` + body + "ret void\n}"
}
