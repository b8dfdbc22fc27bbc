package resource

import (
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/passes/internal/address"
)

// rowLayouts lowers the members of cbuffers that have the older dx.Layout type.
// Their IR types show no padding, so a pointer's offset means something only in
// its member. They go straight to row loads.
type rowLayouts struct {
	globals []*ir.Global
	members map[*ir.Value]rowMember
	// plain maps a type to the same without dx.Layout.
	plain map[*ir.Type]*ir.Type
}

type rowMember struct {
	buffer CBuffer
	offset int64
}

func (r *rowLayouts) add(buffer CBuffer, at Member) {
	if r.members == nil {
		r.members, r.plain = map[*ir.Value]rowMember{}, map[*ir.Type]*ir.Type{}
	}
	r.globals = append(r.globals, at.Global)
	r.members[&at.Global.Value] = rowMember{buffer, int64(buffer.Layout.Ints[1+at.Field])}
}

func (r *rowLayouts) lower(m *ir.Module) {
	if len(r.globals) == 0 {
		return
	}
	for _, g := range r.globals {
		m.ExpandConstantUsers(&g.Value)
		g.ElemType = r.withoutLayouts(m, g.ElemType)
	}
	isMember := func(root *ir.Value) bool { return r.members[root].buffer.Handle != nil }
	for _, f := range m.Definitions() {
		for v := range f.Instructions() {
			if v.Op == ir.OpGEP {
				v.ElemType = r.withoutLayouts(m, v.ElemType)
			}
		}
		address.SplitMerges(f, isMember)
	}
	// A placeholder stands for each use, so that every root is in one function.
	roots := map[*ir.Function][]*ir.Value{}
	for _, g := range r.globals {
		replaceGlobal(g, func(b *ir.Builder) *ir.Value {
			root := b.Emit(ir.OpFreeze, g.Type, m.Poison(g.Type))
			root.ElemType, r.members[root] = g.ElemType, r.members[&g.Value]
			roots[root.Parent()] = append(roots[root.Parent()], root)
			return root
		})
	}
	packing := handle.Packing{Rule: handle.Rows}
	for _, f := range m.Definitions() {
		lowerAccesses(f, roots[f], func(access *ir.Value, a address.Address) *view {
			at, found := r.members[a.Root]
			if !found {
				return nil
			}
			b := ir.Before(access)
			kind, _ := handle.Describe(at.buffer.Handle.ElemType)
			return &view{
				contents: newContents(m, &packing, a.Root.ElemType), Builder: b, access: access,
				kind: kind, handle: at.buffer.loadHandle(b), base: at.offset, start: a.Offset, terms: a.Terms,
			}
		})
	}
}

func (r *rowLayouts) withoutLayouts(m *ir.Module, t *ir.Type) *ir.Type {
	if known := r.plain[t]; known != nil {
		return known
	}
	plain := t
	switch {
	case handle.IsLayout(t):
		plain = r.withoutLayouts(m, t.Fields[0])
	case t.Kind == ir.ArrayKind:
		plain = m.ArrayOf(r.withoutLayouts(m, t.Elem), t.Len)
	case t.Kind == ir.StructKind:
		fields := make([]*ir.Type, len(t.Fields))
		for i, field := range t.Fields {
			fields[i] = r.withoutLayouts(m, field)
		}
		if !slices.Equal(fields, t.Fields) {
			plain = m.PackedStructOf(fields...)
		}
	}
	r.plain[t] = plain
	return plain
}
