package emit

import (
	"cmp"
	"slices"

	"github.com/gpulower/gpulower/internal/hlsl/token"
	"github.com/gpulower/gpulower/internal/hlsl/tree"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
)

// activeLoop is a loop that stays one.
type activeLoop struct {
	exit, round *join
	// waveCalls is the emitter's count at its start.
	waveCalls int
}

// A loop that has not ended after so many rounds stays a loop from there on: one with [unroll], or one that needs constants.
const mostUnrolled, mostImplicitlyUnrolled = 1024, 256

func (e *emitter) loop(s *tree.Stmt) {
	f, outer := e.frame, *e.frame
	effects := e.effectsOfLoop(s)
	f.breaks = e.open()
	rounds := 0
	switch {
	case s.Hint == tree.Unroll:
		rounds = cmp.Or(s.MostRounds, mostUnrolled)
	case s.X != nil && s.X.Op == tree.Constant && s.X.Bits == 0:
		rounds = 1
	case s.Hint != tree.KeepLoop && s.X != nil && s.X.Op != tree.Constant && effects.steersOffsets():
		rounds = mostImplicitlyUnrolled
	}
	e.unroll(s, rounds)
	// As in DXC, [unroll(n)] ends a loop after n rounds, whatever its condition says.
	if e.block != nil && s.MostRounds > 0 && s.X != nil && !s.TestsLast {
		e.forEffects(s.X)
	}
	if e.block != nil && s.MostRounds == 0 {
		returns := len(f.returns.edges)
		e.repeat(s, effects)
		if len(f.breaks.edges) == 0 && len(f.returns.edges) == returns {
			e.at(s.Pos)
			e.failf("this loop never ends")
		}
	}
	e.land(f.breaks)
	f.breaks, f.continues, f.loop = outer.breaks, outer.continues, outer.loop
}

// unroll runs rounds of a loop while a constant still has a say in its condition.
func (e *emitter) unroll(s *tree.Stmt, rounds int) {
	for round := 0; round < rounds && e.block != nil; round++ {
		if s.MostRounds == 0 && (round > 0 || !s.TestsLast) && !e.isCounted(s) {
			return
		}
		if !s.TestsLast {
			e.test(s)
		}
		e.round(s, nil)
	}
}

// isCounted reports whether the variables in the condition of a loop, or in one side of its &&, are all constant now.
func (e *emitter) isCounted(s *tree.Stmt) bool {
	if s.X == nil || s.X.Op == tree.Constant {
		return e.endsByCount(s)
	}
	x := s.X
	for ; x.Operator == token.AndAnd && (x.Op == tree.Binary || x.Op == tree.Logical); x = x.X {
		if e.isKnown(x.Y) {
			return true
		}
	}
	return e.isKnown(x)
}

// endsByCount serves a loop without a condition. It looks for an if among its statements whose condition is constant now.
func (e *emitter) endsByCount(s *tree.Stmt) bool {
	isFalse := s.X != nil && s.X.Bits == 0
	return isFalse || slices.ContainsFunc(s.Body.List, func(inner *tree.Stmt) bool {
		return inner.Kind == tree.If && inner.X.Op != tree.Constant && e.isKnown(inner.X)
	})
}

func (e *emitter) isKnown(x *tree.Expr) bool {
	isKnown := true
	e.walk(x, func(part *tree.Expr) {
		switch part.Op {
		case tree.Name:
			p := e.places[part.Variable.ID]
			isKnown = isKnown && p != nil && p.isConstant(e)
		case tree.Subscript, tree.Contents:
			isKnown = false
		case tree.BuiltIn:
			isKnown = isKnown && part.X == nil && len(part.Args) > 0 && part.BuiltIn.IDs[0].Has(intrinsic.Pure)
		}
	})
	return isKnown
}

func (e *emitter) test(s *tree.Stmt) {
	if s.X != nil && e.block != nil {
		condition := e.value(s.X).ir
		e.at(s.Pos)
		e.leaveUnless(condition, e.frame.breaks)
	}
}

// round runs the body and what follows it. active is nil in a loop that is being unrolled.
func (e *emitter) round(s *tree.Stmt, active *activeLoop) {
	e.m.Meter.Expand(1)
	f := e.frame
	f.continues = e.open()
	if active != nil {
		active.round, f.loop = f.continues, active
	}
	e.statements(s.Body.List)
	e.at(s.Pos)
	e.land(f.continues)
	if e.block != nil && s.Step != nil {
		e.forEffects(s.Step)
	}
	if s.TestsLast {
		e.test(s)
	}
}

// repeat builds a loop, with a phi for each slot that it may change.
func (e *emitter) repeat(s *tree.Stmt, effects *effects) {
	e.at(s.Pos)
	before, header := e.block, e.newBlock("loop")
	e.b.Br(header)
	e.enter(header)
	var carried []change
	carry := func(i int) {
		entering := e.slots[i]
		first := cmp.Or(entering.ir, e.firstVector(entering.value))
		if first == nil || first.Op == ir.OpPhi && first.Block == header {
			return
		}
		phis := e.lanewise([]value{entering.value}, func(v []*ir.Value) *ir.Value {
			phi := ir.Named(entering.name, e.b.Phi(v[0].Type))
			phi.AddIncoming(v[0], before)
			return phi
		})
		e.set(i, phis)
		carried = append(carried, change{value: phis, slot: i})
	}
	for _, v := range effects.assigned.list {
		isNewEachRound := v.Storage == tree.Local && effects.declared.has(v)
		if e.places[v.ID] != nil && !isNewEachRound {
			e.places[v.ID].eachSlot(carry)
		}
		flag := e.firstTime[v]
		if flag != nil {
			flag.eachSlot(carry)
		}
	}
	if !s.TestsLast {
		e.test(s)
	}
	e.round(s, &activeLoop{exit: e.frame.breaks, waveCalls: e.waveCalls})
	if e.block == nil {
		return
	}
	e.at(s.Pos)
	for _, c := range carried {
		e.lanewise([]value{c.value, e.slots[c.slot].value}, func(v []*ir.Value) *ir.Value {
			v[0].AddIncoming(v[1], e.block)
			return v[0]
		})
	}
	e.hintLoop(e.b.Br(header), s.Hint)
	e.block = nil
}

func (e *emitter) firstVector(matrix value) *ir.Value {
	if len(matrix.parts) == 0 {
		return nil
	}
	return matrix.parts[0].ir
}

func (e *emitter) hintLoop(backEdge *ir.Value, hint tree.Hint) {
	if hint == tree.KeepLoop {
		node := e.m.MDTuple()
		node.Distinct, node.Ops = true, []*ir.Metadata{node, e.m.MDTuple(e.m.MDString("llvm.loop.unroll.disable"))}
		backEdge.SetMetadata("llvm.loop", node)
	}
}

// leave is a break or a return. The wave operation of `if (c) { x = WaveActiveSum(1); break; }` belongs to its round,
// but its block never goes round again. As DXC does, we give it an edge back that is never taken.
func (e *emitter) leave(target *join) {
	loop := e.frame.loop
	if loop != nil && loop.waveCalls != e.waveCalls && (target == loop.exit || target == e.frame.returns) {
		e.leaveUnless(e.call(intrinsic.Break, ir.I1), loop.round)
	}
	e.jump(target)
}
