package resource

import (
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
		if v.Op == ir.OpGEP && v.NumOperands() == 2 && isBytes(v.ElemType) && !v.Operand(1).IsConstant() && views.moves(v) {
			steps = append(steps, v)
		}
	}
	for _, step := range steps {
		b, base, offset := ir.Before(step), step.Operand(0), step.Operand(1)
		var pointer *ir.Value
		for _, choice := range address.Choices(views.module, offset) {
			if field := b.GEP(step.ElemType, base, choice); pointer == nil {
				pointer = field
			} else {
				pointer = b.Select(b.Compare(ir.EQ, offset, choice), field, pointer)
			}
		}
		if pointer != nil {
			step.ReplaceWith(pointer)
			changed = true
		}
	}
	return changed
}

func isBytes(t *ir.Type) bool { return t == ir.I8 || t.Kind == ir.ArrayKind && t.Elem == ir.I8 }

// moves reports whether a pointer leads into an element whose packing differs from the data layout.
func (views *bufferViews) moves(pointer *ir.Value) bool {
	root := address.Root(pointer)
	if !handle.IsGetPointer(root) {
		return false
	}
	kind, _ := handle.Describe(root.Operand(0).Type)
	return kind.Kind == handle.StructuredBuffer && !kind.Vulkan && views.contentsOf(root, kind).moves
}
