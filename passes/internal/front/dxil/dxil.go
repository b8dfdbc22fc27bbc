// Package dxil is the front end for finished DXIL. It fills a module's interface from DXIL's metadata, and from the
// other parts of its container. Package raise then turns its operations into IR that SPIR-V and WGSL can be written from.
package dxil

import (
	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

// FillEntries reads the entries and their signatures from !dx.entryPoints. It never fails.
func FillEntries(m *ir.Module) {
	owned, s := shader.Of(m), dxil.ReadEntries(m)
	owned.Entries, owned.Variables = nil, s.Variables(m)
	for _, entry := range s.Entries {
		owned.Entries = append(owned.Entries, &entry.Entry)
	}
}

// FillSignatures is FillEntries for a module that still has clang's description of its entries too.
func FillSignatures(m *ir.Module) { shader.Of(m).Variables = dxil.ReadEntries(m).Variables(m) }

// FillResources makes the interface list the resources of !dx.resources. It never fails.
// One that is listed already keeps its record, which may have the names and members that DXIL lacks.
func FillResources(m *ir.Module) {
	owned := shader.Of(m)
	known := ByRegister(owned.Resources)
	owned.Resources = nil
	for _, r := range describeResources(m) {
		record := known[r.Register]
		delete(known, r.Register)
		if record != nil && record.Kind == r.Kind && record.Count == r.Count {
			owned.Resources = append(owned.Resources, record)
		} else {
			owned.AddResource(r)
		}
	}
}

func describeResources(m *ir.Module) []*shader.Resource {
	declared, types := dxil.ReadResources(m), readAnnotations(m)
	list := make([]*shader.Resource, 0, len(declared))
	for _, class := range dxil.ListingOrder {
		for _, r := range declared {
			if r.Class == class {
				list = append(list, types.describe(r))
			}
		}
	}
	return list
}

// ByRegister indexes resources by their first register, which in DXIL no two share.
func ByRegister(resources []*shader.Resource) map[shader.Register]*shader.Resource {
	index := make(map[shader.Register]*shader.Resource, len(resources))
	for _, r := range resources {
		index[r.Register] = r
	}
	return index
}

// RegisterAt returns a key of ByRegister.
func RegisterAt(class handle.Class, space, first uint32) shader.Register {
	return shader.Register{Direct3D: true, Class: class, Space: int(space), Index: int(first)}
}
