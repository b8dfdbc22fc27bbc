package exec_test

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/passes"
)

// dialect is how clang spells cbuffers for one target.
type dialect struct {
	header, prefix, padding, cbuffer, buffer, format string
	cbufferSpace, bufferSpace                        int
	// threeLanes is how many lanes the data layout counts for three.
	threeLanes int
}

var dialects = []dialect{{
	header: `target datalayout = "e-p:32:32-i64:64-v48:16:16-v96:32:32-v192:64:64"` + "\n" + `target triple = "dxilv1.5-unknown-shadermodel6.5-compute"`,
	prefix: "llvm.dx", padding: "dx.Padding", cbuffer: `target("dx.CBuffer", %block)`, buffer: rawBuffer, format: "dxil", cbufferSpace: 2, threeLanes: 3,
}, {
	header: `target datalayout = "e-i64:64-v48:64-v96:128-v192:256-v256:256"` + "\n" + `target triple = "spirv1.6-unknown-vulkan1.3-compute"`,
	prefix: "llvm.spv", padding: "spirv.Padding", cbuffer: `target("spirv.VulkanBuffer", %block, 2, 0)`,
	buffer: `target("spirv.VulkanBuffer", [0 x i32], 12, 1)`, format: "spirv", cbufferSpace: 12, bufferSpace: 11, threeLanes: 4,
}}

// member is a type laid out by HLSL's rules. size counts bytes of the buffer, and span those of the IR.
type member struct {
	text       string
	size, span int
	// A scalar or vector has lanes of a type.
	lane            string
	laneSize, lanes int
	// An array has count slots of a type, each of which starts with elem.
	elem  *member
	slot  string
	count int
	// A struct has fields.
	fields []field
}

type field struct {
	*member
	number, offset, start int
}

type cbufferShader struct {
	*rand.Rand
	dialect
	body   strings.Builder
	values int
	block  string
}

func rowUp(n int) int { return (n + 15) / 16 * 16 }

func (s *cbufferShader) pad(n int) string { return fmt.Sprintf("target(%q, %d)", s.padding, n) }

func (s *cbufferShader) member(depth int) *member {
	switch kind := s.IntN(4); {
	case depth > 0 && kind == 0:
		return s.structure(depth - 1)
	case depth > 0 && kind == 1:
		m := &member{elem: s.member(depth - 1), count: 2 + s.IntN(3)}
		gap := rowUp(m.elem.size) - m.elem.size
		m.size, m.span = m.count*(m.elem.size+gap)-gap, m.count*(m.elem.span+gap)-gap
		if m.slot, m.text = m.elem.text, fmt.Sprintf("[%d x %s]", m.count, m.elem.text); gap > 0 {
			m.slot = fmt.Sprintf("<{ %s, %s }>", m.elem.text, s.pad(gap))
			m.text = fmt.Sprintf("<{ [%d x %s], %s }>", m.count-1, m.slot, m.elem.text)
		}
		return m
	}
	kind := s.IntN(6)
	m := &member{lane: []string{"half", "i16", "float", "i32", "double", "i64"}[kind], laneSize: 2 << (kind / 2), lanes: 1 + s.IntN(4)}
	m.text, m.size, m.span = m.lane, m.lanes*m.laneSize, []int{0, 1, 2, s.threeLanes, 4}[m.lanes]*m.laneSize
	if m.lanes > 1 {
		m.text = fmt.Sprintf("<%d x %s>", m.lanes, m.lane)
	}
	return m
}

func (s *cbufferShader) structure(depth int) *member {
	m := new(member)
	var parts []string
	for range 1 + s.IntN(4) {
		inner, offset := s.member(depth), rowUp(m.size)
		if inner.lanes > 0 {
			if packed := (m.size + inner.laneSize - 1) / inner.laneSize * inner.laneSize; packed%16+inner.size <= 16 {
				offset = packed
			}
		}
		if offset > m.size {
			parts, m.span = append(parts, s.pad(offset-m.size)), m.span+offset-m.size
		}
		m.fields = append(m.fields, field{inner, len(parts), offset, m.span})
		parts, m.size, m.span = append(parts, inner.text), offset+inner.size, m.span+inner.span
	}
	m.text = "<{ " + strings.Join(parts, ", ") + " }>"
	return m
}

