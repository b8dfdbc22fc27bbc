package emit

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/hlsl/tree"
	"github.com/gpulower/gpulower/internal/hlsl/types"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

// describe starts the record of a resource. size is that of a block, or of an element of a structured buffer.
func (e *emitter) describe(name string, id int, p *tree.Placement, described handle.Type, size int) *resource {
	r := &resource{Resource: *shader.NewResource(name, described), layout: &e.inRows}
	r.Size, r.Register.Space, r.declaration = size, 0, id
	for _, register := range p.Registers {
		switch register.Class {
		case 0:
			r.Register.Space = register.Space
		case described.Class.Register()[0]:
			r.Register.Space, r.Register.Index = register.Space, register.Index
		}
	}
	r.Stated = shader.Stated{Slot: p.Binding, CounterBinding: p.CounterBinding, Format: p.Format}
	r.Stated.IsPushConstant, r.Stated.IsRecord = p.IsPushConstant, p.IsRecord
	r.handle = e.sizedHandleType(described, size)
	return r
}

func (e *emitter) newResource(name string, id int, p *tree.Placement, t *types.Type) *resource {
	e.handleType(t)
	layout := &e.inRows
	if t.Is(types.HasElements) || p.IsPacked() {
		layout = &e.packed
	}
	size := 0
	if t.Elem != nil {
		size = layout.Size(t.Elem)
	}
	r := e.describe(name, id, p, e.withTexel(t), size)
	r.t, r.layout, r.IsCoherent = t, layout, t.IsCoherent
	if p.IsPacked() {
		r.handle = e.handleType(t)
	}
	return r
}

// withTexel describes an object, with its element if that passes through a format.
func (e *emitter) withTexel(t *types.Type) handle.Type {
	described := t.Object.Handle
	if t.Is(types.HasTexels) {
		described.Elem, described.Signed = e.texelType(t.Elem), t.Elem.Scalar.IsSigned()
	}
	return described
}

// handleType returns the type in which the IR holds an object. One that is no resource is a number that names it.
func (e *emitter) handleType(t *types.Type) *ir.Type {
	if t.Is(types.RayQuery | types.Patch | types.Stream) {
		return ir.I32
	}
	if !t.IsResource() || t.Is(types.Feedback) {
		e.failf("a %s cannot be written: sampler feedback is not supported", t)
	}
	size := 0
	switch {
	case t.Is(types.HasElements):
		size = e.packed.Size(t.Elem)
	case t.Is(types.ConstantBuffer):
		size = e.inRows.Size(t.Elem)
	}
	return e.sizedHandleType(e.withTexel(t), size)
}

// sizedHandleType gives a buffer an element that has only a size, since each access states its offset.
func (e *emitter) sizedHandleType(described handle.Type, size int) *ir.Type {
	switch described.Kind {
	case handle.RawBuffer:
		described.Elem = ir.I8
	case handle.StructuredBuffer, handle.CBuffer:
		described.Elem = e.m.ArrayOf(ir.I8, size)
	case handle.TBuffer:
		described.Kind, described.Elem = handle.TypedBuffer, e.m.VectorOf(ir.I32, 4)
	}
	return described.DirectXType(e.m)
}

// handleOf makes the handle of an element of a resource. The index may be nil.
func (e *emitter) handleOf(r *resource, index *ir.Value) *ir.Value {
	if r.ID == 0 {
		shader.Of(e.m).AddResource(&r.Resource)
		e.used = append(e.used, r)
	}
	newHandle := func(index *ir.Value) *ir.Value {
		return ir.Named(r.Name, e.call(intrinsic.HandleFromID, r.handle, e.m.I32(r.ID), index))
	}
	if index != nil && !index.IsZero() {
		return newHandle(index)
	}
	if r.first == nil {
		e.atStart(func() { r.first = newHandle(e.m.I32(0)) })
	}
	return r.first
}

// fromHeap takes a descriptor. Each type that the shader takes from a heap is a resource of its own.
func (e *emitter) fromHeap(x *tree.Expr) *ir.Value {
	index, t := e.value(x.X).ir, x.Type
	e.at(x.Pos)
	if t.Is(types.HeapElement) {
		e.failf("a descriptor must become a resource as soon as it is taken from its heap")
	}
	const firstModel = 6
	if e.Model < firstModel {
		e.failf("descriptor heaps need shader model 6.%d, not %s", firstModel, e.Model)
	}
	e.m.Meter.Search(len(e.heaps))
	at := slices.IndexFunc(e.heaps, func(r *resource) bool {
		return types.Identical(r.t, t) && r.t.IsCoherent == t.IsCoherent && (t.Elem == nil || r.t.Elem.Norm == t.Elem.Norm)
	})
	if at < 0 {
		r := e.newResource("", 0, new(tree.Placement), t)
		r.Role, r.Count = shader.Heap, shader.Unbounded
		at, e.heaps = len(e.heaps), append(e.heaps, r)
	}
	return e.handleOf(e.heaps[at], index)
}

