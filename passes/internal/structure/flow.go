package structure

import "github.com/gpulower/gpulower/internal/ir"

// edge is one way out of a terminator.
type edge struct {
	end   *ir.Value
	index int
}

// jump is a branch that may have to say in the label where it is going.
type jump struct {
	end *ir.Value
	// targets are the nodes for a true and a false condition.
	targets [2]int
}

// flow is the loose end of the layout: what goes on to whichever block comes next.
type flow struct {
	edges []edge
	// open counts the jumps that travel along the edges.
	open int
	// unlabelled are those of them that have not set the label, as no guard needed it yet.
	unlabelled []jump
	// construct is one more than the index of the construct that the next block ends, or 0.
	construct int
}

func (f *flow) join(other *flow) {
	f.edges, f.unlabelled = append(f.edges, other.edges...), append(f.unlabelled, other.unlabelled...)
	f.open += other.open
}

// layOut puts b next in the layout, and leads the flow into it.
func (n *nester) layOut(b *ir.Block, f *flow) {
	b.MoveAfter(n.last)
	n.last = b
	for _, e := range f.edges {
		e.end.SetSuccessor(e.index, b)
	}
	if f.construct != 0 {
		n.constructs[f.construct-1].merge = b
	}
	f.edges, f.construct = f.edges[:0], 0
}

// newBlock takes the source position of the block that it serves.
func (n *nester) newBlock(name string, serves *ir.Block, f *flow) *ir.Block {
	b := n.f.NewDetachedBlock(name)
	b.Pos = serves.Pos
	n.layOut(b, f)
	return b
}

func (n *nester) openConstruct(f *flow, header, continueTarget *ir.Block) {
	n.constructs = append(n.constructs, construct{header: header, continueTarget: continueTarget})
	f.construct = len(n.constructs)
}

// closeConstruct gives a construct that ends its sequence a merge block of its own, unless nothing gets there.
func (n *nester) closeConstruct(f *flow) {
	if f.construct != 0 && len(f.edges) > 0 {
		merge := n.newBlock("merge", n.last, f)
		f.edges = append(f.edges, edge{ir.AtEnd(merge).Br(merge), 0})
	}
	f.construct = 0
}

// testLabel ends a block with a branch on whether the flow is bound for a node. The caller sets its targets.
func (n *nester) testLabel(block *ir.Block, wanted int, f *flow) *ir.Value {
	m := n.f.Module
	if n.label == nil {
		n.label = ir.Named("label", ir.AtStart(n.f.Entry()).Alloca(ir.I32))
	}
	for _, j := range f.unlabelled {
		// Both edges of a branch share one store.
		before := j.end.Prev()
		if before == nil || before.Op != ir.OpStore || before.Pointer() != n.label {
			b := ir.Before(j.end)
			b.Store(b.Select(j.end.Operand(0), m.I32(j.targets[0]), m.I32(j.targets[1])), n.label, 0)
		}
	}
	f.unlabelled = f.unlabelled[:0]
	b := ir.AtEnd(block)
	return b.CondBr(b.Compare(ir.EQ, b.Load(ir.I32, n.label, 0), m.I32(wanted)), block, block)
}
