package exec

import (
	"github.com/gpulower/gpulower/internal/exec/job"
	"github.com/gpulower/gpulower/internal/exec/layout"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

// The address spaces that decide who owns a global.
const (
	globalSpace       = 1
	groupSpace        = 3
	pushConstantSpace = 13
)

// sharedBlock is memory that each group gets afresh.
type sharedBlock struct{ data, initial []byte }

func (m *machine) allocateShared(size int) (pointer uint64, initial []byte) {
	pointer, data := m.allocate(size)
	m.region(pointer).isLocal = true
	initial = make([]byte, size)
	m.shared = append(m.shared, sharedBlock{data, initial})
	return pointer, initial
}

func (m *machine) absent(problem string) uint64 { return m.addRegion(region{problem: problem}) }

// address returns the pointer to a global, which it sets up on first use.
func (d *decoder) address(g *ir.Global) uint64 {
	if pointer, ok := d.addresses[g]; ok {
		return pointer
	}
	d.depth++
	d.meter.CheckNesting(d.depth, g.Pos)
	defer func() { d.depth-- }()
	var pointer uint64
	var initial []byte
	switch size, space := d.layout.Of(g.ElemType).Size, g.Type.AddrSpace; {
	case g.Alias:
		return d.constantBits(d.value(g.Initializer())[0])
	case space == pushConstantSpace:
		d.addresses[g] = d.pushConstants(g)
		return d.addresses[g]
	case space == groupSpace:
		pointer, initial = d.allocateShared(size)
	case g.Initializer() == nil && space != 0 && builtInName(g) == "":
		pointer = d.absent("nothing gives a value to @" + g.Name)
	case g.Initializer() != nil && (g.ReadOnly || space == globalSpace && d.kernel):
		pointer, initial = d.allocate(size)
	default:
		pointer = d.allocatePrivate(size)
		// The threads' memory may grow, and move, while the initializer is read.
		initial = make([]byte, size)
		defer func() { copy(d.first.private[d.region(pointer).base:], initial) }()
	}
	d.addresses[g] = pointer
	if g.Initializer() != nil {
		d.initialize(initial, g.Initializer())
	}
	return pointer
}

func (d *decoder) initialize(data []byte, v *ir.Value) {
	switch {
	case v.IsZero() || v.IsUndefined():
	case v.Op == ir.OpString:
		copy(data, v.Bytes())
	case v.Op == ir.OpAggregate && !v.Type.IsVector():
		for i, member := range v.Operands() {
			offset, _ := d.layout.Member(v.Type, i)
			d.initialize(data[offset:], member)
		}
	case (v.Op == ir.OpInt || v.Op == ir.OpFloat) && v.Type.Bits <= 64:
		job.PutWord(data[:(v.Type.Bits+7)/8], v.Bits)
	default:
		d.eachWord(v.Type, d.value(v), func(offset, size int, word reg) { job.PutWord(data[offset:][:size], d.constantBits(word)) })
	}
}

func (d *decoder) constantBits(r reg) uint64 {
	bits, ok := d.known(r)
	if !ok {
		d.failf("the executor needs a plain constant here")
	}
	return bits
}

func (d *decoder) pushConstants(block *ir.Global) uint64 {
	t := block.ElemType
	if t.IsTarget("spirv.PushConstant") && len(t.Fields) == 1 {
		t = t.Fields[0]
	}
	r, packing := shader.Of(d.module).PushConstantsIn(block), layout.Structured
	if r != nil && r.WasCBuffer() {
		packing = layout.Padded
	}
	return d.openPushConstants(r, view{kind: shaped, shape: d.layout.Shape(t, packing)})
}

// bindCBufferMembers gives addresses to the globals that stand for the members of cbuffers.
func (d *decoder) bindCBufferMembers() {
	for _, list := range d.module.Named("hlsl.cbs") {
		holder := list.At(0).Value()
		if holder == nil || holder.AsGlobal() == nil || holder.ElemType.Kind != ir.TargetKind || len(holder.ElemType.Fields) != 1 {
			continue
		}
		d.at = holder
		handle, block := d.storedHandle(holder), holder.ElemType.Fields[0]
		if layout.Plain(block).Kind != ir.StructKind {
			d.failf("a cbuffer holds a struct, not %s", block)
		}
		entry := 0
		for field, t := range layout.Plain(block).Fields {
			if t.IsPadding() {
				continue
			}
			entry++
			if member := list.At(entry).Value(); member != nil && member.AsGlobal() != nil {
				d.addresses[member.AsGlobal()] = d.cbufferField(handle, holder.ElemType, field)
			}
		}
	}
}

// storedHandle finds the cbuffer that the shader puts in a global.
func (d *decoder) storedHandle(holder *ir.Value) uint64 {
	for use := range holder.Uses() {
		if use.User.Op != ir.OpStore {
			continue
		}
		if list := d.bindingsOf(storedValue(use.User.Operand(0))); len(list) == 1 {
			return d.bind(list[0]).at(0)
		}
	}
	return d.absent("nothing binds the cbuffer @" + holder.Name)
}

// cbufferField returns the pointer to a field of the struct that a cbuffer's handle type names.
func (m *machine) cbufferField(handle uint64, handleType *ir.Type, field int) uint64 {
	r, block := m.region(handle), handleType.Fields[0]
	if r.kind == absent {
		return handle
	}
	packing := layout.Padded
	if layout.Plain(block) != block {
		packing = layout.Rows
	} else if handleType.Name == "dx.CBuffer" || m.layout.AlignsVectorsByElement() {
		return handle + uint64(m.layout.Of(block).Offsets[field])
	}
	shape := m.layout.Shape(layout.Plain(block).Fields[field], packing)
	return m.open(view{kind: shaped, buffer: r.buffer, base: m.layout.Shape(block, packing).Offsets[field], shape: shape})
}
