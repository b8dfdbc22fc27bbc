package hlsl

import (
	"strconv"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/hlsl/check"
	"github.com/gpulower/gpulower/internal/hlsl/source"
	"github.com/gpulower/gpulower/internal/shader"
)

// Entries lists the functions that look like entry points.
func (c *Compilation) Entries() (entries []check.Entry) {
	tokens, p := c.preprocess()
	if !p.WasExpanded(targetStage) {
		return check.Entries(c.parse(tokens, IgnoreVulkan))
	}
	// The source shows each stage only to its own profile.
	for stage := range shader.NumStages {
		if !shader.Common.Has(stage) {
			continue
		}
		c.profile, c.Log = c.profileFor(stage), source.Log{}
		tokens, _ = c.preprocess()
		for _, entry := range check.Entries(c.parse(tokens, IgnoreVulkan)) {
			if entry.Stage == stage {
				entries = append(entries, entry)
			}
		}
	}
	return entries
}

// SetStage keeps the profile's shader model, and takes this stage. Without one, the entry point tells it.
func (c *Compilation) SetStage(name string) {
	c.isLinked = true
	stage, isKnown := shader.ParseStage(name)
	switch {
	case name == "":
		c.profile = ""
	case isKnown:
		c.profile = c.profileFor(stage)
	default:
		diag.Raisef(diag.BadUsage, "there is no stage %q; the stages are %s", name, shader.All.Join("and"))
	}
}

func (c *Compilation) profileFor(stage shader.Stage) string {
	return stage.Profile() + "_6_" + strconv.Itoa(int(c.model))
}
