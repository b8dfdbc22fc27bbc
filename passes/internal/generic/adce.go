package generic

import (
	"cmp"
	"math"
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/cfg"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
)

// removeDeadLanesAndBranches is adce. It assumes that nothing is needed until a side effect shows otherwise, lane by lane,
// and so also drops the branches and loops that decide nothing. That leaves just the resources that DXC finds in use.
//
//	%c = insertelement <2 x float> %v, float %sampled, i32 1
//	%x = extractelement <2 x float> %c, i32 0               =>   %sampled is gone
func removeDeadLanesAndBranches(f *ir.Function) {
	graph := cfg.RemoveUnreachable(f)
	l := liveness{graph: graph, lanes: make([]uint16, f.NumValues()), isReached: make([]bool, len(graph.Order))}
	distances := distancesToReturn(graph)
	l.findControllers()
	l.needRoots(distances)
	for len(l.work) > 0 {
		v := l.work[len(l.work)-1]
		l.work = l.work[:len(l.work)-1]
		l.needOperands(v)
	}
	var idle []*ir.Value
	for _, block := range graph.Order {
		for v := range block.Instructions() {
			if l.lanes[v.ID] == 0 && v.NumSuccessors() > 1 {
				idle = append(idle, v)
			}
		}
	}
	for v := range f.Instructions() {
		if l.lanes[v.ID] == 0 && !v.Op.IsTerminator() {
			v.ReplaceWith(placeholder(f.Module, v.Type))
		}
	}
	for _, branch := range idle {
		successors := graph.Succs(graph.Index(branch.Block))
		nearest := slices.MinFunc(successors, func(a, b int32) int { return cmp.Compare(distances[a], distances[b]) })
		takeOnly(branch, graph.Order[nearest])
	}
	if idle != nil {
		simplifyCFG(f)
	}
}

const never = math.MaxInt

// distancesToReturn counts the edges from each block to the nearest return. So a way that always lessens them ends there.
func distancesToReturn(graph *cfg.Graph) []int {
	distances := slices.Repeat([]int{never}, len(graph.Order))
	var queue []int
	for block := range graph.Order {
		if len(graph.Succs(block)) == 0 {
			distances[block], queue = 0, append(queue, block)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, before := range graph.Preds(queue[0]) {
			if distances[before] == never {
				distances[before], queue = distances[queue[0]]+1, append(queue, int(before))
			}
		}
	}
	return distances
}

// placeholder fills a lane that nothing reads. Zero cannot make a driver doubt the lanes beside it.
func placeholder(m *ir.Module, t *ir.Type) *ir.Value {
	if t.Scalar().IsInt() || t.Scalar().IsFloat() {
		return m.Zero(t)
	}
	return m.Poison(t)
}

const allLanes = math.MaxUint16

type liveness struct {
	graph *cfg.Graph
	// lanes has a bit for each lane of a value that is needed, by its ID.
	lanes []uint16
	work  []*ir.Value
	// controllers has, for each block, those whose branches decide whether it runs.
	controllers [][]int
	isReached   []bool
}

func (l *liveness) findControllers() {
	exit, post := len(l.graph.Order), l.graph.PostDominators()
	l.controllers = make([][]int, exit)
	for block := range exit {
		steps := 0
		for _, next := range l.graph.Succs(block) {
			for at := int(next); at >= 0 && at != exit && at != post.ParentIndex(block); at = post.ParentIndex(at) {
				known := l.controllers[at]
				if len(known) > 0 && known[len(known)-1] == block {
					break
				}
				l.controllers[at] = append(l.controllers[at], block)
				steps++
			}
		}
		l.graph.Order[0].Func.Module.Meter.Search(8 * steps)
	}
}

// needRoots also keeps a loop that has no way out. As in DXC, one that only waits for memory to change is not kept.
func (l *liveness) needRoots(distances []int) {
	for i, block := range l.graph.Order {
		for v := range block.Instructions() {
			switch {
			case v.NumSuccessors() > 1 && v.Operand(0).IntrinsicID() == intrinsic.Break:
				l.need(v, allLanes)
			case v.HasSideEffects() && v.NumSuccessors() == 0:
				l.need(v, allLanes)
			}
		}
		if distances[i] == never {
			for _, before := range l.graph.Preds(i) {
				l.need(l.graph.Order[before].Last(), allLanes)
			}
		}
	}
}

func (l *liveness) need(v *ir.Value, lanes uint16) {
	if v.IsInstruction() && lanes&^l.lanes[v.ID] != 0 {
		l.lanes[v.ID] |= lanes
		l.work = append(l.work, v)
	}
}

func (l *liveness) reach(block int) {
	if !l.isReached[block] {
		l.isReached[block] = true
		for _, controller := range l.controllers[block] {
			l.need(l.graph.Order[controller].Last(), allLanes)
		}
	}
}

func (l *liveness) needOperands(v *ir.Value) {
	l.reach(l.graph.Index(v.Block))
	lanes, m := l.lanes[v.ID], v.Parent().Module
	isShort := func(t *ir.Type) bool { return t.IsVector() && t.Len <= 16 }
	switch {
	case v.Op == ir.OpExtractElement && isShort(v.Operand(0).Type) && v.Operand(1).Op == ir.OpInt:
		l.need(v.Operand(0), 1<<v.Operand(1).Bits)
		return
	case v.Op == ir.OpInsertElement && isShort(v.Type) && v.Operand(2).Op == ir.OpInt:
		inserted := uint16(1) << v.Operand(2).Bits
		l.need(v.Operand(0), lanes&^inserted&(1<<v.Type.Len-1))
		if lanes&inserted != 0 {
			l.need(v.Operand(1), allLanes)
		}
		return
	case v.Op == ir.OpShuffleVector && isShort(v.Type) && isShort(v.Operand(0).Type):
		for i := range v.Type.Len {
			side, lane := shuffledLane(m, v, i)
			if side >= 0 && lanes>>i&1 != 0 {
				l.need(v.Operand(side), 1<<lane)
			}
		}
		return
	case v.Op == ir.OpPhi:
		for i := range v.NumOperands() {
			l.need(v.IncomingBlock(i).Last(), allLanes)
		}
	}
	isLanewise := v.Op != ir.OpCall && v.Op != ir.OpShuffleVector || v.IntrinsicID().Has(intrinsic.Elementwise) && !v.HasSideEffects()
	for _, operand := range v.Operands() {
		if isLanewise && isShort(v.Type) && operand.Type.Lanes() == v.Type.Len {
			l.need(operand, lanes)
		} else {
			l.need(operand, allLanes)
		}
	}
}
