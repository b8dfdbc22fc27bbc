package wgsl

import (
	"slices"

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
	logical.ExpandCounters(m)
	makeExact(m)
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
		if b.flat != nil {
			fl.rewriteQueries(b)
		}
	}
	if slices.ContainsFunc(fl.order, func(b *buffer) bool { return b.flat != nil }) {
		generic.RemoveDeadCode(f)
	}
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
	isCoherent  bool
	handleTypes []*ir.Type
	accesses    []access
	// queries ask for the count of elements.
	queries []*ir.Value
	// flat is the new handle. It stays nil for a buffer that has the right type already, as most from DXIL do.
	flat *ir.Value
}

type access struct {
	*ir.Value
	at address.Address
}

// makeExact lets a pass that needs the buffers' own offsets run alone. In a pipeline they are exact already.
func makeExact(m *ir.Module) {
	if !shader.Of(m).Rules.OffsetsAreExact {
		logical.Address(m)
		logical.LayOut(m)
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

// bufferOf returns the binding behind a handle, or nil if that is no buffer, or one that keeps its members.
func (fl *flattener) bufferOf(user, h *ir.Value) *buffer {
	t := describe(h)
	if t.Kind.IsTexture() || hasMembers(h) {
		return nil
	}
	if t.Elem == nil {
		ir.Failf(user, "a %s holds no data", t.Name())
	}
	b := fl.bufferFor(shader.ResourceOf(user, h))
	b.isCoherent = b.isCoherent || t.Coherent
	if !slices.Contains(b.handleTypes, h.Type) {
		b.handleTypes = append(b.handleTypes, h.Type)
	}
	return b
}

func (fl *flattener) noteQuery(call *ir.Value) {
	if b := fl.bufferOf(call, call.Operand(0)); b != nil {
		b.queries = append(b.queries, call)
	}
}

func (fl *flattener) noteAccess(v *ir.Value) {
	layout, root := fl.m.Layout(), address.Root(v.Pointer())
	var b *buffer
	var holds *ir.Type
	switch {
	case logical.IsPushConstantPointer(root):
		block := shader.Of(fl.m).PushConstantsIn(root.Operand(0).AsGlobal())
		if block == nil {
			ir.Failf(v, "cannot tell which resource this uses")
		}
		b, holds = fl.bufferFor(block), root.Operand(0).ElemType.Fields[0]
	case handle.IsGetPointer(root) || handle.IsBasePointer(root):
		b = fl.bufferOf(v, root.Operand(0))
		if b == nil {
			return
		}
		holds = root.Operand(0).Type.Fields[0]
	default:
		return
	}
	refuseWideAtomic(v)
	if v.Op != ir.OpLoad && b.resource.Class != handle.UAV {
		ir.Failf(v, "a read-only buffer cannot be written to")
	}
	if b.resource.Kind == handle.CBuffer {
		b.uniformBytes = max(b.uniformBytes, layout.Size(holds), 1)
	}
	at := address.Of(fl.m, v.Pointer())
	if handle.IsGetPointer(root) && holds.IsAggregate() {
		addIndex(&at, layout, holds, root.Operand(1))
	}
	b.accesses = append(b.accesses, access{v, at})
}

// addIndex puts the place of the member that getpointer picks in front of an address.
func addIndex(at *address.Address, layout *ir.Layout, t *ir.Type, index *ir.Value) {
	switch {
	case ir.IndexedType(t, index) == nil:
		ir.Failf(index, "the index must be a constant that names a member of %.80s", t)
	case index.Op == ir.OpInt:
		at.Offset += int64(layout.Offset(t, int(index.Bits)))
	default:
		at.Terms = slices.Insert(at.Terms, 0, ir.ScaledIndex{Index: index, Stride: int64(layout.Size(t.Elem))})
	}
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
		rows := ir.AlignUp(b.uniformBytes, handle.RowBytes) / handle.RowBytes
		t.Kind, t.Elem = handle.CBuffer, m.StructOf(m.ArrayOf(m.VectorOf(cell.Scalar(), 4), rows))
	}
	if len(b.handleTypes) == 1 && b.handleTypes[0] == t.VulkanType(m) {
		return
	}
	start := ir.AtStart(soleEntry(m).Function.Entry())
	h := bind(start, t.VulkanType(m), b.resource)
	root := logical.GetPointer(start, h, m.I32(0))
	if b.uniformBytes > 0 {
		root = logical.Call(start, intrinsic.GetBasePointer, m.OpaquePointer(shader.UniformSpace), h)
	}
	for _, a := range b.accesses {
		a.at.Root = root
		logical.SetPointer(a.Value, a.at.Pointer(ir.Before(a.Value), root.Type))
		// HLSL aligns each access for its scalars, which the offsets may no longer show.
		a.Align = min(max(a.AccessType().Scalar().Bits/8, 1), 4)
	}
	b.flat = h
}

func (fl *flattener) rewriteQueries(b *buffer) {
	m, h := fl.m, b.flat
	for _, query := range b.queries {
		builder, stride := ir.Before(query), max(m.Layout().Size(describe(query.Operand(0)).Elem), 1)
		count := logical.Call(builder, intrinsic.Dimensions, ir.I32, h)
		if stride%4 == 0 {
			count = builder.Binary(ir.OpUDiv, count, m.I32(stride/4))
		} else {
			count = builder.Binary(ir.OpUDiv, builder.Scale(count, 4), m.I32(stride))
		}
		query.ReplaceWith(builder.Resize(count, query.Type, false))
	}
}
