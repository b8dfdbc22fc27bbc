// Package statement turns a structured function into what a language with nested statements needs: a tree, the choice
// of the values that stand inside expressions, the copies for phis, and names. It knows no language's spelling.
package statement

import (
	"cmp"
	"iter"

	"github.com/gpulower/gpulower/internal/analysis/cfg"
	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
)

// Statement is a node of the tree that the structurizer's marks describe.
type Statement struct {
	Kind Kind
	// Value is the first of some Instructions, the condition, the selector, or the result of a return, which may be nil.
	Value *ir.Value
	// Pos is that of the first of some Instructions, of a loop, or else of the terminator that the statement comes from.
	Pos diag.Pos
	// last is the last of the Instructions.
	last *ir.Value
	// Copies are those of one edge into phis. They happen all at once.
	Copies []Copy
	// Arms are the two of an if, the body of a loop, or the cases of a switch, the default first.
	Arms []Arm
	// HasBarrier and Leaves tell what happens within: Leaves has a bit for each Kind of jump that gets out.
	HasBarrier bool
	Leaves     uint8
}

// Kind tells statements apart.
type Kind uint8

// The kinds. Instructions follow one another in a block, but a barrier stands alone. The jumps come last.
const (
	Instructions Kind = iota
	Copies
	If
	Switch
	Loop
	Break
	Continue
	Return
)

// Instructions yields those of a statement of that kind. The loop may move the one that it was given.
func (s *Statement) Instructions() iter.Seq[*ir.Value] {
	return func(yield func(*ir.Value) bool) {
		for v := s.Value; ; {
			next := v.Next()
			if !yield(v) || v == s.last {
				return
			}
			v = next
		}
	}
}

// Copy gives a phi its value for one edge.
type Copy struct{ Phi, Source *ir.Value }

// Arm is a list of statements within another.
type Arm struct {
	// Labels are the constants of a case.
	Labels []*ir.Value
	Body   []*Statement
}

// Tree is the body of a function.
type Tree struct {
	Body []*Statement
	// Repeated marks, by ID, the blocks whose instructions stand in the tree more than once.
	Repeated []bool
}

// Build writes out the latch of a loop at each continue, which keeps its values in scope.
func Build(f *ir.Function) Tree { return build(f, false) }

// BuildWithLatchArms makes the latch a second arm of its loop, which a continue goes to. So each instruction stands once.
func BuildWithLatchArms(f *ir.Function) Tree { return build(f, true) }

func build(f *ir.Function, latchIsArm bool) Tree {
	t := treeBuilder{m: f.Module, latches: make([]bool, f.NumBlocks()), latchIsArm: latchIsArm}
	body := t.sequence(nil, f.Entry(), nil)
	if f.Result() == ir.Void {
		body = withoutLast(body, Return)
	}
	return Tree{body, t.latches}
}

// treeBuilder walks the blocks of a function in their nesting.
type treeBuilder struct {
	m *ir.Module
	// header, latch and exit are those of the innermost loop.
	header, latch, exit *ir.Block
	// latches marks, by ID, the blocks that are written at each continue.
	latches    []bool
	latchIsArm bool
}

func (t *treeBuilder) instructions(list []*Statement, block *ir.Block) []*Statement {
	var run *Statement
	for v := block.FirstNonPhi(); !v.Op.IsTerminator(); v = v.Next() {
		t.m.Meter.Expand(1)
		isBarrier := IsBarrier(v)
		if run == nil || run.HasBarrier || isBarrier {
			run = &Statement{Pos: v.Pos, Value: v, HasBarrier: isBarrier}
			list = append(list, run)
		}
		run.last = v
	}
	return list
}

// sequence appends the statements from block up to end.
func (t *treeBuilder) sequence(list []*Statement, block, end *ir.Block) []*Statement {
	for block != nil && block != end {
		merge, latch := cfg.MergeOf(block)
		if latch != nil {
			list, block = append(list, t.loop(block, latch, merge)), merge
			continue
		}
		list, block = t.block(list, block, merge, end)
	}
	return list
}

func (t *treeBuilder) loop(header, latch, exit *ir.Block) *Statement {
	outer := *t
	t.header, t.latch, t.exit = header, latch, exit
	body, next := t.block(nil, header, nil, nil)
	arms := []Arm{{Body: withoutLast(t.sequence(body, next, nil), Continue)}}
	if t.latchIsArm {
		end, _ := t.block(nil, latch, nil, nil)
		arms = append(arms, Arm{Body: withoutLast(end, Continue)})
	}
	t.header, t.latch, t.exit = outer.header, outer.latch, outer.exit
	return nested(Loop, header.Pos, nil, arms...)
}

