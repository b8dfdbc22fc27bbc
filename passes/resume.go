package passes

import (
	"encoding/json"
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
func (p *progress) resumedTarget(format, options string) *pass.Target {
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
	case target == nil || reader < 0 || options == p.Options:
		return target
	case !target.Repeats:
		diag.Raisef(diag.BadUsage,
			"this IR was printed after %s ran with other options; give the same ones, or start from the shader itself",
			done[reader].Name)
	}
	return nil
}

func targetStartingWith(done []step, input, format string) *pass.Target {
	isSame := func(a, b step) bool { return a.Pass == b.Pass }
	for _, target := range targets {
		pipeline := pipelineNamed(target.Name)
		startsAlike := len(pipeline) >= len(done) && slices.EqualFunc(pipeline[:len(done)], done, isSame)
		if target.Input == input && target.Format == format && startsAlike {
			return target
		}
	}
	return nil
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
}

// inheritOptions gives a call without options those that the IR was printed with, so that all passes of a pipeline have the same.
func (l *lowering) inheritOptions() {
	if l.progress == nil || l.progress.Options == "" || l.options.forPasses() != "" {
		return
	}
	var printed Options
	if err := json.Unmarshal([]byte(l.progress.Options), &printed); err != nil {
		diag.Failf(diag.Pos{}, "!%s has malformed options; it was edited, or printed by another version", stateKey)
	}
	printed.checkKeys()
	l.options.takeForPasses(printed)
}
