package bitcode

import (
	"maps"
	"slices"

	"github.com/gpulower/gpulower/internal/ir"
)

// metadataTable lists metadata after its operands, with each string and value once.
type metadataTable struct {
	list []*ir.Metadata
	// ids is indexed by Metadata.ID, and values by the ID of a constant.
	ids, values []uint32
	strings     map[string]uint32
	// kinds numbers the kinds of attachment. Readers map any numbers to their own.
	kinds map[string]uint64
}

func (t *metadataTable) add(md *ir.Metadata) uint32 {
	t.list = append(t.list, md)
	return uint32(len(t.list))
}

func (w *writer) numberAttachments(v *ir.Value) {
	t := &w.metadata
	for _, attached := range v.Attached {
		if attached.Kind == "dbg" {
			ir.Failf(v, "debug information cannot be written as DXIL")
		}
		w.numberMetadata(attached.Node, v)
		if _, known := t.kinds[attached.Kind]; !known {
			t.kinds[attached.Kind] = uint64(len(t.kinds))
		}
	}
}

func (w *writer) numberMetadata(root *ir.Metadata, user *ir.Value) {
	t := &w.metadata
	if t.ids == nil {
		t.ids, t.values = make([]uint32, w.m.NumMetadata()), make([]uint32, w.m.NumConstants())
		t.strings, t.kinds = map[string]uint32{}, map[string]uint64{}
	}
	type visit struct {
		md   *ir.Metadata
		next int
	}
	if t.ids[root.ID] != 0 {
		return
	}
	t.ids[root.ID] = entered
	for stack := []visit{{md: root}}; len(stack) > 0; {
		top := &stack[len(stack)-1]
		if top.next == len(top.md.Ops) {
			t.ids[top.md.ID], stack = w.numberOne(top.md, user), stack[:len(stack)-1]
			continue
		}
		op := top.md.Ops[top.next]
		if top.next++; op != nil && t.ids[op.ID] == 0 {
			t.ids[op.ID], stack = entered, append(stack, visit{md: op})
		}
	}
}

// numberOne returns 0, which is null, for a value that was erased.
func (w *writer) numberOne(md *ir.Metadata, user *ir.Value) uint32 {
	switch t, v := &w.metadata, md.Value(); {
	case md.Form == ir.MDTuple:
		return t.add(md)
	case md.Form == ir.MDString:
		if t.strings[md.Text] == 0 {
			t.strings[md.Text] = t.add(md)
		}
		return t.strings[md.Text]
	case md.Form != ir.MDValue:
		ir.Failf(user, "debug information cannot be written as DXIL")
	case v != nil && !v.IsConstant():
		lacks(v, "local value in a metadata node")
	case v != nil:
		if w.numberConstant(v, user); t.values[v.ID] == 0 {
			t.values[v.ID] = t.add(md)
		}
		return t.values[v.ID]
	}
	return 0
}

func (w *writer) writeMetadata() {
	t := &w.metadata
	w.enter(blockMetadata)
	for _, md := range t.list {
		switch md.Form {
		case ir.MDString:
			w.emit(mdString, appendText(w.ops[:0], md.Text))
		case ir.MDValue:
			w.record(mdValue, w.typeID(md.Value().Type), w.constantID(md.Value()))
		default:
			w.writeTuple(md)
		}
	}
	for _, named := range w.m.NamedMetadata {
		w.writeText(mdName, named.Name)
		ops := w.ops[:0]
		for _, node := range named.Nodes {
			ops = append(ops, uint64(t.ids[node.ID]-1))
		}
		w.emit(mdNamedNode, ops)
	}
	w.leave()
	if len(t.kinds) > 0 {
		w.enter(blockMetadata)
		for _, kind := range slices.Sorted(maps.Keys(t.kinds)) {
			w.emit(mdKind, appendText(append(w.ops[:0], t.kinds[kind]), kind))
		}
		w.leave()
	}
}

func (w *writer) writeTuple(md *ir.Metadata) {
	ops := w.ops[:0]
	for _, op := range md.Ops {
		if op == nil {
			ops = append(ops, 0)
		} else {
			ops = append(ops, uint64(w.metadata.ids[op.ID]))
		}
	}
	if md.Distinct {
		w.emit(mdDistinctNode, ops)
	} else {
		w.emit(mdNode, ops)
	}
}

func (w *writer) writeAttachments(f *ir.Function) {
	write := func(v *ir.Value, ops []uint64) {
		for _, attached := range v.Attached {
			ops = append(ops, w.metadata.kinds[attached.Kind], uint64(w.metadata.ids[attached.Node.ID]-1))
		}
		w.emit(mdAttachment, ops)
	}
	w.enter(blockAttachments)
	if len(f.Attached) > 0 {
		write(&f.Value, w.ops[:0])
	}
	var index uint64
	for v := range f.Instructions() {
		if len(v.Attached) > 0 {
			write(v, append(w.ops[:0], index))
		}
		index++
	}
	w.leave()
}
