package resource

import (
	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/passes/internal/generic"
)

// splitWholeAccesses divides the raw buffer operations that move more than DXIL's
// can. Clang makes one for Load(index, status) of a struct or matrix:
//
//	load.rawbuffer(%buffer, %i, 0) -> { { float, i32 }, i1 }
//	->  load.rawbuffer(%buffer, %i, 0), load.rawbuffer(%buffer, %i, 4), and of both statuses
func (views *bufferViews) splitWholeAccesses() {
	for _, f := range views.module.Functions() {
		switch f.IntrinsicID {
		case intrinsic.LoadRawBuffer:
			for _, call := range f.Calls() {
				views.splitLoad(call)
			}
		case intrinsic.StoreRawBuffer:
			for _, call := range f.Calls() {
				views.splitStore(call)
			}
		default:
			continue
		}
		if !f.HasUses() {
			f.Erase()
		}
	}
}

func (views *bufferViews) splitLoad(call *ir.Value) {
	results := call.Type.Fields
	if call.NumArgs() != 3 || call.Type.Kind != ir.StructKind || len(results) != 2 || results[1] != ir.I1 {
		return
	}
	v := views.wholeView(call, results[0])
	if v == nil {
		return
	}
	mapped := v.Module.Bool(true)
	v.mapped = &mapped
	data := v.load(results[0], 0)
	generic.ReplaceWithMembers(v.Builder, call, data, mapped)
	mapped.EraseIfDead()
}

func (views *bufferViews) splitStore(call *ir.Value) {
	if call.NumArgs() != 4 || call.Type != ir.Void {
		return
	}
	if v := views.wholeView(call, call.Operand(3).Type); v != nil {
		v.store(call.Operand(3), 0)
		call.Erase()
	}
}

// wholeView sees a t at the coordinates of call. It is nil if the call can stay as it is.
func (views *bufferViews) wholeView(call *ir.Value, t *ir.Type) *view {
	kind, _ := handle.Describe(call.Operand(0).Type)
	index, offset := call.Operand(1), call.Operand(2)
	if !t.IsAggregate() && t.Lanes() <= maxLanes || kind.Vulkan || index.Type != ir.I32 ||
		kind.Kind != handle.StructuredBuffer && kind.Kind != handle.RawBuffer {
		return nil
	}
	v := &view{
		contents: newContents(views.module, &views.packing, t), Builder: ir.Before(call), access: call,
		kind: kind, handle: call.Operand(0), index: index,
	}
	if kind.Kind == handle.StructuredBuffer {
		if offset.Op != ir.OpInt {
			ir.Failf(call, "a whole %.80s can only be moved at a constant offset in its element", t)
		}
		v.base = offset.Signed()
	}
	return v
}
