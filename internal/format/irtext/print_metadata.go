package irtext

import (
	"cmp"
	"slices"

	"github.com/gpulower/gpulower/internal/ir"
)

// nodeNumbers numbers the nodes that something reaches. Nodes keep the numbers
// that they had in the input, so that a pass's diff shows only its work.
type nodeNumbers struct {
	// byID is one more than a node's number, and 0 if nothing reaches it.
	byID    []int32
	reached []*ir.Metadata
	work    []*ir.Metadata
}

func (n *nodeNumbers) reach(root *ir.Metadata) {
	if !root.IsNode() || n.byID[root.ID] != 0 {
		return
	}
	for n.work = append(n.work, root); len(n.work) > 0; {
		md := n.work[len(n.work)-1]
		if n.work = n.work[:len(n.work)-1]; n.byID[md.ID] != 0 {
			continue
		}
		if n.byID[md.ID] = -1; !md.Inline {
			n.reached = append(n.reached, md)
		}
		for i := len(md.Ops) - 1; i >= 0; i-- {
			operands := md.Ops[i : i+1]
			if isBareList(md, i) {
				operands = md.Ops[i].Ops
			}
			for _, operand := range slices.Backward(operands) {
				if operand.IsNode() {
					n.work = append(n.work, operand)
				}
			}
		}
	}
}

// isBareList reports whether field i is the one list that is spelled in place, without "!".
func isBareList(md *ir.Metadata, i int) bool {
	return md.Text == "GenericDINode" && md.Labels[i] == "operands" && md.Ops[i].IsNode()
}

func (n *nodeNumbers) reachFrom(v *ir.Value) {
	for _, record := range v.DebugRecords() {
		for _, arg := range record.Args {
			n.reach(arg)
		}
	}
	if v.Op == ir.OpCall {
		for _, arg := range v.Operands() {
			if arg.Op == ir.OpMetadata {
				n.reach(arg.AsMetadata())
			}
		}
	}
	for i := range v.Attached {
		n.reach(v.Attached[i].Node)
	}
}

func (p *printer) numberNodes() {
	n := &p.nodes
	n.byID = make([]int32, p.m.NumMetadata())
	for _, g := range p.m.Globals() {
		n.reachFrom(&g.Value)
	}
	for _, named := range p.m.NamedMetadata {
		for _, md := range named.Nodes {
			n.reach(md)
		}
	}
	for _, f := range p.m.Functions() {
		n.reachFrom(&f.Value)
		for v := range f.Instructions() {
			n.reachFrom(v)
		}
	}
	highest := int32(0)
	for _, md := range n.reached {
		highest = max(highest, md.Slot)
	}
	for _, md := range n.reached {
		if n.byID[md.ID] = md.Slot; md.Slot == 0 {
			highest++
			n.byID[md.ID] = highest
		}
	}
	slices.SortFunc(n.reached, func(a, b *ir.Metadata) int { return cmp.Compare(n.byID[a.ID], n.byID[b.ID]) })
}

func (p *printer) printNodes() {
	for i, named := range p.m.NamedMetadata {
		if named.Unlisted {
			continue
		}
		p.startSection(i)
		p.putByte('!')
		p.putMetadataName(named.Name)
		p.put(" = !")
		p.printMetadataList("{", named.Nodes, "}\n")
	}
	for i, md := range p.nodes.reached {
		p.startSection(i)
		p.printMetadata(md)
		p.put(" = ")
		p.printNodeBody(md)
		p.putByte('\n')
	}
}

func (p *printer) putMetadataName(name string) {
	for i := range len(name) {
		if c := name[i]; ir.NameBytes[c] && (i > 0 || c-'0' > 9) {
			p.putByte(c)
		} else {
			p.out = appendHex(append(p.out, '\\'), uint64(c), 2)
		}
	}
}

func (p *printer) printAttachments(v *ir.Value, lead string) {
	for _, attached := range v.Attached {
		p.put(lead)
		p.putMetadataName(attached.Kind)
		p.putByte(' ')
		p.printMetadata(attached.Node)
	}
}

func (p *printer) printDebugRecord(record ir.DebugRecord) {
	p.put("    #dbg_")
	p.put(record.Kind)
	p.printMetadataList("(", record.Args, ")\n")
}

func (p *printer) printMetadataList(opening string, list []*ir.Metadata, closing string) {
	p.put(opening)
	for i, md := range list {
		p.separate(i)
		p.printMetadata(md)
	}
	p.put(closing)
}

func (p *printer) printMetadata(md *ir.Metadata) {
	p.m.Meter.CheckOutput(len(p.out))
	switch {
	case md == nil:
		p.put("null")
	case md.Form == ir.MDString:
		p.putQuoted("!", md.Text)
	case md.Form == ir.MDLiteral:
		p.put(md.Text)
	case md.Form == ir.MDValue:
		p.printWrapped(md.Wrapped())
	case md.Inline:
		p.printNodeBody(md)
	default:
		p.putByte('!')
		p.putInt(int(p.nodes.byID[md.ID]) - 1)
	}
}

// printWrapped prints what LLVM leaves in metadata once a value is gone.
func (p *printer) printWrapped(v *ir.Value) {
	switch {
	case v.IsLocal() && v.IsErased():
		p.putType(v.Type)
		p.put(" undef")
	case refersToErased(v):
		p.put("null")
	default:
		p.printTyped(v)
	}
}

func refersToErased(v *ir.Value) bool {
	if v.IsConstantExpr() || v.Op == ir.OpAggregate && !v.IsLiteral() {
		for _, operand := range v.Operands() {
			if refersToErased(operand) {
				return true
			}
		}
	}
	return v.IsErased()
}

func (p *printer) printNodeBody(md *ir.Metadata) {
	if md.Distinct {
		p.put("distinct ")
	}
	if p.putByte('!'); md.Form == ir.MDTuple {
		p.printMetadataList("{", md.Ops, "}")
		return
	}
	p.put(md.Text)
	p.putByte('(')
	for i, field := range md.Ops {
		if p.separate(i); i < len(md.Labels) {
			p.put(md.Labels[i])
			p.put(": ")
		}
		switch {
		case field != nil && field.Form == ir.MDString:
			p.putQuoted("", field.Text)
		case isBareList(md, i):
			p.printMetadataList("{", field.Ops, "}")
		default:
			p.printMetadata(field)
		}
	}
	p.putByte(')')
}
