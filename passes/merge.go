package passes

import (
	"cmp"
	"slices"

	"github.com/gpulower/gpulower/internal/diag"
)

// merge fills in what the stages of a pipeline need together.
func (l *Linked) merge() error {
	l.Resources, l.Diagnostics = []Resource{}, []Diagnostic{}
	for _, stage := range l.Stages() {
		l.RootSignature = cmp.Or(l.RootSignature, stage.RootSignature)
		l.Features = append(l.Features, stage.Features...)
		for name, amount := range stage.Limits {
			if l.Limits == nil {
				l.Limits = map[string]int{}
			}
			l.Limits[name] = max(l.Limits[name], amount)
		}
	}
	slices.Sort(l.Features)
	l.Features = slices.Compact(l.Features)
	l.mergeResources()
	l.mergeDiagnostics()
	return cmp.Or(l.checkPushConstants(), l.checkShapes())
}

// checkShapes refuses stages that disagree on what passes between them.
func (l *Linked) checkShapes() error {
	if l.Hull != nil {
		given, taken := l.Hull.Entries[0].Primitives, l.Domain.Entries[0].Primitives
		if given.Domain != taken.Domain || taken.InputVertices > given.OutputVertices {
			return failure(diag.BadInput, "the hull shader gives %d control points of the domain %s, but the domain shader takes %d of %s",
				given.OutputVertices, given.Domain, taken.InputVertices, taken.Domain)
		}
	}
	if l.Amplification != nil && l.Mesh != nil {
		given, taken := l.Amplification.Entries[0].PayloadSize, l.Mesh.Entries[0].PayloadSize
		if taken > given {
			return failure(diag.BadInput, "the amplification shader gives a payload of %d bytes, but the mesh shader takes %d",
				given, taken)
		}
	}
	return nil
}

// mergeResources also gives the stages' own records the layout that serves them all.
func (l *Linked) mergeResources() {
	type key struct {
		Slot
		name string
	}
	indices := map[key]int{}
	var sharers [][]*Resource
	for _, stage := range l.Stages() {
		for i := range stage.Resources {
			r := &stage.Resources[i]
			at := key{Slot{Set: r.Space, Binding: r.Binding}, r.Name}
			index, isKnown := indices[at]
			if !isKnown {
				index, indices[at] = len(sharers), len(sharers)
				sharers, l.Resources = append(sharers, nil), append(l.Resources, *r)
			}
			sharers[index] = append(sharers[index], r)
			l.Resources[index] = mergedResource(l.Resources[index], *r, stage.Entries[0].Stage)
		}
	}
	for i, records := range sharers {
		for _, r := range records {
			if r.Layout != nil {
				r.Layout = l.Resources[i].Layout
			}
		}
	}
}

// mergedResource keeps the longer declaration.
func mergedResource(known, added Resource, stage string) Resource {
	merged := known
	if added.Size > known.Size {
		merged = added
	}
	merged.Stages, merged.Layout = unique(append(known.Stages, stage)), cmp.Or(known.Layout, added.Layout)
	merged.OnlyGathers = known.OnlyGathers && added.OnlyGathers
	if known.Layout != nil && added.Layout != nil {
		merged.Layout = cmp.Or(known.Layout.Merged(added.Layout), known.Layout)
	}
	return merged
}

func isPushed(r Resource) bool { return r.Kind == "PushConstant" }

// mergeDiagnostics lists a warning once, though each stage has compiled its line.
func (l *Linked) mergeDiagnostics() {
	seen, hasPushConstants := map[string]bool{}, slices.ContainsFunc(l.Resources, isPushed)
	for _, stage := range l.Stages() {
		// It is no slip that only one stage has the cbuffer of the option pushConstants.
		stage.Diagnostics = slices.DeleteFunc(stage.Diagnostics, func(d Diagnostic) bool {
			return hasPushConstants && d.Pass == "cbuffer-to-push-constants"
		})
		for _, d := range stage.Diagnostics {
			if !seen[d.Headline()] {
				seen[d.Headline()], l.Diagnostics = true, append(l.Diagnostics, d)
			}
		}
	}
}

// checkPushConstants refuses two cbuffers that would lie on each other, as when the option pushConstants names a register.
func (l *Linked) checkPushConstants() error {
	var pushed []Resource
	var stages []string
	for _, stage := range l.Stages() {
		own := stage.Entries[0].Stage
		for _, b := range stage.Resources {
			if !isPushed(b) || b.From == nil || b.From.Register == nil {
				continue
			}
			for i, a := range pushed {
				if stages[i] != own && a.Offset == b.Offset && !a.IsSame(&b) {
					return failure(diag.BadInput, "%s of the %s shader and %s of the %s shader cannot both be the push constants; "+
						"name one of them, or use bindings.fromRootSignature", a.Name, stages[i], b.Name, own)
				}
			}
			pushed, stages = append(pushed, b), append(stages, own)
		}
	}
	return nil
}
