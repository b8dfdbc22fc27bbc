package passes

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
)

// step is a pass with its settings.
type step struct {
	*pass.Pass
	settings map[string]string
}

func findPass(name string) *pass.Pass {
	for i := range table {
		if table[i].Name == name {
			return &table[i]
		}
	}
	return nil
}

func parseSteps(specs []string) []step {
	steps := make([]step, len(specs))
	for i, spec := range specs {
		steps[i] = parseStep(strings.TrimSpace(spec))
	}
	return steps
}

// parseStep reads name or name<key=value;...>.
func parseStep(spec string) step {
	// Upstream's printers have brackets in their names.
	if p := findPass(spec); p != nil {
		return step{Pass: p}
	}
	name, rest, _ := strings.Cut(spec, "<")
	p := findPass(name)
	if p == nil {
		names := make([]string, len(table))
		for i := range table {
			names[i] = table[i].Name
		}
		if name != "print" {
			spec = name
		}
		diag.Raisef(diag.BadUsage, "unknown pass %q%s", spec, diag.Suggest(spec, names))
	}
	list, closed := strings.CutSuffix(rest, ">")
	if !closed {
		diag.Raisef(diag.BadUsage, "the options of %s lack their closing >", name)
	}
	s := step{p, map[string]string{}}
	for setting := range strings.SplitSeq(list, ";") {
		setting = strings.TrimSpace(setting)
		if setting != "" {
			key, value, hasValue := strings.Cut(setting, "=")
			if !hasValue {
				value = "true"
			}
			checkSetting(p, key, value)
			s.settings[key] = value
		}
	}
	return s
}

func checkSetting(p *pass.Pass, key, value string) {
	var names []string
	for _, option := range p.Options {
		names = append(names, option.Name)
		if option.Name != key {
			continue
		}
		if _, err := strconv.ParseInt(value, 0, 64); option.Values == nil && err != nil {
			diag.Raisef(diag.BadUsage, "option %s of %s takes an integer, not %q", key, p.Name, value)
		}
		if option.Values != nil && !slices.Contains(option.Values, value) {
			diag.Raisef(diag.BadUsage, "option %s of %s takes one of %s, not %q", key, p.Name, strings.Join(option.Values, ", "), value)
		}
		return
	}
	diag.Raisef(diag.BadUsage, "%s has no option %q%s", p.Name, key, diag.Suggest(key, names))
}

// checkOrder refuses a pass that comes before the first run of one that it must follow.
func checkOrder(steps []step) {
	first := map[string]int{}
	for i, s := range slices.Backward(steps) {
		first[s.Name] = i
	}
	for i, s := range steps {
		for _, rule := range s.After {
			if first[rule.Pass] > i {
				diag.Raisef(diag.BadUsage, "%s must run after %s, because %s", s.Name, rule.Pass, rule.Why)
			}
		}
	}
}

// binaryFormat returns the writer's format that emit asks for, or "" for text.
func binaryFormat(emit string) string {
	switch emit {
	case "", "ll", "json", "hlsl":
		return ""
	case "dxil", "spirv", "wgsl":
		return emit
	}
	diag.Raisef(diag.BadUsage, "emit must be ll, dxil, spirv, wgsl, json, hlsl or entries, not %q", emit)
	return ""
}

// plan completes the steps that the caller named. The target is nil if it has no part to play.
func (l *lowering) plan(named []step, format string) ([]step, *pass.Target) {
	hasOtherOptions := l.inheritOptions()
	if format == "" && len(named) > 0 {
		if l.progress == nil {
			l.startNamedPipeline(named)
		}
		return named, nil
	}
	if format == "" && l.compilation != nil {
		return nil, nil
	}
	var target *pass.Target
	// Finished DXIL is an input in its own right, so it can start again with any options.
	startsAgain := hasOtherOptions && l.Module.Triple == shader.FinishedTriple
	if l.progress != nil && !startsAgain {
		target = l.progress.resumedTarget(format, hasOtherOptions)
	}
	switch {
	case target != nil:
		l.Features, l.Arguments = l.progress.Features, l.progress.Arguments
	case format == "" && l.Module.Triple == shader.FinishedTriple:
		// Finished DXIL has nothing left to lower, so it is only disassembled.
		return nil, nil
	default:
		target = targetFor(l.Module, format)
		l.progress = new(progress)
	}
	l.progress.follow(target.Name)
	steps := l.progress.steps
	if format == "" {
		steps = steps[:max(len(target.Passes), l.progress.Done)]
	}
	return merge(named, slices.Clone(steps[l.progress.Done:])), target
}

func targetFor(m *ir.Module, format string) *pass.Target {
	at := slices.IndexFunc(targets, func(t *pass.Target) bool {
		// The IR of source has DirectX's triple, but pipelines of its own.
		return t.Matches(m) && (t.Input == sourceInput) == isDeclared(m) && (format == "" || t.Format == format)
	})
	switch {
	case at < 0 && format == "":
		diag.Failf(diag.Pos{}, "no pipeline serves the triple %q; name the passes to run", m.Triple)
	case at < 0:
		diag.Failf(diag.Pos{}, "a module with the triple %q cannot be written as %s", m.Triple, format)
	}
	return targets[at]
}

func targetNamed(name string) *pass.Target {
	return targets[slices.IndexFunc(targets, func(t *pass.Target) bool { return t.Name == name })]
}

// pipelineNamed returns the passes of a target, with those that finish its binary, or nil.
func pipelineNamed(name string) []step { return parsedPipelines()[name] }

var parsedPipelines = sync.OnceValue(func() map[string][]step {
	pipelines := make(map[string][]step, len(targets))
	for _, target := range targets {
		pipelines[target.Name] = parseSteps(slices.Concat(target.Passes, target.Finish))
	}
	return pipelines
})

// merge lets a named pass take its own place in the pipeline, so that its
// settings hold and its inputs exist. The others run first, once the input is mended.
func merge(named, pipeline []step) []step {
	var extra []step
	next := 0
	for _, s := range named {
		isSame := func(p step) bool { return p.Pass == s.Pass }
		at := slices.IndexFunc(pipeline, isSame)
		if at < 0 {
			extra = append(extra, s)
			continue
		}
		// Of several runs of one pass, the one behind the last named pass is meant.
		if ahead := slices.IndexFunc(pipeline[next:], isSame); ahead >= 0 {
			at = next + ahead
			next = at + 1
		}
		if s.settings != nil {
			pipeline[at] = s
		}
	}
	return slices.Insert(pipeline, countAtInput(pipeline), extra...)
}

// countAtInput counts the steps up to the last that completes the input.
func countAtInput(steps []step) int {
	count := len(steps)
	for count > 0 && !steps[count-1].AtInput {
		count--
	}
	return count
}
