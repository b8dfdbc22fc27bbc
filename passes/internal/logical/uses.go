package logical

import (
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/report"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/address"
)

// findUses is find-resource-uses. It notes in the interface what the shader does with each resource, on which
// the decorations of SPIR-V and the types of WGSL depend. Resources at one slot are one descriptor, and share their uses.
func findUses(c *pass.Context) {
	m := c.Module
	bySlot := map[report.Slot]*shader.Use{}
	for _, h := range shader.Handles(m) {
		r := shader.ResourceOf(h, h)
		t, _ := handle.Describe(h.Type)
		if r.Slot == nil || t.Class != handle.UAV {
			AddUses(&r.Use, h)
			continue
		}
		if bySlot[*r.Slot] == nil {
			bySlot[*r.Slot] = new(shader.Use)
		}
		AddUses(bySlot[*r.Slot], h)
		r.Use.Coherent = r.Use.Coherent || t.Coherent || t.ROV
	}
	// Within a group, Direct3D needs only a barrier for one thread to read what another wrote.
	isFenced := fencesResources(m)
	for _, r := range shader.Of(m).Resources {
		if r.Class != handle.UAV || r.Slot == nil || bySlot[*r.Slot] == nil {
			continue
		}
		shared := bySlot[*r.Slot]
		r.Use.Read, r.Use.Written, r.Use.Atomic = shared.Read, shared.Written, shared.Atomic
		r.Use.Coherent = r.Use.Coherent || isFenced && shared.Read && shared.Written
	}
}

func fencesResources(m *ir.Module) bool {
	for _, entry := range shader.Entries(m) {
		for v := range entry.Function.Instructions() {
			if v.Op == ir.OpFence {
				return true
			}
		}
	}
	return m.CallsOf(intrinsic.DeviceBarrier, intrinsic.DeviceBarrierSync, intrinsic.AllBarrier, intrinsic.AllBarrierSync) != nil
}

// AddUses notes what a shader does through a handle or pointer. A store to part of a texel both reads and writes.
func AddUses(use *shader.Use, v *ir.Value) {
	for operand := range v.Uses() {
		user := operand.User
		id := user.IntrinsicID()
		switch {
		case address.IsStep(user) || handle.IsGetPointer(user):
			AddUses(use, user)
		case user.Ordering != ir.NotAtomic:
			use.Atomic, use.Read, use.Written = true, use.Read || user.Op != ir.OpStore, use.Written || user.Op != ir.OpLoad
		case user.Op == ir.OpStore:
			use.Read, use.Written = use.Read || storesPartOfTexel(user), true
		case id == intrinsic.StoreSample:
			use.Written = true
		case user.Op == ir.OpLoad || slices.Contains([]intrinsic.ID{intrinsic.LoadLevel, intrinsic.LoadSample}, id):
			use.Read = true
		}
	}
}

func storesPartOfTexel(store *ir.Value) bool {
	root := address.Root(store.Pointer())
	if !handle.IsGetPointer(root) {
		return false
	}
	t, _ := handle.Describe(root.Operand(0).Type)
	return t.Kind.IsTyped() && (root != store.Pointer() || store.AccessType().Lanes() < ChannelCount(root))
}
