package passes

import (
	"bytes"
	"context"
	"encoding/hex"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/exec"
	"github.com/gpulower/gpulower/internal/exec/job"
	"github.com/gpulower/gpulower/internal/format/container"
	"github.com/gpulower/gpulower/internal/hlsl"
	"github.com/gpulower/gpulower/internal/limit"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/front/clang"
	"github.com/gpulower/gpulower/passes/internal/front/dxil"
	"github.com/gpulower/gpulower/passes/internal/resource"
)

// RunOptions are the settings of Run.
type RunOptions struct {
	// Filename and JobFilename name the two inputs in diagnostics.
	Filename    string `json:"filename,omitempty" js:"filename"`
	JobFilename string `json:"jobFilename,omitempty" js:"jobFilename"`
	// HLSL says how source is compiled, as in Options.
	HLSL   HLSLOptions `json:"hlsl,omitzero" js:"hlsl"`
	Limits Limits      `json:"limits,omitzero" js:"limits"`
}

// RunResult is what Run gives. Each list has one entry for each element of a resource array.
type RunResult struct {
	// Buffers holds the final bytes of every resource of the job, in hex.
	Buffers map[string][]string `json:"buffers" js:"buffers"`
	// Counters holds those that the job declares or the shader uses.
	Counters map[string][]uint32 `json:"counters" js:"counters"`
	// Output is what a kernel printed.
	Output string `json:"output,omitempty" js:"output"`
	// Mismatches describes each entry of the job's "expect" that the run missed.
	Mismatches []string `json:"mismatches,omitempty" js:"mismatches"`
	// Diagnostics holds warnings, such as what the run had to guess.
	Diagnostics []Diagnostic `json:"diagnostics,omitempty" js:"diagnostics"`
}

// Run executes a compute shader or kernel on the CPU. The input is anything
// that Lower reads, before or after any pass; the job is JSON, as
// docs/reference/executor.md describes. A failure is an *Error, or the error of ctx.
func Run(ctx context.Context, input, job []byte, options RunOptions) (*RunResult, error) {
	c := newCall(ctx, options.Filename, options.Limits)
	var result *RunResult
	err := c.guard(func() {
		j := c.readJob(job, options.JobFilename)
		refuseEmptyFile(input)
		if isHLSL(input, options.Filename, &options.HLSL) {
			attributes := hlsl.IgnoreVulkan
			if options.HLSL.Vulkan || j.PushConstants != nil || len(j.SpecConstants) > 0 {
				attributes = hlsl.AllVulkan
			}
			c.startCompiling(input, options.HLSL)
			c.compile(attributes)
		} else {
			refuseNewerModel(c.read(input))
		}
		if container.Is(input) {
			dxil.AddFromContainer(&c.Context, input)
		}
		c.completeInput()
		c.placeMembers(j, job, options.JobFilename)
		result = runResult(j, c.execute(j))
		result.Diagnostics = append(c.sourceDiagnostics(), result.Diagnostics...)
	})
	return result, err
}

// completeInput runs what any pipeline would before a check.
func (c *call) completeInput() {
	if !isDeclared(c.Module) {
		clang.Repair(&c.Context)
		return
	}
	for _, s := range parseSteps(resource.FromSource) {
		c.Running, c.Settings = s.Pass, s.settings
		s.Run(&c.Context)
	}
	c.Running = nil
}

func (c *call) readJob(text []byte, filename string) (j *job.Job) {
	c.inJob(text, filename, func() {
		if isUTF16(text) {
			diag.Failf(diag.Pos{}, "the job is UTF-16; save it as UTF-8")
		}
		j = job.Read([]byte(c.source), c.freshMeter())
	})
	return j
}

func (c *call) placeMembers(j *job.Job, text []byte, filename string) {
	c.inJob(text, filename, func() { j.PlaceMembers(shader.Of(c.Module).Resources) })
}

// inJob makes a job the call's source for some work, so that errors point into it.
func (c *call) inJob(text []byte, filename string, work func()) {
	shaderName, shaderSource, shaderOrigins := c.filename, c.source, c.origins
	c.filename, c.source, c.origins = filename, string(bytes.TrimPrefix(text, []byte("\uFEFF"))), origins{}
	work()
	c.filename, c.source, c.origins = shaderName, shaderSource, shaderOrigins
}

// freshMeter gives each run the whole of the limits, however many came before it.
func (c *call) freshMeter() *limit.Meter { return limit.NewMeter(c.meter.Limits, c.stopped) }

func (c *call) execute(j *job.Job) *job.Outcome { return exec.Run(c.Module, j, c.freshMeter()) }

func runResult(j *job.Job, outcome *job.Outcome) *RunResult {
	result := &RunResult{
		Buffers: map[string][]string{}, Counters: map[string][]uint32{},
		Output: outcome.Output, Mismatches: j.Mismatches(outcome),
	}
	for _, warning := range outcome.Warnings {
		result.Diagnostics = append(result.Diagnostics, Diagnostic{Severity: "warning", Message: warning})
	}
	for i, res := range j.Resources {
		if res.Sampler != nil {
			continue
		}
		for _, data := range outcome.Buffers[i] {
			result.Buffers[res.Name] = append(result.Buffers[res.Name], hex.EncodeToString(data))
		}
		if outcome.Counted[i] {
			result.Counters[res.Name] = outcome.Counters[i]
		}
	}
	return result
}
