package vulkan_test

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/testkit/vulkan"
)

var seeds = flag.Int("seeds", 20, "how many random programs TestRandomAccesses runs")

// TestRandomAccesses moves values of random types through random addresses in
// memory of a random type. The driver must agree with a model that is an array of bytes.
func TestRandomAccesses(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			p := newProgram(seed)
			for range 2 + p.IntN(10) {
				p.access()
			}
			got := bytes.Clone(p.initial)
			s := shader{globals: p.globals, body: p.body.String()}
			job := vulkan.Job{Bindings: []vulkan.Binding{{Binding: 2, Type: vulkan.Storage, Data: [][]byte{got}}}}
			out := dispatch(t, s.lower(t, "vulkan1.3").Binary, p.in, len(p.want)+4, job)
			if !bytes.Equal(out[:len(p.want)], p.want) || !bytes.Equal(got, p.packedBytes()) {
				t.Errorf("loaded %x\nwant   %x\nmemory %x\nwant   %x\n%s", out, p.want, got, p.packedBytes(), s.text("vulkan1.3"))
			}
		})
	}
}

const bufferSpace = 11

type program struct {
	*rand.Rand
	m       *ir.Module
	holds   *ir.Type
	space   int
	globals string
	body    strings.Builder
	names   int
	// memory is indexed by IR offsets. packed gives each one's place in a buffer, or -1 for padding.
	memory, initial []byte
	packed          []int
	in, want        []byte
}

func newProgram(seed int) *program {
	p := &program{Rand: rand.New(rand.NewPCG(uint64(seed), 6)), m: ir.NewModule(nil)}
	p.m.DataLayout = dataLayout
	p.holds, p.space = p.aggregate(3), []int{0, 3, 10, bufferSpace, bufferSpace}[seed%5]
	size := p.m.Layout().Size(p.holds)
	p.memory = make([]byte, size)
	switch p.space {
	case 0:
		p.emit("%%base = alloca %s", p.holds)
	case bufferSpace:
		h := fmt.Sprintf(`target("spirv.VulkanBuffer", [0 x %s], 12, 1)`, p.holds)
		p.globals = fmt.Sprintf("declare %s @llvm.spv.resource.handlefrombinding.i1(i32, i32, i32, i32, ptr)\n"+
			"declare ptr addrspace(11) @llvm.spv.resource.getpointer.i1(%[1]s, i32)", h)
		p.emit("%%h = call %s @llvm.spv.resource.handlefrombinding.i1(i32 0, i32 2, i32 1, i32 0, ptr null)", h)
		p.emit("%%base = call ptr addrspace(11) @llvm.spv.resource.getpointer.i1(%s %%h, i32 %s)", h, p.hidden(1))
		p.packed = slices.Repeat([]int{-1}, size)
		stride := p.pack(p.holds, 0, 0)
		// The element under test is the second, so the stride matters.
		p.initial = p.random(ir.AlignUp(2*stride, 4))
		for i, at := range p.packed {
			if at >= 0 {
				p.packed[i], p.memory[i] = at+stride, p.initial[at+stride]
			}
		}
		return p
	default:
		p.globals = fmt.Sprintf("@v = internal addrspace(%d) global %s undef", p.space, p.holds)
		p.emit("%%base = getelementptr i8, ptr addrspace(%d) @v, i32 0", p.space)
	}
	p.packed, p.initial = make([]int, size), words(0)
	p.fill(p.holds, 0)
	return p
}

// fill gives each scalar of a variable a value, and leaves its padding undefined.
func (p *program) fill(t *ir.Type, offset int) {
	if !t.IsAggregate() {
		p.store(t, p.value("getelementptr i8, ptr addrspace(%d) %%base, i32 %d", p.space, offset), offset)
	}
	for i := 0; t.IsAggregate() && i < t.NumMembers(); i++ {
		p.fill(t.Member(i), offset+p.m.Layout().Offset(t, i))
	}
}

func scalarAlign(t *ir.Type) int {
	align := t.Bits / 8
	for i := range t.NumMembers() {
		align = max(align, scalarAlign(t.Member(i)))
	}
	return align
}

// pack places t by DirectX's rule, and returns where it ends.
func (p *program) pack(t *ir.Type, offset, at int) int {
	at = ir.AlignUp(at, scalarAlign(t))
	for i := range t.Bits / 8 {
		p.packed[offset+i] = at + i
	}
	at += t.Bits / 8
	for i := range t.NumMembers() {
		at = p.pack(t.Member(i), offset+p.m.Layout().Offset(t, i), at)
	}
	return ir.AlignUp(at, scalarAlign(t))
}

func (p *program) packedBytes() []byte {
	data := bytes.Clone(p.initial)
	for i, at := range p.packed {
		if at >= 0 && p.space == bufferSpace {
			data[at] = p.memory[i]
		}
	}
	return data
}

// random avoids the bytes that would make a NaN or a denormal, which a driver may change.
func (p *program) random(n int) []byte {
	data := make([]byte, n)
	for i := range data {
		data[i] = byte(8 + p.IntN(0x68))
	}
	return data
}

