package structure

import (
	"github.com/gpulower/gpulower/internal/analysis/cfg"
	"github.com/gpulower/gpulower/internal/ir"
)

// makeReducible gives every cycle one entry, and returns the dominator tree.
// Phis keep their old sources until repairValues.
func makeReducible(f *ir.Function) *cfg.Tree {
	tree := cfg.RemoveUnreachable(f).Dominators()
	if tree.IsReducible() {
		return tree
	}
	n := len(tree.Order)
	r := reducer{tree: tree, owner: make([]int32, n), low: make([]int32, n)}
	all := make([]int32, n)
	for i := range all {
		all[i] = int32(i)
	}
	for r.regions = []region{{blocks: all}}; len(r.regions) > 0; {
		next := r.regions[len(r.regions)-1]
		r.regions = r.regions[:len(r.regions)-1]
		f.Module.Meter.CheckNesting(next.depth, tree.Order[next.blocks[0]].Pos)
		for _, cycle := range r.cyclesOf(next.blocks) {
			r.regions = append(r.regions, region{r.open(cycle), next.depth + 1})
		}
	}
	return cfg.New(f).Dominators()
}

// reducer takes cycles apart from the outside in. It knows the original blocks
// by their indices in the tree's order; the blocks that it adds belong to no region.
type reducer struct {
	tree    *cfg.Tree
	regions []region
	// owner is the stamp of the set that last claimed a block.
	owner []int32
	stamp int32
	low   []int32
}

type region struct {
	blocks []int32
	depth  int
}

func (r *reducer) claim(blocks []int32) {
	r.stamp++
	for _, b := range blocks {
		r.owner[b], r.low[b] = r.stamp, 0
	}
}

// member returns the index of a block of the claimed set, or -1.
func (r *reducer) member(b *ir.Block) int32 {
	at := r.tree.Index(b)
	if at >= 0 && r.owner[at] == r.stamp {
		return int32(at)
	}
	return -1
}

// cyclesOf returns the strongly connected components of several blocks, by Tarjan's algorithm.
func (r *reducer) cyclesOf(blocks []int32) (cycles [][]int32) {
	type frame struct {
		block, number int32
		edge, base    int
	}
	var frames []frame
	var open []int32
	count := int32(0)
	enter := func(b int32) {
		count++
		r.low[b], frames, open = count, append(frames, frame{block: b, number: count, base: len(open)}), append(open, b)
	}
	r.claim(blocks)
	for _, root := range blocks {
		if r.low[root] == 0 {
			enter(root)
		}
		for len(frames) > 0 {
			top := &frames[len(frames)-1]
			end := r.tree.Order[top.block].Terminator()
			if top.edge < end.NumSuccessors() {
				next := r.member(end.Successor(top.edge))
				if next >= 0 && r.low[next] == 0 {
					enter(next) // The same edge is looked at again on return.
					continue
				}
				top.edge++
				if next >= 0 {
					r.low[top.block] = min(r.low[top.block], r.low[next])
				}
				continue
			}
			if r.low[top.block] == top.number {
				for _, b := range open[top.base:] {
					r.owner[b] = 0
				}
				if len(open)-top.base > 1 {
					cycles = append(cycles, append([]int32(nil), open[top.base:]...))
				}
				open = open[:top.base]
			}
			frames = frames[:len(frames)-1]
		}
	}
	return cycles
}

// open gives a cycle one header, and returns the blocks in which inner cycles may be left.
func (r *reducer) open(cycle []int32) []int32 {
	r.claim(cycle)
	var entries []*ir.Block
	var inner []int32
	for _, at := range cycle {
		b := r.tree.Order[at]
		if r.isEntry(b) {
			entries = append(entries, b)
		} else {
			inner = append(inner, at)
		}
	}
	if len(entries) == 1 {
		return inner
	}
	r.dispatch(entries)
	return cycle
}

func (r *reducer) isEntry(b *ir.Block) bool {
	for from := range b.Predecessors() {
		if r.member(from) < 0 {
			return true
		}
	}
	return false
}

// dispatch leads the edges into the entries through one new header. An entry keeps its own back edges.
func (r *reducer) dispatch(entries []*ir.Block) {
	f := entries[0].Func
	header := f.NewBlock("dispatch")
	header.Pos = entries[0].Pos
	b := ir.AtEnd(header)
	selector := ir.Named("entry", b.Phi(ir.I32))
	operands := []*ir.Value{selector, &entries[0].Value}
	for i, entry := range entries {
		// Edges from outside must not share a block with the new back edges: it would be a second entry.
		var entering, repeating *ir.Block
		lead := func(use *ir.Use, via **ir.Block, name string) {
			if *via == nil {
				*via = f.NewBlock(name)
				ir.AtEnd(*via).Br(header)
				selector.AddIncoming(f.Module.I32(i), *via)
			}
			use.Set(&(*via).Value)
		}
		for use := range entry.Uses() {
			from := use.User.Block
			if r.member(from) < 0 {
				lead(use, &entering, "enter")
			} else if !r.tree.Dominates(entry, from) {
				lead(use, &repeating, "repeat")
			}
		}
		if i > 0 {
			operands = append(operands, f.Module.I32(i), &entry.Value)
		}
	}
	b.Emit(ir.OpSwitch, ir.Void, operands...)
}
