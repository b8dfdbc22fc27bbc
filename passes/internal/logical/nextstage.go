package logical

import (
	"cmp"
	"slices"

	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/report"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/reflection"
)

// otherBindings returns the resources of the option nextStage, or of the stages that were linked before this one.
func otherBindings(c *pass.Context) []report.Resource {
	if other := cmp.Or(c.NextStage, c.PreviousStage); other != nil {
		return other.Bindings
	}
	return nil
}

// InNextStage returns what those have at the slot of a resource, or nil.
func InNextStage(c *pass.Context, r *shader.Resource) *report.Resource {
	others := otherBindings(c)
	if r.Slot == nil {
		return nil
	}
	at := slices.IndexFunc(others, func(other report.Resource) bool {
		return other.Space == r.Slot.Set && other.Binding == r.Slot.Binding
	})
	c.Module.Meter.Search(len(others))
	if at < 0 {
		return nil
	}
	return &others[at]
}

// clashesWithNextStage reports whether the pixel shader has another resource at the same binding.
func clashesWithNextStage(c *pass.Context, r *shader.Resource) bool {
	other := InNextStage(c, r)
	return other != nil && !reflection.Resource(r, false).IsSame(other)
}

// FreeSlot returns a slot in a set, from SpareBase on, that neither this stage nor the next has.
func FreeSlot(c *pass.Context, set int) *report.Slot {
	taken := map[report.Slot]bool{}
	for _, r := range shader.Of(c.Module).Resources {
		if r.Slot != nil {
			taken[*r.Slot] = true
		}
	}
	for _, other := range otherBindings(c) {
		taken[report.Slot{Set: other.Space, Binding: other.Binding}] = true
	}
	c.Module.Meter.Search(len(taken))
	slot := report.Slot{Set: set, Binding: SpareBase}
	for taken[slot] {
		slot.Binding++
	}
	return &slot
}