func (s *cbufferShader) emit(format string, args ...any) string {
	s.values++
	fmt.Fprintf(&s.body, "  %%v%d = %s\n", s.values, fmt.Sprintf(format, args...))
	return fmt.Sprintf("%%v%d", s.values)
}

func (s *cbufferShader) pointerType() string { return fmt.Sprintf("ptr addrspace(%d)", s.cbufferSpace) }

// step moves a pointer on by n values of a type. Only the run shows that %one is 1.
func (s *cbufferShader) step(pointer, t string, span, n int) string {
	switch s.IntN(3) {
	case 0:
		return s.emit("getelementptr i8, %s %s, i32 %d", s.pointerType(), pointer, n*span)
	case 1:
		return s.emit("getelementptr %s, %s %s, i32 %d", t, s.pointerType(), pointer, n)
	}
	return s.emit("getelementptr %s, %s %s, i32 %s", t, s.pointerType(), pointer, s.emit("mul i32 %%one, %d", n))
}

// merge picks the first of two pointers at run time.
func (s *cbufferShader) merge(wanted, other string) string {
	if s.IntN(2) == 0 {
		return s.emit("select i1 %%yes, %s %s, %[1]s %[3]s", s.pointerType(), wanted, other)
	}
	from, n := s.block, s.values
	s.block = fmt.Sprint("join", n)
	fmt.Fprintf(&s.body, "  br i1 %%yes, label %%then%d, label %%join%[1]d\nthen%[1]d:\n  br label %%join%[1]d\njoin%[1]d:\n", n)
	return s.emit("phi %s [ %s, %%then%d ], [ %s, %%%s ]", s.pointerType(), wanted, n, other, from)
}

// read takes a random way down to one lane, and returns its low bits with the offset and size that they have in the buffer.
func (s *cbufferShader) read(m *member, pointer string, offset int) (bits string, at, size int) {
	switch {
	case m.fields != nil:
		f := m.fields[s.IntN(len(m.fields))]
		if s.IntN(2) == 0 {
			return s.read(f.member, s.emit("getelementptr i8, %s %s, i32 %d", s.pointerType(), pointer, f.start), offset+f.offset)
		}
		return s.read(f.member, s.emit("getelementptr %s, %s %s, i32 0, i32 %d", m.text, s.pointerType(), pointer, f.number), offset+f.offset)
	case m.elem != nil:
		i, span := s.IntN(m.count), m.elem.span+rowUp(m.elem.size)-m.elem.size
		element := s.step(pointer, m.slot, span, i)
		if s.IntN(2) == 0 {
			element = s.merge(element, s.step(pointer, m.slot, span, s.IntN(m.count)))
		}
		return s.read(m.elem, element, offset+i*rowUp(m.elem.size))
	}
	lane := s.IntN(m.lanes)
	if m.lanes > 1 && s.IntN(2) == 0 {
		bits = s.emit("extractelement %s %s, i32 %d", m.text, s.emit("load %s, %s %s", m.text, s.pointerType(), pointer), lane)
	} else {
		bits = s.emit("load %s, %s %s", m.lane, s.pointerType(), s.step(pointer, m.lane, m.laneSize, lane))
	}
	bits = s.emit("bitcast %s %s to i%d", m.lane, bits, 8*m.laneSize)
	if m.laneSize != 4 {
		bits = s.emit("%s i%d %s to i32", map[int]string{2: "zext", 8: "trunc"}[m.laneSize], 8*m.laneSize, bits)
	}
	return bits, offset + lane*m.laneSize, min(m.laneSize, 4)
}

