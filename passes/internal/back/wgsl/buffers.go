package wgsl

import (
	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/address"
	"github.com/gpulower/gpulower/passes/internal/generic"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// flattenMemory is wgsl-buffers. WGSL's layout rules cannot spell most of HLSL's structs, so each buffer
// becomes an array of one type, and each access an offset in bytes. The bytes stay as they are.
//
//	%p = getpointer(target("spirv.VulkanBuffer", [0 x { float, <3 x float> }]) %h, %i)
//	%q = getelementptr i8, ptr %p, i32 4
//
//	%p = getpointer(target("spirv.VulkanBuffer", [0 x float]) %h, 0)
//	%q = getelementptr i8, ptr %p, i32 (16 * %i + 4)
func flattenMemory(c *pass.Context) {
	m, f := c.Module, soleEntry(c.Module).Function
	fl := flattener{Context: c, m: m, buffers: map[*shader.Resource]*buffer{}}
	expandCounters(m)
	if !shader.Of(m).Rules.OffsetsAreExact {
		// Clang's offsets are not always the buffer's. As paths through types they can be laid out again.
		logical.Address(m)
	}
	flattenVariables(m, f, c.WGSL.HalfAsFloat)
	for v := range f.Instructions() {
		if logical.IsAccess(v) {
			fl.noteAccess(v)
		} else if v.IntrinsicID() == intrinsic.Dimensions {
			fl.noteQuery(v)
		}
	}
	for _, b := range fl.order {
		fl.rewrite(b)
	}
	// These come last, as an address may hold a query's result.
	for _, b := range fl.order {
		fl.rewriteQueries(b)
	}
	generic.RemoveDeadCode(f)
	shader.Of(m).Rules.OffsetsAreExact = true
}

type flattener struct {
	*pass.Context
	m       *ir.Module
	buffers map[*shader.Resource]*buffer
	order   []*buffer
}

// buffer is one binding, with all that the shader does to it.
type buffer struct {
	resource *shader.Resource
	// uniformBytes is the size of a cbuffer or of push constants, and 0 for a storage buffer.
	uniformBytes int
	// isCoherent says that other groups must see its writes, and it theirs. Only atomics do that in WebGPU.
	isCoherent bool
	accesses   []access
	// queries ask for the count of elements.
	queries []*ir.Value
	// flat is the new handle.
	flat *ir.Value
}

type access struct {
	*ir.Value
	at address.Address
}

// expandCounters gives the count before an increment, or after a decrement.
func expandCounters(m *ir.Module) {
	for _, call := range m.CallsOf(intrinsic.UpdateCounter) {
		b, step := ir.Before(call), call.Operand(1)
		if step.Op != ir.OpInt {
			ir.Failf(call, "updatecounter takes the handle of a counter and a constant step")
		}
		amount := m.I32(int(step.Signed()))
		count := b.Atomic(ir.RMWAdd, logical.GetPointer(b, call.Operand(0), m.I32(0)), amount)
		if step.Signed() < 0 {
			count = b.Add(count, amount)
		}
		call.ReplaceWith(count)
	}
}

func refuseWideAtomic(v *ir.Value) {
	if t := v.AccessType(); v.Ordering != ir.NotAtomic && t.Bits != 32 {
		ir.Failf(v, "WebGPU lacks atomics on %d bits", t.Bits)
	}
}

func (fl *flattener) bufferFor(r *shader.Resource) *buffer {
	if fl.buffers[r] == nil {
		fl.buffers[r] = &buffer{resource: r}
		fl.order = append(fl.order, fl.buffers[r])
	}
	return fl.buffers[r]
}

// bufferOf returns the binding behind a handle, or nil if that is no buffer.
func (fl *flattener) bufferOf(user, h *ir.Value) (*buffer, handle.Type) {
	t, _ := handle.Describe(h.Type)
	if t.Kind.IsTexture() {
		return nil, t
	}
	b := fl.bufferFor(shader.ResourceOf(user, h))
	b.isCoherent = b.isCoherent || t.Coherent
	return b, t
}

func (fl *flattener) noteQuery(call *ir.Value) {
	if b, _ := fl.bufferOf(call, call.Operand(0)); b != nil {
		b.queries = append(b.queries, call)
	}
}

func (fl *flattener) noteAccess(v *ir.Value) {
	root, packing := address.Root(v.Pointer()), handle.BufferPacking(fl.m)
	var b *buffer
	var at address.Address
	switch {
	case logical.IsPushConstantPointer(root):
		block := shader.Of(fl.m).PushConstantsIn(root.Operand(0).AsGlobal())
		if block == nil {
			ir.Failf(v, "cannot tell which resource this uses")
		}
		b = fl.bufferFor(block)
		b.uniformBytes = max(b.uniformBytes, packing.Size(root.Operand(0).ElemType.Fields[0]), 1)
	case handle.IsGetPointer(root) || handle.IsBasePointer(root):
		var t handle.Type
		b, t = fl.bufferOf(v, root.Operand(0))
		if b == nil {
			return
		}
		if t.Kind == handle.CBuffer {
			packing = handle.CBufferPacking(fl.m, true)
			b.uniformBytes = max(b.uniformBytes, packing.Size(t.Elem), 1)
		}
		if handle.IsGetPointer(root) && !t.Counter {
			stepInto(&at, &packing, root.Operand(0).Type.Fields[0], root.Operand(1))
		}
	default:
		return
	}
	refuseWideAtomic(v)
	if v.Op != ir.OpLoad && b.resource.Class != handle.UAV {
		ir.Failf(v, "a read-only buffer cannot be written to")
	}
	gep := v.Pointer()
	if shader.Of(fl.m).Rules.OffsetsAreExact {
		inner := address.Of(fl.m, gep)
		at.Offset, at.Terms = at.Offset+inner.Offset, append(at.Terms, inner.Terms...)
	} else if gep.Op == ir.OpGEP {
		for i, t := 2, gep.ElemType; i < gep.NumOperands(); i++ {
			t = stepInto(&at, &packing, t, gep.Operand(i))
		}
	}
	b.accesses = append(b.accesses, access{v, at})
}

// stepInto adds the place of a member of t in a buffer to an address, and returns the member's type.
func stepInto(at *address.Address, packing *handle.Packing, t *ir.Type, index *ir.Value) *ir.Type {
	member := ir.IndexedType(t, index)
	switch {
	case member == nil:
		ir.Failf(index, "the index must be a constant that names a member of %.80s", t)
	case t.Kind == ir.StructKind:
		at.Offset += int64(packing.Offset(t, int(index.Bits)))
	case index.Op == ir.OpInt:
		at.Offset += int64(index.Bits) * int64(packing.Offset(t, 1))
	default:
		at.Terms = append(at.Terms, ir.ScaledIndex{Index: index, Stride: int64(packing.Offset(t, 1))})
	}
	return member
}

// cellType is the type of all accesses where that fits an array, else float if they all move floats, else a word.
func (b *buffer) cellType() *ir.Type {
	if len(b.accesses) == 0 || b.isCoherent {
		return ir.I32
	}
	cell := b.accesses[0].AccessType()
	for _, a := range b.accesses {
		t, size := a.AccessType(), int64(4*cell.Lanes())
		switch {
		case t.Scalar() != cell.Scalar() || t.Scalar() != ir.Float && t.Scalar() != ir.I32 || a.Ordering != ir.NotAtomic:
			return ir.I32
		case t != cell || t.Lanes() != 2 && t.Lanes() != 4 || a.at.Offset%size != 0 || a.at.Step()%size != 0 || len(b.queries) > 0:
			cell = cell.Scalar()
		}
	}
	return cell
}

func (fl *flattener) rewrite(b *buffer) {
	m, cell := fl.m, b.cellType()
	t := handle.Type{Kind: handle.StructuredBuffer, Class: b.resource.Class, Elem: cell, Coherent: b.isCoherent}
	if b.uniformBytes > 0 {
		t.Kind, t.Elem = handle.CBuffer, m.StructOf(m.ArrayOf(m.VectorOf(cell.Scalar(), 4), ir.AlignUp(b.uniformBytes, handle.RowBytes)/handle.RowBytes))
	}
	start := ir.AtStart(soleEntry(m).Function.Entry())
	h := bind(start, t.VulkanType(m), b.resource)
	root := logical.GetPointer(start, h, m.I32(0))
	if b.uniformBytes > 0 {
		root = logical.Call(start, intrinsic.GetBasePointer, m.OpaquePointer(shader.UniformSpace), h)
	}
	for _, a := range b.accesses {
		a.at.Root = root
		pointer := a.at.Pointer(ir.Before(a.Value), root.Type)
		if a.Op == ir.OpStore {
			a.SetOperand(1, pointer)
		} else {
			a.SetOperand(0, pointer)
		}
		// HLSL aligns each access for its scalars, which the offsets may no longer show.
		a.Align = min(max(a.AccessType().Scalar().Bits/8, 1), 4)
	}
	b.flat = h
}

func (fl *flattener) rewriteQueries(b *buffer) {
	m, h := fl.m, b.flat
	for _, query := range b.queries {
		packing, builder := handle.BufferPacking(m), ir.Before(query)
		old, _ := handle.Describe(query.Operand(0).Type)
		count := logical.Call(builder, intrinsic.Dimensions, ir.I32, h)
		if stride := max(packing.Size(old.Elem), 1); stride%4 == 0 {
			count = builder.Binary(ir.OpUDiv, count, m.I32(stride/4))
		} else {
			count = builder.Binary(ir.OpUDiv, builder.Scale(count, 4), m.I32(stride))
		}
		query.ReplaceWith(builder.Resize(count, query.Type, false))
	}
}
