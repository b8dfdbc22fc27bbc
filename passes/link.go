package passes

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/rootsig"
)

// Shader is an input of Link.
type Shader struct {
	// Stage is one of those of Linked, in lower case. Without it the input tells, and HLSL source without an Entry stands for
	// all stages of a draw that it has, or else for its compute shader.
	Stage string `json:"stage,omitempty" js:"stage"`
	// Input is anything that Lower reads.
	Input []byte `json:"input" js:"-"`
	// Filename, Entry and Signature take the place of those in the options. Defines are added to theirs.
	Filename  string            `json:"filename,omitempty" js:"filename"`
	Entry     string            `json:"entry,omitempty" js:"entry"`
	Defines   map[string]string `json:"defines,omitempty" js:"defines"`
	Signature *Signature        `json:"signature,omitempty" js:"signature"`
}

// Linked is what Link gives: a result for each stage, and what the pipeline needs as a whole.
type Linked struct {
	Vertex        *Result `json:"vertex,omitempty" js:"vertex"`
	Hull          *Result `json:"hull,omitempty" js:"hull"`
	Domain        *Result `json:"domain,omitempty" js:"domain"`
	Geometry      *Result `json:"geometry,omitempty" js:"geometry"`
	Amplification *Result `json:"amplification,omitempty" js:"amplification"`
	Mesh          *Result `json:"mesh,omitempty" js:"mesh"`
	Pixel         *Result `json:"pixel,omitempty" js:"pixel"`
	Compute       *Result `json:"compute,omitempty" js:"compute"`
	// Resources has each resource once, with its Stages.
	Resources     []Resource     `json:"resources" js:"resources"`
	RootSignature *RootSignature `json:"rootSignature,omitempty" js:"rootSignature"`
	Features      []string       `json:"features,omitempty" js:"features"`
	Limits        map[string]int `json:"limits,omitempty" js:"limits"`
	Includes      []string       `json:"includes,omitempty" js:"includes"`
	Diagnostics   []Diagnostic   `json:"diagnostics" js:"diagnostics"`
}

// Stages returns the results that there are, in the order of the pipeline.
func (l *Linked) Stages() (results []*Result) {
	fields := l.fields()
	for _, stage := range shader.PipelineOrder {
		if fields[stage] != nil && *fields[stage] != nil {
			results = append(results, *fields[stage])
		}
	}
	return results
}

// fields has nil for a stage that is never linked.
func (l *Linked) fields() [shader.NumStages]**Result {
	return [shader.NumStages]**Result{
		shader.Vertex: &l.Vertex, shader.Hull: &l.Hull, shader.Domain: &l.Domain, shader.Geometry: &l.Geometry,
		shader.Amplification: &l.Amplification, shader.Mesh: &l.Mesh, shader.Pixel: &l.Pixel, shader.Compute: &l.Compute,
	}
}

// Link lowers the stages of one pipeline to SPIR-V or WGSL, so that they agree on their variables and bindings.
//
//	linked, err := passes.Link(ctx, []passes.Shader{{Input: source}}, passes.Options{Emit: "wgsl", Filename: "lit.hlsl"})
//
// The options hold for every stage; of HLSL.Profile only the shader model counts. A failure is an *Error, or the error of ctx.
func Link(ctx context.Context, shaders []Shader, options Options) (*Linked, error) {
	k := linker{ctx: ctx, options: options}
	linked, err := k.link(shaders)
	if failure, ok := err.(*Error); ok { //nolint:errorlint // Nothing wraps it.
		failure.Includes = unique(slices.Concat(k.includes, failure.Includes))
	}
	return linked, err
}

// linker is one call of Link.
type linker struct {
	ctx      context.Context
	options  Options
	includes []string
}

func failure(class diag.Class, format string, args ...any) error {
	return &Error{Diagnostics: []Diagnostic{{Severity: "error", Code: errorCodes[class], Message: fmt.Sprintf(format, args...)}}}
}

