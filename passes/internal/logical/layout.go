package logical

import (
	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/address"
)

// ExactLayout is the data layout under which a vector of three takes the room of three, as in a buffer.
const ExactLayout = "e-ve-i64:64-n8:16:32:64-G10"

// LayOut is lay-out-buffers. Clang's types do not say where a buffer has its members: they may lack padding, and those of
// clang 22 count three lanes as four. This gives each buffer a type whose offsets in the IR are Direct3D's.
// The accesses must be paths by now, which are the same in either type.
//
//	<{ <3 x float>, [4 x i8], float }>, field 2   =>   <{ <3 x float>, float }>, field 1
//	[0 x i8], byte %i                             =>   [0 x i32], word (%i >> 2)
func LayOut(m *ir.Module) {
	rules := &shader.Of(m).Rules
	if rules.OffsetsAreExact {
		return
	}
	rules.OffsetsAreExact = true
	l := relayout{
		m: m, buffers: newRetyper(m, handle.BufferPacking(m)), cbuffers: newRetyper(m, handle.CBufferPacking(m, true)),
		roots: map[*ir.Value]*ir.Value{},
	}
	if !m.Layout().VectorsByElement {
		m.DataLayout = ExactLayout
	}
	for _, f := range m.Definitions() {
		for v := range f.Instructions() {
			if IsAccess(v) {
				l.moveAccess(v)
			}
		}
	}
	for _, query := range m.CallsOf(intrinsic.Dimensions) {
		l.moveQuery(query)
	}
	for _, pointer := range l.leftovers {
		pointer.EraseIfDead()
	}
	for _, g := range m.Globals() {
		if g.ElemType.IsTarget("spirv.PushConstant") && len(g.ElemType.Fields) == 1 {
			contents, _ := l.contents(&g.Value, g.ElemType.Fields[0])
			g.ElemType = m.TargetType(g.ElemType.Name, []*ir.Type{contents}, nil)
		}
	}
}

// relayout is one run of LayOut.
type relayout struct {
	m                 *ir.Module
	buffers, cbuffers *retyper
	// roots has the new handle for each old one.
	roots     map[*ir.Value]*ir.Value
	leftovers []*ir.Value
}

// contents returns the exact type of what a handle or block holds.
func (l *relayout) contents(root *ir.Value, holds *ir.Type) (*ir.Type, *retyper) {
	switch {
	case IsByteArray(holds):
		return l.m.ArrayOf(ir.I32, 0), l.buffers
	case isPackedInRows(root):
		return l.cbuffers.exact(holds), l.cbuffers
	}
	return l.buffers.exact(holds), l.buffers
}

// isPackedInRows is true of a cbuffer, also after it has become push constants.
func isPackedInRows(root *ir.Value) bool {
	if block := root.AsGlobal(); block != nil {
		r := shader.Of(block.Module).PushConstantsIn(block)
		return r != nil && r.WasCBuffer()
	}
	t, _ := handle.Describe(root.Type)
	return t.Kind == handle.CBuffer
}

func (l *relayout) handleFor(user, old *ir.Value, contents *ir.Type) *ir.Value {
	if l.roots[old] == nil {
		r := shader.ResourceOf(user, old)
		t := l.m.TargetType(old.Type.Name, []*ir.Type{contents}, old.Type.Ints)
		l.roots[old] = Handle(ir.Before(old), t, r, handle.Index(old))
	}
	return l.roots[old]
}

func (l *relayout) moveAccess(access *ir.Value) {
	old := address.Root(access.Pointer())
	holds := blockContents(old)
	if holds == nil {
		return
	}
	contents, types := l.contents(old.Operand(0), holds)
	if contents == holds {
		return
	}
	b, path := ir.Before(access), PathOf(access, access.Pointer(), access.AccessType(), nil)
	pointer, t, steps := old, contents, path.Steps
	switch {
	case handle.IsBasePointer(old):
		pointer = Call(b, intrinsic.GetBasePointer, old.Type, l.handleFor(access, path.Root, contents))
	case handle.IsGetPointer(old):
		index := types.appendIndices(nil, steps[0])[0]
		if IsByteArray(path.Holds) {
			index = b.Binary(ir.OpLShr, index, l.m.Int(index.Type, 2))
		}
		pointer = Call(b, intrinsic.GetPointer, old.Type, l.handleFor(access, path.Root, contents), index)
		t, steps = ir.IndexedType(contents, index), steps[1:]
	}
	if len(steps) > 0 {
		indices := []*ir.Value{l.m.I32(0)}
		for _, step := range steps {
			indices = types.appendIndices(indices, step)
		}
		pointer = b.GEP(t, pointer, indices...)
	}
	l.leftovers = append(l.leftovers, access.Pointer())
	SetPointer(access, pointer)
}

// moveQuery keeps GetDimensions counting the elements of a structured buffer, and the bytes of a ByteAddressBuffer.
func (l *relayout) moveQuery(query *ir.Value) {
	old := query.Operand(0)
	if !handle.Is(old.Type) || old.Type.Name != "spirv.VulkanBuffer" {
		return
	}
	holds := old.Type.Fields[0]
	contents, _ := l.contents(old, holds)
	if contents == holds {
		return
	}
	b := ir.Before(query)
	count := Call(b, intrinsic.Dimensions, query.Type, l.handleFor(query, old, contents))
	if IsByteArray(holds) {
		count = b.Scale(count, 4)
	}
	query.ReplaceWith(count)
	l.leftovers = append(l.leftovers, old)
}
