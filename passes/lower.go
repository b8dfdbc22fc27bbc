package passes

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/gpulower/gpulower/internal/analysis/cfg"
	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/format/container"
	"github.com/gpulower/gpulower/internal/format/irtext"
	"github.com/gpulower/gpulower/internal/hlsl"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/internal/verify"
	"github.com/gpulower/gpulower/passes/internal/back/directx"
	"github.com/gpulower/gpulower/passes/internal/front/clang"
	"github.com/gpulower/gpulower/passes/internal/front/dxil"
	"github.com/gpulower/gpulower/passes/internal/reflection"
)

// Lower reads LLVM text, LLVM bitcode or a DXIL container, verifies it, runs
// passes on it and writes it. A failure is an *Error, or the error of ctx.
func Lower(ctx context.Context, input []byte, options Options) (*Result, error) {
	l := lowering{call: newCall(ctx, options.Filename, options.Limits), options: options}
	if err := l.guard(func() { l.run(input) }); err != nil {
		return nil, err
	}
	return &l.result, nil
}

// lowering is one call of Lower.
type lowering struct {
	*call
	options Options
	result  Result
	// traced is the IR of the last step that changed it.
	traced  string
	started time.Time
	// isUnverified says that a pass has run since the verifier last did.
	isUnverified bool
	// stage is the one that the caller of Link has named, or "".
	stage string

	// steps and target are the plan that load makes for finish.
	steps  []step
	target *pass.Target
}

func (l *lowering) run(input []byte) {
	if l.options.Emit != "hlsl" && l.options.Emit != "entries" {
		l.load(input)
		l.finish()
		return
	}
	l.checkOptions()
	l.startCompiling(input, l.options.HLSL)
	l.result.Entries, l.result.Resources = []Entry{}, []Resource{}
	if l.options.Emit == "hlsl" {
		l.result.HLSL = l.compilation.Preprocess()
	} else {
		for _, entry := range l.compilation.Entries() {
			listed := Entry{Name: entry.Name, Stage: entry.Stage.String(), Inputs: []Variable{}, Outputs: []Variable{}}
			l.result.Entries = append(l.result.Entries, listed)
		}
	}
	l.result.Includes, l.result.Diagnostics = l.includes(), l.diagnostics()
}

// checkOptions returns the passes that they name.
func (l *lowering) checkOptions() []step {
	named := parseSteps(l.options.Passes)
	checkOrder(named)
	l.options.checkKeys()
	return named
}

// load reads the input, and plans what is to be done with it.
func (l *lowering) load(input []byte) {
	format, named := binaryFormat(l.options.Emit), l.checkOptions()
	l.startTiming()
	if len(named) == 0 {
		refuseEmptyFile(input)
	}
	l.readAny(l.codeOf(input), format)
	l.steps, l.target = l.plan(named, format)
	l.Accept(l.options.Accept)
	if container.Is(input) {
		if format == "dxil" && l.options.Disassembly == "" {
			diag.Failf(diag.Pos{}, "the file is a container of DXIL already; it can be disassembled, or converted to SPIR-V or WGSL")
		}
		dxil.AddFromContainer(&l.Context, input)
		l.printsState = l.printsState || len(named) == 0
	}
	l.takeRootSignature()
	l.takeLocalRootSignatures()
	if l.target != nil && (l.target.Format == "wgsl" || l.target.Format == "dxil" && isDeclared(l.Module)) {
		refuseFurtherStages(l.Module, strings.ToUpper(l.target.Format))
	}
}

