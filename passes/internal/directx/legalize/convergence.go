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
	for _, f := range m.Definitions() {
		if f.Entry() == f.LastBlock() {
			continue
		}
		// Going backwards splits each block from its end.
		for _, late := range slices.Backward(lateCalls(f)) {
			head := late.call.Block
			rest := head.SplitBefore(late.call.Next(), "break")
			b := ir.AtEnd(head)
			b.CondBr(b.CallIntrinsic(intrinsic.Break, nil, ir.I1), rest, late.header)
			for phi := range late.header.Phis() {
				phi.AddIncoming(phi, head)
			}
		}
	}
	generic.StripConvergence(m)
}

// lateCall is the last call of its block that works with the lanes of an iteration, although it lies outside that loop.
type lateCall struct {
	call   *ir.Value
	header *ir.Block
}

func lateCalls(f *ir.Function) []lateCall {
	var calls []*ir.Value
	hasTokens := false
	for v := range f.Instructions() {
		hasTokens = hasTokens || v.Type == ir.Token
		if v.Type != ir.Token && v.Type != ir.Void && v.IntrinsicID().Has(intrinsic.Convergent) {
			calls = append(calls, v)
		}
	}
	if calls == nil {
		return nil
	}
	tree := cfg.RemoveUnreachable(f).Dominators()
	loops := tree.Loops()
	var guessed []*ir.Block
	if !hasTokens {
		guessed = guessBreaks(tree, loops)
	}
	var late []lateCall
	for _, call := range slices.DeleteFunc(calls, (*ir.Value).IsErased) {
		block := tree.Index(call.Block)
		var header *ir.Block
		if guessed != nil {
			header = guessed[block]
		} else if call.Bundles() != nil && call.Operand(call.NumArgs()).IntrinsicID() == intrinsic.ConvergenceLoop {
			header = loopHeader(tree, loops, call.Operand(call.NumArgs()).Block)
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
