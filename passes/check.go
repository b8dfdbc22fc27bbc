package passes

// startCheck runs the job on the input. It returns what to call after each pass, or nil without a job.
func (c *call) startCheck(job string) (recheck func()) { return nil }