func (k *linker) link(given []Shader) (*Linked, error) {
	switch {
	case k.options.Emit != "spirv" && k.options.Emit != "wgsl":
		return nil, failure(diag.BadUsage, "link needs emit to be spirv or wgsl; stages of DXIL are lowered apart, and Direct3D links them")
	case k.options.NextStage != nil || k.options.HLSL.Entry != "":
		return nil, failure(diag.BadUsage, "link takes neither nextStage nor hlsl.entry; give each stage its own entry")
	case k.options.Disassembly != "":
		return nil, failure(diag.BadUsage, "link takes no disassembly; lower that stage to IR first")
	case len(given) == 0 || len(given) > int(shader.NumStages):
		return nil, failure(diag.BadUsage, "link takes the stages of one pipeline, and got %d shaders", len(given))
	}
	var shaders []Shader
	for _, s := range given {
		found, err := k.stagesIn(s)
		if err != nil {
			return nil, err
		}
		shaders = append(shaders, found...)
	}
	linked, err := k.lowerAll(shaders)
	if err == nil && k.agreeOnDepths(linked) {
		linked, err = k.lowerAll(shaders)
	}
	if err != nil {
		return nil, err
	}
	linked.Includes = unique(k.includes)
	return linked, linked.merge()
}

// start makes the call for one shader.
func (k *linker) start(s Shader) *lowering {
	o := k.options
	o.Filename, o.Signature, o.HLSL.Entry = cmp.Or(s.Filename, o.Filename), cmp.Or(s.Signature, o.Signature), s.Entry
	o.HLSL.Defines = map[string]string{}
	maps.Copy(o.HLSL.Defines, k.options.HLSL.Defines)
	maps.Copy(o.HLSL.Defines, s.Defines)
	if isCompiled(s.Input) {
		o.HLSL = HLSLOptions{}
	}
	l := &lowering{call: newCall(k.ctx, o.Filename, o.Limits), options: o, stage: s.Stage}
	l.IsLinked = true
	return l
}

// stagesIn finds the shaders of a source that names neither a stage nor an entry point.
func (k *linker) stagesIn(s Shader) ([]Shader, error) {
	l := k.start(s)
	if s.Stage != "" || s.Entry != "" || !isHLSL(s.Input, l.filename, &l.options.HLSL) {
		return []Shader{s}, nil
	}
	var found []Shader
	err := l.guard(func() {
		l.startCompiling(s.Input, l.options.HLSL)
		var stages shader.Stages
		for _, entry := range l.compilation.Entries() {
			stages |= 1 << entry.Stage
		}
		if stages.Has(shader.Hull) || stages.Has(shader.Geometry) {
			// Before these, a vertex shader need not have the semantics that would give it away.
			stages |= 1 << shader.Vertex
		}
		if rays := stages.Where(shader.Stage.TracesRays); rays != stages {
			stages &^= rays
		}
		if stages != 1<<shader.Compute {
			stages &^= 1 << shader.Compute
		}
		for stage := range shader.NumStages {
			if stages.Has(stage) {
				s.Stage = stage.String()
				found = append(found, s)
			}
		}
		if found == nil {
			diag.Failf(diag.Pos{}, "there is no entry point: no function has [numthreads], or the semantics of a vertex or pixel shader")
		}
	})
	k.includes = append(k.includes, l.includes()...)
	return found, err
}

// lowerAll reads all shaders before it lowers one, since any of them may hold the root signature.
func (k *linker) lowerAll(shaders []Shader) (*Linked, error) {
	var stages [shader.NumStages]*lowering
	var roots []string
	guesses := false
	for _, s := range shaders {
		l := k.start(s)
		defer l.release()
		err := l.attempt(func() {
			l.load(s.Input)
			stages[l.linkedStage(&stages)] = l
			roots = append(roots, rootsig.Part(l.Module))
		})
		if err != nil {
			return nil, err
		}
		k.includes = append(k.includes, l.includes()...)
		guesses = guesses || l.options.Signature != nil && l.options.Signature.Guess
	}
	roots = unique(slices.DeleteFunc(roots, func(part string) bool { return part == "" }))
	if len(roots) > 1 && k.options.Bindings.FromRootSignature {
		return nil, failure(diag.BadInput, "the stages have different root signatures; give the pipeline's as the option rootSignature")
	}
	if (stages[shader.Hull] == nil) != (stages[shader.Domain] == nil) {
		return nil, failure(diag.BadInput, "a pipeline has a hull and a domain shader, or neither")
	}
	linked, order := new(Linked), shader.PipelineOrder
	// A vertex shader is fitted to its pixel shader. In any other pipeline, each stage is fitted to the one before it.
	isPair := !slices.ContainsFunc(order[:], func(s shader.Stage) bool { return stages[s] != nil && !shader.Common.Has(s) })
	isPair = isPair && len(k.options.StreamOutput) == 0
	captured := cmp.Or(stages[shader.Geometry], stages[shader.Domain], stages[shader.Vertex])
	if isPair {
		slices.Reverse(order[:])
	}
	var other *Entry
	for _, stage := range order {
		l := stages[stage]
		if l == nil {
			continue
		}
		err := l.attempt(func() {
			if len(roots) == 1 && rootsig.Part(l.Module) == "" {
				rootsig.Replace(l.Module, roots[0])
			}
			if isPair {
				l.options.NextStage, l.SemanticsMustMatch = other, !guesses
			} else {
				l.PreviousStage = other
			}
			if captured != nil && l != captured {
				l.options.StreamOutput = nil
			}
			l.finish()
		})
		if err != nil {
			return nil, err
		}
		*linked.fields()[stage], other = &l.result, asOtherStage(&l.result, other, len(roots) == 1)
	}
	return linked, nil
}

