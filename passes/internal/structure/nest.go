package structure

import (
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/cfg"
	"github.com/gpulower/gpulower/internal/ir"
)

// flatDepth is the nesting from which blocks are guarded one after another
// instead. An unrolled loop with a break would otherwise nest once per
// iteration, and drivers have small stacks for that.
const flatDepth = 24

// deepestLoop leaves room for the guards and selections within the innermost loop.
const deepestLoop = 1015

// nester lays out a reducible function. It knows blocks by their indices in the tree's order.
//
// A sequence is a row of items, each a block or a whole loop. A block with one
// source nests in that source's selection. Any other is an item that follows its
// dominator, or the loop that holds its dominator. A jump to an item flows on
// through the ends of selections and sequences until it gets there.
type nester struct {
	f     *ir.Function
	tree  *cfg.Tree
	nodes []node
	// todo stacks the items of the sequences under way, the next one on top.
	todo []int
	// last is the end of the new layout.
	last       *ir.Block
	loop       *loopState
	label      *ir.Value
	constructs []construct
	// wasReducible says that the function needed no new loop headers.
	wasReducible bool
}

type node struct {
	loop *cfg.Loop
	// inside and afterLoop are the nodes that this one dominates directly: within
	// its loop, and (for a header) those that the loop leads to.
	inside, afterLoop []int
	// size counts the nodes that it dominates.
	size int
	// oneSource says that only its dominator, in the same loop, jumps here.
	oneSource bool
	// jumps counts the jumps that are on their way here.
	jumps int
	// caseBlock is the block that the current switch goes through to get here.
	caseBlock *ir.Block
}

// loopState collects the jumps that go straight to a loop's continue target or merge.
type loopState struct {
	*cfg.Loop
	continues, breaks flow
	hints             *ir.Metadata
	depth             int
}

func nest(f *ir.Function, tree *cfg.Tree) *nester {
	n := &nester{f: f, tree: tree, nodes: make([]node, len(tree.Order))}
	for i, loop := range tree.Loops() {
		n.nodes[i].loop = loop
	}
	// Going backwards leaves each list ready to be stacked on todo.
	for i := len(n.nodes) - 1; i > 0; i-- {
		n.assign(i)
	}
	n.sequence(0, new(flow), 0)
	for b := range f.Blocks() {
		collapseBranch(b.Terminator())
	}
	return n
}

// around returns the loop in whose body node i is an item.
func (n *nester) around(i int) *cfg.Loop {
	loop := n.nodes[i].loop
	if loop != nil && loop.Header == i {
		return loop.Parent
	}
	return loop
}

func (n *nester) assign(i int) {
	above := n.tree.ParentIndex(i)
	n.nodes[above].size += n.nodes[i].size + 1
	left, home := n.nodes[above].loop, n.around(i)
	if left == home {
		n.nodes[above].inside = append(n.nodes[above].inside, i)
		n.nodes[i].oneSource = !slices.ContainsFunc(n.tree.Preds(i), func(from int32) bool { return int(from) < i && int(from) != above })
		return
	}
	for depth := 0; left.Parent != home; depth++ {
		n.f.Module.Meter.CheckNesting(depth, n.tree.Order[above].Pos)
		left = left.Parent
	}
	n.nodes[left.Header].afterLoop = append(n.nodes[left.Header].afterLoop, i)
}

// sequence lays out an item and all that it brings with it.
func (n *nester) sequence(first int, f *flow, depth int) {
	base := len(n.todo)
	n.node(first, f, depth)
	n.drain(base, f, depth)
}

func (n *nester) drain(base int, f *flow, depth int) {
	for len(n.todo) > base {
		next := n.todo[len(n.todo)-1]
		n.todo = n.todo[:len(n.todo)-1]
		n.item(next, f, depth)
	}
	n.closeConstruct(f)
}

// item lays out node i where the flow stands, behind a guard if jumps to other blocks pass by.
func (n *nester) item(i int, f *flow, depth int) {
	passing := f.open - n.nodes[i].jumps
	n.nodes[i].jumps = 0
	if passing == 0 {
		f.open, f.unlabelled = 0, f.unlabelled[:0]
		n.node(i, f, depth)
		return
	}
	guard := n.testLabel(n.newBlock("guard", n.tree.Order[i], f), i, f)
	inner := flow{edges: []edge{{guard, 0}}}
	if depth < flatDepth {
		n.sequence(i, &inner, depth+1)
	} else {
		n.node(i, &inner, depth+1)
		n.closeConstruct(&inner)
	}
	f.edges, f.open = append(f.edges, edge{guard, 1}), passing
	f.join(&inner)
	n.openConstruct(f, guard.Block, nil)
}

// node lays out a block or loop, and stacks the items that follow it.
func (n *nester) node(i int, f *flow, depth int) {
	loop := n.nodes[i].loop
	if loop != nil && loop.Header == i {
		n.wholeLoop(loop, f, depth)
	} else {
		n.block(i, f, depth)
	}
}

