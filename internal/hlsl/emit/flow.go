package emit

import (
	"slices"

	"github.com/gpulower/gpulower/internal/hlsl/source"
	"github.com/gpulower/gpulower/internal/hlsl/tree"
	"github.com/gpulower/gpulower/internal/hlsl/types"
	"github.com/gpulower/gpulower/internal/ir"
)

// flow keeps the variables that are not in memory as SSA values. Each scalar, vector, matrix and object has a slot with its
// current value. A trail logs what a region of code changes, so that its paths can be undone and then joined by phis.
type flow struct {
	slots []slot
	trail []change
	// epoch names the innermost region. A slot with the same one needs no more logging.
	epoch, lastEpoch int32
}

type slot struct {
	value
	t     *types.Type
	name  string
	epoch int32
	// row is the place of the slot, from 1, among those of the join that is being landed.
	row int32
}

// change has the value of a slot: the old one in the trail, and the new one on an edge.
type change struct {
	value
	slot  int
	epoch int32
}

// join is a region of code, with the edges that lead to its end.
type join struct {
	trail, slots int
	outerEpoch   int32
	edges        []edge
}

// edge is a block that waits for its branch, with the slots that differ there from the start of the region.
type edge struct {
	from    *ir.Block
	changes []change
	// pos is where the source leaves the block.
	pos source.Pos
}

func (e *emitter) newSlot(t *types.Type, name string, initial value) int {
	e.slots = append(e.slots, slot{value: initial, t: t, name: name, epoch: e.epoch})
	return len(e.slots) - 1
}

func (e *emitter) set(i int, v value) {
	s := &e.slots[i]
	if s.epoch != e.epoch {
		e.trail = append(e.trail, change{s.value, i, s.epoch})
	}
	s.value, s.epoch = v, e.epoch
}

func (e *emitter) open() *join {
	j := &join{trail: len(e.trail), slots: len(e.slots), outerEpoch: e.epoch}
	e.lastEpoch++
	e.epoch = e.lastEpoch
	return j
}

// rewind puts the slots back as they were when a region was opened.
func (e *emitter) rewind(j *join) {
	for _, old := range slices.Backward(e.trail[j.trail:]) {
		if old.slot < j.slots {
			e.slots[old.slot].value, e.slots[old.slot].epoch = old.value, old.epoch
		}
	}
	e.trail, e.slots = e.trail[:j.trail], e.slots[:j.slots]
}

// jump ends the current block, if there is one, with an edge to the end of a region.
func (e *emitter) jump(j *join) {
	if e.block == nil {
		return
	}
	e.m.Meter.Search(8 * (len(e.trail) - j.trail))
	var changes []change
	for _, logged := range e.trail[j.trail:] {
		if logged.slot < j.slots {
			changes = append(changes, change{value: e.slots[logged.slot].value, slot: logged.slot})
		}
	}
	j.edges, e.block = append(j.edges, edge{e.block, changes, e.pos()}), nil
}

func (e *emitter) newBlock(name string) *ir.Block {
	block := e.f.NewDetachedBlock(name)
	block.Pos = e.b.Pos
	return block
}

// enter puts a new block last, and builds in it.
func (e *emitter) enter(block *ir.Block) {
	block.MoveAfter(e.f.LastBlock())
	e.resume(block)
}

func (e *emitter) resume(block *ir.Block) {
	pos := e.b.Pos
	e.block, *e.b = block, *ir.AtEnd(block)
	e.b.Pos, e.b.FastMath = pos, ir.Fast
	if e.IsStrict {
		e.b.FastMath = 0
	}
}

// land closes a region, and goes on where its edges meet.
func (e *emitter) land(j *join) {
	for _, merged := range e.meet(j) {
		e.set(merged.slot, merged.value)
	}
}

