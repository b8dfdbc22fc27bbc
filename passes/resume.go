package passes

import (
	"encoding/json"
	"hash/fnv"
	"slices"
	"strconv"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/pass"
)

// progress says how far a pipeline has come, so that a later call can go on from there.
type progress struct {
	Pipeline string
	// Done counts the passes that have run, and Last names the latest of them.
	Done int
	Last string
	// Options is a hash of the options that those passes had, and "" if there were none.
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
		target = targetStartingWith(done, format)
	}
	reader := slices.IndexFunc(done, func(s step) bool { return s.ReadsOptions })
	switch {
	case target == nil || reader < 0 || options == "" || options == p.Options:
		return target
	case !target.Repeats:
		diag.Raisef(diag.BadUsage,
			"this IR was printed after %s ran with other options; give the same ones, or start from the shader itself",
			done[reader].Name)
	}
	return nil
}

func targetStartingWith(done []step, format string) *pass.Target {
	isSame := func(a, b step) bool { return a.Pass == b.Pass }
	for _, target := range targets {
		pipeline := pipelineNamed(target.Name)
		if target.Format == format && len(pipeline) >= len(done) && slices.EqualFunc(pipeline[:len(done)], done, isSame) {
			return target
		}
	}
	return nil
}

// hash stands for the options that passes read.
func (o Options) hash() string {
	read := Options{
		Signature: o.Signature, Bindings: o.Bindings, PushConstants: o.PushConstants, StorageFormats: o.StorageFormats,
		NextStage: o.NextStage, DualSource: o.DualSource, Accept: o.Accept, WGSL: o.WGSL,
	}
	text, _ := json.Marshal(read)
	if string(text) == "{}" {
		return ""
	}
	sum := fnv.New64()
	sum.Write(text)
	return strconv.FormatUint(sum.Sum64(), 36)
}
