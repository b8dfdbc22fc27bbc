package passes

import (
	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/exec/job"
)

// checkFilename names the job of Options.Check in diagnostics.
const checkFilename = "<job>"

// startCheck runs the job on the input. It returns what to call after each pass, or nil without a job.
func (c *call) startCheck(text string) (recheck func()) {
	if text == "" {
		return nil
	}
	j := c.readJob([]byte(text), checkFilename)
	c.placeMembers(j, []byte(text), checkFilename)
	before := c.execute(j)
	for _, mismatch := range j.Mismatches(before) {
		c.Warnf(nil, "the input already misses what the job expects: %s", mismatch)
	}
	return func() {
		var after *job.Outcome
		if err := diag.Catch(func() { after = c.execute(j) }); err != nil {
			err.Message = "the shader no longer runs after " + c.Running.Name + ": " + err.Message
			panic(err)
		}
		if after.Incomparable != "" {
			c.Unrunnable = after.Incomparable
			return
		}
		if change := j.Change(before, after); change != "" {
			diag.Raisef(diag.BadInput, "%s changed a result: %s", c.Running.Name, change)
		}
		before = after
	}
}
