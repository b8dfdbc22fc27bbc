package bitcode

import (
	"slices"

	"github.com/gpulower/gpulower/internal/ir"
)

func (r *reader) metadataAt(id uint64) *ir.Metadata { return entry(r, r.metadata, id, "metadata") }

func (r *reader) metadataOrNull(id uint64) *ir.Metadata {
	return optionalEntry(r, r.metadata, id, "metadata")
}

func (r *reader) nodeAt(id uint64) *ir.Metadata {
	md := r.metadataAt(id)
	if !md.IsNode() {
		r.failf("metadata %d is not a node", id)
	}
	return md
}

// readMetadata makes all of a block's metadata before it fills any in, since nodes form cycles.
func (r *reader) readMetadata() {
	nodes := r.nodes[:0]
	r.kept.reset()
	for r.enter(); r.nextRecord(); {
		var node *ir.Metadata
		switch r.code {
		case mdIndexOffset, mdIndex:
			continue
		case mdKind:
			if r.onlyMetadata {
				continue
			}
			kind := r.bounded(r.take(), 1<<16, "a metadata kind")
			for r.meter.Expand(1); len(r.kinds) <= kind; {
				r.kinds = append(r.kinds, "")
			}
			r.kinds[kind] = r.text(r.ops)
			continue
		case mdStrings:
			r.readMetadataStrings()
			continue
		case mdString:
			r.metadata = append(r.metadata, r.m.MDString(r.text(r.ops)))
			continue
		case mdValue:
			r.metadata = append(r.metadata, r.m.MDValue(r.valueOfType(r.op(1), r.typeAt(r.op(0)))))
			continue
		case mdName, mdNamedNode, mdGlobalAttachment:
			r.meter.Expand(1)
		case mdNode, mdDistinctNode:
			node = r.m.MDTuple()
		default:
			node = r.m.NewMetadata(ir.MDSpecial, "")
		}
		if node != nil {
			r.metadata = append(r.metadata, node)
		}
		r.kept.add(r.record)
		nodes = append(nodes, node)
	}
	r.nodes = nodes
	for i, node := range nodes {
		r.record = r.kept.records[i]
		r.fillMetadata(node)
	}
}

func (r *reader) fillMetadata(node *ir.Metadata) {
	switch m := r.m; r.code {
	case mdName:
		if len(r.ops) == 0 {
			r.failf("named metadata has no name")
		}
		m.NamedMetadata = append(slices.Grow(m.NamedMetadata, 8), &ir.NamedMetadata{Name: r.text(r.ops)})
	case mdNamedNode:
		named := entry(r, m.NamedMetadata, uint64(len(m.NamedMetadata)-1), "metadata name")
		if named.Nodes == nil && len(r.ops) > 0 {
			named.Nodes = r.m.MDOperands(len(r.ops))[:0]
		}
		for _, id := range r.ops {
			named.Nodes = append(named.Nodes, r.nodeAt(id))
		}
	case mdGlobalAttachment:
		if r.onlyMetadata {
			return
		}
		symbol := r.valueAt(r.take())
		if symbol.Op != ir.OpGlobal && symbol.Op != ir.OpFunction {
			r.failf("metadata is attached to a constant")
		}
		r.attach(symbol)
	case mdNode, mdDistinctNode:
		node.Distinct, node.Ops = r.code == mdDistinctNode, r.operandsAt(r.ops)
	default:
		r.fillSpecial(node)
	}
}

func (r *reader) operandsAt(ids []uint64) []*ir.Metadata {
	operands := r.m.MDOperands(len(ids))
	for i, id := range ids {
		operands[i] = r.operandAt(id)
	}
	return operands
}

// operandAt is metadataOrNull for the operand of a node, which outlives any function.
func (r *reader) operandAt(id uint64) *ir.Metadata {
	md := r.metadataOrNull(id)
	if md != nil && md.Form == ir.MDValue && !md.Wrapped().IsConstant() {
		r.failf("a metadata node refers to a local value")
	}
	return md
}

// readMetadataStrings reads a blob of lengths, as a bitstream, and then of the bytes.
func (r *reader) readMetadataStrings() {
	count, split := r.op(0), r.bounded(r.op(1), uint64(len(r.blob)), "the offset of metadata strings")
	lengths := stream{record: r.record, data: r.blob[:split], block: scope{end: 8 * split}}
	chars := string(r.blob[split:])
	for range lengths.fits(count, 6) {
		size := r.bounded(lengths.vbr(6), uint64(len(chars)), "a metadata string")
		r.metadata, chars = append(r.metadata, r.m.MDString(chars[:size])), chars[size:]
	}
}

// attach reads pairs of a kind and a node. A global may have several of one kind.
func (r *reader) attach(v *ir.Value) {
	r.meter.Expand(1 + len(v.Attached) + len(r.ops)/2)
	attached := append(make([]ir.Attachment, 0, len(v.Attached)+len(r.ops)/2), v.Attached...)
	for len(r.ops) > 0 {
		id := r.take()
		if at(r.kinds, id) == "" {
			r.failf("metadata kind %d is not defined", id)
		}
		attached = append(attached, ir.Attachment{Kind: r.kinds[id], Node: r.nodeAt(r.take())})
	}
	v.Attached = attached
}