// refuseFurtherStages is for a format that has only the common stages, and no rays.
func refuseFurtherStages(m *ir.Module, format string) {
	const instead = "%s can be written for %s shaders without ray queries, and SPIR-V for all stages"
	owned := shader.Of(m)
	for _, entry := range owned.Entries {
		if !shader.Common.Has(entry.Stage) {
			ir.Failf(&entry.Function.Value, "%s is %s shader; "+instead, entry.Name(), entry.Stage.WithArticle(), format,
				shader.Common.Join("and"))
		}
	}
	for _, f := range m.Functions() {
		if strings.HasPrefix(f.Name, "dx.op.allocateRayQuery") && f.Calls() != nil {
			ir.Failf(f.Calls()[0], "this is a ray query; "+instead, format, shader.Common.Join("and"))
		}
	}
	if len(owned.Entries) > 1 && (isDeclared(m) || m.Triple == shader.FinishedTriple) {
		diag.Failf(diag.Pos{}, "this is a library of several shaders; %s is written for one, with a profile such as cs_6_6", format)
	}
}

// codeOf returns the input, or the text that takes the place of its code.
func (l *lowering) codeOf(input []byte) []byte {
	if l.options.Disassembly == "" {
		return input
	}
	if !container.Is(input) {
		diag.Raisef(diag.BadUsage, "the option disassembly goes with a container of DXIL, which this input is not")
	}
	l.meter.CheckInput(len(input))
	return []byte(l.options.Disassembly)
}

// finish runs the passes, and writes the result.
func (l *lowering) finish() {
	m, steps, target := l.Module, l.steps, l.target
	l.Signature, l.Bindings, l.PushConstants = l.options.Signature, l.options.Bindings, l.options.PushConstants
	l.StorageFormats, l.NextStage, l.DualSource = l.options.StorageFormats, l.options.NextStage, l.options.DualSource
	l.WGSL, l.VulkanVersion = l.options.WGSL, l.options.VulkanVersion
	l.SampleCount, l.SamplePositions, l.StreamOutput = l.options.SampleCount, l.options.SamplePositions, l.options.StreamOutput
	l.IsOnlyBinary = binaryFormat(l.options.Emit) != "" && !l.options.Trace
	if target != nil {
		refuseNewerModel(m)
		// Intel's compiler takes the text of its pipeline back, and has no use for the state.
		l.printsState = l.printsState || target.Format != "" || l.options.Trace
	} else if !slices.ContainsFunc(steps, func(s step) bool { return s.AtInput }) {
		clang.Warn(&l.Context)
	}
	// A disassembly would otherwise lack the root signature, which is no part of the module.
	if target == nil && len(steps) == 0 && shader.Of(m).RootSignature != "" {
		directx.PrintRootSignatures(&l.Context)
	}
	l.trace("input")
	l.runSteps(steps, target != nil)
	l.write(target, binaryFormat(l.options.Emit))
}

func (l *lowering) readAny(input []byte, format string) {
	if !isHLSL(input, l.filename, &l.options.HLSL) {
		l.read(input)
		return
	}
	l.isUnverified = true
	l.startCompiling(input, l.options.HLSL)
	if l.IsLinked {
		l.compilation.SetStage(l.stage)
	}
	switch {
	case format == "dxil" || format == "" && !l.options.HLSL.Vulkan:
		l.compile(hlsl.IgnoreVulkan)
	case l.options.Bindings.FromRootSignature:
		l.compile(hlsl.AllButPushConstants)
	default:
		l.compile(hlsl.AllVulkan)
	}
}

func (l *lowering) runSteps(steps []step, inPipeline bool) {
	if l.options.VerifyEach {
		l.verifyOwnWork()
	}
	first := countAtInput(steps)
	for _, s := range steps[:first] {
		l.runStep(s, inPipeline)
	}
	steps = steps[first:]
	l.Running = nil
	recheck := l.startCheck(l.options.Check)
	for _, s := range steps {
		l.runStep(s, inPipeline)
		if recheck == nil {
			continue
		}
		l.verifyOwnWork()
		if l.Unrunnable == "" {
			recheck()
		}
		if l.Unrunnable != "" {
			l.Notef(nil, "the job is not checked from here on, since %s", l.Unrunnable)
			recheck = nil
		}
	}
	l.Running = nil
	l.verifyOwnWork()
}

