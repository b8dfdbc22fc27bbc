package emit

import (
	"slices"

	"github.com/gpulower/gpulower/internal/hlsl/source"
	"github.com/gpulower/gpulower/internal/hlsl/tree"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
)

// frame is one call that is being inlined.
type frame struct {
	function *tree.Function
	caller   *frame
	site     source.Pos
	result   place
	// The ends of the function, of the innermost loop or switch, and of the innermost loop's round.
	returns, breaks, continues *join
	// loop is the innermost one of the function, unless that is being unrolled.
	loop *activeLoop
}

func (e *emitter) statements(list []*tree.Stmt) {
	for _, s := range list {
		if e.block == nil {
			return
		}
		e.statement(s)
	}
}

func (e *emitter) statement(s *tree.Stmt) {
	e.at(s.Pos)
	e.descend()
	switch s.Kind {
	case tree.Block:
		e.statements(s.List)
	case tree.Declare:
		e.declare(s.Variable)
	case tree.Evaluate:
		e.forEffects(s.X)
	case tree.If:
		e.ifStatement(s)
	case tree.Loop:
		e.loop(s)
	case tree.Switch:
		e.switchStatement(s)
	case tree.Break:
		e.leave(e.frame.breaks)
	case tree.Continue:
		e.jump(e.frame.continues)
	case tree.Return:
		if s.X != nil {
			e.frame.result.store(e, e.value(s.X))
		}
		e.leave(e.frame.returns)
	case tree.Discard:
		e.call(intrinsic.DiscardIf, ir.Void, e.m.Bool(true))
	}
	e.ascend()
}

// ifStatement joins all arms of a chain of else if at once.
func (e *emitter) ifStatement(s *tree.Stmt) {
	end, start := e.open(), s.Pos
	for ; s != nil && s.Kind == tree.If; s = s.Else {
		condition := e.value(s.X).ir
		e.at(s.Pos)
		if condition.Op == ir.OpInt {
			if condition.IsZero() {
				continue
			}
			s = s.Body
			break
		}
		arm := e.open()
		other := e.fork(condition, s.Hint)
		e.statements(s.Body.List)
		e.jump(end)
		e.rewind(arm)
		e.epoch = arm.outerEpoch
		e.enter(other)
	}
	if s != nil {
		e.statements(s.List)
	}
	e.jump(end)
	e.at(start)
	e.land(end)
}

func (e *emitter) switchStatement(s *tree.Stmt) {
	selector := e.value(s.X).ir
	e.at(s.Pos)
	end, outer := e.open(), e.frame.breaks
	e.frame.breaks = end
	if selector.Op == ir.OpInt {
		e.knownCase(s.List, selector)
	} else {
		e.cases(s, selector, end)
	}
	e.frame.breaks = outer
	e.land(end)
}

func (e *emitter) knownCase(clauses []*tree.Stmt, selector *ir.Value) {
	matches := func(label uint64) bool { return e.m.Int(selector.Type, int64(label)) == selector }
	first := slices.IndexFunc(clauses, func(c *tree.Stmt) bool { return slices.ContainsFunc(c.Labels, matches) })
	if first < 0 {
		first = slices.IndexFunc(clauses, func(c *tree.Stmt) bool { return c.IsDefault })
	}
	e.m.Meter.Search(len(clauses))
	for i := first; i >= 0 && i < len(clauses) && e.block != nil; i++ {
		e.statements(clauses[i].List)
	}
}

func (e *emitter) cases(s *tree.Stmt, selector *ir.Value, end *join) {
	starts, fallback := make([]*ir.Block, len(s.List)), e.newBlock("default")
	operands, hasDefault := []*ir.Value{selector, &fallback.Value}, false
	for i, clause := range s.List {
		starts[i], hasDefault = fallback, hasDefault || clause.IsDefault
		if clause.IsDefault {
			continue
		}
		starts[i] = e.newBlock("case")
		for _, label := range clause.Labels {
			operands = append(operands, e.m.Int(selector.Type, int64(label)), &starts[i].Value)
		}
	}
	e.hintAt(e.b.Emit(ir.OpSwitch, ir.Void, operands...), s.Hint)
	e.block = nil
	if !hasDefault {
		e.enter(fallback)
		e.jump(end)
	}
	// Each clause is a region, at whose end the next one starts: by falling through, or from the switch.
	region := e.open()
	for i, clause := range s.List {
		starts[i].MoveAfter(e.f.LastBlock())
		region.edges = append(region.edges, edge{from: starts[i], pos: s.Pos})
		changes := e.meet(region)
		region = e.open()
		for _, c := range changes {
			e.set(c.slot, c.value)
		}
		e.statements(clause.List)
	}
	e.jump(end)
}
