package hlsl

import (
	"strconv"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/hlsl/check"
	"github.com/gpulower/gpulower/internal/hlsl/source"
	"github.com/gpulower/gpulower/internal/shader"
)

// Stages returns the stages of the functions that look like entry points.
func (c *Compilation) Stages() (stages shader.Stages) {
	file, config, p := c.parse(IgnoreVulkan)
	if !p.WasExpanded(targetStage) {
		return check.Stages(file, config)
	}
	// The source shows each stage only to its own profile.
	for stage := range shader.NumStages {
		if shader.Supported.Has(stage) {
			c.profile, c.Log = c.profileFor(stage), source.Log{}
			file, config, _ = c.parse(IgnoreVulkan)
			stages |= check.Stages(file, config) & (1 << stage)
		}
	}
	return stages
}

// SetStage keeps the profile's shader model, and takes this stage. Without one, the entry point tells it.
func (c *Compilation) SetStage(name string) {
	stage, isKnown := shader.ParseStage(name)
	switch {
	case name == "":
		c.profile = ""
	case isKnown:
		c.profile = c.profileFor(stage)
	default:
		diag.Raisef(diag.BadUsage, "there is no stage %q; a pipeline has %s shaders", name, shader.Supported.Join("and"))
	}
}

func (c *Compilation) profileFor(stage shader.Stage) string {
	return stage.Profile() + "_6_" + strconv.Itoa(int(c.model))
}