// meet is land that leaves it to the caller to set the slots.
func (e *emitter) meet(j *join) []change {
	e.jump(j)
	e.rewind(j)
	e.epoch = j.outerEpoch
	switch len(j.edges) {
	case 0:
		return nil
	case 1:
		e.resume(j.edges[0].from)
		return j.edges[0].changes
	}
	merged, incoming := e.gather(j.edges)
	target := e.newBlock("join")
	sources := make([]*ir.Block, len(j.edges))
	for i, edge := range j.edges {
		e.at(edge.pos)
		sources[i] = e.connect(edge.from, target)
	}
	e.b.Pos = target.Pos
	e.enter(target)
	for row := range merged {
		merged[row].value = e.merge(incoming[row], sources, e.slots[merged[row].slot].name)
	}
	return merged
}

// gather lists the slots that some edge changes, each with its value on every edge. Matrices are turned to lie alike.
func (e *emitter) gather(edges []edge) (changed []change, incoming [][]value) {
	for i, edge := range edges {
		for _, c := range edge.changes {
			s := &e.slots[c.slot]
			if s.row == 0 {
				e.m.Meter.Search(8 * len(edges))
				changed, incoming = append(changed, c), append(incoming, slices.Repeat([]value{s.value}, len(edges)))
				s.row = int32(len(changed))
			}
			incoming[s.row-1][i] = c.value
		}
	}
	for row, c := range changed {
		e.slots[c.slot].row = 0
		for i, v := range incoming[row] {
			if v.byColumns != c.byColumns {
				e.resume(edges[i].from)
				incoming[row][i] = e.oriented(v, c.byColumns)
			}
		}
	}
	return changed, incoming
}

// connect leads a block to its target, and returns the block that the target sees. An empty one gives way to its branch.
func (e *emitter) connect(from, target *ir.Block) *ir.Block {
	branch := from.SoleUser()
	if from.First() == nil && branch != nil && branch.Op == ir.OpBr && branch.NumSuccessors() == 2 {
		side := 0
		if branch.Successor(1) == from {
			side = 1
		}
		if branch.Successor(1-side) != target {
			branch.SetSuccessor(side, target)
			from.Erase()
			return branch.Block
		}
	}
	e.resume(from)
	e.b.Br(target)
	return from
}

func (e *emitter) merge(incoming []value, sources []*ir.Block, name string) value {
	first := incoming[0]
	if first.ir == nil {
		merged := value{parts: make([]value, len(first.parts)), byColumns: first.byColumns}
		column := make([]value, len(incoming))
		for part := range merged.parts {
			for i, v := range incoming {
				column[i] = v.parts[part]
			}
			merged.parts[part] = e.merge(column, sources, name)
		}
		return merged
	}
	if !slices.ContainsFunc(incoming, func(v value) bool { return v.ir != first.ir }) {
		return first
	}
	phi := ir.Named(name, e.b.Phi(first.ir.Type))
	for i, v := range incoming {
		phi.AddIncoming(v.ir, sources[i])
	}
	return of(phi)
}

// fork ends the current block with a branch, goes on where the condition holds, and returns the other block.
func (e *emitter) fork(condition *ir.Value, hint tree.Hint) *ir.Block {
	taken, other := e.newBlock("then"), e.newBlock("else")
	e.hintAt(e.b.CondBr(condition, taken, other), hint)
	e.enter(taken)
	return other
}

func (e *emitter) hintAt(branch *ir.Value, hint tree.Hint) {
	if hint == tree.Branch || hint == tree.Flatten {
		const key = "hlsl.controlflow.hint"
		branch.SetMetadata(key, e.m.MDTuple(e.m.MDString(key), e.m.MDInt(int(hint))))
	}
}

// branch runs one of two pieces of code.
func (e *emitter) branch(condition *ir.Value, ifTrue, ifFalse func()) {
	j := e.open()
	other := e.fork(condition, tree.NoHint)
	ifTrue()
	e.jump(j)
	e.rewind(j)
	e.enter(other)
	ifFalse()
	e.land(j)
}

// leaveUnless jumps to the end of a region where a condition does not hold.
func (e *emitter) leaveUnless(condition *ir.Value, j *join) {
	if condition.Op == ir.OpInt {
		if condition.IsZero() {
			e.jump(j)
		}
		return
	}
	other := e.fork(condition, tree.NoHint)
	taken := e.block
	e.enter(other)
	e.jump(j)
	e.resume(taken)
}
