package passes

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/pass"
)

// progress says how far a pipeline has come, so that a later call can go on from there.
type progress struct {
	Pipeline string
	// Done counts the passes that have run, and Last names the latest of them.
	Done int
	Last string
	// Options are those that passes read, as JSON, and "" if there are none.
	Options string
	// Features and Arguments are what those passes have found for the result.
	Features  []string
	Arguments []Argument

	steps []step
}

func (p *progress) follow(pipeline string) { p.Pipeline, p.steps = pipeline, pipelineNamed(pipeline) }

// advance counts a pass that has run, if it is the pipeline's next, and reports whether it is.
func (p *progress) advance(ran *pass.Pass) bool {
	if p.Done < 0 || p.Done >= len(p.steps) || p.steps[p.Done].Pass != ran {
		return false
	}
	p.Done, p.Last = p.Done+1, ran.Name
	return true
}

// passesDone returns the passes that have run, or nil if this version's pipeline has others.
func (p *progress) passesDone() []step {
	if p.Done < 1 || p.Done > len(p.steps) || p.steps[p.Done-1].Name != p.Last {
		return nil
	}
	return p.steps[:p.Done]
}

// resumedTarget returns the pipeline for a format that starts with the passes that have run, or nil.
// Without one, the module starts again, in the pipeline for its triple.
func (p *progress) resumedTarget(format string, hasOtherOptions bool) *pass.Target {
	done := p.passesDone()
	if done == nil {
		return nil
	}
	target := targetNamed(p.Pipeline)
	if format != "" && target.Format != format {
		target = targetStartingWith(done, target.Input, format)
	}
	reader := slices.IndexFunc(done, func(s step) bool { return s.ReadsOptions })
	switch {
	case target == nil || reader < 0 || !hasOtherOptions:
		return target
	case !target.Repeats:
		diag.Raisef(diag.BadUsage,
			"this IR was printed after %s ran with other options; give the same ones, or start from the shader itself",
			done[reader].Name)
	}
	return nil
}

func targetStartingWith(done []step, input, format string) *pass.Target {
	for _, target := range targets {
		if target.Input == input && target.Format == format && pipelineStartsWith(target, done) {
			return target
		}
	}
	return nil
}

func pipelineStartsWith(target *pass.Target, steps []step) bool {
	isSame := func(a, b step) bool { return a.Pass == b.Pass && maps.Equal(a.settings, b.settings) }
	pipeline := pipelineNamed(target.Name)
	return len(pipeline) >= len(steps) && slices.EqualFunc(pipeline[:len(steps)], steps, isSame)
}

// startNamedPipeline lets the result resume where the passes that a caller has named are the first of a pipeline.
func (l *lowering) startNamedPipeline(named []step) {
	at := slices.IndexFunc(targets, func(t *pass.Target) bool { return t.Matches(l.Module) && pipelineStartsWith(t, named) })
	if at < 0 || targets[at].Format == "" {
		return
	}
	l.progress, l.printsState = new(progress), true
	l.progress.follow(targets[at].Name)
}

// forPasses returns the options that passes read as JSON, or "" if there are none.
func (o Options) forPasses() string {
	var read Options
	read.takeForPasses(o)
	text, _ := json.Marshal(read)
	if string(text) == "{}" {
		return ""
	}
	return string(text)
}

func (o *Options) takeForPasses(from Options) {
	o.Signature, o.Bindings, o.PushConstants, o.StorageFormats = from.Signature, from.Bindings, from.PushConstants, from.StorageFormats
	o.NextStage, o.DualSource, o.Accept, o.WGSL = from.NextStage, from.DualSource, from.Accept, from.WGSL
	o.RootSignature, o.VulkanVersion, o.StreamOutput = from.RootSignature, from.VulkanVersion, from.StreamOutput
	o.SampleCount, o.SamplePositions, o.LocalRootSignatures = from.SampleCount, from.SamplePositions, from.LocalRootSignatures
}

// choices is forPasses without the leave to guess a signature, which changes no result that there would otherwise be.
func (o Options) choices() string {
	given := o.Signature
	o.Signature = nil
	if given != nil && len(given.Inputs)+len(given.Outputs) > 0 {
		o.Signature = &Signature{Inputs: given.Inputs, Outputs: given.Outputs}
	}
	return o.forPasses()
}

// inheritOptions gives a call without options those that the IR was printed with, so that all passes of a pipeline have the same.
// It reports whether the call has others.
func (l *lowering) inheritOptions() (hasOthers bool) {
	if l.progress == nil {
		return false
	}
	var printed Options
	if err := json.Unmarshal([]byte(cmp.Or(l.progress.Options, "{}")), &printed); err != nil {
		diag.Failf(diag.Pos{}, "!%s has malformed options; it was edited, or printed by another version", stateKey)
	}
	printed.checkKeys()
	if given := l.options.choices(); given != "" {
		return given != printed.choices()
	}
	printed.Signature = cmp.Or(printed.Signature, l.options.Signature)
	l.options.takeForPasses(printed)
	return false
}
