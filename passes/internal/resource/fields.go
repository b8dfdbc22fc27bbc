package resource

import (
	"slices"

	"github.com/gpulower/gpulower/internal/address"
	"github.com/gpulower/gpulower/internal/handle"
	"github.com/gpulower/gpulower/internal/ir"
)

// separateFields undoes the optimiser's form of c ? s.a : s.b where the buffer
// moves the fields, since each of them may move by a distance of its own:
//
//	getelementptr i8, ptr %p, i32 (select %c, 8, 24)
//	->  select (offset == 8), (getelementptr i8, ptr %p, i32 8), (getelementptr i8, ptr %p, i32 24)
func (views *bufferViews) separateFields(f *ir.Function) (changed bool) {
	var steps []*ir.Value
	for v := range f.Instructions() {
		if v.Op == ir.OpGEP && v.NumOperands() == 2 && countsBytes(v.ElemType) && !v.Operand(1).IsConstant() {
			steps = append(steps, v)
		}
	}
	// Choices come first, as a pointer's root is lost once an earlier step is a select.
	choices := make([][]*ir.Value, len(steps))
	for i, step := range steps {
		choices[i] = views.fieldChoices(step)
	}
	for i, step := range steps {
		if len(choices[i]) == 0 {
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

// countsBytes reports whether a GEP over t says nothing about what lies there.
func countsBytes(t *ir.Type) bool { return t == ir.I8 || t.Kind == ir.ArrayKind && t.Elem == ir.I8 }
