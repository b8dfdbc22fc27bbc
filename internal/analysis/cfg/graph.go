// Package cfg analyses control flow. Its results are snapshots: make them again
// after changing edges. Nothing here recurses, and all of it is near-linear.
package cfg

import (
	"slices"

	"github.com/gpulower/gpulower/internal/ir"
)

// Graph is the control flow of one function, over its reachable blocks.
type Graph struct {
	// Order lists the reachable blocks in reverse postorder, the entry first.
	Order []*ir.Block
	// index maps a block's ID to one more than its place in Order.
	index        []int32
	succs, preds adjacency
	dominators   *Tree
}

// adjacency holds the edge lists of nodes 0..n-1 in one slice.
type adjacency struct{ start, edges []int32 }

func (a adjacency) of(node int32) []int32 { return a.edges[a.start[node]:a.start[node+1]] }

func (a adjacency) reversed() adjacency {
	n := len(a.start) - 1
	r := adjacency{make([]int32, n+2), make([]int32, len(a.edges))}
	for _, to := range a.edges {
		r.start[to+2]++
	}
	for i := 2; i < len(r.start); i++ {
		r.start[i] += r.start[i-1]
	}
	for from := range int32(n) {
		for _, to := range a.of(from) {
			r.edges[r.start[to+1]] = from
			r.start[to+1]++
		}
	}
	r.start = r.start[:n+1]
	return r
}

// New analyses a function that has a body. Most passes leave the edges alone,
// so it returns the last graph if that still holds. Callers must not change it.
func New(f *ir.Function) *Graph {
	g, _ := f.Flow.(*Graph)
	if g == nil || !g.describes(f) {
		g = build(f)
		f.Flow = g
	}
	return g
}

func (g *Graph) describes(f *ir.Function) bool {
	for i, b := range g.Order {
		end, succs := b.Last(), g.Succs(i)
		if g.Index(b) != i || end == nil || end.NumSuccessors() != len(succs) {
			return false
		}
		for j, to := range succs {
			if end.Successor(j) != g.Order[to] {
				return false
			}
		}
	}
	return g.Order[0] == f.Entry()
}

func build(f *ir.Function) *Graph {
	g := &Graph{index: make([]int32, f.NumBlocks()), Order: make([]*ir.Block, 0, f.NumBlocks())}
	type frame struct {
		block *ir.Block
		left  int
	}
	edges := 0
	enter := func(b *ir.Block) frame {
		g.index[b.ID] = 1
		edges += b.Last().NumSuccessors()
		return frame{b, b.Last().NumSuccessors()}
	}
	for stack := append(make([]frame, 0, min(f.NumBlocks(), 1024)), enter(f.Entry())); len(stack) > 0; {
		top := &stack[len(stack)-1]
		if top.left == 0 {
			g.Order, stack = append(g.Order, top.block), stack[:len(stack)-1]
			continue
		}
		// The last successor goes first, so that Order has the first one first.
		top.left--
		if next := top.block.Last().Successor(top.left); g.index[next.ID] == 0 {
			stack = append(stack, enter(next))
		}
	}
	slices.Reverse(g.Order)
	for i, b := range g.Order {
		g.index[b.ID] = int32(i + 1)
	}
	g.succs = adjacency{make([]int32, 1, len(g.Order)+1), make([]int32, 0, edges)}
	for _, b := range g.Order {
		for next := range b.Successors() {
			g.succs.edges = append(g.succs.edges, g.index[next.ID]-1)
		}
		g.succs.start = append(g.succs.start, int32(len(g.succs.edges)))
	}
	g.preds = g.succs.reversed()
	return g
}

// Index returns the place of b in Order, or -1 if it is unreachable or newer than g.
func (g *Graph) Index(b *ir.Block) int {
	if int(b.ID) >= len(g.index) {
		return -1
	}
	return int(g.index[b.ID]) - 1
}

// Reachable reports whether a path leads from the entry to b.
func (g *Graph) Reachable(b *ir.Block) bool { return g.Index(b) >= 0 }

// Succs returns the places in Order of the targets of Order[i], once for each edge.
func (g *Graph) Succs(i int) []int32 { return g.succs.of(int32(i)) }

// Preds returns the places in Order of the reachable sources of Order[i], once for each edge.
func (g *Graph) Preds(i int) []int32 { return g.preds.of(int32(i)) }

// RemoveUnreachable erases the blocks that no path reaches, and returns the graph of the rest.
func RemoveUnreachable(f *ir.Function) *Graph {
	g := New(f)
	for b := range f.Blocks() {
		if !g.Reachable(b) {
			b.Erase()
		}
	}
	return g
}
