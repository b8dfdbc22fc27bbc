package check

import (
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/cfg"
	"github.com/gpulower/gpulower/internal/ir"
)

// flow demands that each loop has one entry, and each outermost loop an exit.
func (c *checker) flow(f *ir.Function) {
	if f.Entry() == f.LastBlock() {
		return
	}
	tree := cfg.New(f).Dominators()
	inLoop := make([]bool, len(tree.Order))
	// Reverse postorder meets the header of an outer loop first.
	for header, block := range tree.Order {
		var latches []int32
		for _, from := range tree.Preds(header) {
			if int(from) < header {
				continue
			}
			latches = append(latches, from)
			if !tree.DominatesIndex(header, int(from)) {
				ir.Failf(tree.Order[from].Terminator(), "this loop has more than one entry, and DXIL demands reducible control flow")
			}
		}
		if latches == nil || inLoop[header] {
			continue
		}
		hasExit := markLoop(tree.Graph, int32(header), latches, inLoop)
		if !hasExit {
			ir.Failf(block.Terminator(), "this loop has no exit, which DXIL does not allow")
		}
	}
}

// markLoop marks the blocks of a loop, and reports whether an edge leaves it.
func markLoop(graph *cfg.Graph, header int32, work []int32, inLoop []bool) bool {
	body := []int32{header}
	inLoop[header] = true
	for len(work) > 0 {
		at := work[len(work)-1]
		work = work[:len(work)-1]
		if !inLoop[at] {
			inLoop[at] = true
			body = append(body, at)
			work = append(work, graph.Preds(int(at))...)
		}
	}
	return slices.ContainsFunc(body, func(at int32) bool {
		return slices.ContainsFunc(graph.Succs(int(at)), func(to int32) bool { return !inLoop[to] })
	})
}
