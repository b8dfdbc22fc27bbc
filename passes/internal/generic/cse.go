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
	e := eliminator{tree: tree, buckets: make([]int32, 1<<bits.Len(uint(f.NumValues()))), seen: make([]seenValue, 0, f.NumValues()*3/4)}
	for index, block := range tree.Order {
		e.epoch++
		// sameThreads is the epoch since which the same threads of a wave have been running.
		sameThreads := e.epoch
		for v := range block.Instructions() {
			id := v.IntrinsicID()
			switch {
			case v.Op == ir.OpAlloca || v.Type == ir.Token:
			case v.Op == ir.OpCall && id == intrinsic.None, id == intrinsic.Discard, id == intrinsic.DiscardIf:
				e.epoch++
				sameThreads = e.epoch
			case id.Has(intrinsic.Convergent):
				// Threads that work together may also hand each other values through memory.
				e.epoch++
				if v.Type != ir.Void && !id.Has(intrinsic.Texture) {
					e.reuse(v, index, sameThreads)
				}
			case v.HasSideEffects():
				e.epoch++
			case (v.Op == ir.OpLoad || id.Has(intrinsic.Reads)) && !readsConstantMemory(v):
				e.reuse(v, index, e.epoch)
			default:
				e.reuse(v, index, 0)
			}
		}
	}
}

// eliminator is a hash table of the instructions so far. Its hashes come from IDs, which change
// when IR is printed and read back, so what it finds must not depend on which entries share a bucket.
type eliminator struct {
	tree *cfg.Tree
	// buckets and the links of each entry hold one more than an index into seen.
	buckets []int32
	seen    []seenValue
	// epoch counts the points at which memory may have changed.
	epoch int32
}

type seenValue struct {
	value        *ir.Value
	hash         uint32
	block, epoch int32
	// next is another operation in the same bucket. older is the same operation in a block that does not dominate this one.
	next, older int32
}

// mostCandidates keeps the search linear where many equal instructions stand in sibling blocks.
const mostCandidates = 8

func (e *eliminator) reuse(v *ir.Value, block int, epoch int32) {
	entry := seenValue{value: v, hash: hashOperation(v, epoch), block: int32(block), epoch: epoch}
	link := e.find(&entry)
	for at, tried := *link, 0; at != 0 && tried < mostCandidates; tried++ {
		earlier := &e.seen[at-1]
		if e.tree.DominatesIndex(int(earlier.block), block) {
			earlier.value.Flags &= v.Flags
			v.ReplaceWith(earlier.value)
			return
		}
		at = earlier.older
	}
	if *link != 0 {
		entry.older, entry.next = *link, e.seen[*link-1].next
	}
	// The link may lie in seen, which append may move.
	*link = int32(len(e.seen) + 1)
	e.seen = append(e.seen, entry)
}

// find returns the link to the newest entry of the same operation, or the empty link that ends its bucket.
func (e *eliminator) find(wanted *seenValue) *int32 {
	link, steps := &e.buckets[wanted.hash&uint32(len(e.buckets)-1)], 0
	for ; *link != 0; steps++ {
		entry := &e.seen[*link-1]
		if entry.hash == wanted.hash && entry.epoch == wanted.epoch && isSameOperation(entry.value, wanted.value) {
			break
		}
		link = &entry.next
	}
	// Only an input that was made to collide fills a bucket like this.
	if steps > 32 {
		wanted.value.Block.Func.Module.Meter.Search(steps)
	}
	return link
}

// hashOperation is equal for operations that isSameOperation accepts.
func hashOperation(v *ir.Value, epoch int32) uint32 {
	const multiplier = 0x9E3779B97F4A7C15
	hash := (uint64(v.Op) ^ uint64(v.Pred)<<8 ^ uint64(v.Type.ID)<<16 ^ uint64(epoch)<<40) * multiplier
	for i := range v.NumOperands() {
		operand := v.Operand(i)
		hash = (hash ^ uint64(operand.ID)<<8 ^ uint64(operand.Op)) * multiplier
	}
	switch v.Op {
	case ir.OpPhi:
		hash = (hash ^ uint64(v.Block.ID)) * multiplier
	case ir.OpGEP:
		hash = (hash ^ uint64(v.ElemType.ID)) * multiplier
	}
	for _, index := range v.Indices() {
		hash = (hash ^ uint64(index)) * multiplier
	}
	return uint32(hash >> 32)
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
		source = address.Root(source)
		if !handle.IsGetPointer(source) {
			return false
		}
		source = source.Operand(0)
	}
	resource, isHandle := handle.Describe(source.Type)
	return isHandle && resource.Class != handle.UAV
}
