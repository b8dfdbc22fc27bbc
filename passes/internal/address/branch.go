package address

import (
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
)

const mayBranchKey = "gpulower.may-branch"

// AllowBranch tells SplitMerges that a sample may stand under a branch on its texture and sampler, though it needs derivatives.
func AllowBranch(sample *ir.Value) {
	sample.SetMetadata(mayBranchKey, sample.Parent().Module.MDTuple())
}

// branchAtUsers gives each user of a merge of several bases one copy for each.
func (s *splitter) branchAtUsers() {
	var users, steps []*ir.Value
	merged := make([]bool, s.f.NumValues())
	var work []*ir.Value
	for _, at := range s.byID {
		if at != nil {
			work = append(work, at.value)
		}
	}
	for i := 0; i < len(work); i++ {
		for use := range work[i].Uses() {
			if IsStep(use.User) {
				work, steps = append(work, use.User), append(steps, use.User)
			} else {
				merged[use.User.ID] = true
			}
		}
	}
	for v := range s.f.Instructions() {
		if merged[v.ID] {
			users = append(users, v)
		}
	}
	// Splitting a block from its end moves each instruction once.
	for len(users) > 0 {
		user := users[len(users)-1]
		users = s.specialize(user, users[:len(users)-1])
	}
	for _, step := range slices.Backward(steps) {
		step.ReplaceWith(s.f.Module.Poison(step.Type))
	}
}

// specialize copies user for the first merge that it uses, and appends the copies to work.
func (s *splitter) specialize(user *ir.Value, work []*ir.Value) []*ir.Value {
	at := s.mergeUsedBy(user)
	switch {
	case at == nil:
		return work
	case user.IntrinsicID().Has(intrinsic.Derivative) && user.Metadata(mayBranchKey) == nil:
		// A branch would part the threads of a quad, so every choice is sampled.
		return append(work, at.selectCopy(user)...)
	case handle.IsGetPointer(user) || handle.IsBasePointer(user) || handle.IsCounterBinding(user):
		s.again = s.again || !user.Type.IsPointer()
		at.selectCopy(user)
		return work
	}
	s.again = s.again || user.Type.IsPointer() || handle.Is(user.Type)
	return append(work, at.branchToCopy(user)...)
}

// copyFor inserts a copy of user that works on one base of the merge.
func (at *merge) copyFor(b *ir.Builder, user *ir.Value, baseID int32) *ir.Value {
	clone, root := b.Module.Clone(user), at.make(b, baseID)
	for i, operand := range user.Operands() {
		if Root(operand) != at.value {
			continue
		}
		var steps []*ir.Value
		for ; operand != at.value; operand = operand.Operand(0) {
			steps = append(steps, operand)
		}
		operand = root
		for _, step := range slices.Backward(steps) {
			step = b.Module.Clone(step)
			step.SetOperand(0, operand)
			operand = b.Insert(step)
		}
		clone.SetOperand(i, operand)
	}
	return b.Insert(clone)
}

// is builds the test for one base.
func (at *merge) is(b *ir.Builder, baseID int32) *ir.Value {
	selector, wanted := at.values[0], b.Module.I32(int(baseID))
	if selector.Op == ir.OpSelect && selector.Operand(1) == wanted && selector.Operand(2).Op == ir.OpInt && selector.Operand(2) != wanted {
		return selector.Operand(0)
	}
	return b.Compare(ir.EQ, selector, wanted)
}

// selectCopy replaces a user without side effects with a choice among its copies, which it returns.
func (at *merge) selectCopy(user *ir.Value) []*ir.Value {
	b := ir.Before(user)
	copies := make([]*ir.Value, len(at.bases))
	for i, baseID := range at.bases {
		copies[i] = at.copyFor(b, user, baseID)
	}
	replaceWithMerge(user, copies, func(values []*ir.Value) *ir.Value {
		last := len(values) - 1
		result := values[last]
		for i, baseID := range slices.Backward(at.bases[:last]) {
			result = b.Select(at.is(b, baseID), values[i], result)
		}
		return result
	})
	return copies
}

// replaceWithMerge erases user. A struct that is only taken apart is merged field by field, since no target can merge a whole one.
func replaceWithMerge(user *ir.Value, copies []*ir.Value, merge func(values []*ir.Value) *ir.Value) {
	takesWhole := func(v *ir.Value) bool { return v.Op != ir.OpExtractValue || len(v.Indices()) != 1 }
	readers := user.Users()
	if slices.ContainsFunc(readers, takesWhole) {
		user.ReplaceWith(merge(copies))
		return
	}
	for _, reader := range readers {
		fields := make([]*ir.Value, len(copies))
		for i, clone := range copies {
			fields[i] = ir.After(clone).Extract(clone, reader.Indices()[0])
		}
		reader.ReplaceWith(merge(fields))
	}
	user.Erase()
}

// branchToCopy replaces user with a branch to its copies, which it returns.
func (at *merge) branchToCopy(user *ir.Value) []*ir.Value {
	head, m := user.Block, at.web.module
	tail := head.SplitBefore(user, "access.end")
	builder := func(block *ir.Block) *ir.Builder {
		b := ir.AtEnd(block)
		b.StandFor(user)
		return b
	}
	var copies []*ir.Value
	arm := head
	for _, baseID := range at.bases {
		arm = head.Func.NewBlockAfter(arm, "access")
		b := builder(arm)
		copies = append(copies, at.copyFor(b, user, baseID))
		b.Br(tail)
	}
	b := builder(head)
	if len(copies) == 2 {
		b.CondBr(at.is(b, at.bases[0]), copies[0].Block, copies[1].Block)
	} else {
		branch := b.Emit(ir.OpSwitch, ir.Void, at.values[0], &arm.Value)
		for i, baseID := range at.bases[:len(copies)-1] {
			branch.AddOperand(m.I32(int(baseID)))
			branch.AddOperand(&copies[i].Block.Value)
		}
	}
	replaceWithMerge(user, copies, func(values []*ir.Value) *ir.Value {
		result := ir.Before(user).Phi(values[0].Type)
		for _, v := range values {
			result.AddIncoming(v, v.Block)
		}
		return result
	})
	return copies
}
