package resource

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
)

// FromSource takes IR whose interface is declared, as that of HLSL source is, to where each resource that it uses has its register.
var FromSource = []string{"sroa", "instsimplify", "simplifycfg", "dse", "adce", "split-pointer-merges", "allot-registers"}

// allotRegisters is allot-registers. As in DXC, a resource that is not used leaves the interface and takes no register.
// The others that name none get the lowest free ones of their class and space, in their order of declaration.
func allotRegisters(c *pass.Context) {
	m, owned := c.Module, shader.Of(c.Module)
	if !owned.Rules.InterfaceIsDeclared {
		return
	}
	refuseUnsetHandles(m)
	sites := map[*shader.Resource]*ir.Value{}
	for _, h := range shader.Handles(m) {
		if r := shader.ResourceOf(h, h); h.HasUses() && sites[r] == nil {
			sites[r] = h
		}
	}
	owned.Resources = slices.DeleteFunc(owned.Resources, func(r *shader.Resource) bool { return sites[r] == nil })
	Sort(owned.Resources)
	taken := map[registerSpace][]span{}
	var implicit []*shader.Resource
	for i, r := range owned.Resources {
		in := registerSpace{r.Class, r.Register.Space}
		switch {
		case r.Role != shader.Declared || r.Stated.IsPushConstant || r.Stated.IsRecord:
		case r.Register.Index == shader.Unassigned:
			implicit = append(implicit, r)
		default:
			own := spanAt(int64(r.Register.Index), r.Count)
			if last := len(taken[in]) - 1; last >= 0 && taken[in][last].end > own.first {
				refuseOverlap(sites[r], r, owned.Resources[i-1])
			}
			if own.end > numRegisters {
				ir.Failf(sites[r], "the array %s runs past the last register", r.Name)
			}
			taken[in], r.Register.Order = append(taken[in], own), 0
		}
	}
	slices.SortStableFunc(implicit, func(x, y *shader.Resource) int { return cmp.Compare(x.Register.Order, y.Register.Order) })
	if strings.HasSuffix(m.Triple, shader.Library.String()) {
		// DXC leaves the registers of a library open, so there an unbounded array may come before other resources.
		slices.SortStableFunc(implicit, func(x, y *shader.Resource) int { return min(y.Count, 0) - min(x.Count, 0) })
	}
	for _, r := range implicit {
		binding := handle.Binding{Space: r.Register.Space, Count: r.Count, Name: r.Name}
		if r.Count == shader.Unbounded && r.Stated.Slot != nil {
			// Vulkan's bindless arrays name no registers, and one space has room for only one of them.
			binding.Count = 1
		}
		at := bindingCall{binding, sites[r], registerSpace{r.Class, r.Register.Space}}
		var register int64
		taken[at.in], register = allocate(taken[at.in], at)
		r.Register.Index, r.Register.Order = int(register), 0
	}
	Sort(owned.Resources)
}

// refuseOverlap lets resources share a register if [[vk::binding]] keeps them apart.
func refuseOverlap(site *ir.Value, r, before *shader.Resource) {
	if r.Stated.Slot == nil && before.Stated.Slot == nil {
		ir.Failf(site, "%s (%s) overlaps %s (%s)", r.Name, r.Register, before.Name, before.Register)
	}
}

// refuseUnsetHandles runs only now, since DXC lets dead code use a resource variable that was never assigned.
func refuseUnsetHandles(m *ir.Module) {
	isUnset := func(v *ir.Value) bool { return v.IsUndefined() && v.Type.Kind == ir.TargetKind }
	for _, f := range m.Definitions() {
		for v := range f.Instructions() {
			if v.Op == ir.OpCall && slices.ContainsFunc(v.Args(), isUnset) {
				ir.Failf(v, "this uses a resource variable that has no value; assign it a global resource or a descriptor")
			}
		}
	}
}
