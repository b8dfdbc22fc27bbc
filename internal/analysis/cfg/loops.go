package cfg

import (
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
)

// Loop is a natural loop. Blocks are named by their places in Order.
type Loop struct {
	Header int
	Parent *Loop
	// outermost leads, with path compression, to the widest loop found so far that holds this one.
	outermost *Loop
}

func (l *Loop) widest() *Loop {
	root := l
	for root.outermost != nil {
		root = root.outermost
	}
	for l != root {
		l.outermost, l = root, l.outermost
	}
	return root
}

// Loops returns the innermost loop of each block, or nil, by place in Order.
//
// A loop also holds the blocks that lead to a use of its convergence token: in
// "if (c) { WaveActiveSum(x); break; }" the sum belongs to one iteration,
// although no path leads from it back to the header.
func (t *Tree) Loops() []*Loop {
	innermost := make([]*Loop, len(t.Order))
	var work []int32
	for header := len(t.Order) - 1; header >= 0; header-- {
		for _, from := range t.Preds(header) {
			if t.DominatesIndex(header, int(from)) {
				work = append(work, from)
			}
		}
		if len(work) == 0 {
			continue
		}
		loop := &Loop{Header: header}
		innermost[header] = loop
		for work = t.appendTokenUsers(work, t.Order[header]); len(work) > 0; {
			b := int(work[len(work)-1])
			work = work[:len(work)-1]
			if innermost[b] == nil {
				innermost[b], work = loop, append(work, t.Preds(b)...)
			} else if inner := innermost[b].widest(); inner != loop {
				inner.Parent, inner.outermost, work = loop, loop, append(work, t.Preds(inner.Header)...)
			}
		}
	}
	return innermost
}

func (t *Tree) appendTokenUsers(blocks []int32, header *ir.Block) []int32 {
	for v := range header.Instructions() {
		if v.Type != ir.Token || v.IntrinsicID() != intrinsic.ConvergenceLoop {
			continue
		}
		for use := range v.Uses() {
			if at := t.Index(use.User.Block); at >= 0 && t.Dominates(header, use.User.Block) {
				blocks = append(blocks, int32(at))
			}
		}
	}
	return blocks
}

// IsReducible reports whether every cycle is entered through one block alone.
func (t *Tree) IsReducible() bool {
	for from := range t.Order {
		for _, to := range t.Succs(from) {
			if int(to) <= from && !t.DominatesIndex(int(to), from) {
				return false
			}
		}
	}
	return true
}

// CommonDominator returns the nearest block that dominates two reachable ones.
func (t *Tree) CommonDominator(a, b *ir.Block) *ir.Block {
	at, other := min(t.Index(a), t.Index(b)), max(t.Index(a), t.Index(b))
	if t.leap == nil {
		t.findLeaps()
	}
	for !t.DominatesIndex(at, other) {
		if far := int(t.leap[at]); t.DominatesIndex(far, other) {
			at = t.ParentIndex(at)
		} else {
			at = far
		}
	}
	return t.Order[at]
}

// findLeaps makes Myers's skew-binary jump pointers, with which any ancestor is a logarithmic number of steps away.
func (t *Tree) findLeaps() {
	t.leap = make([]int32, len(t.Order))
	depth := make([]int32, len(t.Order))
	for i := 1; i < len(t.Order); i++ {
		above := t.parent[i]
		depth[i], t.leap[i] = depth[above]+1, above
		if far := t.leap[above]; depth[above]-depth[far] == depth[far]-depth[t.leap[far]] {
			t.leap[i] = t.leap[far]
		}
	}
}
