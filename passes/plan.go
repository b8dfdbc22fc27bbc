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

// stage is a pass with its settings.
type stage struct {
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

func parseStages(specs []string) []stage {
	stages := make([]stage, len(specs))
	for i, spec := range specs {
		stages[i] = parseStage(strings.TrimSpace(spec))
	}
	return stages
}

// parseStage reads name or name<key=value;...>.
func parseStage(spec string) stage {
	// Upstream's printers have brackets in their names.
	if p := findPass(spec); p != nil {
		return stage{Pass: p}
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
	s := stage{p, map[string]string{}}
	for setting := range strings.SplitSeq(list, ";") {
		if setting = strings.TrimSpace(setting); setting != "" {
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
		if names = append(names, option.Name); option.Name != key {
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
func checkOrder(stages []stage) {
	first := map[string]int{}
	for i, s := range slices.Backward(stages) {
		first[s.Name] = i
	}
	for i, s := range stages {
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
	case "", "ll", "json":
		return ""
	case "dxil", "spirv", "wgsl":
		return emit
	}
	diag.Raisef(diag.BadUsage, "emit must be ll, dxil, spirv, wgsl or json, not %q", emit)
	return ""
}

// plan completes the stages that the caller named. The target is nil if it has no part to play.
func plan(m *ir.Module, named []stage, format string) ([]stage, *pass.Target) {
	// Finished DXIL has nothing left to lower, so it is only disassembled.
	if format == "" && (len(named) > 0 || m.Triple == shader.FinishedTriple) {
		return named, nil
	}
	at := slices.IndexFunc(targets, func(t *pass.Target) bool { return t.Matches(m) && (format == "" || t.Format == format) })
	switch {
	case at < 0 && format == "":
		diag.Failf(diag.Pos{}, "no pipeline serves the triple %q; name the passes to run", m.Triple)
	case at < 0:
		diag.Failf(diag.Pos{}, "a module with the triple %q cannot be written as %s", m.Triple, format)
	}
	target := targets[at]
	stages := parsedPipelines()[at]
	if format == "" {
		stages = stages[:len(target.Passes)]
	}
	return merge(named, slices.Clone(stages)), target
}

// parsedPipelines holds the passes of each target, with those that finish its binary.
var parsedPipelines = sync.OnceValue(func() [][]stage {
	pipelines := make([][]stage, len(targets))
	for i, target := range targets {
		pipelines[i] = parseStages(slices.Concat(target.Passes, target.Finish))
	}
	return pipelines
})

// merge lets a named pass take its own place in the pipeline, so that its
// settings hold and its inputs exist. The others run first.
func merge(named, pipeline []stage) []stage {
	var extra []stage
	next := 0
	for _, s := range named {
		if at := slices.IndexFunc(pipeline[next:], func(p stage) bool { return p.Pass == s.Pass }); at >= 0 {
			if next += at + 1; s.settings != nil {
				pipeline[next-1] = s
			}
		} else {
			extra = append(extra, s)
		}
	}
	return append(extra, pipeline...)
}
