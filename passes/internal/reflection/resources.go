package reflection

import (
	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/report"
	"github.com/gpulower/gpulower/internal/shader"
)

// Resources describes the resources of a module. With alwaysFrom, even one that has kept its binding of Vulkan says where it was.
func Resources(m *ir.Module, alwaysFrom bool) []report.Resource {
	resources := shader.Of(m).Resources
	list := make([]report.Resource, len(resources))
	for i, r := range resources {
		list[i] = *Resource(r, alwaysFrom)
	}
	return list
}

// Resource describes one of them.
func Resource(r *shader.Resource, alwaysFrom bool) *report.Resource {
	listed := &report.Resource{
		Name: r.Name, Kind: r.KindName(), Count: r.Count, Element: r.Element,
		Type: r.Type.IR, HLSLType: r.Type.HLSL(), Size: r.Size, Members: describeMembers(r.Members), Format: r.Format,
		Sampler: r.Sampler, OnlyGathers: r.Use.OnlyGathers, Layout: r.Layout, Offset: r.Offset,
	}
	if r.Root != nil {
		listed.RootParameter, listed.TableOffset = &r.Root.Parameter, r.Root.TableOffset
	}
	if r.LODRange != nil {
		listed.LODRange = r.LODRange[:]
	}
	describeBinding(listed, r, alwaysFrom)
	return listed
}

func describeBinding(listed *report.Resource, r *shader.Resource, alwaysFrom bool) {
	source := r.Register
	switch {
	case r.Slot != nil:
		listed.Space, listed.Binding = r.Slot.Set, r.Slot.Binding
	case !r.Role.TakesSlot():
		listed.Space, listed.Binding = 0, shader.Unassigned
	default:
		listed.Space, listed.Binding = source.Space, source.Index
		if source.Direct3D {
			listed.Class = r.Class.String()
		}
		return
	}
	switch {
	case r.Role == shader.Heap && r.Class == handle.Sampler:
		listed.From = &report.Origin{Heap: "sampler"}
	case r.Role == shader.Heap:
		listed.From = &report.Origin{Heap: "resource"}
	case source.Direct3D:
		listed.From = &report.Origin{Class: source.Class.String(), Space: &source.Space, Register: &source.Index}
	case r.Role == shader.PushConstants:
	case alwaysFrom || source.Space != listed.Space || source.Index != listed.Binding:
		listed.From = &report.Origin{Set: &source.Space, Binding: &source.Index}
	}
}

func describeMembers(members []shader.Member) []report.Member {
	if len(members) == 0 {
		return nil
	}
	list := make([]report.Member, len(members))
	for i, member := range members {
		list[i] = report.Member{
			Name: member.Name, Type: member.Type.IR, HLSLType: member.Type.HLSL(), Offset: member.Offset, Size: member.Size,
			Dimensions: member.Dimensions, Stride: member.Stride, Members: describeMembers(member.Members),
		}
		if member.Type.Matrix != (shader.Matrix{}) {
			list[i].Matrix = new(report.Matrix(member.Type.Matrix))
		}
	}
	return list
}
