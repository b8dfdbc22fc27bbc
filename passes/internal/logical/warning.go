package logical

import (
	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
)

// warnOfMovedVectors finds three-lane vectors of cbuffers that clang has aligned
// as four lanes. We cannot move them back, since packoffset gives the same IR.
//
//	cbuffer { float a; float3 b; }   DirectX: b at 4   clang's Vulkan IR: <{ float, Padding 12, <3 x float> }>
func warnOfMovedVectors(c *pass.Context) {
	if c.Module.Layout().VectorsByElement {
		return
	}
	packing, seen := handle.Packing{Rule: handle.Recounted}, map[*ir.Type]bool{}
	var visit func(call *ir.Value, t *ir.Type)
	visit = func(call *ir.Value, t *ir.Type) {
		if t = innermost(t); t.Kind != ir.StructKind || seen[t] {
			return
		}
		seen[t] = true
		for i, field := range t.Fields {
			if visit(call, field); i == 0 || field.Lanes() != 3 || !t.Fields[i-1].IsPadding() {
				continue
			}
			packed := ir.AlignUp(packing.Offset(t, i-1), packing.Align(field))
			if offset := packing.Offset(t, i); packed < offset && packed%handle.RowBytes+packing.Size(field) <= handle.RowBytes {
				c.Warnf(call, "the IR puts the %s of %.80s at byte %d; unless packoffset says so, DirectX packs it at %d", field, t, offset, packed)
			}
		}
	}
	for _, call := range handle.Calls(c.Module) {
		if d, _ := handle.Describe(call.Type); d.Kind == handle.CBuffer {
			visit(call, d.Elem)
		}
	}
}
