package logical

import (
	"reflect"
	"slices"

	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/report"
)

// InNextStage returns what the pixel shader of the option nextStage has at the binding of a resource, or nil.
func InNextStage(c *pass.Context, r *report.Resource) *report.Resource {
	if c.NextStage == nil {
		return nil
	}
	at := slices.IndexFunc(c.NextStage.Bindings, func(other report.Resource) bool {
		return other.Space == r.Space && other.Binding == r.Binding
	})
	c.Module.Meter.Search(len(c.NextStage.Bindings))
	if at < 0 {
		return nil
	}
	return &c.NextStage.Bindings[at]
}

// clashesWithNextStage reports whether the pixel shader has another resource at the same binding.
// In Direct3D each stage has registers of its own. Without names, two resources of one kind are taken to be the same.
func clashesWithNextStage(c *pass.Context, r *report.Resource) bool {
	other := InNextStage(c, r)
	if other == nil {
		return false
	}
	namesDiffer := other.Name != r.Name && other.Name != "" && r.Name != ""
	statesDiffer := other.Sampler != nil && r.Sampler != nil && !reflect.DeepEqual(other.Sampler, r.Sampler)
	return namesDiffer || statesDiffer || other.Kind != r.Kind
}

// FreeSlot returns a binding of a set, from SpareBase on, that neither this stage nor the next has.
func FreeSlot(c *pass.Context, set int) report.Slot {
	taken := map[int]bool{}
	lists := [2][]report.Resource{c.Resources}
	if c.NextStage != nil {
		lists[1] = c.NextStage.Bindings
	}
	for _, list := range lists {
		c.Module.Meter.Search(len(list))
		for i := range list {
			taken[list[i].Binding] = taken[list[i].Binding] || list[i].Space == set
		}
	}
	slot := report.Slot{Set: set, Binding: SpareBase}
	for taken[slot.Binding] {
		slot.Binding++
	}
	return slot
}
