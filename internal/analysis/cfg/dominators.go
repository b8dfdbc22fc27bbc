package cfg

import (
	"slices"

	"github.com/gpulower/gpulower/internal/ir"
)

// Tree is a dominator or post-dominator tree.
type Tree struct {
	*Graph
	// parent is -1 for the root and for nodes outside the tree.
	parent []int32
	// A node's subtree is the preorder numbers [enter, enter+size); size is 0 outside the tree.
	enter, size []int32
	children    adjacency
	// leap is a far ancestor of each node, which CommonDominator makes when it needs it.
	leap []int32
}

// Dominators builds the dominator tree.
func (g *Graph) Dominators() *Tree {
	if g.dominators == nil {
		g.dominators = g.tree(0, g.succs, g.preds)
	}
	return g.dominators
}

// PostDominators builds the post-dominator tree. Its root stands for leaving the
// function, so Parent is nil for the outermost blocks and for those in endless loops.
func (g *Graph) PostDominators() *Tree {
	exit := int32(len(g.Order))
	forward := adjacency{start: make([]int32, 1, exit+2)}
	for i := range exit {
		forward.edges = append(forward.edges, g.succs.of(i)...)
		if len(g.succs.of(i)) == 0 {
			forward.edges = append(forward.edges, exit)
		}
		forward.start = append(forward.start, int32(len(forward.edges)))
	}
	forward.start = append(forward.start, int32(len(forward.edges)))
	return g.tree(exit, forward.reversed(), forward)
}

// tree is the simple form of Lengauer and Tarjan's algorithm, on depth-first numbers.
func (g *Graph) tree(root int32, succs, preds adjacency) *Tree {
	total := len(succs.start) - 1
	node, number, spanning := depthFirst(root, succs)
	n := len(node)
	work := slices.Repeat([]int32{-1}, 6*n)
	semi, best, ancestor, idom, bucket, nextInBucket := work[:n], work[n:2*n], work[2*n:3*n], work[3*n:4*n], work[4*n:5*n], work[5*n:]
	for i := range int32(n) {
		semi[i], best[i] = i, i
	}
	var path []int32
	eval := func(v int32) int32 {
		for u := v; ancestor[u] >= 0 && ancestor[ancestor[u]] >= 0; u = ancestor[u] {
			path = append(path, u)
		}
		for ; len(path) > 0; path = path[:len(path)-1] {
			u := path[len(path)-1]
			if semi[best[ancestor[u]]] < semi[best[u]] {
				best[u] = best[ancestor[u]]
			}
			ancestor[u] = ancestor[ancestor[u]]
		}
		return best[v]
	}
	for w := int32(n - 1); w > 0; w-- {
		for _, pred := range preds.of(node[w]) {
			if number[pred] >= 0 {
				semi[w] = min(semi[w], semi[eval(number[pred])])
			}
		}
		above := spanning[w]
		nextInBucket[w], bucket[semi[w]], ancestor[w] = bucket[semi[w]], w, above
		for v := bucket[above]; v >= 0; v = nextInBucket[v] {
			idom[v] = eval(v)
			if semi[idom[v]] >= semi[v] {
				idom[v] = above
			}
		}
		bucket[above] = -1
	}
	t := &Tree{Graph: g, parent: slices.Repeat([]int32{-1}, total), enter: make([]int32, total), size: make([]int32, total)}
	for w := 1; w < n; w++ {
		if idom[w] != semi[w] {
			idom[w] = idom[idom[w]]
		}
		t.parent[node[w]] = node[idom[w]]
	}
	t.number(node)
	return t
}

// depthFirst returns the nodes in preorder, each node's number, and each number's parent.
func depthFirst(root int32, succs adjacency) (node, number, parent []int32) {
	total := len(succs.start) - 1
	node, parent, number = make([]int32, 0, total), make([]int32, 0, total), slices.Repeat([]int32{-1}, total)
	type visit struct{ node, from int32 }
	for stack := []visit{{root, -1}}; len(stack) > 0; {
		top := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if number[top.node] >= 0 {
			continue
		}
		number[top.node] = int32(len(node))
		node, parent = append(node, top.node), append(parent, top.from)
		for _, next := range succs.of(top.node) {
			stack = append(stack, visit{next, number[top.node]})
		}
	}
	return node, number, parent
}

// number lays out the subtrees, given an order that has parents before children.
func (t *Tree) number(order []int32) {
	for _, v := range slices.Backward(order) {
		t.size[v]++
		if t.parent[v] >= 0 {
			t.size[t.parent[v]] += t.size[v]
		}
	}
	taken := make([]int32, len(t.parent))
	for _, v := range order[1:] {
		above := t.parent[v]
		t.enter[v] = t.enter[above] + 1 + taken[above]
		taken[above] += t.size[v]
	}
}

// Parent returns the immediate dominator of b, or nil.
func (t *Tree) Parent(b *ir.Block) *ir.Block {
	if i := t.Index(b); i >= 0 && uint(t.parent[i]) < uint(len(t.Order)) {
		return t.Order[t.parent[i]]
	}
	return nil
}

// ParentIndex is Parent on places in Order. The root has -1.
func (t *Tree) ParentIndex(i int) int { return int(t.parent[i]) }

// Children returns, in rising order, the places in Order of the blocks whose Parent is Order[i].
func (t *Tree) Children(i int) []int32 {
	if t.children.start == nil {
		up := adjacency{start: make([]int32, 1, len(t.parent)+1), edges: make([]int32, 0, len(t.parent))}
		for _, above := range t.parent {
			if above >= 0 {
				up.edges = append(up.edges, above)
			}
			up.start = append(up.start, int32(len(up.edges)))
		}
		t.children = up.reversed()
	}
	return t.children.of(int32(i))
}

// DominatesIndex is Dominates on places in Order.
func (t *Tree) DominatesIndex(a, b int) bool {
	return a == b || t.size[b] > 0 && uint32(t.enter[b]-t.enter[a]) < uint32(t.size[a])
}

// Dominates reports whether a is b or above it. As in LLVM, everything dominates an unreachable block.
func (t *Tree) Dominates(a, b *ir.Block) bool {
	i, j := t.Index(a), t.Index(b)
	return j < 0 || i >= 0 && t.DominatesIndex(i, j)
}

// Frontiers returns the dominance frontier of each block, by places in Order.
// Loops nested n deep have n * n / 2 entries, which count as expansion.
func (t *Tree) Frontiers() [][]int32 {
	frontiers := make([][]int32, len(t.Order))
	for join := range int32(len(t.Order)) {
		entries := 0
		for _, runner := range t.preds.of(join) {
			for ; runner != t.parent[join]; runner = t.parent[runner] {
				known := frontiers[runner]
				if len(known) > 0 && known[len(known)-1] == join {
					break
				}
				frontiers[runner] = append(known, join)
				entries++
			}
		}
		t.Order[0].Func.Module.Meter.Expand(entries / 4)
	}
	return frontiers
}
