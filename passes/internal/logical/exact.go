package logical

import (
	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/ir"
)

// retyper finds, for the types of one kind of buffer, those whose offsets under ExactLayout are the buffer's.
type retyper struct {
	m       *ir.Module
	packing handle.Packing
	// source is the data layout that the old types were written for.
	source *ir.Layout
	types  map[*ir.Type]*ir.Type
	// fields has the new number of each field of a struct.
	fields map[*ir.Type][]int
}

func newRetyper(m *ir.Module, packing handle.Packing) *retyper {
	return &retyper{m: m, packing: packing, source: m.Layout(), types: map[*ir.Type]*ir.Type{}, fields: map[*ir.Type][]int{}}
}

// exact returns t itself if that is exact already.
func (r *retyper) exact(t *ir.Type) *ir.Type {
	if !t.IsAggregate() {
		return t
	}
	if r.types[t] != nil {
		return r.types[t]
	}
	padded := handle.PeeledArray(t)
	switch {
	case padded != nil:
		r.types[t] = r.array(t, t.Fields[1], padded.Len+1, r.packing.Offset(padded, 1))
	case t.Kind == ir.StructKind:
		r.types[t] = r.structure(t)
	case t.Len == 0:
		r.types[t] = r.m.ArrayOf(r.exact(t.Elem), 0)
	default:
		r.types[t] = r.array(t, t.Elem, t.Len, r.packing.Offset(t, 1))
	}
	return r.types[t]
}

func (r *retyper) padding(bytes int) *ir.Type {
	return r.m.TargetType("spirv.Padding", nil, []int{bytes})
}

// array spells elements that are further apart than their size as clang does, with no padding behind the last.
func (r *retyper) array(old, oldElement *ir.Type, length, stride int) *ir.Type {
	layout, element := r.m.Layout(), r.exact(oldElement)
	gap := stride - layout.Size(element)
	if gap <= 0 {
		return r.m.ArrayOf(element, length)
	}
	if padded := handle.PeeledArray(old); padded != nil && element == oldElement && layout.Size(padded.Elem) == stride {
		return old
	}
	return r.m.PackedStructOf(r.m.ArrayOf(r.m.PackedStructOf(element, r.padding(gap)), length-1), element)
}

func (r *retyper) structure(t *ir.Type) *ir.Type {
	r.m.Meter.Expand(len(t.Fields))
	layout, numbers := r.m.Layout(), make([]int, len(t.Fields))
	var fields []*ir.Type
	end, isExact := 0, layout.Size(t) == r.packing.Size(t)
	padTo := func(offset int) {
		if offset > end {
			fields, end = append(fields, r.padding(offset-end)), offset
		}
	}
	for i, field := range t.Fields {
		if r.packing.Size(field) == 0 || handle.IsFiller(r.source, t, i) {
			isExact = isExact && (field.IsPadding() || layout.Size(field) == 0)
			continue
		}
		member, offset := r.exact(field), r.packing.Offset(t, i)
		isExact = isExact && member == field && layout.Offset(t, i) == offset
		padTo(offset)
		numbers[i], fields, end = len(fields), append(fields, member), end+layout.Size(member)
	}
	if isExact {
		return t
	}
	padTo(r.packing.Size(t))
	r.fields[t] = numbers
	if t.Name == "" {
		return r.m.PackedStructOf(fields...)
	}
	return r.m.DefineStruct(t.Name, fields, true)
}

// appendIndices adds the indices of a GEP that take a step in the exact type.
func (r *retyper) appendIndices(indices []*ir.Value, step Step) []*ir.Value {
	m, index := r.m, step.Index
	padded := handle.PeeledArray(r.exact(step.In))
	switch {
	case r.fields[step.In] != nil:
		return append(indices, m.I32(r.fields[step.In][index.Bits]))
	case padded == nil:
		return append(indices, index)
	case index.Op == ir.OpInt && index.Bits == uint64(padded.Len):
		return append(indices, m.I32(1))
	}
	return append(indices, m.I32(0), index, m.I32(0))
}
