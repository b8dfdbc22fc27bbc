package wgsl

import (
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/cfg"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/passes/internal/back/statement"
	"github.com/gpulower/gpulower/passes/internal/structure"
)

// predicateBarriers is wgsl-barriers. WGSL allows a barrier only where it can prove that all threads of a group arrive.
// HLSL allows it wherever they do, and a memory barrier anywhere. Where WGSL's proof would fail, every
// thread walks through all control flow that has barriers, and a flag says whether it takes part:
//
//	if (n > data[0]) {             running = running && n > data[0];
//	    a(); Barrier(); b();  =>   if running { a(); }
//	}                              workgroupBarrier();
//	                               if running { b(); }
func predicateBarriers(c *pass.Context) {
	entry := soleEntry(c.Module)
	f := entry.Function
	if !entry.Stage.HasThreadGroups() || !hasBarrier(f) || !hasDivergentBarrier(f, statement.Build(f).Body) {
		return
	}
	demotePhis(f)
	tree, oldBlocks := statement.BuildWithLatchArms(f), slices.Collect(f.Blocks())
	start := f.NewBlock("entry")
	start.MoveAfter(nil)
	p := predicator{Builder: ir.AtEnd(start), f: f, allAreRunning: true}
	p.Pos = oldBlocks[0].First().Pos
	p.running = p.flag("running", true)
	p.predicate(tree.Body)
	p.Ret()
	for _, block := range oldBlocks {
		for v := range block.Instructions() {
			if isMergeMark(v) {
				v.Erase()
			}
		}
	}
	for _, block := range oldBlocks {
		block.Erase()
	}
	structure.Restructure(c, f)
}

func hasBarrier(f *ir.Function) bool {
	for v := range f.Instructions() {
		if statement.IsBarrier(v) {
			return true
		}
	}
	return false
}

func isMergeMark(v *ir.Value) bool {
	return v.IntrinsicID() == intrinsic.SelectionMerge || v.IntrinsicID() == intrinsic.LoopMerge
}

// demotePhis gives each phi a stack slot, since its blocks are about to get other edges.
func demotePhis(f *ir.Function) {
	var phis []*ir.Value
	for block := range f.Blocks() {
		phis = slices.AppendSeq(phis, block.Phis())
	}
	for _, phi := range phis {
		slot := ir.Named(phi.Name, ir.AtStart(f.Entry()).Alloca(phi.Type))
		for i, value := range phi.Operands() {
			end := phi.IncomingBlock(i).Last()
			if merge, _ := cfg.MergeOf(end.Block); merge != nil {
				end = end.Prev()
			}
			ir.Before(end).Store(value, slot, 0)
		}
		phi.Name = ""
		phi.ReplaceWith(ir.After(phi).Load(phi.Type, slot, 0))
	}
}

// predicator moves the instructions of a tree into new blocks. Its Builder stands at the end of the latest.
type predicator struct {
	*ir.Builder
	f *ir.Function
	// running, left and continued are stack slots. The last two collect the threads that have taken those jumps in the innermost loop.
	running, left, continued *ir.Value
	// allAreRunning holds until the first branch that has a barrier.
	allAreRunning bool
	// exit and latch are the targets of the jumps in a loop that stays as it was.
	exit, latch *ir.Block
	vote        *ir.Function
}

func (p *predicator) continueIn(block *ir.Block) {
	pos := p.Pos
	block.MoveAfter(p.f.LastBlock())
	p.Builder = ir.AtEnd(block)
	p.Pos, block.Pos = pos, pos
}

// jumpTo ends the current block, unless a jump has done so.
func (p *predicator) jumpTo(target *ir.Block) {
	if p.Block().Terminator() == nil {
		p.Br(target)
	}
}

func (p *predicator) flag(name string, initial bool) *ir.Value {
	start := ir.AtStart(p.f.Entry())
	start.Pos = p.Pos
	slot := ir.Named(name, start.Alloca(ir.I1))
	p.set(slot, p.Module.Bool(initial))
	return slot
}

func (p *predicator) get(flag *ir.Value) *ir.Value { return p.Load(ir.I1, flag, 0) }

func (p *predicator) set(flag, value *ir.Value) { p.Store(value, flag, 0) }

func (p *predicator) addTo(flag, other *ir.Value) {
	p.set(flag, p.Binary(ir.OpOr, p.get(flag), p.get(other)))
}

// predicate guards each run of statements that has no barrier and no jump out of itself.
func (p *predicator) predicate(list []*statement.Statement) {
	for len(list) > 0 {
		plain := slices.IndexFunc(list, func(s *statement.Statement) bool { return s.HasBarrier || s.Leaves != 0 })
		if plain < 0 {
			plain = len(list)
		}
		if plain == 0 {
			p.spine(list[0])
			list = list[1:]
		} else {
			p.whileRunning(list[:plain])
			list = list[plain:]
		}
	}
}

func (p *predicator) whileRunning(list []*statement.Statement) {
	// A merge mark ends its block.
	isEmpty := len(list) == 1 && list[0].Kind == statement.Instructions && isMergeMark(list[0].Value)
	if p.allAreRunning || isEmpty {
		p.copyPlain(list)
		return
	}
	guarded, rest := p.f.NewDetachedBlock("guarded"), p.f.NewDetachedBlock("rest")
	p.Pos = list[0].Pos
	p.CondBr(p.get(p.running), guarded, rest)
	p.continueIn(guarded)
	p.copyPlain(list)
	p.jumpTo(rest)
	p.continueIn(rest)
}

