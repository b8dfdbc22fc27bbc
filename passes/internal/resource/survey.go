package resource

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

// Survey adds to the module's interface each resource that a binding call or a block of push constants declares.
// It keeps the records that are there, and never fails. It reports whether the module declares any.
func Survey(m *ir.Module) bool { return len(survey(m)) > 0 }

// Resurvey is Survey for a pass that has made more bindings known. It also drops the resources that nothing declares any more.
func Resurvey(m *ir.Module) {
	owned := shader.Of(m)
	if len(shader.Handles(m)) > 0 {
		// The records are settled once handles name them.
		return
	}
	isDeclared := survey(m)
	owned.Resources = slices.DeleteFunc(owned.Resources, func(r *shader.Resource) bool { return !isDeclared[r] && r.Slot == nil })
	sortResources(owned.Resources)
}

func survey(m *ir.Module) (isDeclared map[*shader.Resource]bool) {
	owned, index, described := shader.Of(m), NewIndex(m), newDescriber(m)
	known := len(owned.Resources)
	isDeclared = map[*shader.Resource]bool{}
	for _, d := range declarations(m) {
		r := index.claim(d, isDeclared)
		if r == nil {
			r = owned.AddResource(described.resource(d))
		}
		described.widenTexel(r, d)
		isDeclared[r] = true
	}
	for _, g := range m.Globals() {
		if g.Type.AddrSpace != shader.PushConstantSpace || g.Alias || m.Triple != "" && !strings.HasPrefix(m.Triple, "spirv") {
			continue
		}
		r := owned.PushConstantsIn(g)
		if r == nil {
			r = owned.AddResource(described.pushConstants(g))
		}
		isDeclared[r] = true
	}
	sortResources(owned.Resources[known:])
	return isDeclared
}

// sortResources gives the order of DXC's table. Vulkan has no classes, and its push constants come last.
func sortResources(resources []*shader.Resource) {
	rank := func(r *shader.Resource) int {
		switch {
		case r.Role == shader.PushConstants:
			return 4
		case r.Register.Direct3D:
			return [...]int{handle.CBV: 0, handle.Sampler: 1, handle.SRV: 2, handle.UAV: 3}[r.Class]
		}
		return 0
	}
	slices.SortStableFunc(resources, func(x, y *shader.Resource) int {
		a, b := x.Register, y.Register
		// As unsigned numbers, those not known yet come last.
		return cmp.Or(cmp.Compare(rank(x), rank(y)), cmp.Compare(uint(a.Space), uint(b.Space)), cmp.Compare(uint(a.Index), uint(b.Index)),
			cmp.Compare(a.Order, b.Order))
	})
}

func isUnassigned(r *shader.Resource) bool {
	return r.Register.Index == shader.Unassigned && r.Role != shader.PushConstants
}

// Index finds the resource that one of upstream's binding calls declares. Such a call has no room for an ID.
type Index map[declarationKey][]*shader.Resource

// declarationKey is what a binding call says of its resource. A call without a name finds a resource of any.
type declarationKey struct {
	register shader.Register
	kind     handle.Kind
	role     shader.Role
	count    int
	name     string
}

// NewIndex serves the resources that a module has now.
func NewIndex(m *ir.Module) Index {
	index := Index{}
	for _, r := range shader.Of(m).Resources {
		key := keyOf(r, "")
		index[key] = append(index[key], r)
		if r.Name != "" {
			key.name = r.Name
			index[key] = append(index[key], r)
		}
	}
	return index
}

func keyOf(r *shader.Resource, name string) declarationKey {
	return declarationKey{r.Register, r.Kind, r.Role, r.Count, name}
}

// Find returns the resource of a binding with a handle type, or nil.
func (x Index) Find(t *ir.Type, b handle.Binding) *shader.Resource {
	found := x[keyOf(declared{b, t}.resource(), b.Name)]
	if len(found) == 0 {
		return nil
	}
	return found[0]
}

// Assign gives the resource of an implicit binding its register.
func (x Index) Assign(t *ir.Type, b handle.Binding, register int) {
	for _, r := range x[keyOf(declared{b, t}.resource(), b.Name)] {
		r.Register.Index, r.Register.Order = register, 0
	}
}

// claim is Find for declarations that differ only in their element, each of which has a record of its own.
func (x Index) claim(d declared, isClaimed map[*shader.Resource]bool) *shader.Resource {
	if len(x) == 0 {
		return nil
	}
	key := keyOf(d.resource(), d.Name)
	for len(x[key]) > 0 {
		r := x[key][0]
		x[key] = x[key][1:]
		if !isClaimed[r] {
			return r
		}
	}
	return nil
}
