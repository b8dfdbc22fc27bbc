package structure

import (
	"github.com/gpulower/gpulower/internal/analysis/cfg"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
)

// Restructure is for a pass that has put the instructions of a structured function into new blocks, in their old order.
// A value that no longer dominates its uses goes through a stack slot, and the merge blocks are marked again.
func Restructure(c *pass.Context, f *ir.Function) {
	cfg.DropMerges(c.Module)
	r := repairer{f: f, tree: cfg.RemoveUnreachable(f).Dominators(), slots: make([]*ir.Value, f.NumValues())}
	for v := range f.Instructions() {
		r.repairOperands(v, 0)
	}
	run(c)
}
