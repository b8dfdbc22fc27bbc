package generic

import (
	"math/bits"
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/cfg"
	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/address"
)

// EliminateRepeats replaces each instruction with an equal one that dominates it.
//
//	%a = mul i32 %i, 16
//	%b = mul i32 %i, 16   =>   %b is %a
//
// A read of a cbuffer or read-only resource counts as pure. A read of other memory is
// reused only within a block, and only if nothing with a side effect stands between.
// So is a wave operation or derivative, which only a discard can change.
func EliminateRepeats(f *ir.Function) {
	tree := cfg.RemoveUnreachable(f).Dominators()
	e := eliminator{tree: tree, slots: make([]int32, 1<<bits.Len(uint(f.NumValues()))), seen: make([]seenValue, 0, f.NumValues()*2/3)}
	for place, block := range tree.Order {
		e.epoch++
		// sameLanes is the epoch since which the same lanes of a wave have been running.
		sameLanes := e.epoch
		for v := range block.Instructions() {
			switch id := v.IntrinsicID(); {
			case v.Op == ir.OpAlloca || v.Type == ir.Token:
			case v.Op == ir.OpCall && id == intrinsic.None, id == intrinsic.Discard, id == intrinsic.DiscardIf:
				e.epoch++
				sameLanes = e.epoch
			case id.Has(intrinsic.Convergent):
				// Lanes that work together may also hand each other values through memory.
				e.epoch++
				if v.Type != ir.Void && !id.Has(intrinsic.Texture) {
					e.reuse(v, place, sameLanes)
				}
			case v.HasSideEffects():
				e.epoch++
			case (v.Op == ir.OpLoad || id.Has(intrinsic.Reads)) && !readsConstantMemory(v):
				e.reuse(v, place, e.epoch)
			default:
				e.reuse(v, place, 0)
			}
		}
	}
}

// eliminator is a hash table of the instructions so far, chained from the newest.
type eliminator struct {
	tree *cfg.Tree
	// slots and each entry's next hold one more than a place in seen.
	slots []int32
	seen  []seenValue
	// epoch counts the points at which memory may have changed.
	epoch int32
}

type seenValue struct {
	value              *ir.Value
	block, epoch, next int32
}

// longestChain keeps the search linear where many equal instructions stand in sibling blocks.
const longestChain = 8

func (e *eliminator) reuse(v *ir.Value, block int, epoch int32) {
	hash := uint64(v.Op) ^ uint64(v.Pred)<<8 ^ uint64(v.Type.ID)<<16 ^ uint64(epoch)<<32
	for i := range v.NumOperands() {
		hash = (hash ^ uint64(v.Operand(i).ID) ^ uint64(v.Operand(i).Op)<<32) * 0x9E3779B97F4A7C15
	}
	for _, index := range v.Indices() {
		hash = (hash ^ uint64(index)) * 0x9E3779B97F4A7C15
	}
	slot := &e.slots[hash>>32&uint64(len(e.slots)-1)]
	for at, steps := *slot, 0; at != 0 && steps < longestChain; at, steps = e.seen[at-1].next, steps+1 {
		earlier := &e.seen[at-1]
		if earlier.epoch == epoch && isSameOperation(earlier.value, v) && e.tree.DominatesIndex(int(earlier.block), block) {
			earlier.value.Flags &= v.Flags
			v.ReplaceWith(earlier.value)
			return
		}
	}
	e.seen = append(e.seen, seenValue{v, int32(block), epoch, *slot})
	*slot = int32(len(e.seen))
}

func isSameOperation(a, b *ir.Value) bool {
	if a.Op != b.Op || a.Type != b.Type || a.Pred != b.Pred || a.ElemType != b.ElemType || a.NumOperands() != b.NumOperands() {
		return false
	}
	for i := range a.NumOperands() {
		if a.Operand(i) != b.Operand(i) || a.Op == ir.OpPhi && (a.Block != b.Block || a.IncomingBlock(i) != b.IncomingBlock(i)) {
			return false
		}
	}
	return slices.Equal(a.Indices(), b.Indices())
}

// readsConstantMemory reports whether a load, or a call that reads, sees the same for the whole run of a shader.
func readsConstantMemory(v *ir.Value) bool {
	source := v.Operand(0)
	if v.Op == ir.OpLoad {
		switch source.Type.AddrSpace {
		case shader.InputSpace, shader.UniformSpace, shader.PushConstantSpace:
			return true
		}
		if source = address.Root(source); !handle.IsGetPointer(source) {
			return false
		}
		source = source.Operand(0)
	}
	resource, isHandle := handle.Describe(source.Type)
	return isHandle && resource.Class != handle.UAV
}
