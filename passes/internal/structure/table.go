// Package structure gives control flow the structure that Vulkan asks for.
//
// It takes any graph, copies no block, and works in three steps:
//
//  1. Each cycle with several entries gets one header that dispatches on a
//     selector, as in Bahmann, Reissmann, Jahre and Meyer, "Perfect
//     Reconstructability of Control Flow from Demand Dependence Graphs" (2015).
//  2. Blocks are nested along the dominator tree, as in Ramsey, "Beyond Relooper"
//     (2022). SPIR-V has no exit through several levels, so such a jump names its
//     target in a label, and the blocks on its way are guarded, as in Erosa and
//     Hendren, "Taming Control Flow" (1994).
//  3. Values whose paths changed go through stack slots, which are promoted again.
//
// Code that was structured already needs no label:
//
//	head:                          head:
//	  br i1 %c, label %a, label %b   call void @llvm.spv.selection.merge.p0(ptr blockaddress(@f, %b), i32 0)
//	                                 br i1 %c, label %a, label %b
package structure

import (
	"github.com/gpulower/gpulower/internal/analysis/cfg"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/passes/internal/generic"
)

// Passes is this package's part of the pass table.
var Passes = []pass.Pass{{
	Name:        "spirv-structurizer",
	Description: "Turn any control flow into nested selections and loops, and mark their merge blocks",
	Run:         run,
}, {
	Name:        "fix-irreducible",
	Description: "Give each cycle with several entries one header",
	Run:         pass.EachFunction(fixIrreducible),
}}

func fixIrreducible(f *ir.Function) {
	blocks := f.NumBlocks()
	if blocks <= 2 {
		return
	}
	makeReducible(f)
	if f.NumBlocks() == blocks {
		return
	}
	madeSlots := repairValues(f, false)
	if madeSlots {
		generic.PromoteSlots(f)
	}
}

func run(c *pass.Context) {
	m := c.Module
	var nests []*nester
	var pinned []*ir.Value
	for _, f := range m.Definitions() {
		if f.Entry() == f.LastBlock() {
			continue
		}
		if isEarlyReturn(f) {
			n := nester{f: f, constructs: []construct{{header: f.Entry(), merge: f.LastBlock()}}}
			n.declareMerges()
			continue
		}
		separateTokens(f)
		pinned = append(pinned, demoteWidePhis(f)...)
		blocks := f.NumBlocks()
		tree := makeReducible(f)
		wasReducible := f.NumBlocks() == blocks
		n := nest(f, tree)
		n.wasReducible, nests = wasReducible, append(nests, n)
	}
	// Tokens have said where the loops end, and cannot pass through a phi.
	generic.StripConvergence(m)
	for _, n := range nests {
		if repairValues(n.f, n.wasReducible) || n.label != nil {
			generic.PromoteSlots(n.f)
		}
		n.declareMerges()
	}
	for _, load := range pinned {
		load.Flags &^= ir.Volatile
	}
}

// isEarlyReturn reports whether a function only tests whether to return at once, as each that checks a buffer's bounds does.
func isEarlyReturn(f *ir.Function) bool {
	branch, early, rest := f.Entry().Last(), f.Entry().NextBlock(), f.LastBlock()
	if !f.IsInternal() || branch.Op != ir.OpBr || branch.NumSuccessors() != 2 || early.NextBlock() != rest {
		return false
	}
	return branch.Successor(0) == early && branch.Successor(1) == rest && early.Last().Op == ir.OpRet && rest.Last().Op == ir.OpRet
}

// construct is a header with its merge block, and a loop's continue target.
type construct struct{ header, merge, continueTarget *ir.Block }

// declareMerges comes last, because the merge blocks that nothing reaches must outlive promotion.
func (n *nester) declareMerges() {
	m := n.f.Module
	attrs := ir.FunctionAttrs("nocallback", "nofree", "nosync", "nounwind", "willreturn")
	for _, c := range n.constructs {
		if c.merge == nil {
			c.merge = n.f.NewBlock("unreachable")
			ir.AtEnd(c.merge).Emit(ir.OpUnreachable, ir.Void)
		}
		b, merge := ir.Before(c.header.Terminator()), m.BlockAddress(c.merge)
		if c.continueTarget != nil {
			b.Call(m.Declare(cfg.LoopMerge, m.FunctionOf(ir.Void, nil, true), attrs), merge, m.BlockAddress(c.continueTarget))
			continue
		}
		hint, _ := c.header.Terminator().Metadata("hlsl.controlflow.hint").At(1).Int()
		b.Intrinsic(cfg.SelectionMerge, []*ir.Type{merge.Type}, attrs, ir.Void, merge, m.I32(int(hint)))
	}
}