func (p *program) number() *ir.Type {
	scalar := []*ir.Type{ir.I32, ir.Float, ir.I32, ir.Float, ir.I16, ir.Half, ir.I64, ir.Double}[p.IntN(8)]
	if lanes := []int{0, 0, 0, 1, 2, 3, 3, 4, 6}[p.IntN(9)]; lanes > 0 {
		return p.m.VectorOf(scalar, lanes)
	}
	return scalar
}

func (p *program) pun() *ir.Type {
	if p.IntN(3) == 0 {
		return p.m.IntType([]int{8, 24, 48, 128}[p.IntN(4)])
	}
	return p.number()
}

func (p *program) aggregate(depth int) *ir.Type {
	if depth == 0 || p.IntN(4) == 0 {
		return p.number()
	}
	if p.IntN(2) == 0 {
		return p.m.ArrayOf(p.aggregate(depth-1), 1+p.IntN(3))
	}
	fields := make([]*ir.Type, 1+p.IntN(3))
	for i := range fields {
		fields[i] = p.aggregate(depth - 1)
	}
	if p.IntN(2) == 0 {
		return p.m.PackedStructOf(fields...)
	}
	return p.m.StructOf(fields...)
}

func (p *program) emit(format string, args ...any) { fmt.Fprintf(&p.body, format+"\n", args...) }

func (p *program) value(format string, args ...any) string {
	p.names++
	p.emit("%%v%d = %s", p.names, fmt.Sprintf(format, args...))
	return fmt.Sprintf("%%v%d", p.names)
}

func (p *program) input(t *ir.Type, data []byte) string {
	name := p.value("in %s %d", t, len(p.in))
	p.in = append(append(p.in, data...), make([]byte, -len(data)&3)...)
	return name
}

// hidden returns an i32 whose value lowering cannot know.
func (p *program) hidden(n int) string { return p.input(ir.I32, words(n)) }

func (p *program) gep(elem *ir.Type, base, index string) string {
	return p.value("getelementptr %s, ptr addrspace(%d) %s, %s", elem, p.space, base, index)
}

// path walks into the type as clang's IR does, with byte offsets for fields and scaled indices for elements.
func (p *program) path() (pointer string, offset int, t *ir.Type) {
	for pointer, t = "%base", p.holds; t.IsAggregate() || t.IsVector() && p.IntN(2) == 0; {
		i := p.IntN(t.NumMembers())
		step := p.m.Layout().Offset(t, i)
		if t.Kind == ir.StructKind || p.IntN(3) == 0 {
			pointer = p.gep(ir.I8, pointer, fmt.Sprint("i64 ", step))
		} else {
			pointer = p.gep(t.Elem, pointer, "i64 "+p.value("zext i32 %s to i64", p.hidden(i)))
		}
		offset, t = offset+step, t.Member(i)
	}
	return pointer, offset, t
}

func (p *program) access() {
	pointer, offset, t := p.path()
	switch p.IntN(6) {
	case 0:
		_, other, _ := p.path()
		condition := p.value("icmp ne i32 %s, 0", p.hidden(1))
		pointer = p.gep(ir.I8, "%base", "i64 "+p.value("select i1 %s, i64 %d, i64 %d", condition, offset, other))
	case 1:
		// In a buffer this becomes a switch over every byte, which a driver is slow to compile.
		if p.space != bufferSpace || len(p.memory) <= 32 {
			pointer = p.gep(ir.I8, "%base", "i32 "+p.hidden(offset))
		}
	case 2:
		offset = p.IntN(len(p.memory))
		pointer = p.gep(ir.I8, "%base", fmt.Sprint("i32 ", offset))
		t = p.pun()
	case 3:
		if other := p.pun(); p.space != bufferSpace || p.m.Layout().Size(other) <= p.m.Layout().Size(t) {
			t = other
		}
	}
	size := p.m.Layout().StoreSize(t)
	switch {
	case offset+size > len(p.memory):
	case p.IntN(2) == 0:
		p.store(t, pointer, offset)
	case p.space == bufferSpace || !slices.Contains(p.packed[offset:offset+size], 0):
		p.emit("out %s %s %d", t, p.value("load %s, ptr addrspace(%d) %s, align 1", t, p.space, pointer), len(p.want))
		p.want = append(append(p.want, p.memory[offset:offset+size]...), make([]byte, -size&3)...)
	}
}

func (p *program) store(t *ir.Type, pointer string, offset int) {
	data := p.random(p.m.Layout().StoreSize(t))
	p.emit("store %s %s, ptr addrspace(%d) %s, align 1", t, p.input(t, data), p.space, pointer)
	for i, b := range data {
		if p.space != bufferSpace {
			// In a variable, packed tells which bytes have been written.
			p.packed[offset+i] = 1
		}
		if p.packed[offset+i] >= 0 {
			p.memory[offset+i] = b
		}
	}
}
