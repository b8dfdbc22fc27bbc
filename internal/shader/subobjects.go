package shader

import (
	"slices"

	"github.com/gpulower/gpulower/internal/report"
)

// SubobjectKind is numbered as in DXIL.
type SubobjectKind int

// The kinds of subobject. The comments say what Texts and Numbers hold.
const (
	StateObjectConfig   SubobjectKind = 0  // the flags
	GlobalRootSignature SubobjectKind = 1  // an RTS0 part
	LocalRootSignature  SubobjectKind = 2  // an RTS0 part
	Association         SubobjectKind = 8  // the name of a subobject, and those of the shaders and hit groups that it is for
	ShaderConfig        SubobjectKind = 9  // the greatest sizes of a payload and of attributes
	PipelineConfig      SubobjectKind = 10 // the greatest depth of recursion
	HitGroup            SubobjectKind = 11 // the any-hit, closest-hit and intersection shaders; 1 for a procedural primitive
	PipelineConfig1     SubobjectKind = 12 // the greatest depth of recursion, and the flags
)

// Subobject is a part of a ray-tracing pipeline that a library declares.
type Subobject struct {
	Kind    SubobjectKind
	Name    string
	Texts   []string
	Numbers [2]int
}

// AddSubobjects describes a library's pipeline, and gives its shaders their root signatures.
func (i *Interface) AddSubobjects(subobjects []Subobject) {
	if len(subobjects) == 0 {
		return
	}
	p := new(report.RayTracing)
	for _, s := range subobjects {
		switch s.Kind {
		case HitGroup:
			p.HitGroups = append(p.HitGroups, report.HitGroup{
				Name: s.Name, AnyHit: s.Texts[0], ClosestHit: s.Texts[1], Intersection: s.Texts[2], Procedural: s.Numbers[0] != 0,
			})
		case ShaderConfig:
			p.MaxPayloadSize, p.MaxAttributeSize = max(p.MaxPayloadSize, s.Numbers[0]), max(p.MaxAttributeSize, s.Numbers[1])
		case PipelineConfig, PipelineConfig1:
			p.MaxRecursionDepth = max(p.MaxRecursionDepth, s.Numbers[0])
			p.SkipsTriangles, p.SkipsProcedural = s.Numbers[1]&SkipTriangles != 0, s.Numbers[1]&SkipProcedural != 0
		}
	}
	i.RayTracing = p
	var global []string
	for _, e := range i.Entries {
		e.Function.Module.Meter.Search(len(subobjects) * len(subobjects))
		names := i.NamesOf(e)
		e.LocalRootSignature = associated(subobjects, LocalRootSignature, names)
		global = append(global, associated(subobjects, GlobalRootSignature, names))
	}
	// One pipeline has one global root signature, so a library with several serves several pipelines.
	global = slices.Compact(slices.DeleteFunc(global, func(part string) bool { return part == "" }))
	if len(global) == 1 {
		i.RootSignature = global[0]
	}
}

// The flags by which a ray, or a whole pipeline, passes over one kind of geometry. Vulkan numbers them alike.
const (
	SkipTriangles  = 0x100
	SkipProcedural = 0x200
)

// NamesOf returns the name of a shader, and those of the hit groups that have it.
func (i *Interface) NamesOf(e *Entry) []string {
	name := e.Name()
	names := []string{name}
	if i.RayTracing != nil {
		for _, group := range i.RayTracing.HitGroups {
			if name == group.AnyHit || name == group.ClosestHit || name == group.Intersection {
				names = append(names, group.Name)
			}
		}
	}
	return names
}

// associated returns the root signature for a shader with some names. An association that has one of them wins over
// one that has no names, and that over a root signature that no association mentions.
func associated(subobjects []Subobject, kind SubobjectKind, names []string) (part string) {
	const unrelated, unmentioned, byDefault, byName = 0, 1, 2, 3
	best := unrelated
	for _, s := range subobjects {
		if s.Kind != kind {
			continue
		}
		rank, isMentioned := unrelated, false
		for _, a := range subobjects {
			if a.Kind != Association || a.Texts[0] != s.Name {
				continue
			}
			isMentioned = true
			if len(a.Texts) == 1 {
				rank = max(rank, byDefault)
			} else if slices.ContainsFunc(names, func(name string) bool { return slices.Contains(a.Texts[1:], name) }) {
				rank = byName
			}
		}
		if !isMentioned {
			rank = unmentioned
		}
		if rank > best {
			best, part = rank, s.Texts[0]
		}
	}
	return part
}