// linkedStage returns the stage of a shader that has been read, and refuses one that does not go with the others.
func (l *lowering) linkedStage(others *[shader.NumStages]*lowering) shader.Stage {
	entries := shader.Entries(l.Module)
	if len(entries) != 1 {
		diag.Failf(diag.Pos{}, "a stage of a pipeline has one entry point, and this input has %d", len(entries))
	}
	stage := entries[0].Stage
	switch {
	case l.stage != "" && l.stage != stage.String():
		diag.Failf(diag.Pos{}, "this is a %s shader, but it was given as the %s shader", stage, l.stage)
	case new(Linked).fields()[stage] == nil:
		diag.Failf(diag.Pos{}, "this is a %s shader; a ray-tracing library is lowered whole, with no link", stage)
	}
	for other, taken := range others {
		if taken != nil && !goTogether(stage, shader.Stage(other)) {
			diag.Failf(diag.Pos{}, "this %s shader cannot be in one pipeline with the %s shader before it", stage, shader.Stage(other))
		}
	}
	return stage
}

func goTogether(a, b shader.Stage) bool {
	switch {
	case a == b || a == shader.Compute || b == shader.Compute:
		return false
	case a == shader.Pixel || b == shader.Pixel:
		return true
	}
	return a.HasThreadGroups() == b.HasThreadGroups()
}

// asOtherStage tells the stage that is lowered next all resources so far, where a result's own entry has them in short.
func asOtherStage(r *Result, earlier *Entry, sharesRootSignature bool) *Entry {
	next := r.Entries[0]
	next.Bindings = slices.Clone(r.Resources)
	if earlier != nil {
		next.Bindings = append(next.Bindings, earlier.Bindings...)
	}
	if !sharesRootSignature {
		for i := range next.Bindings {
			next.Bindings[i].RootParameter = nil
		}
	}
	return &next
}

// agreeOnDepths reports whether the vertex shader compares a texture that the pixel shader took for one of colours.
// The options then say so to both.
func (k *linker) agreeOnDepths(linked *Linked) (changed bool) {
	if linked.Vertex == nil || linked.Pixel == nil {
		return false
	}
	sampleTypes := map[string]string{}
	maps.Copy(sampleTypes, k.options.WGSL.SampleTypes)
	compared := map[string]*Resource{}
	for i, r := range linked.Vertex.Resources {
		if sampleTypeOf(&r) == "depth" {
			compared[optionKey(&r)] = &linked.Vertex.Resources[i]
		}
	}
	for _, r := range linked.Pixel.Resources {
		inVertex := compared[optionKey(&r)]
		if inVertex != nil && inVertex.IsSame(&r) && strings.HasSuffix(sampleTypeOf(&r), "float") {
			sampleTypes[optionKey(&r)], changed = "depth", true
		}
	}
	k.options.WGSL.SampleTypes = sampleTypes
	return changed
}

func sampleTypeOf(r *Resource) string {
	if r.Layout == nil || r.Layout.Texture == nil {
		return ""
	}
	return r.Layout.Texture.SampleType
}

// optionKey names a texture as an option does.
func optionKey(r *Resource) string {
	if r.Name != "" || r.From == nil || r.From.Register == nil {
		return r.Name
	}
	return fmt.Sprintf("t%d,space%d", *r.From.Register, *r.From.Space)
}

// unique keeps the first of each value.
func unique[T comparable](list []T) []T {
	seen := make(map[T]bool, len(list))
	return slices.DeleteFunc(list, func(x T) bool {
		isRepeated := seen[x]
		seen[x] = true
		return isRepeated
	})
}
