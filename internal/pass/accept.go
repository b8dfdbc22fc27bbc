package pass

import (
	"fmt"
	"slices"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/ir"
)

// The differences from Direct3D that a target cannot make up for, by their names in the option accept.
const (
	Coherence      = "coherence"
	Denormals      = "denormals"
	EarlyDepth     = "earlyDepth"
	HelperLanes    = "helperLanes"
	Residency      = "residency"
	SampleCoverage = "sampleCoverage"
	SamplerFilter  = "samplerFilter"
	WaveSize       = "waveSize"
)

// Accept notes the differences that the caller can live with.
func (c *Context) Accept(differences []string) {
	known := []string{Coherence, Denormals, EarlyDepth, HelperLanes, Residency, SampleCoverage, SamplerFilter, WaveSize}
	for _, name := range differences {
		if !slices.Contains(known, name) {
			diag.Raisef(diag.BadUsage, "accept names the unknown difference %q%s", name, diag.Suggest(name, known))
		}
	}
	c.accepted = differences
}

// Accepts reports whether the caller can live with a difference.
func (c *Context) Accepts(difference string) bool { return slices.Contains(c.accepted, difference) }

// RefuseUnless stops the job, since subject would not give Direct3D's result, unless the caller accepts that difference.
func (c *Context) RefuseUnless(difference string, subject *ir.Value, format string, args ...any) {
	if !c.Accepts(difference) {
		ir.Failf(subject, "%s; if that will do, add %q to the option accept", fmt.Sprintf(format, args...), difference)
	}
}
