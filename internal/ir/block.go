package ir

import (
	"iter"

	"github.com/gpulower/gpulower/internal/diag"
)

// Block is a basic block. Its embedded Value is the label that terminators use.
type Block struct {
	Value
	Func                 *Function
	first, last          *Value
	prevBlock, nextBlock *Block
	self                 rare
	// lastPhi and lastEntry are where the latest searches ended, so that a row of them is linear.
	lastPhi   *Value
	lastEntry int
}

// First returns the first instruction, or nil.
func (b *Block) First() *Value { return b.first }

// Last returns the last instruction, or nil.
func (b *Block) Last() *Value { return b.last }

// Terminator returns the last instruction if it ends the block, or nil.
func (b *Block) Terminator() *Value {
	if b.last == nil || !b.last.Op.IsTerminator() {
		return nil
	}
	return b.last
}

// FirstNonPhi returns the first instruction after the phis, or nil.
func (b *Block) FirstNonPhi() *Value {
	v := b.first
	if known := b.lastPhi; known != nil && known.Block == b && !known.IsErased() {
		v = known
	}
	for ; v != nil && v.Op == OpPhi; v = v.next {
		b.lastPhi = v
	}
	return v
}

// NextBlock returns the following block of the function, or nil.
func (b *Block) NextBlock() *Block { return b.nextBlock }

// Instructions yields the instructions in order. The loop may erase any of them
// and move the current one. What it inserts next to the current one is not visited.
func (b *Block) Instructions() iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		for v := b.first; v != nil; {
			next := v.next
			if !v.IsErased() && !yield(v) {
				return
			}
			v = next
		}
	}
}

// Phis yields the leading phis.
func (b *Block) Phis() iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		for v := range b.Instructions() {
			if v.Op != OpPhi || !yield(v) {
				return
			}
		}
	}
}

// Successors yields the target of each edge out of b.
func (b *Block) Successors() iter.Seq[*Block] {
	return func(yield func(*Block) bool) {
		for i := 0; b.last != nil && i < b.last.NumSuccessors(); i++ {
			if !yield(b.last.Successor(i)) {
				return
			}
		}
	}
}

// Predecessors yields the source of each edge into b.
func (b *Block) Predecessors() iter.Seq[*Block] {
	return func(yield func(*Block) bool) {
		for u := b.uses; u != nil; {
			next := u.next
			if !yield(u.User.Block) {
				return
			}
			u = next
		}
	}
}

// Insert puts v before an instruction of b, or at the end if before is nil.
// If v is in a block already, it moves. If it has no Pos, it takes a neighbour's.
func (b *Block) Insert(v, before *Value) {
	if v == before {
		return
	}
	if v.Pos.Line == 0 {
		v.Pos = b.posBefore(before)
	}
	if v.Block == nil || v.Block.Func != b.Func {
		v.ID = b.Func.numValues
		b.Func.numValues++
	}
	if v.Block != nil {
		v.unlink()
	}
	v.Block, v.next = b, before
	if before == nil {
		v.prev, b.last = b.last, v
	} else {
		v.prev, before.prev = before.prev, v
	}
	if v.prev == nil {
		b.first = v
	} else {
		v.prev.next = v
	}
}

// posBefore returns the source position for code in front of an instruction of b, or at the end if that is nil.
func (b *Block) posBefore(v *Value) diag.Pos {
	switch {
	case v != nil:
		return v.Pos
	case b.last != nil:
		return b.last.Pos
	}
	return b.Pos
}

// entryFor returns the index of an entry for a predecessor in a phi of b, or -1.
func (b *Block) entryFor(phi *Value, from *Block) int {
	sources := phi.peek().incoming
	start := min(b.lastEntry, len(sources))
	for distance := range len(sources) + 1 {
		for _, i := range [...]int{start + distance, start - distance} {
			if uint(i) < uint(len(sources)) && sources[i] == from {
				b.Func.Module.Meter.Search(distance / 4)
				b.lastEntry = i
				return i
			}
		}
	}
	return -1
}

// ReplacePhiSource gives the phi entries of one edge from a predecessor to another block.
func (b *Block) ReplacePhiSource(from, to *Block) {
	for phi := range b.Phis() {
		if i := b.entryFor(phi, from); i >= 0 {
			phi.rare.incoming[i] = to
		}
	}
}

// RemovePhiSource drops the phi entries of one edge from a predecessor.
func (b *Block) RemovePhiSource(from *Block) {
	for phi := range b.Phis() {
		if i := b.entryFor(phi, from); i >= 0 {
			phi.RemoveIncoming(i)
		}
	}
}

// SplitBefore moves at and all that follows it to a new block after b, and
// returns that. It leaves b without a terminator. It costs what it moves, so
// split a block many times from its end.
func (b *Block) SplitBefore(at *Value, name string) *Block {
	tail := b.Func.NewBlockAfter(b, name)
	tail.first, tail.last, tail.Pos = at, b.last, at.Pos
	b.last = at.prev
	if b.last == nil {
		b.first = nil
	} else {
		b.last.next = nil
	}
	at.prev = nil
	for v := at; v != nil; v = v.next {
		v.Block = tail
	}
	for successor := range tail.Successors() {
		successor.ReplacePhiSource(b, tail)
	}
	return tail
}

// MoveAfter places b after another block of its function, or first if after is nil.
// It is also how a block from NewDetachedBlock joins the function.
func (b *Block) MoveAfter(after *Block) {
	if b == after {
		return
	}
	b.detach()
	f := b.Func
	b.prevBlock = after
	if after == nil {
		b.nextBlock, f.first = f.first, b
	} else {
		b.nextBlock, after.nextBlock = after.nextBlock, b
	}
	if b.nextBlock == nil {
		f.last = b
	} else {
		b.nextBlock.prevBlock = b
	}
}

func (b *Block) detach() {
	f := b.Func
	switch {
	case b.prevBlock != nil:
		b.prevBlock.nextBlock = b.nextBlock
	case f.first == b:
		f.first = b.nextBlock
	default:
		return
	}
	if b.nextBlock != nil {
		b.nextBlock.prevBlock = b.prevBlock
	} else {
		f.last = b.prevBlock
	}
	b.prevBlock = nil
}

// Erase removes b with its instructions and their entries in successors' phis.
// Remaining uses of those instructions become poison.
func (b *Block) Erase() {
	for successor := range b.Successors() {
		successor.RemovePhiSource(b)
	}
	for v := b.last; v != nil; v = b.last {
		if v.uses != nil {
			v.ReplaceUses(b.Func.Module.Poison(v.Type))
		}
		v.SetDebugRecords(nil)
		v.Erase()
	}
	b.detach()
	b.state |= erased
}
