// Package ir is LLVM IR, with typed or opaque pointers, shaped for Go's wasm code.
//
// One flat struct, Value, stands for every instruction, constant and symbol.
// Values come from slabs, carry dense IDs for side tables, and know their uses.
// Blocks and instructions are linked lists, whose iterators tolerate erasure.
package ir

import (
	"fmt"
	"iter"
	"slices"

	"github.com/gpulower/gpulower/internal/diag"
)

// Value is an instruction, constant, parameter, label, function or global.
// A constant expression has an instruction's Op, and IsConstant tells it apart.
type Value struct {
	Op              Op
	Pred            Predicate
	RMW             RMW
	Ordering        Ordering
	FailureOrdering Ordering
	state           state
	Flags           Flags
	// ID is dense. Instructions and parameters count within their function
	// (Function.NumValues), blocks too (Function.NumBlocks), and constants and
	// symbols within their module (Module.NumConstants).
	ID       int32
	Type     *Type
	next     *Value
	operands []Use
	// Block holds an instruction. A walk reads the fields up to here, so they stand within one cache line.
	Block *Block

	// ElemType is what a GEP indexes, an alloca or global holds, or a call or function has as signature.
	ElemType *Type
	Bits     uint64
	uses     *Use
	rare     *rare
	prev     *Value
	// Attrs are those of a call or function, and may be nil.
	Attrs *Attributes
	// Pos is where the input defined the value, or the value it came from.
	Pos diag.Pos
	// Align is in bytes; 0 is unstated.
	Align int
	// Attached is metadata such as !dbg. It is shared between clones: change it through SetMetadata.
	Attached []Attachment
	// Name has no sigil. Local names may repeat; the printer makes them unique.
	Name string
}

type state uint8

const (
	constant state = 1 << iota
	// untracked constants refer to no symbol, are interned, and keep no use list.
	untracked
	erased
)

// rare holds what most values lack.
type rare struct {
	owner    any // *Block, *Function, *Global or *Metadata; a parameter's *Function
	incoming []*Block
	indices  []int
	words    []uint64
	text     string // bytes of a string, inline assembly, or sync scope
	bundles  []Bundle
	records  []DebugRecord
	wrappers *Metadata
	// shared ones are copied before a change.
	shared bool
}

func (v *Value) more() *rare {
	switch {
	case v.rare == nil && v.Block != nil:
		v.rare = v.Block.Func.Module.rareSlab.one()
	case v.rare == nil:
		v.rare = new(rare)
	case v.rare.shared:
		v.rare = &rare{owner: v.rare.owner, indices: v.rare.indices}
	}
	return v.rare
}

// noRare spares the getters a branch each. Nothing writes to it.
var noRare rare

func (v *Value) peek() *rare {
	if v.rare == nil {
		return &noRare
	}
	return v.rare
}

// Use is one operand slot of User.
type Use struct {
	value *Value
	User  *Value
	next  *Use
	link  **Use
}

// Value returns what the slot holds.
func (u *Use) Value() *Value { return u.value }

// Index returns the slot's position among the user's operands.
func (u *Use) Index() int {
	for i := range u.User.operands {
		if &u.User.operands[i] == u {
			return i
		}
	}
	return -1
}

// Set makes the slot hold v, which may be nil.
func (u *Use) Set(v *Value) {
	if u.link != nil {
		*u.link = u.next
		if u.next != nil {
			u.next.link = u.link
		}
		u.next, u.link = nil, nil
	}
	u.value = v
	if v != nil && v.state&untracked == 0 {
		u.next = v.uses
		if u.next != nil {
			u.next.link = &u.next
		}
		u.link, v.uses = &v.uses, u
	}
}

// NumOperands counts the operands.
func (v *Value) NumOperands() int { return len(v.operands) }

// Operand returns operand i.
func (v *Value) Operand(i int) *Value { return v.operands[i].value }

// SetOperand replaces operand i.
func (v *Value) SetOperand(i int, operand *Value) { v.operands[i].Set(operand) }

// Operands yields each operand with its index.
func (v *Value) Operands() iter.Seq2[int, *Value] {
	return func(yield func(int, *Value) bool) {
		for i := 0; i < len(v.operands); i++ {
			if !yield(i, v.operands[i].value) {
				return
			}
		}
	}
}

// AppendOperands appends all operands to list.
func (v *Value) AppendOperands(list []*Value) []*Value {
	for i := range v.operands {
		list = append(list, v.operands[i].value)
	}
	return list
}

// AddOperand appends an operand.
func (v *Value) AddOperand(operand *Value) {
	n := len(v.operands)
	if n == cap(v.operands) {
		// Slots are linked by address, so they move one by one.
		grown := make([]Use, n, 2*n+2)
		for i := range grown {
			grown[i].User = v
			grown[i].Set(v.operands[i].value)
			v.operands[i].Set(nil)
		}
		v.operands = grown
	}
	v.operands = v.operands[:n+1]
	v.operands[n].User = v
	v.operands[n].Set(operand)
}

// TruncateOperands keeps the first n operands.
func (v *Value) TruncateOperands(n int) {
	for i := n; i < len(v.operands); i++ {
		v.operands[i].Set(nil)
	}
	v.operands = v.operands[:n]
}

