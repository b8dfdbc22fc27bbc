package statement

import (
	"slices"

	"github.com/gpulower/gpulower/internal/ir"
)

// Language tells what the choice of expressions needs to know of a target's text.
type Language interface {
	// IsSpelledInPlace reports whether v is no value in the text, but part of the text of each of its users.
	IsSpelledInPlace(v *ir.Value) bool
	// MayInline is false for a value that must be computed where it stands.
	MayInline(v *ir.Value) bool
	// ReadsMemory reports whether a side effect could change the result of v.
	ReadsMemory(v *ir.Value) bool
}

// Expressions says which values of a function are written where they are used. Such a value is computed where
// the statement that holds it stands, so these rules apply:
//
//   - It has one user, later in its block or in a phi behind it, whose own text stands in one place. An address with
//     several accesses is spelled at each of them, so its index needs a name.
//   - If it reads memory, no side effect stands between it and that statement.
type Expressions struct {
	language Language
	// positions is indexed by ID.
	positions []position
}

// position counts the side effects behind a value's statement in its block, and how deep the value stands in that statement.
type position struct {
	effects, depth int32
	isInline       bool
}

// deepestExpression keeps a line readable, and far below the nesting that a browser allows.
const deepestExpression = 5

// ChooseExpressions looks at each instruction of a function once.
func ChooseExpressions(f *ir.Function, language Language) Expressions {
	e := Expressions{language, make([]position, f.NumValues())}
	for block := range f.Blocks() {
		effects := int32(0)
		for v := block.Last(); v != nil && v.Op != ir.OpPhi; v = v.Prev() {
			if v.HasSideEffects() {
				effects++
				e.positions[v.ID] = position{effects: effects}
			} else {
				e.positions[v.ID] = e.positionOf(v, effects)
			}
		}
	}
	return e
}

func (e Expressions) positionOf(v *ir.Value, effects int32) position {
	own, user := position{effects: effects}, v.SoleUser()
	if user == nil || !e.language.MayInline(v) || !e.standsOnce(user) {
		return own
	}
	var at position
	switch {
	case user.Op != ir.OpPhi && user.Block == v.Block:
		at = e.positions[user.ID]
		if at.effects != effects && e.language.ReadsMemory(v) {
			return own
		}
	case user.Op == ir.OpPhi && leadsStraightTo(user.Block, v.Block) && !mayBeCopiedTwice(user) && !e.language.ReadsMemory(v):
		// A phi takes its value on the edge, behind the terminator.
		at.effects = -1
	default:
		return own
	}
	if !isTransparent(v, user) {
		if at.depth >= deepestExpression {
			return own
		}
		at.depth++
	}
	at.isInline = true
	return at
}

// leadsStraightTo looks through one empty block that nothing else leads to, as the latch of most loops is.
func leadsStraightTo(target, block *ir.Block) bool {
	if block.Last().NumSuccessors() != 1 {
		return false
	}
	next := block.Last().Successor(0)
	if next == target {
		return true
	}
	if next.First().NumSuccessors() != 1 || next.First().Successor(0) != target {
		return false
	}
	for before := range next.Predecessors() {
		if before != block {
			return false
		}
	}
	return true
}

// isTransparent reports whether v adds no brackets to the text of its user.
func isTransparent(v, user *ir.Value) bool {
	movesLanes := func(v *ir.Value) bool { return v.Op == ir.OpInsertElement || v.Op == ir.OpShuffleVector }
	isPart := movesLanes(v) && movesLanes(user) || v.Op == ir.OpInsertValue && user.Op == v.Op
	return v.Op == ir.OpExtractElement || isPart || v.Type.IsPointer()
}

// standsOnce is false for a value whose text is repeated at each use, or moves to a use in another block.
func (e Expressions) standsOnce(v *ir.Value) bool {
	return v.Op == ir.OpPhi || !e.language.IsSpelledInPlace(v) || e.IsInline(v)
}

// mayBeCopiedTwice is true of a latch's phi that several of the header's take.
func mayBeCopiedTwice(phi *ir.Value) bool {
	return phi.SoleUser() == nil && phi.Block.FirstNonPhi().NumSuccessors() == 1
}

// IsInline reports whether an instruction was chosen to stand in its user.
func (e Expressions) IsInline(v *ir.Value) bool { return e.positions[v.ID].isInline }

// IsExpanded reports whether the text of a use of v computes it, and does not just name it.
func (e Expressions) IsExpanded(v *ir.Value) bool {
	return v.IsInstruction() && v.Op != ir.OpPhi && (e.IsInline(v) || e.language.IsSpelledInPlace(v))
}

// MustSave tells, for the copies of one edge, whose sources read a phi that an earlier copy sets. Those need a temporary.
func (e Expressions) MustSave(copies []Copy) []bool {
	mustSave := make([]bool, len(copies))
	if len(copies) == 1 {
		return mustSave
	}
	isSet := make(map[*ir.Value]bool, len(copies))
	var readsSetPhi func(v *ir.Value) bool
	readsSetPhi = func(v *ir.Value) bool {
		return isSet[v] || e.IsExpanded(v) && slices.ContainsFunc(v.AppendOperands(nil), readsSetPhi)
	}
	for i, c := range copies {
		mustSave[i] = readsSetPhi(c.Source)
		isSet[c.Phi] = true
	}
	return mustSave
}
