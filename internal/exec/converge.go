package exec

import (
	"math"
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/cfg"
	"github.com/gpulower/gpulower/internal/ir"
)

const (
	loopToken  = "llvm.experimental.convergence.loop"
	entryToken = "llvm.experimental.convergence.entry"
)

// place orders the points of a function, so that the lanes which lag behind run
// first and meet the others again. It lists the headers of the loops around the
// point, outermost first, then its block and its address. Blocks count in
// reverse postorder, which puts a join after its branches and an exit after its loop.
type place []int32

// loops finds the cycles whose iterations the lanes of a wave take together.
//
// That is more than a natural loop. In "if (c) { WaveActiveSum(x); break; }" the
// sum belongs to the iteration that leaves, although its block never goes round again.
type loops struct {
	*cfg.Graph
	tree *cfg.Tree
	// header gives the innermost loop of each block, and outer the loop around that of a header; -1 is none.
	header, outer []int32
	// tokens says that the function marks its loops with convergence tokens.
	tokens bool
}

func findLoops(d *decoder, graph *cfg.Graph) *loops {
	n := len(graph.Order)
	l := &loops{Graph: graph, tree: graph.Dominators(), header: slices.Repeat([]int32{-1}, n), outer: slices.Repeat([]int32{-1}, n)}
	for _, b := range graph.Order {
		l.tokens = l.tokens || b.FirstNonPhi().Intrinsic() == loopToken
	}
	// Inner loops come first, since their headers are later.
	members, heights := make([][]int32, n), make([]int, n)
	for h := int32(n) - 1; h >= 0; h-- {
		latches := slices.DeleteFunc(slices.Clone(graph.Preds(int(h))), func(p int32) bool { return !l.dominates(h, p) })
		if len(latches) > 0 {
			l.header[h] = h
			members[h] = l.claim(h, []int32{h}, latches, members)
			members[h] = l.claim(h, members[h], l.lateBlocks(h, members[h], latches), members)
			d.meter.Step(len(members[h]))
			for _, b := range members[h] {
				if l.outer[b] == h {
					heights[h] = max(heights[h], heights[b]+1)
				}
			}
			d.meter.CheckNesting(heights[h], graph.Order[h].Pos)
		}
	}
	return l
}

func (l *loops) dominates(a, b int32) bool { return l.tree.DominatesIndex(int(a), int(b)) }

// outermost returns the header of the largest loop so far around b, or -1.
func (l *loops) outermost(b int32) int32 {
	h := l.header[b]
	for h >= 0 && l.outer[h] >= 0 {
		h = l.outer[h]
	}
	return h
}

// claim adds to loop h the blocks on the way from its header to those of work, with the loops that hold them.
func (l *loops) claim(h int32, own, work []int32, members [][]int32) []int32 {
	for work = slices.Clone(work); len(work) > 0; {
		b := work[len(work)-1]
		work = work[:len(work)-1]
		switch inner := l.outermost(b); {
		case inner == h || !l.dominates(h, b):
		case inner >= 0:
			l.outer[inner], own, members[inner] = h, append(own, members[inner]...), nil
			work = append(work, l.Preds(int(inner))...)
		default:
			l.header[b], own = h, append(own, b)
			work = append(work, l.Preds(int(b))...)
		}
	}
	return own
}

// lateBlocks returns the blocks that leave the natural loop h but run within an iteration.
func (l *loops) lateBlocks(h int32, own, latches []int32) []int32 {
	if merge, continueTarget := cfg.MergeOf(l.Order[h]); merge != nil && continueTarget != nil {
		return l.dominated(h, int32(l.Index(merge)))
	}
	var late []int32
	if token := l.Order[h].FirstNonPhi(); token.Intrinsic() == loopToken {
		for use := range token.Uses() {
			if b := l.Index(use.User.Block); b >= 0 {
				late = append(late, int32(b))
			}
		}
	}
	if l.tokens {
		return late
	}
	return l.breakPaths(h, own, latches)
}

// breakPaths guesses from the shape alone. The loop's own way out starts at its
// header or a latch, or else is the last one; the other exits are breaks.
func (l *loops) breakPaths(h int32, own, latches []int32) []int32 {
	var breaks, late []int32
	hasCondition := false
	for _, b := range own {
		for _, exit := range l.Succs(int(b)) {
			switch {
			case l.outermost(exit) == h || exit < h:
			case b == h || slices.Contains(latches, b) || len(l.Preds(int(exit))) > 1:
				hasCondition = true
			default:
				breaks = append(breaks, exit)
			}
		}
	}
	slices.SortFunc(breaks, func(a, b int32) int { return int(l.Preds(int(a))[0] - l.Preds(int(b))[0]) })
	if !hasCondition && len(breaks) > 0 {
		breaks = breaks[:len(breaks)-1]
	}
	for _, exit := range breaks {
		late = append(late, l.dominated(exit, -1)...)
	}
	return late
}

// dominated returns the blocks that root dominates and except does not.
func (l *loops) dominated(root, except int32) []int32 {
	blocks := []int32{root}
	for i := 0; i < len(blocks); i++ {
		for _, child := range l.tree.Children(int(blocks[i])) {
			if child != except {
				blocks = append(blocks, child)
			}
		}
	}
	return blocks
}

// around returns the headers of the loops that hold b, outermost first.
func (l *loops) around(b int32) place {
	var path place
	for h := l.header[b]; h >= 0; h = l.outer[h] {
		path = append(path, h)
	}
	slices.Reverse(path)
	return path
}

// at returns the place of an instruction of block b, whose op has the given address.
// Its token, if it has one, says which iterations it belongs to.
func (l *loops) at(v *ir.Value, b, address int32) place {
	path := l.around(b)
	if bundles := v.Bundles(); len(bundles) == 1 && bundles[0].Tag == "convergencectrl" && bundles[0].Count == 1 {
		switch token := v.Operand(v.NumArgs()); token.Intrinsic() {
		case loopToken:
			path = l.around(int32(l.Index(token.Block)))
		case entryToken:
			path = nil
		}
	}
	return append(path, b, address)
}

// endOfIteration returns the place after all of loop h.
func (l *loops) endOfIteration(h int32) place { return append(l.around(h), math.MaxInt32) }
