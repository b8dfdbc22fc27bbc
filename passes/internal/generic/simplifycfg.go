package generic

import (
	"github.com/gpulower/gpulower/internal/analysis/cfg"
	"github.com/gpulower/gpulower/internal/ir"
)

// simplifyCFG folds constant branches, erases unreachable blocks and joins
// straight-line chains. It never threads a jump, hoists or merges equal blocks,
// since each can change which lanes run a wave operation together.
func simplifyCFG(f *ir.Function) {
	if f.Entry().NextBlock() == nil {
		return
	}
	for block := range f.Blocks() {
		foldBranch(block.Last())
	}
	for _, block := range cfg.RemoveUnreachable(f).Order {
		for !block.IsErased() && absorbSuccessor(block) {
			f.Module.Meter.Expand(1)
		}
	}
}

// takenSuccessor returns the one block to which a conditional branch can go, or nil.
func takenSuccessor(branch *ir.Value) *ir.Block {
	if branch.Op != ir.OpSwitch && branch.NumSuccessors() < 2 {
		return nil
	}
	condition := branch.Operand(0)
	switch {
	case branch.NumSuccessors() == 1, condition.IsUndefined() && branch.Op == ir.OpSwitch:
		return branch.Successor(0)
	case branch.Op == ir.OpBr && (condition.Op == ir.OpInt || condition.IsUndefined() || branch.Successor(0) == branch.Successor(1)):
		if condition.Op == ir.OpInt && condition.Bits == 1 {
			return branch.Successor(0)
		}
		return branch.Successor(1)
	case condition.Op != ir.OpInt:
		return nil
	}
	for i := 1; i < branch.NumSuccessors(); i++ {
		if branch.Operand(2*i) == condition {
			return branch.Successor(i)
		}
	}
	return branch.Successor(0)
}

func foldBranch(branch *ir.Value) {
	taken := takenSuccessor(branch)
	if taken != nil {
		takeOnly(branch, taken)
	}
}

// takeOnly replaces a branch with a jump to one of its successors.
func takeOnly(branch *ir.Value, taken *ir.Block) {
	kept := false
	for successor := range branch.Block.Successors() {
		if successor == taken && !kept {
			kept = true
		} else {
			successor.RemovePhiSource(branch.Block)
		}
	}
	ir.Before(branch).Br(taken).SetMetadata("llvm.loop", branch.Metadata("llvm.loop"))
	branch.Erase()
}

func absorbSuccessor(block *ir.Block) bool {
	jump := block.Last()
	if jump.Op != ir.OpBr || jump.NumSuccessors() != 1 {
		return false
	}
	next := jump.Successor(0)
	if next == block || next.SoleUser() != jump {
		return false
	}
	jump.Erase()
	for successor := range next.Successors() {
		successor.ReplacePhiSource(next, block)
	}
	for v := range next.Instructions() {
		if v.Op == ir.OpPhi {
			v.ReplaceWith(v.Operand(0))
			continue
		}
		records := v.DebugRecords()
		v.SetDebugRecords(nil)
		block.Insert(v, nil)
		v.SetDebugRecords(records)
	}
	next.Erase()
	return true
}
