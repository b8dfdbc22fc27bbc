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
	Sort(owned.Resources)
}

func survey(m *ir.Module) (isDeclared map[*shader.Resource]bool) {
	owned, index, described := shader.Of(m), NewIndex(m), describer{m: m}
	known := len(owned.Resources)
	isDeclared = map[*shader.Resource]bool{}
	for _, d := range declarations(m) {
		// Declarations that differ only in their element each have a record of their own.
		r := index.find(d, isDeclared)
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
	Sort(owned.Resources[known:])
	return isDeclared
}

// Sort gives the order of DXC's table. Vulkan has no classes, and its push constants come last.
func Sort(resources []*shader.Resource) {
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
		return cmp.Or(cmp.Compare(rank(x), rank(y)), compareRegisters(x.Register, y.Register))
	})
}

func isUnassigned(r *shader.Resource) bool {
	return r.Register.Index == shader.Unassigned && r.Role != shader.PushConstants
}

// compareRegisters takes the numbers as unsigned, so those not known yet come last.
func compareRegisters(a, b shader.Register) int {
	return cmp.Or(cmp.Compare(uint(a.Space), uint(b.Space)), cmp.Compare(uint(a.Index), uint(b.Index)), cmp.Compare(a.Order, b.Order))
}

// Index finds the resource that one of upstream's binding calls declares. Such a call has no room for an ID.
// It goes by the registers that the resources had when it was made.
type Index struct {
	m *ir.Module
	// entries are sorted by register and name.
	entries []indexEntry
}

type indexEntry struct {
	register shader.Register
	*shader.Resource
}

// NewIndex serves the resources that a module has now.
func NewIndex(m *ir.Module) Index {
	resources := shader.Of(m).Resources
	entries := make([]indexEntry, len(resources))
	for i, r := range resources {
		entries[i] = indexEntry{r.Register, r}
	}
	slices.SortStableFunc(entries, func(a, b indexEntry) int {
		return cmp.Or(compareRegisters(a.register, b.register), cmp.Compare(a.Name, b.Name))
	})
	return Index{m, entries}
}

// Find returns the resource of a binding with a handle type, or nil. A call without a name finds a resource of any.
func (x Index) Find(t *ir.Type, b handle.Binding) *shader.Resource {
	return x.find(declared{b, t}, nil)
}

func (x Index) find(d declared, isTaken map[*shader.Resource]bool) *shader.Resource {
	t, _ := handle.Describe(d.typ)
	wanted := shader.Register{Direct3D: !t.Vulkan, Class: t.Class, Space: d.Space, Index: d.Register, Order: d.Order}
	first, _ := slices.BinarySearchFunc(x.entries, wanted, func(e indexEntry, wanted shader.Register) int {
		return cmp.Or(compareRegisters(e.register, wanted), cmp.Compare(e.Name, d.Name))
	})
	for _, e := range x.entries[first:] {
		x.m.Meter.Search(1)
		if compareRegisters(e.register, wanted) != 0 || d.Name != "" && e.Name != d.Name {
			break
		}
		hasRole := e.Role == shader.Counter && t.Counter || e.Role == shader.Declared && !t.Counter
		if e.register == wanted && e.Kind == t.Kind && e.Count == d.Count && hasRole && !isTaken[e.Resource] {
			return e.Resource
		}
	}
	return nil
}

// Assign gives the resource of an implicit binding its register.
func (x Index) Assign(t *ir.Type, b handle.Binding, register int) {
	if r := x.Find(t, b); r != nil {
		r.Register.Index, r.Register.Order = register, 0
	}
}