func (s *cbufferShader) output(i int) string {
	return fmt.Sprintf("ptr addrspace(%d) %s", s.bufferSpace,
		s.emit("call ptr addrspace(%d) @%s.resource.getpointer(%s %%out, i32 %d)", s.bufferSpace, s.prefix, s.buffer, i))
}

// write returns a shader that copies random lanes of a random cbuffer, and a job that knows where they are.
func (s *cbufferShader) write(t *testing.T) (shader, job []byte) {
	const reads = 8
	block := s.structure(3)
	data, want := make([]byte, rowUp(block.size)), []uint32{1}
	for i := range data {
		data[i] = byte(s.Uint32())
	}
	fmt.Fprintf(&s.body, "  %%one = load i32, %s\n  %%yes = icmp ne i32 %%one, 0\n", s.output(0))
	for range reads {
		f := block.fields[s.IntN(len(block.fields))]
		bits, at, size := s.read(f.member, fmt.Sprint("@m", f.number), f.offset)
		fmt.Fprintf(&s.body, "  store i32 %s, %s\n", bits, s.output(len(want)))
		want = append(want, binary.LittleEndian.Uint32(append(data[at:at+size:at+size], 0, 0)))
	}
	var globals, list string
	for _, f := range block.fields {
		globals += fmt.Sprintf("@m%d = external hidden addrspace(%d) global %s\n", f.number, s.cbufferSpace, f.text)
		list += fmt.Sprintf(", %s @m%d", s.pointerType(), f.number)
	}
	shader = fmt.Appendf(nil, `%[1]s
%%block = type %[2]s
@cb = global %[3]s poison
%[4]s
define void @main() #0 {
entry:
  %%cb = call %[3]s @%[5]s.resource.handlefrombinding.p0(i32 0, i32 0, i32 1, i32 0, ptr null)
  store %[3]s %%cb, ptr @cb
  %%out = call %[6]s @%[5]s.resource.handlefrombinding.p1(i32 0, i32 1, i32 1, i32 0, ptr null)
%[7]s  ret void
}
declare %[3]s @%[5]s.resource.handlefrombinding.p0(i32, i32, i32, i32, ptr)
declare %[6]s @%[5]s.resource.handlefrombinding.p1(i32, i32, i32, i32, ptr)
declare ptr addrspace(%[8]d) @%[5]s.resource.getpointer(%[6]s, i32)
attributes #0 = { "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" }
!hlsl.cbs = !{!0}
!llvm.module.flags = !{!1}
!0 = !{ptr @cb%[9]s}
!1 = !{i32 1, !"dx.nativelowprec", i32 1}
`, s.header, block.text, s.cbuffer, globals, s.prefix, s.buffer, &s.body, s.bufferSpace, list)
	return shader, marshal(t, object{
		"resources": []object{
			{"name": "cb", "kind": "ConstantBuffer", "dx": object{"register": 0}, "vk": object{"binding": 0}, "data": hex.EncodeToString(data)},
			{"name": "out", "format": "Hex32", "dx": object{"register": 1}, "vk": object{"binding": 1}, "data": []int{1}, "count": len(want)},
		},
		"expect": []object{{"name": "out", "data": want}},
	})
}

func TestRandomCBuffersKeepTheirValues(t *testing.T) {
	const seeds = 60
	for _, d := range dialects {
		for seed := range uint64(seeds) {
			shader, job := (&cbufferShader{Rand: rand.New(rand.NewPCG(seed, 4)), dialect: d, block: "entry"}).write(t)
			passed := t.Run(fmt.Sprint(d.format, seed), func(t *testing.T) {
				meetsJob(t, shader, job)
				if result := lower(t, shader, passes.Options{Emit: d.format, Check: string(job)}); d.format == "dxil" {
					meetsJob(t, result.Binary, job)
				}
			})
			if !passed {
				t.Logf("%s\n%s", shader, job)
				break
			}
		}
	}
}
