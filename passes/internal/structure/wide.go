package structure

import (
	"github.com/gpulower/gpulower/internal/analysis/cfg"
	"github.com/gpulower/gpulower/internal/ir"
)

// A block is wide if it has this many predecessors, and its phis this many entries in all.
const widePredecessors, wideEntries = 8, 256

// demoteWidePhis turns the phis of wide blocks into variables, and returns the loads from those. As phis they
// would be repeated at each merge block on the way, though most entries only pass a value on. A variable is
// stored only where its value changes:
//
//	%x = phi [ %a, %b1 ], [ %a, %b2 ], [ %c, %b3 ], [ %c, %b4 ]   =>   b1: store %a    b3: store %c
//
// The loads are volatile, so that the variables are not promoted again.
func demoteWidePhis(f *ir.Function) (loads []*ir.Value) {
	var tree *cfg.Tree
	for block := range f.Blocks() {
		if !isWide(block) {
			continue
		}
		if tree == nil {
			tree = cfg.New(f).Dominators()
		}
		if !tree.Reachable(block) || isLoopHeader(tree, tree.Index(block)) {
			continue
		}
		for phi := range block.Phis() {
			if phi.Type.Scalar().Bits != 0 {
				loads = append(loads, demotePhi(tree, phi))
			}
		}
	}
	return loads
}

func isWide(block *ir.Block) bool {
	first := block.First()
	if first.Op != ir.OpPhi || first.NumOperands() < widePredecessors {
		return false
	}
	entries := 0
	for phi := range block.Phis() {
		entries += phi.NumOperands()
	}
	// One phi is never worth a variable.
	return entries >= wideEntries && entries > first.NumOperands()
}

func isLoopHeader(tree *cfg.Tree, index int) bool {
	for _, pred := range tree.Preds(index) {
		if int(pred) >= index {
			return true
		}
	}
	return false
}

func demotePhi(tree *cfg.Tree, phi *ir.Value) (load *ir.Value) {
	f, end := phi.Parent(), tree.Index(phi.Block)
	start := tree.ParentIndex(end)
	f.Module.Meter.Search(end - start)
	slot := ir.Named(phi.Name, ir.AtStart(f.Entry()).Alloca(phi.Type))
	// held is what the variable has at the end of each block from start on, or nil if that depends on the path.
	held := make([]*ir.Value, end-start)
	for i, value := range phi.Operands() {
		from := phi.IncomingBlock(i)
		if tree.Reachable(from) && !value.IsUndefined() {
			held[tree.Index(from)-start] = value
		}
	}
	for index := start; index < end; index++ {
		before, wanted := heldAtStart(tree, held, start, index), held[index-start]
		if wanted == nil {
			held[index-start] = before
		} else if wanted != before {
			ir.AtEnd(tree.Order[index]).Store(wanted, slot, 0)
		}
	}
	load = ir.Before(phi.Block.FirstNonPhi()).Load(phi.Type, slot, 0)
	load.Flags = ir.Volatile
	phi.ReplaceWith(load)
	return load
}

func heldAtStart(tree *cfg.Tree, held []*ir.Value, start, index int) (value *ir.Value) {
	for i, pred := range tree.Preds(index) {
		if int(pred) < start || int(pred) >= index || i > 0 && held[int(pred)-start] != value {
			return nil
		}
		value = held[int(pred)-start]
	}
	return value
}
