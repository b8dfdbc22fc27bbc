package resource

import (
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/passes/internal/address"
)

// separateFields undoes the optimiser's form of c ? s.a : s.b where the buffer
// moves the fields, since each of them may move by a distance of its own:
//
//	getelementptr i8, ptr %p, i32 (select %c, 8, 24)
//	->  select (offset == 8), (getelementptr i8, ptr %p, i32 8), (getelementptr i8, ptr %p, i32 24)
func (views *bufferViews) separateFields(f *ir.Function) (changed bool) {
	var steps []*ir.Value
	for v := range f.Instructions() {
		if isByteStep(v) {
			steps = append(steps, v)
		}
	}
	for i := 0; i < len(steps); i++ {
		if views.fieldChoices(steps[i]) != nil {
			steps = sinkStep(steps[i], steps)
		}
	}
	// Choices come first, as a pointer's root is lost once an earlier step is a select.
	choices := make([][]*ir.Value, len(steps))
	for i, step := range steps {
		choices[i] = views.fieldChoices(step)
	}
	for i, step := range steps {
		if len(choices[i]) == 0 || !step.HasUses() {
			continue
		}
		b, base, offset := ir.Before(step), step.Operand(0), step.Operand(1)
		pointer := b.GEP(step.ElemType, base, choices[i][0])
		for _, choice := range choices[i][1:] {
			pointer = b.Select(b.Compare(ir.EQ, offset, choice), b.GEP(step.ElemType, base, choice), pointer)
		}
		step.ReplaceWith(pointer)
		changed = true
	}
	return changed
}

// fieldChoices returns the values of a step's index, if it leads into an element whose packing differs from the data layout.
func (views *bufferViews) fieldChoices(step *ir.Value) []*ir.Value {
	base := address.Of(views.module, step.Operand(0))
	if !handle.IsGetPointer(base.Root) {
		return nil
	}
	kind, _ := handle.Describe(base.Root.Operand(0).Type)
	if kind.Kind != handle.StructuredBuffer || kind.Vulkan {
		return nil
	}
	element := views.contentsOf(base.Root, kind)
	if !element.moves {
		return nil
	}
	// Where pointers to several variables were merged, some offsets are meant for the others.
	all, stride := address.Choices(views.module, step.Operand(1)), int64(element.layout.Size(step.ElemType))
	fitting := slices.DeleteFunc(slices.Clone(all), func(choice *ir.Value) bool {
		offset := base.Offset + choice.Signed()*stride
		return len(element.locate(offset, base.Terms).stray) > 0
	})
	if len(fitting) == 0 {
		return all
	}
	return fitting
}

// isByteStep reports whether v adds a run-time offset whose type says nothing about what lies there.
func isByteStep(v *ir.Value) bool {
	if v.Op != ir.OpGEP || v.NumOperands() != 2 || v.Operand(1).IsConstant() {
		return false
	}
	return v.ElemType == ir.I8 || v.ElemType.Kind == ir.ArrayKind && v.ElemType.Elem == ir.I8
}

// sinkStep repeats a byte step behind each GEP that follows it, so that its choices
// are whole addresses, and appends the copies to steps.
func sinkStep(step *ir.Value, steps []*ir.Value) []*ir.Value {
	for _, user := range step.Users() {
		if user.Op != ir.OpGEP || user.Type != step.Type || isByteStep(user) {
			continue
		}
		b := ir.Before(user)
		early, late := b.Module.Clone(user), b.Module.Clone(step)
		early.SetOperand(0, step.Operand(0))
		late.SetOperand(0, b.Insert(early))
		early.Flags, late.Flags = 0, 0
		user.ReplaceWith(b.Insert(late))
		steps = append(steps, late)
	}
	return steps
}