// isLive is false for the use by a constant expression that nothing uses in turn.
func (u *Use) isLive() bool {
	user := u.User
	return user.state&constant == 0 || user.Op == OpGlobal || user.HasUses()
}

// HasUses reports whether anything but metadata uses v. Constants that refer
// to no symbol keep no use list, and always answer no.
func (v *Value) HasUses() bool {
	for u := v.uses; u != nil; u = u.next {
		if u.isLive() {
			return true
		}
	}
	return false
}

// Uses yields the slots that hold v, newest first, without allocating. The
// loop may change the slot it was given, but no other use of v: take Users for that.
func (v *Value) Uses() iter.Seq[*Use] {
	return func(yield func(*Use) bool) {
		for u := v.uses; u != nil; {
			next := u.next
			if u.isLive() && !yield(u) {
				return
			}
			u = next
		}
	}
}

// Users returns a snapshot of the users, oldest first, once for each use.
func (v *Value) Users() []*Value {
	count := 0
	for u := v.uses; u != nil; u = u.next {
		count++
	}
	users := slices.Grow([]*Value(nil), count)
	for u := range v.Uses() {
		users = append(users, u.User)
	}
	slices.Reverse(users)
	return users
}

// SoleUser returns the user of a value with exactly one use, or nil.
func (v *Value) SoleUser() *Value {
	if v.uses == nil || v.uses.next != nil {
		return nil
	}
	return v.uses.User
}

// ReplaceUses makes every use of v, in metadata too, a use of with.
func (v *Value) ReplaceUses(with *Value) {
	if v == with {
		return
	}
	for v.uses != nil && with.IsLiteral() {
		v.uses.Set(with)
	}
	if first := v.uses; first != nil {
		// The whole list moves at once, which keeps its order.
		last := first
		for u := first; u != nil; u = u.next {
			u.value, last = with, u
		}
		last.next = with.uses
		if last.next != nil {
			last.next.link = &last.next
		}
		first.link, with.uses, v.uses = &with.uses, first, nil
	}
	if v.rare != nil && v.rare.wrappers != nil {
		v.moveWrappers(with)
	}
}

// IsConstant is true of literals, constant expressions, functions and globals.
func (v *Value) IsConstant() bool { return v.state&constant != 0 }

// IsLiteral reports whether v is an interned constant, which refers to no symbol.
func (v *Value) IsLiteral() bool { return v.state&untracked != 0 }

// IsConstantExpr reports whether v is an operation on constants, outside any block.
func (v *Value) IsConstantExpr() bool { return v.Op >= OpRet && v.state&constant != 0 }

// IsInstruction reports whether v is an instruction.
func (v *Value) IsInstruction() bool { return v.Op >= OpRet && v.state&constant == 0 }

// IsLocal reports whether v is an instruction or parameter, with an ID within its function.
func (v *Value) IsLocal() bool { return v.Op == OpParam || v.IsInstruction() }

// IsErased reports whether v was taken out of its module.
func (v *Value) IsErased() bool { return v.state&erased != 0 }

// AsBlock returns the block that a label names, or nil.
func (v *Value) AsBlock() *Block {
	b, _ := v.peek().owner.(*Block)
	return b
}

// AsFunction returns the function that v is, or nil.
func (v *Value) AsFunction() *Function {
	if v.Op != OpFunction {
		return nil
	}
	return v.rare.owner.(*Function)
}

// AsGlobal returns the global variable or alias that v is, or nil.
func (v *Value) AsGlobal() *Global {
	g, _ := v.peek().owner.(*Global)
	return g
}

// AsMetadata returns the metadata that a call argument carries, or nil.
func (v *Value) AsMetadata() *Metadata {
	md, _ := v.peek().owner.(*Metadata)
	return md
}

// Parent returns the function that holds an instruction, parameter or label, or that v is.
func (v *Value) Parent() *Function {
	if v.Block != nil {
		return v.Block.Func
	}
	if b := v.AsBlock(); b != nil {
		return b.Func
	}
	f, _ := v.peek().owner.(*Function)
	return f
}

// Failf stops the current job because v cannot be handled. The error gets v's
// line, function and text, so the message need only say why.
func Failf(v *Value, format string, args ...any) {
	panic(&diag.Error{Message: fmt.Sprintf(format, args...), Pos: v.SourcePos(), Subject: v})
}

// SourcePos returns the position for a message about v. A symbol, parameter or constant
// expression that a pass made has none of its own, and takes that of a user or of its function.
func (v *Value) SourcePos() diag.Pos {
	for v.Pos.Line == 0 && v.IsConstant() {
		user := v.earliestUser()
		if user == nil {
			break
		}
		v = user
	}
	if v.Pos.Line == 0 && v.Parent() != nil {
		return v.Parent().Pos
	}
	return v.Pos
}

// earliestUser returns the instruction or constant expression that uses v and stands first in the input, or nil.
func (v *Value) earliestUser() (earliest *Value) {
	for use := range v.Uses() {
		// Globals can hold each other's addresses, and a walk through them might not end.
		if use.User.Op == OpGlobal {
			continue
		}
		if earliest == nil || use.User.Pos.Before(earliest.Pos) {
			earliest = use.User
		}
	}
	return earliest
}