func (l *lowering) runStep(s step, inPipeline bool) {
	m := l.Module
	l.meter.Poll()
	l.Running, l.Settings = s.Pass, s.settings
	l.startTiming()
	// Reading has verified the module.
	if s.Name != "verify" || l.isUnverified {
		if m.BlockAddresses && !s.KeepsBlocks {
			cfg.DropMerges(m)
		}
		s.Run(&l.Context)
		l.isUnverified, m.Untouched = s.Name != "verify", false
	}
	l.noteProgress(s, inPipeline)
	l.trace(s.Name)
	if l.options.VerifyEach {
		l.verifyOwnWork()
	}
}

// noteProgress forgets the pipeline of a module that some other pass has changed, since the later passes rely on the earlier ones.
func (l *lowering) noteProgress(s step, inPipeline bool) {
	l.printsState = l.printsState || s.NeedsInterface
	if l.progress == nil || l.progress.advance(s.Pass) {
		return
	}
	if !inPipeline && s.Name != "verify" {
		l.progress = nil
	}
}

// verifyOwnWork keeps a faulty pass from writing invalid output in silence.
func (l *lowering) verifyOwnWork() {
	if !l.isUnverified {
		return
	}
	l.isUnverified = false
	err := diag.Catch(func() { verify.Module(l.Module) })
	if err == nil {
		return
	}
	if err.Class == diag.BadInput {
		err.Class, err.Message = diag.Internal, "internal error: lowering made invalid IR: "+err.Message
	}
	panic(err)
}

func (l *lowering) startTiming() {
	if l.options.Trace {
		l.started = time.Now()
	}
}

func (l *lowering) trace(name string) {
	if !l.options.Trace {
		return
	}
	traced := Step{Pass: name, Milliseconds: time.Since(l.started).Seconds() * 1000}
	// The progress changes with every pass, so the comparison leaves it out.
	text := l.textWith(nil, nil)
	if text != l.traced {
		traced.Changed, l.traced = true, text
		traced.IR, traced.SourceMap = l.mappedText()
	}
	l.result.Trace = append(l.result.Trace, traced)
}

// text prints the module. positions, unless it is nil, gets that of each line.
func (l *lowering) text(positions *[]diag.Pos) string {
	if l.progress != nil {
		l.progress.Features, l.progress.Arguments, l.progress.Options = l.Features, l.Arguments, l.options.forPasses()
	}
	return l.textWith(l.progress, positions)
}

func (l *lowering) textWith(done *progress, positions *[]diag.Pos) string {
	text := func() string { return irtext.PrintWithPositions(l.Module, l.Preamble, len(l.source), positions) }
	if !l.printsState {
		return text()
	}
	return withState(l.Module, done, text)
}

func (l *lowering) write(target *pass.Target, format string) {
	if l.options.SourceMap && (format == "spirv" || format == "wgsl") {
		l.giveWriterSources()
	}
	switch format {
	case "":
		l.result.IR = l.text(nil)
		if l.options.Emit == "json" && target != nil && target.Features != nil {
			target.Features(&l.Context)
		}
	case "wgsl":
		l.result.WGSL = string(target.Write(&l.Context))
		l.result.SourceMap = l.SourceMap
	default:
		l.result.Binary = target.Write(&l.Context)
	}
	if target != nil {
		l.result.Pipeline = target.Name
	}
	l.reflect(format)
	l.result.Includes, l.result.Limits = l.includes(), l.Limits
	l.result.Arguments, l.result.Features, l.result.Diagnostics = l.Arguments, l.Features, l.diagnostics()
}

func (l *lowering) reflect(format string) {
	m := l.Module
	shader.Of(m).DropErased()
	l.result.Entries, l.result.SpecConstants = reflection.Entries(m), reflection.SpecConstants(m)
	l.result.Resources, l.result.RootSignature = reflection.Resources(m, format == "wgsl"), reflection.RootSignature(m)
	l.result.RayTracing = shader.Of(m).RayTracing
	if format == "spirv" || format == "wgsl" {
		reflection.AddBindings(l.result.Entries, l.result.Resources)
	}
}
