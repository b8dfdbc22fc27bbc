package text

import (
	"cmp"

	"github.com/gpulower/gpulower/internal/analysis/cfg"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
)

// statement is a node of the tree that the structurizer's marks describe.
type statement struct {
	kind statementKind
	// value is the instruction, the condition or the selector.
	value *ir.Value
	// copies are those of one edge into phis. They happen all at once.
	copies []phiCopy
	// arms are the two of an if, the one of a loop, or the cases of a switch, the default first.
	arms []arm
	// hasBarrier and leaves tell what happens within: leaves has a bit for each kind of jump that gets out.
	hasBarrier bool
	leaves     uint8
}

type statementKind uint8

const (
	instructionKind statementKind = iota
	copyKind
	ifKind
	switchKind
	loopKind
	breakKind
	continueKind
	returnKind
)

type phiCopy struct{ phi, source *ir.Value }

type arm struct {
	// labels are the constants of a case.
	labels []*ir.Value
	body   []*statement
}

// treeBuilder walks the blocks of a function in their nesting.
type treeBuilder struct {
	m *ir.Module
	// header, latch and exit are those of the innermost loop.
	header, latch, exit *ir.Block
	// latches marks, by ID, the blocks that are written at each continue.
	latches []bool
	// spare holds statements for instructions, which are made many at a time.
	spare []statement
}

func (t *treeBuilder) instruction(v *ir.Value) *statement {
	t.m.Meter.Expand(1)
	if len(t.spare) == 0 {
		t.spare = make([]statement, 32)
	}
	s := &t.spare[0]
	s.value, s.hasBarrier, t.spare = v, isBarrier(v), t.spare[1:]
	return s
}

// sequence appends the statements from block up to end.
func (t *treeBuilder) sequence(list []*statement, block, end *ir.Block) []*statement {
	for block != nil && block != end {
		merge, latch := cfg.MergeOf(block)
		if latch != nil {
			outer := *t
			t.header, t.latch, t.exit = block, latch, merge
			body, next := t.block(nil, block, nil, nil)
			body = t.sequence(body, next, nil)
			t.header, t.latch, t.exit = outer.header, outer.latch, outer.exit
			list, block = append(list, nested(loopKind, nil, arm{body: withoutLast(body, continueKind)})), merge
			continue
		}
		list, block = t.block(list, block, merge, end)
	}
	return list
}

// block appends one block with the selection that it heads, and returns where the sequence goes on, or nil.
func (t *treeBuilder) block(list []*statement, block, merge, end *ir.Block) ([]*statement, *ir.Block) {
	for v := block.FirstNonPhi(); !v.Op.IsTerminator(); v = v.Next() {
		list = append(list, t.instruction(v))
	}
	switch last := block.Last(); {
	case last.Op == ir.OpRet || last.Op == ir.OpUnreachable:
		return append(list, jump(returnKind)), nil
	case last.NumSuccessors() == 1:
		return t.edge(list, block, last.Successor(0))
	case last.Op == ir.OpSwitch:
		return append(list, t.switchOn(last, cmp.Or(merge, end))), merge
	case merge == nil && block != t.latch:
		return t.earlyExit(list, last, end)
	default:
		end = cmp.Or(merge, end)
		return append(list, nested(ifKind, last.Operand(0), t.arm(last, 0, end), t.arm(last, 1, end))), merge
	}
}

// earlyExit writes a branch that has no merge block: one way leaves, and the sequence goes on with the other.
func (t *treeBuilder) earlyExit(list []*statement, branch *ir.Value, end *ir.Block) ([]*statement, *ir.Block) {
	leaves := func(i int) bool { return branch.Successor(i) == t.exit || branch.Successor(i) == t.latch }
	if !leaves(0) && !leaves(1) {
		return append(list, nested(ifKind, branch.Operand(0), t.arm(branch, 0, end), t.arm(branch, 1, end))), nil
	}
	leaving := 0
	if !leaves(0) || branch.Successor(1) == t.exit {
		leaving = 1
	}
	var arms [2]arm
	arms[leaving] = t.arm(branch, leaving, end)
	return t.edge(append(list, nested(ifKind, branch.Operand(0), arms[:]...)), branch.Block, branch.Successor(1-leaving))
}

func (t *treeBuilder) arm(branch *ir.Value, successor int, end *ir.Block) arm {
	body, next := t.edge(nil, branch.Block, branch.Successor(successor))
	return arm{body: t.sequence(body, next, end)}
}

func (t *treeBuilder) switchOn(branch *ir.Value, end *ir.Block) *statement {
	places := map[*ir.Block]int{}
	var arms []arm
	for i := range branch.NumSuccessors() {
		at, known := places[branch.Successor(i)]
		if !known {
			at, places[branch.Successor(i)] = len(arms), len(arms)
			arms = append(arms, t.arm(branch, i, end))
		}
		if at > 0 {
			arms[at].labels = append(arms[at].labels, branch.Operand(2*i))
		}
	}
	return nested(switchKind, branch.Operand(0), arms...)
}

// edge appends what happens on the way to a block. The latch of a loop is written out at each continue,
// which keeps its values in scope. Where it only passes values on, they go straight to the header.
func (t *treeBuilder) edge(list []*statement, from, to *ir.Block) ([]*statement, *ir.Block) {
	var copies []phiCopy
	passesOn := to == t.latch && to.FirstNonPhi().NumSuccessors() == 1
	target := to
	if passesOn {
		target = t.header
	}
	for phi := range target.Phis() {
		t.m.Meter.Expand(1)
		source := phi.IncomingFor(from)
		if passesOn {
			if source = phi.IncomingFor(to); source.Op == ir.OpPhi && source.Block == to {
				source = source.IncomingFor(from)
			}
		}
		if source != phi && !source.IsUndefined() {
			copies = append(copies, phiCopy{phi, source})
		}
	}
	if copies != nil {
		list = append(list, &statement{kind: copyKind, copies: copies})
	}
	switch target {
	case t.header:
		return append(list, jump(continueKind)), nil
	case t.exit:
		return append(list, jump(breakKind)), nil
	case t.latch:
		t.latches[to.ID] = true
		return t.block(list, to, nil, nil)
	}
	return list, to
}

func jump(kind statementKind) *statement { return &statement{kind: kind, leaves: 1 << kind} }

func nested(kind statementKind, value *ir.Value, arms ...arm) *statement {
	s := &statement{kind: kind, value: value, arms: arms}
	for _, a := range arms {
		for _, inner := range a.body {
			s.hasBarrier, s.leaves = s.hasBarrier || inner.hasBarrier, s.leaves|inner.leaves
		}
	}
	if kind == loopKind {
		s.leaves &= 1 << returnKind
	}
	return s
}

// withoutLast drops the jumps of a kind that end a list, where falling off its end does the same.
func withoutLast(list []*statement, kind statementKind) []*statement {
	if len(list) == 0 {
		return list
	}
	last := list[len(list)-1]
	switch last.kind {
	case kind:
		return withoutLast(list[:len(list)-1], kind)
	case ifKind, switchKind:
		for i := range last.arms {
			last.arms[i].body = withoutLast(last.arms[i].body, kind)
		}
		list[len(list)-1] = nested(last.kind, last.value, last.arms...)
	}
	return list
}

func isBarrier(v *ir.Value) bool {
	id := v.IntrinsicID()
	return id >= intrinsic.GroupBarrier && id <= intrinsic.AllBarrierSync || v.Op == ir.OpFence
}
