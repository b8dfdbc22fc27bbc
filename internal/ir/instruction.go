package ir

import "slices"

// NewInstruction makes an instruction that is in no block yet. Passes mostly use a Builder.
func (m *Module) NewInstruction(op Op, result *Type, operands ...*Value) *Value {
	v := m.newValue(op, result)
	v.operands = m.useSlab.take(len(operands))
	for i, operand := range operands {
		use := &v.operands[i]
		use.User = v
		use.Set(operand)
	}
	return v
}

// Clone copies an instruction or constant expression as an instruction that is
// in no block. It has the same operands, and no debug records. All users share
// a constant, so its copy has no Pos until it is inserted.
func (m *Module) Clone(v *Value) *Value {
	var buffer [8]*Value
	c := m.NewInstruction(v.Op, v.Type, v.AppendOperands(buffer[:0])...)
	c.Pred, c.RMW, c.Ordering, c.FailureOrdering, c.Flags = v.Pred, v.RMW, v.Ordering, v.FailureOrdering, v.Flags
	c.ElemType, c.Name, c.Align, c.Attrs, c.Attached = v.ElemType, ShortName(v.Name), v.Align, v.Attrs, v.Attached
	if !v.IsConstant() {
		c.Pos = v.Pos
	}
	if r := v.rare; r != nil && (r.incoming != nil || r.indices != nil || r.text != "" || r.bundles != nil) {
		c.rare = &rare{incoming: slices.Clone(r.incoming), indices: r.indices, text: r.text, bundles: r.bundles}
	}
	return c
}

// Next returns the following instruction of the block, or nil.
func (v *Value) Next() *Value { return v.next }

// Prev returns the preceding instruction of the block, or nil.
func (v *Value) Prev() *Value { return v.prev }

// MoveBefore puts v, which may be in no block yet, before another instruction.
func (v *Value) MoveBefore(before *Value) { before.Block.Insert(v, before) }

// unlink leaves v.next in place, so that an iterator standing on v can go on.
func (v *Value) unlink() {
	if records := v.DebugRecords(); records != nil && v.next != nil {
		later := v.next.DebugRecords()
		v.Block.Func.Module.Meter.Search(len(later))
		v.next.more().records = append(records, later...)
		v.rare.records = nil
	}
	if v.prev != nil {
		v.prev.next = v.next
	} else {
		v.Block.first = v.next
	}
	if v.next != nil {
		v.next.prev = v.prev
	} else {
		v.Block.last = v.prev
	}
}

// Erase removes an instruction and drops its operands. Its own uses must be
// gone by the end of the pass. Erasing twice is harmless.
func (v *Value) Erase() {
	if v.IsErased() {
		return
	}
	if v.Block != nil {
		v.unlink()
	}
	v.state |= erased
	v.TruncateOperands(0)
}

// ReplaceWith replaces all uses of an instruction and erases it. An unnamed
// instruction that replaces it takes its name.
func (v *Value) ReplaceWith(with *Value) {
	if with.Name == "" && with.IsInstruction() {
		with.Name = v.Name
	}
	v.ReplaceUses(with)
	v.Erase()
}

// HasSideEffects reports whether an instruction must stay even if nothing uses it.
func (v *Value) HasSideEffects() bool {
	switch v.Op {
	case OpStore, OpAtomicRMW, OpCmpXchg, OpFence, OpVAArg:
		return true
	case OpLoad:
		return v.Flags&Volatile != 0 || v.Ordering > Unordered
	case OpCall:
		callee := v.CalledFunction()
		return !v.Attrs.Function().OnlyReadsMemory() && (callee == nil || !callee.Attrs.Function().OnlyReadsMemory())
	}
	return v.Op.IsTerminator()
}

// EraseIfDead erases v if it is an unused instruction without side effects,
// and then the operands that this leaves dead.
func (v *Value) EraseIfDead() {
	var buffer [16]*Value
	for work := append(buffer[:0], v); len(work) > 0; {
		v, work = work[len(work)-1], work[:len(work)-1]
		if v.uses == nil && v.IsInstruction() && !v.IsErased() && !v.HasSideEffects() {
			work = v.AppendOperands(work)
			v.Erase()
		}
	}
}

// Pointer returns the address of a load, store, atomic or GEP.
func (v *Value) Pointer() *Value {
	if v.Op == OpStore {
		return v.Operand(1)
	}
	return v.Operand(0)
}

// AccessType returns the type that a load, store or atomic moves.
func (v *Value) AccessType() *Type {
	switch v.Op {
	case OpStore:
		return v.Operand(0).Type
	case OpCmpXchg:
		return v.Operand(1).Type
	}
	return v.Type
}

// Indices returns the path of an extractvalue or insertvalue.
func (v *Value) Indices() []int { return v.peek().indices }