// block appends one block with the selection that it heads, and returns where the sequence goes on, or nil.
func (t *treeBuilder) block(list []*Statement, block, merge, end *ir.Block) ([]*Statement, *ir.Block) {
	list = t.instructions(list, block)
	last := block.Last()
	switch {
	case last.Op == ir.OpRet && last.NumOperands() > 0:
		return append(list, &Statement{Kind: Return, Pos: last.Pos, Value: last.Operand(0), Leaves: 1 << Return}), nil
	case last.Op == ir.OpUnreachable && block.Func.Result() != ir.Void:
		return list, nil
	case last.Op == ir.OpRet || last.Op == ir.OpUnreachable:
		return append(list, jump(Return, last.Pos)), nil
	case last.NumSuccessors() == 1:
		return t.edge(list, block, last.Successor(0))
	case last.Op == ir.OpSwitch:
		return append(list, t.switchOn(last, cmp.Or(merge, end))), merge
	case merge == nil && block != t.latch:
		return t.earlyExit(list, last, end)
	default:
		end = cmp.Or(merge, end)
		return append(list, nested(If, last.Pos, last.Operand(0), t.arm(last, 0, end), t.arm(last, 1, end))), merge
	}
}

// earlyExit writes a branch that has no merge block: one way leaves, and the sequence goes on with the other.
func (t *treeBuilder) earlyExit(list []*Statement, branch *ir.Value, end *ir.Block) ([]*Statement, *ir.Block) {
	leaves := func(i int) bool { return branch.Successor(i) == t.exit || branch.Successor(i) == t.latch }
	if !leaves(0) && !leaves(1) {
		return append(list, nested(If, branch.Pos, branch.Operand(0), t.arm(branch, 0, end), t.arm(branch, 1, end))), nil
	}
	leaving := 0
	if !leaves(0) || branch.Successor(1) == t.exit {
		leaving = 1
	}
	var arms [2]Arm
	arms[leaving] = t.arm(branch, leaving, end)
	return t.edge(append(list, nested(If, branch.Pos, branch.Operand(0), arms[:]...)), branch.Block, branch.Successor(1-leaving))
}

func (t *treeBuilder) arm(branch *ir.Value, successor int, end *ir.Block) Arm {
	body, next := t.edge(nil, branch.Block, branch.Successor(successor))
	return Arm{Body: t.sequence(body, next, end)}
}

func (t *treeBuilder) switchOn(branch *ir.Value, end *ir.Block) *Statement {
	places := map[*ir.Block]int{}
	var arms []Arm
	for i := range branch.NumSuccessors() {
		at, known := places[branch.Successor(i)]
		if !known {
			at, places[branch.Successor(i)] = len(arms), len(arms)
			arms = append(arms, t.arm(branch, i, end))
		}
		if at > 0 {
			arms[at].Labels = append(arms[at].Labels, branch.Operand(2*i))
		}
	}
	return nested(Switch, branch.Pos, branch.Operand(0), arms...)
}

// edge appends what happens on the way to a block. Where a latch only passes values on, they go straight to the header.
func (t *treeBuilder) edge(list []*Statement, from, to *ir.Block) ([]*Statement, *ir.Block) {
	var copies []Copy
	passesOn := to == t.latch && to.FirstNonPhi().NumSuccessors() == 1
	target := to
	if passesOn {
		target = t.header
	}
	for phi := range target.Phis() {
		t.m.Meter.Expand(1)
		source := phi.IncomingFor(from)
		if passesOn {
			source = phi.IncomingFor(to)
			if source.Op == ir.OpPhi && source.Block == to {
				source = source.IncomingFor(from)
			}
		}
		if source != phi && !source.IsUndefined() {
			copies = append(copies, Copy{phi, source})
		}
	}
	pos := from.Last().Pos
	if copies != nil {
		list = append(list, &Statement{Kind: Copies, Pos: pos, Copies: copies})
	}
	switch target {
	case t.header:
		return append(list, jump(Continue, pos)), nil
	case t.exit:
		return append(list, jump(Break, pos)), nil
	case t.latch:
		if t.latchIsArm {
			return append(list, jump(Continue, pos)), nil
		}
		t.latches[to.ID] = true
		return t.block(list, to, nil, nil)
	}
	return list, to
}

func jump(kind Kind, pos diag.Pos) *Statement {
	return &Statement{Kind: kind, Pos: pos, Leaves: 1 << kind}
}

func nested(kind Kind, pos diag.Pos, value *ir.Value, arms ...Arm) *Statement {
	s := &Statement{Kind: kind, Pos: pos, Value: value, Arms: arms}
	for _, a := range arms {
		for _, inner := range a.Body {
			s.HasBarrier, s.Leaves = s.HasBarrier || inner.HasBarrier, s.Leaves|inner.Leaves
		}
	}
	if kind == Loop {
		s.Leaves &= 1 << Return
	}
	return s
}

// withoutLast drops the jumps of a kind that end a list, where falling off its end does the same.
func withoutLast(list []*Statement, kind Kind) []*Statement {
	if len(list) == 0 {
		return list
	}
	last := list[len(list)-1]
	switch last.Kind {
	case kind:
		return withoutLast(list[:len(list)-1], kind)
	case If, Switch:
		for i := range last.Arms {
			last.Arms[i].Body = withoutLast(last.Arms[i].Body, kind)
		}
		list[len(list)-1] = nested(last.Kind, last.Pos, last.Value, last.Arms...)
	}
	return list
}

// IsBarrier reports whether v is a barrier or a fence.
func IsBarrier(v *ir.Value) bool {
	id := v.IntrinsicID()
	return id >= intrinsic.GroupBarrier && id <= intrinsic.AllBarrierSync || v.Op == ir.OpFence
}
