package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/hlsl/source"
	"github.com/gpulower/gpulower/internal/hlsl/tree"
	"github.com/gpulower/gpulower/internal/hlsl/types"
	"github.com/gpulower/gpulower/internal/shader"
)

// chooseEntry finds the entry point, and its stage where the profile does not say.
func (c *checker) chooseEntry() {
	stage, hasProfile := shader.ParseProfile(strings.Split(c.Profile, "_")[0])
	if hasProfile && stage == shader.Library {
		c.chooseLibrary(slices.DeleteFunc(slices.Clone(c.functions), func(f *function) bool { return !f.IsExported || f.Body == nil }))
		return
	}
	named := func(name string) []*function {
		return slices.DeleteFunc(slices.Clone(c.functions), func(f *function) bool { return f.Name != name || f.Body == nil })
	}
	candidates := named(c.Entry)
	if c.Entry == "" && hasProfile {
		candidates = named("main")
		// In a file with a whole pipeline, main may be another stage.
		likely := c.likelyEntries(stage, true)
		if len(candidates) == 1 && len(likely) > 0 && isOfOtherStage(candidates[0].Function, stage) {
			candidates = likely
		}
	}
	if c.Entry == "" && len(candidates) == 0 {
		candidates = c.likelyEntries(stage, hasProfile)
	}
	if c.Entry == "" && len(candidates) == 0 && hasProfile && stage == shader.Vertex {
		candidates = slices.DeleteFunc(slices.Clone(c.functions), func(f *function) bool { return !mayFeedAStage(f) })
	}
	if len(candidates) > 1 && slices.ContainsFunc(candidates, c.isGlobal) && c.Entry != "" {
		candidates = slices.DeleteFunc(candidates, func(f *function) bool { return !c.isGlobal(f) })
	}
	isOfPipeline := func(f *function) bool {
		stated, _ := shader.ParseStage(f.StatedStage)
		return !stated.TracesRays()
	}
	if !hasProfile && len(candidates) > 0 && !slices.ContainsFunc(candidates, isOfPipeline) {
		c.chooseLibrary(candidates)
		return
	}
	if len(candidates) != 1 {
		c.refuseEntries(candidates)
		return
	}
	f := candidates[0]
	likely, isEntry := stageOf(f.Function)
	switch {
	case f.StatedStage == nodeStage:
		c.errorf(f.Pos, noWorkGraphs, f.Name)
	case hasProfile:
		c.checkEntry(f.Function, stage)
	case isEntry:
		stage = likely
		c.checkEntry(f.Function, stage)
	case c.IsLinked && mayFeedAStage(f):
		stage = shader.Vertex
		c.checkEntry(f.Function, stage)
	default:
		c.errorf(f.Pos, "nothing tells the stage of '%s'; give a profile, such as -T ps_6_0", f.Name)
	}
	c.program.Entries, c.program.Stage = []*tree.Function{f.Function}, stage
}

// mayFeedAStage recognizes a vertex shader that leaves SV_Position to a later stage.
func mayFeedAStage(f *function) bool {
	_, isEntry := stageOf(f.Function)
	outputs, _ := semanticsOf(f.Function)
	return !isEntry && f.Body != nil && !f.isCalled && outputs != nil && !slices.Contains(outputs, "SV_TESSFACTOR")
}

func (c *checker) isGlobal(f *function) bool { return f.scope == c.global }

func (c *checker) likelyEntries(stage shader.Stage, hasProfile bool) []*function {
	return slices.DeleteFunc(slices.Clone(c.functions), func(f *function) bool {
		likely, isEntry := stageOf(f.Function)
		return !isEntry || f.Body == nil || f.isCalled || hasProfile && likely != stage
	})
}

func (c *checker) refuseEntries(candidates []*function) {
	var m *source.Message
	switch {
	case len(candidates) > 1 && c.Entry != "":
		m = c.errorf(candidates[1].Pos, "the entry point '%s' is overloaded", c.Entry)
	case len(candidates) > 1:
		names := make([]string, len(candidates))
		for i, f := range candidates {
			names[i] = f.Name
		}
		m = c.errorf(0, "there are several entry points: %s; choose one with -E", strings.Join(names[:min(len(names), 64)], ", "))
	case c.Entry != "":
		m = c.errorf(0, "there is no entry point '%s'%s", c.Entry, c.suggest(c.Entry, c.global.memberNames))
		candidates = c.likelyEntries(0, false)
	default:
		m = c.errorf(0, "there is no entry point: no function is named main, or has [numthreads] or the semantics of this stage")
		candidates = c.likelyEntries(0, false)
	}
	for _, f := range candidates[:min(len(candidates), mostCandidates)] {
		stage, _ := stageOf(f.Function)
		m.Notef(f.Pos, "'%s' looks like a %s shader", f.Name, stage)
	}
}