// SetIndices sets the path of an extractvalue or insertvalue.
func (v *Value) SetIndices(indices ...int) {
	if len(indices) == 1 && uint(indices[0]) < uint(len(oneIndex)) && v.rare == nil {
		v.rare = &oneIndex[indices[0]]
	} else {
		v.more().indices = slices.Clone(indices)
	}
}

// oneIndex spares most extractvalue instructions two allocations.
var oneIndex = func() (table [8]rare) {
	for i := range table {
		table[i] = rare{indices: []int{i}, shared: true}
	}
	return table
}()

// SyncScope returns the scope of an atomic; "" is the whole system.
func (v *Value) SyncScope() string { return v.peek().text }

// SetSyncScope sets the scope of an atomic.
func (v *Value) SetSyncScope(scope string) { v.more().text = scope }

// IncomingBlock returns the predecessor that operand i of a phi comes from.
func (v *Value) IncomingBlock(i int) *Block { return v.rare.incoming[i] }

// SetIncomingBlock changes the predecessor that operand i of a phi comes from.
func (v *Value) SetIncomingBlock(i int, from *Block) { v.rare.incoming[i] = from }

// SetIncomingBlocks gives each operand of a phi its predecessor, and keeps the slice.
func (v *Value) SetIncomingBlocks(from []*Block) { v.more().incoming = from }

// AddIncoming adds an entry to a phi.
func (v *Value) AddIncoming(value *Value, from *Block) {
	v.AddOperand(value)
	r := v.more()
	if r.incoming == nil {
		r.incoming = make([]*Block, 0, 2)
	}
	r.incoming = append(r.incoming, from)
}

// RemoveIncoming removes entry i of a phi; the last entry takes its place.
func (v *Value) RemoveIncoming(i int) {
	last := len(v.operands) - 1
	v.SetOperand(i, v.Operand(last))
	v.rare.incoming[i] = v.rare.incoming[last]
	v.rare.incoming = v.rare.incoming[:last]
	v.TruncateOperands(last)
}

// IncomingFor returns a phi's value for a predecessor, or nil.
func (v *Value) IncomingFor(from *Block) *Value {
	if i := v.Block.entryFor(v, from); i >= 0 {
		return v.Operand(i)
	}
	return nil
}

// NumSuccessors counts the edges out of a terminator.
func (v *Value) NumSuccessors() int {
	switch v.Op {
	case OpBr:
		return (len(v.operands) + 1) / 2
	case OpSwitch:
		return len(v.operands) / 2
	}
	return 0
}

func (v *Value) successorOperand(i int) int {
	if v.Op == OpSwitch {
		return 2*i + 1
	}
	return len(v.operands)/2 + i
}

// Successor returns target i. The true target and the default come first.
func (v *Value) Successor(i int) *Block { return v.Operand(v.successorOperand(i)).AsBlock() }

// SetSuccessor changes target i, leaving phis to the caller.
func (v *Value) SetSuccessor(i int, to *Block) { v.SetOperand(v.successorOperand(i), &to.Value) }

// Bundle is an operand bundle. Its Count operands follow the arguments and the earlier bundles.
type Bundle struct {
	Tag   string
	Count int
}

// Bundles returns the operand bundles of a call.
func (v *Value) Bundles() []Bundle { return v.peek().bundles }

// SetBundles says which operands of a call are bundled, and keeps the slice.
func (v *Value) SetBundles(bundles []Bundle) { v.more().bundles = bundles }

// DropBundles removes a call's bundles with their operands.
func (v *Value) DropBundles() {
	if v.Bundles() != nil {
		callee := v.Callee()
		v.TruncateOperands(v.NumArgs())
		v.AddOperand(callee)
		v.rare.bundles = nil
	}
}

// NumArgs counts the arguments of a call, which are its first operands.
func (v *Value) NumArgs() int {
	n := len(v.operands) - 1
	for _, bundle := range v.Bundles() {
		n -= bundle.Count
	}
	return n
}

// Args returns a copy of the arguments of a call.
func (v *Value) Args() []*Value {
	return v.AppendOperands(make([]*Value, 0, len(v.operands)))[:v.NumArgs()]
}

// Callee returns what a call calls.
func (v *Value) Callee() *Value { return v.operands[len(v.operands)-1].value }

// CalledFunction returns the target of a direct call of the right type, and nil for any other value.
func (v *Value) CalledFunction() *Function {
	if v.Op != OpCall || len(v.operands) == 0 || v.Callee().ElemType != v.ElemType {
		return nil
	}
	return v.Callee().AsFunction()
}

// Intrinsic returns the Function.Intrinsic of a call's target, and "" for any other value.
func (v *Value) Intrinsic() string {
	if f := v.CalledFunction(); f != nil {
		return f.Intrinsic
	}
	return ""
}