// spine serves a statement that has a barrier, or a jump out of itself.
func (p *predicator) spine(s *statement.Statement) {
	if s.Kind == statement.Instructions {
		p.move(s.Value)
		return
	}
	p.allAreRunning, p.Pos = false, s.Pos
	switch s.Kind {
	case statement.If, statement.Switch:
		p.arms(s)
		return
	case statement.Loop:
		p.loop(s)
		return
	case statement.Break:
		p.addTo(p.left, p.running)
	case statement.Continue:
		p.addTo(p.continued, p.running)
	}
	p.set(p.running, p.Module.Bool(false))
}

// arms runs each arm in turn for the threads that take it. The default of a switch, or the else of an if, gets those that are left.
func (p *predicator) arms(s *statement.Statement) {
	m, arms := p.Module, s.Arms
	if s.Kind == statement.Switch {
		arms = append(slices.Clone(arms[1:]), arms[0])
	}
	waiting, finished := ir.Named("waiting", p.get(p.running)), m.Bool(false)
	for i, arm := range arms {
		taken := waiting
		if i < len(arms)-1 {
			taken = p.Select(waiting, p.matches(s.Value, arm.Labels), m.Bool(false))
			waiting = ir.Named("waiting", p.Binary(ir.OpXor, waiting, taken))
		}
		p.set(p.running, taken)
		p.predicate(arm.Body)
		p.Pos = s.Pos
		finished = ir.Named("finished", p.Select(p.get(p.running), m.Bool(true), finished))
	}
	p.set(p.running, finished)
}

// matches tests a selector against the labels of a case. Without labels it is the condition of an if.
func (p *predicator) matches(selector *ir.Value, labels []*ir.Value) *ir.Value {
	if labels == nil {
		return selector
	}
	found := p.Compare(ir.EQ, selector, labels[0])
	for _, label := range labels[1:] {
		found = p.Binary(ir.OpOr, found, p.Compare(ir.EQ, selector, label))
	}
	return found
}

// loop goes round while any thread of the group does, if it has a barrier.
func (p *predicator) loop(s *statement.Statement) {
	outerLeft, outerContinued := p.left, p.continued
	header, body, exit := p.f.NewDetachedBlock("header"), p.f.NewDetachedBlock("body"), p.f.NewDetachedBlock("exit")
	p.left = p.flag("left", false)
	p.Br(header)
	p.continueIn(header)
	goesOn := p.get(p.running)
	if s.HasBarrier {
		if p.vote == nil {
			p.vote = newVoteFunction(p.Module, p.Pos)
		}
		goesOn = p.Call(p.vote, goesOn)
	}
	p.CondBr(goesOn, body, exit)
	p.continueIn(body)
	p.continued = p.flag("continued", false)
	p.predicate(s.Arms[0].Body)
	p.Pos = s.Pos
	p.addTo(p.running, p.continued)
	p.predicate(s.Arms[1].Body)
	p.Pos = s.Pos
	p.Br(header)
	p.continueIn(exit)
	p.set(p.running, p.get(p.left))
	p.left, p.continued = outerLeft, outerContinued
}

func (p *predicator) move(v *ir.Value) {
	switch {
	case v.Op == ir.OpAlloca:
		v.MoveBefore(p.f.Entry().First())
	case !isMergeMark(v):
		p.Pos = v.Pos
		p.Block().Insert(v, nil)
	}
}

// copyPlain builds the blocks of statements that keep their own control flow.
func (p *predicator) copyPlain(list []*statement.Statement) {
	for _, s := range list {
		p.Pos = s.Pos
		switch s.Kind {
		case statement.Instructions:
			for v := range s.Instructions() {
				p.move(v)
			}
		case statement.If, statement.Switch:
			p.copyBranch(s)
		case statement.Loop:
			p.copyLoop(s)
		case statement.Break:
			p.Br(p.exit)
		case statement.Continue:
			p.Br(p.latch)
		}
	}
}

func (p *predicator) copyBranch(s *statement.Statement) {
	blocks, merge := make([]*ir.Block, len(s.Arms)), p.f.NewDetachedBlock("merge")
	for i := range blocks {
		blocks[i] = p.f.NewDetachedBlock("arm")
	}
	if s.Kind == statement.If {
		p.CondBr(s.Value, blocks[0], blocks[1])
	} else {
		operands := []*ir.Value{s.Value, &blocks[0].Value}
		for i, arm := range s.Arms {
			for _, label := range arm.Labels {
				operands = append(operands, label, &blocks[i].Value)
			}
		}
		p.Emit(ir.OpSwitch, ir.Void, operands...)
	}
	for i, arm := range s.Arms {
		p.continueIn(blocks[i])
		p.copyPlain(arm.Body)
		p.jumpTo(merge)
	}
	p.continueIn(merge)
}

func (p *predicator) copyLoop(s *statement.Statement) {
	outerExit, outerLatch := p.exit, p.latch
	header := p.f.NewDetachedBlock("header")
	p.exit, p.latch = p.f.NewDetachedBlock("exit"), p.f.NewDetachedBlock("latch")
	p.Br(header)
	p.continueIn(header)
	p.copyPlain(s.Arms[0].Body)
	p.jumpTo(p.latch)
	p.continueIn(p.latch)
	p.copyPlain(s.Arms[1].Body)
	p.Pos = s.Pos
	p.jumpTo(header)
	p.continueIn(p.exit)
	p.exit, p.latch = outerExit, outerLatch
}