// describeResources adds the types and members of the resources that are used.
func (e *emitter) describeResources() {
	slices.SortStableFunc(e.used, compareTurns)
	for i, r := range e.used {
		r.Register.Order = i + 1
		switch {
		case r.block != nil && r.block.wrapsStruct():
			t := r.block.members[0].Type
			r.Type, r.Members = e.dataType(t, r.layout), e.membersOf(t, r.layout)
		case r.block != nil:
			for _, v := range r.block.members {
				r.Members = e.appendMember(r.Members, r.layout, v.Name, v.Type, r.block.offsets[v])
			}
		case r.t.Is(types.HasTexels):
			r.Type, r.Size = e.dataType(r.t.Elem, r.layout), r.t.Elem.Columns*r.t.Elem.Scalar.Bytes()
			r.Type.Norm = r.t.Elem.Norm
		case r.t.Elem != nil:
			r.Type, r.Members = e.dataType(r.t.Elem, r.layout), e.membersOf(r.t.Elem.Innermost(), r.layout)
		}
	}
}

// compareTurns orders resources as DXC gives them registers: plain ones, then those in structs, then tbuffers.
func compareTurns(a, b *resource) int {
	round := func(r *resource) int {
		if r.Kind == handle.TBuffer {
			return 2
		}
		return min(r.inStruct, 1)
	}
	return cmp.Or(round(a)-round(b), a.owner-b.owner, a.declaration-b.declaration, a.inStruct-b.inStruct)
}

// wrapsStruct reports whether a cbuffer holds only a struct of its own name. DXIL cannot tell that from a ConstantBuffer<T>.
func (b *block) wrapsStruct() bool {
	v := b.members[0]
	return len(b.members) == 1 && v.Name == b.declared.Name && v.Type.Kind == types.StructKind && b.offsets[v] == 0
}

func (e *emitter) membersOf(t *types.Type, layout *types.Layout) (members []shader.Member) {
	if t.Kind != types.StructKind {
		return nil
	}
	for i, f := range t.Record.Fields {
		switch {
		case f.IsBase:
			name, _, _ := strings.Cut(f.Type.Record.Name, "<")
			members = e.appendMember(members, layout, name[strings.LastIndexByte(name, ':')+1:], f.Type, 0)
		case f.Shift == 0:
			members = e.appendMember(members, layout, f.Name, f.Type, layout.Offset(t, i))
		}
	}
	return members
}

func (e *emitter) appendMember(members []shader.Member, layout *types.Layout, name string, t *types.Type, offset int) []shader.Member {
	e.m.Meter.Expand(1)
	if layout.Size(t) == 0 {
		return members
	}
	m := shader.Member{Name: name, Type: e.dataType(t, layout), Offset: offset, Size: layout.Size(t)}
	for ; t.Kind == types.ArrayKind; t = t.Elem {
		m.Dimensions, m.Stride = append(m.Dimensions, t.Len), layout.Stride(t)
	}
	m.Members = e.membersOf(t, layout)
	return append(members, m)
}

func (e *emitter) dataType(t *types.Type, layout *types.Layout) shader.DataType {
	if t.Kind == types.ArrayKind {
		described := e.dataType(t.Elem, layout)
		described.IR = "[" + strconv.Itoa(t.Len) + " x " + described.IR + "]"
		return described
	}
	if t.Kind == types.StructKind {
		return shader.DataType{IR: string(ir.AppendName([]byte("%"), "struct."+t.Record.Name)), Struct: t.Record.Name}
	}
	count, lanes := layout.Vectors(t)
	stored := e.lanesOf(t.Scalar.Stored().IR(), lanes)
	described := shader.DataType{Scalar: t.Scalar.Reflected()}
	switch {
	case t.Kind == types.VectorKind && lanes > 1:
		described.Lanes = lanes
	case t.Kind == types.MatrixKind:
		stored = e.m.ArrayOf(stored, count)
		described.Matrix = shader.Matrix{Rows: t.Rows, Columns: t.Columns, RowMajor: layout.IsRowMajor(t), Stride: layout.Stride(t)}
	}
	described.IR = stored.String()
	return described
}