func isOfOtherStage(f *tree.Function, stage shader.Stage) bool {
	likely, isEntry := stageOf(f)
	return isEntry && likely != stage
}

// stageOf tells an entry point by its attributes, or else by the semantics of what it gives and takes.
func stageOf(f *tree.Function) (stage shader.Stage, isEntry bool) {
	stated, ok := shader.ParseStage(f.StatedStage)
	if ok {
		return stated, true
	}
	if f.StatedStage == nodeStage {
		return shader.Compute, false
	}
	if f.Entry.Threads != [3]int{} {
		return shader.Compute, true
	}
	outputs, inputs := semanticsOf(f)
	has := func(list []string, prefixes ...string) bool {
		return slices.ContainsFunc(list, func(semantic string) bool {
			return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(semantic, prefix) })
		})
	}
	switch {
	case has(outputs, "SV_TARGET", "SV_DEPTH", "SV_COVERAGE", "SV_STENCILREF"):
		return shader.Pixel, true
	case has(outputs, "SV_POSITION") || has(inputs, "SV_VERTEXID"):
		return shader.Vertex, true
	}
	return shader.Pixel, f.Entry.EarlyDepth || outputs == nil && has(inputs, "SV_POSITION")
}

func semanticsOf(f *tree.Function) (outputs, inputs []string) {
	outputs = appendSemantics(nil, f.Semantic, f.Result)
	for _, param := range f.Params {
		if param.Out {
			outputs = appendSemantics(outputs, param.Semantic, param.Type)
		} else {
			inputs = appendSemantics(inputs, param.Semantic, param.Type)
		}
	}
	return outputs, inputs
}

// appendSemantics lists those of a value and of its fields, in upper case.
func appendSemantics(list []string, semantic string, t *types.Type) []string {
	const most = 256
	t = t.Innermost()
	switch {
	case semantic != "":
		return append(list, strings.ToUpper(semantic))
	case t.Kind == types.StructKind && t.Weight() < most:
		for _, f := range t.Record.Fields {
			list = appendSemantics(list, f.Semantic, f.Type)
		}
	}
	return list
}

func (c *checker) checkEntry(f *tree.Function, stage shader.Stage) {
	threads := f.Entry.Threads
	hasThreads := threads != [3]int{}
	switch {
	case stage.HasThreadGroups() && !hasThreads:
		c.errorf(f.Pos, "%s shader needs [numthreads(x, y, z)]", stage.WithArticle())
	case !stage.HasThreadGroups() && hasThreads:
		c.errorf(f.Pos, "a %s shader cannot have [numthreads]", stage)
	case hasThreads && !isGroupSize(threads):
		c.errorf(f.Pos, "a group has from 1 to 1024 threads, and at most 64 along z")
	case stage != shader.Compute && threads[0]*threads[1]*threads[2] > 128:
		c.errorf(f.Pos, "the group of %s shader has at most 128 threads", stage.WithArticle())
	case f.Entry.EarlyDepth && !stage.WritesTargets():
		c.errorf(f.Pos, "a %s shader cannot have [earlydepthstencil]", stage)
	case f.Entry.Wave != shader.WaveSize{} && !stage.HasThreadGroups():
		c.errorf(f.Pos, "a %s shader cannot have [WaveSize]", stage)
	}
	f.Entry.Stage = stage
	c.findUniformParameters(f)
	c.checkShape(f)
	if stage.TracesRays() {
		c.checkRayParameters(f)
	}
}

func (c *checker) findUniformParameters(f *tree.Function) {
	for _, param := range f.Params {
		// DXC takes a uniform parameter with a semantic as an input like any other.
		isUniform := param.Placement != nil && appendSemantics(nil, param.Semantic, param.Type) == nil
		if isUniform || param.Type.Innermost().IsResource() {
			param.Placement, param.Storage = cmp.Or(param.Placement, new(tree.Placement)), tree.Uniform
			c.program.Uniforms = append(c.program.Uniforms, param)
		}
	}
}

func isGroupSize(threads [3]int) bool {
	x, y, z := threads[0], threads[1], threads[2]
	return min(x, y, z) >= 1 && max(x, y) <= 1024 && z <= 64 && x*y*z <= 1024
}