func (n *nester) wholeLoop(loop *cfg.Loop, f *flow, depth int) {
	outer, first := n.loop, n.tree.Order[loop.Header]
	state := &loopState{Loop: loop}
	if outer != nil {
		state.depth = outer.depth + 1
	}
	n.f.Module.Meter.CheckNesting(state.depth, first.Pos)
	if depth > deepestLoop {
		ir.Failf(first.Terminator(), "SPIR-V allows 1023 levels of control flow, and this loop may need more")
	}
	header := n.newBlock("loop", first, f)
	body := flow{edges: []edge{{ir.AtEnd(header).Br(first), 0}}}
	n.loop = state
	base := len(n.todo)
	n.block(loop.Header, &body, depth+1)
	n.drain(base, &body, depth+1)
	n.loop = outer

	// Jumps out of inner loops arrive here too, and some of them leave this loop as well.
	body.join(&state.continues)
	latch := n.newBlock("continue", first, &body)
	leaving := body.open - n.nodes[loop.Header].jumps
	if leaving == 0 {
		ir.AtEnd(latch).Br(header)
	} else {
		back := n.testLabel(latch, loop.Header, &body)
		back.SetSuccessor(0, header)
		state.breaks.join(&flow{edges: []edge{{back, 1}}, open: leaving})
	}
	latch.Terminator().SetMetadata("llvm.loop", state.hints)
	f.join(&state.breaks)
	n.openConstruct(f, header, latch)
	n.todo = append(n.todo, n.nodes[loop.Header].afterLoop...)
}

func (n *nester) block(i int, f *flow, depth int) {
	b := n.tree.Order[i]
	n.layOut(b, f)
	collapseBranch(b.Terminator())
	for _, child := range n.nodes[i].inside {
		n.nodes[child].oneSource = n.nodes[child].oneSource && depth < flatDepth
		if !n.nodes[child].oneSource {
			n.todo = append(n.todo, child)
		}
	}
	end := b.Terminator()
	switch end.Op {
	case ir.OpSwitch:
		n.switchCases(end, f, depth)
	case ir.OpBr:
		n.branch(end, f, depth)
	}
}

func (n *nester) target(e edge) int { return n.tree.Index(e.end.Successor(e.index)) }

// nests reports whether the target of an edge is laid out within its source's selection.
func (n *nester) nests(e edge) bool {
	to := n.target(e)
	return n.nodes[to].oneSource && n.tree.Order[n.tree.ParentIndex(to)] == e.end.Block
}

func (n *nester) branch(end *ir.Value, f *flow, depth int) {
	arms := make([]edge, 0, 2)
	targets := [2]int{n.target(edge{end, 0}), n.target(edge{end, end.NumSuccessors() - 1})}
	for i := range end.NumSuccessors() {
		e := edge{end, i}
		if n.nests(e) {
			arms = append(arms, e)
		} else {
			n.jump(e, jump{end: end, targets: targets}, f)
		}
	}
	if len(arms) == 2 && n.nodes[targets[0]].size > n.nodes[targets[1]].size {
		arms[0], arms[1] = arms[1], arms[0]
	}
	selects := false
	for i, arm := range arms {
		if i == len(arms)-1 && f.open == 0 {
			// Every other way has left, so this one goes on without nesting.
			f.edges, n.todo = append(f.edges, arm), append(n.todo, n.target(arm))
		} else {
			n.arm(arm, f, depth)
			selects = true
		}
	}
	if selects {
		n.openConstruct(f, end.Block, nil)
	}
}

func (n *nester) arm(e edge, f *flow, depth int) {
	inner := flow{edges: []edge{e}}
	n.sequence(n.target(e), &inner, depth+1)
	f.join(&inner)
}

// switchCases gives each target one case construct, so that none falls through to another.
func (n *nester) switchCases(end *ir.Value, f *flow, depth int) {
	var distinct []int
	for i := range end.NumSuccessors() {
		e := edge{end, i}
		to := n.target(e)
		target := &n.nodes[to]
		if target.caseBlock == nil {
			target.caseBlock, distinct = n.f.NewBlock("case"), append(distinct, to)
			target.caseBlock.Pos = end.Pos
			ir.AtEnd(target.caseBlock).Br(n.tree.Order[to])
		}
		end.SetSuccessor(i, target.caseBlock)
	}
	cases := make([]*ir.Block, len(distinct))
	for i, to := range distinct {
		cases[i], n.nodes[to].caseBlock = n.nodes[to].caseBlock, nil
	}
	for i, to := range distinct {
		n.layOut(cases[i], new(flow))
		onward := edge{cases[i].Terminator(), 0}
		if n.nodes[to].oneSource && n.tree.Order[n.tree.ParentIndex(to)] == end.Block {
			n.arm(onward, f, depth)
		} else {
			n.jump(onward, jump{end: onward.end, targets: [2]int{to, to}}, f)
		}
	}
	n.openConstruct(f, end.Block, nil)
}

// jump sends an edge on its way: straight out of the innermost loop's body if that is where it goes, else along the flow.
func (n *nester) jump(e edge, j jump, f *flow) {
	to := n.target(e)
	switch {
	case n.loop == nil:
	case to == n.loop.Header:
		f = &n.loop.continues
	case n.around(to) != n.loop.Loop:
		f = &n.loop.breaks
	}
	hints := e.end.Metadata("llvm.loop")
	if hints != nil && n.loop != nil && to == n.loop.Header {
		n.loop.hints = hints
		e.end.SetMetadata("llvm.loop", nil)
	}
	n.nodes[to].jumps++
	f.edges, f.unlabelled = append(f.edges, e), append(f.unlabelled, j)
	f.open++
}

// collapseBranch makes a terminator with one target unconditional.
func collapseBranch(end *ir.Value) {
	if end.NumOperands() < 2 || end.Op == ir.OpRet {
		return
	}
	only := end.Successor(0)
	for to := range end.Block.Successors() {
		if to != only {
			return
		}
	}
	condition := end.Operand(0)
	end.Op = ir.OpBr
	end.TruncateOperands(0)
	end.AddOperand(&only.Value)
	end.SetMetadata("prof", nil)
	condition.EraseIfDead()
}
