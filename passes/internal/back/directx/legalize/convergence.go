package legalize

import (
	"cmp"
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/cfg"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/passes/internal/generic"
)

// keepConvergence makes the shape of each loop say what its convergence token does.
//
// In "for (;;) { if (c) { x = WaveActiveSum(1); break; } }" the sum belongs to the iteration that
// leaves. Its block never goes round again, so a driver would run it once after the loop, with all
// lanes. DXIL has no tokens. As DXC does, we give that block an edge back that is never taken:
//
//	%x = call @llvm.dx.wave.reduce.sum(1) [ "convergencectrl"(token %loop) ]
//	br i1 (call @llvm.gpulower.break()), label %rest, label %header
func keepConvergence(c *pass.Context) {
	m := c.Module
	// Loops that are found with the tokens in place count these calls in already.
	var found []convergentCalls
	for _, f := range m.Definitions() {
		found = append(found, convergentCallsOf(f))
	}
	generic.StripConvergence(m)
	for _, calls := range found {
		// Going backwards splits each block from its end.
		for _, late := range slices.Backward(calls.outsideTheirLoops()) {
			head := late.call.Block
			rest := head.SplitBefore(late.call.Next(), "break")
			b := ir.AtEnd(head)
			b.CondBr(b.CallIntrinsic(intrinsic.Break, nil, ir.I1), rest, late.header)
			for phi := range late.header.Phis() {
				phi.AddIncoming(phi, head)
			}
		}
	}
}

// lateCall is the last call of its block that works with the lanes of an iteration, although it lies outside that loop.
type lateCall struct {
	call   *ir.Value
	header *ir.Block
}

// convergentCalls lists the calls of a function that exchange values, each with the block of its loop's token, or nil.
type convergentCalls struct {
	f         *ir.Function
	calls     []lateCall
	hasTokens bool
}

func convergentCallsOf(f *ir.Function) convergentCalls {
	found := convergentCalls{f: f}
	for v := range f.Instructions() {
		found.hasTokens = found.hasTokens || v.Type == ir.Token
		if v.Type == ir.Token || v.Type == ir.Void || !v.IntrinsicID().Has(intrinsic.Convergent) {
			continue
		}
		call := lateCall{call: v}
		if token := v.Operand(v.NumArgs()); token.IntrinsicID() == intrinsic.ConvergenceLoop {
			call.header = token.Block
		}
		found.calls = append(found.calls, call)
	}
	return found
}

func (c convergentCalls) outsideTheirLoops() []lateCall {
	if c.calls == nil || c.f.Entry() == c.f.LastBlock() {
		return nil
	}
	tree := cfg.RemoveUnreachable(c.f).Dominators()
	loops := tree.Loops()
	var guessed []*ir.Block
	if !c.hasTokens {
		guessed = guessBreaks(tree, loops)
	}
	var late []lateCall
	for _, found := range c.calls {
		call := found.call
		if call.IsErased() {
			continue
		}
		block := tree.Index(call.Block)
		var header *ir.Block
		if guessed != nil {
			header = guessed[block]
		} else if found.header != nil {
			header = loopHeader(tree, loops, found.header)
		}
		if header == nil || contains(loops, tree.Index(header), block) {
			continue
		}
		if last := len(late) - 1; last >= 0 && late[last].call.Block == call.Block && late[last].header == header {
			late = late[:last]
		}
		late = append(late, lateCall{call, header})
	}
	return late
}

// loopHeader returns the block of a loop's token, unless the optimiser has left no loop there.
func loopHeader(tree *cfg.Tree, loops []*cfg.Loop, token *ir.Block) *ir.Block {
	if loop := loops[tree.Index(token)]; loop != nil && tree.Order[loop.Header] == token {
		return token
	}
	return nil
}

func contains(loops []*cfg.Loop, header, block int) bool {
	for loop := loops[block]; loop != nil; loop = loop.Parent {
		if loop.Header == header {
			return true
		}
	}
	return false
}

// guessBreaks serves clang 22, which writes no tokens for DirectX. It returns, for each block on the path
// of a break, the header of the loop that it leaves. A loop's own way out starts at its header or a latch,
// or is shared, or else is its last one. The other exits are breaks.
func guessBreaks(tree *cfg.Tree, loops []*cfg.Loop) []*ir.Block {
	headers := make([]*ir.Block, len(tree.Order))
	hasCondition, lastBreak := make([]bool, len(tree.Order)), make([]int, len(tree.Order))
	for block, loop := range loops {
		if loop == nil {
			continue
		}
		for _, exit := range tree.Succs(block) {
			switch {
			case contains(loops, loop.Header, int(exit)):
			case block == loop.Header || slices.Contains(tree.Succs(block), int32(loop.Header)) || len(tree.Preds(int(exit))) > 1:
				hasCondition[loop.Header] = true
			default:
				headers[exit], lastBreak[loop.Header] = tree.Order[loop.Header], int(exit)
			}
		}
	}
	for header, exit := range lastBreak {
		if !hasCondition[header] {
			headers[exit] = nil
		}
	}
	for block := 1; block < len(headers); block++ {
		headers[block] = cmp.Or(headers[block], headers[tree.ParentIndex(block)])
	}
	return headers
}
