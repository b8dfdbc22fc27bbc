// Package emit turns a checked shader into LLVM IR, and fills the module's interface.
//
// It runs through each entry point once, much as an interpreter would: calls are inlined, variables become SSA values,
// and what is constant is computed on the way. So a loop is unrolled by running it, and resources pass through
// parameters and structs with no trace. The IR is like clang's for DirectX, with handles that name resources by ID.
package emit

import (
	"fmt"

	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/hlsl/source"
	"github.com/gpulower/gpulower/internal/hlsl/tree"
	"github.com/gpulower/gpulower/internal/hlsl/types"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

// Config has the options that change what a shader computes.
type Config struct {
	Model    dxil.Model
	Native16 bool
	// Order is that of the matrices that state none.
	Order types.Order
	// IsStrict makes all arithmetic precise.
	IsStrict  bool
	Denormals shader.Denormals
	Log       *source.Log
}

type emitter struct {
	Config
	program *tree.Program
	m       *ir.Module
	// f is the function that is being built: that of entry, or its PatchConstants.
	entry *shader.Entry
	f     *ir.Function
	// b builds at the end of block, which is nil where no control flow leads.
	b     *ir.Builder
	block *ir.Block
	depth int
	// places has the variables that are in scope, by their IDs. A function has one set at a time, since none is recursive.
	places []place
	// firstTime has a flag for each static variable of a function whose initializer must wait for its declaration.
	firstTime map[*tree.Variable]place
	frame     *frame
	// precise has the values that must be computed as they are written.
	precise []*ir.Value
	// tables has the constant arrays that were put in memory, by their first element.
	tables     map[*value]place
	tableNames map[*value]string
	// waveCalls counts the calls so far that exchange values among lanes.
	waveCalls int
	flow
	analyses
	uniforms
	signatures
}

const (
	dataLayout = "e-m:e-ve-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64"
	// validator is the oldest that knows every model.
	validatorMinor = 8
)

// Module fills an empty module. It stops through the log if there are errors.
func Module(m *ir.Module, program *tree.Program, config Config) {
	e := &emitter{
		Config: config, program: program, m: m, b: new(ir.Builder), places: make([]place, program.NumVariables),
		firstTime: map[*tree.Variable]place{}, tables: map[*value]place{}, tableNames: map[*value]string{},
	}
	m.Triple, m.DataLayout = fmt.Sprintf("dxilv1.%d-pc-shadermodel%s-%s", e.Model, e.Model, program.Stage), dataLayout
	m.Splats = true
	m.SetNamed("dx.valver", m.MDTuple(m.MDInt(1), m.MDInt(validatorMinor)))
	if e.Native16 {
		m.SetNamed("llvm.module.flags", m.MDTuple(m.MDInt(1), m.MDString("dx.nativelowprec"), m.MDInt(1)))
	}
	shader.Of(m).Rules = shader.Rules{InterfaceIsDeclared: true, NamesAreTheSources: true, MatricesAreMended: true, TexelsAreDeclared: true}
	// The entries take their names before any variable can.
	for _, f := range program.Entries {
		e.declareEntry(f)
	}
	e.declareUniforms()
	for i, f := range program.Entries {
		e.entry, e.signatures = shader.Of(m).Entries[i], signatures{}
		e.buildFunction(e.entry.Function, f)
		if f.PatchConstants != nil {
			e.entry.PatchConstants = e.newFunction(f.PatchConstants)
			e.buildFunction(e.entry.PatchConstants, f.PatchConstants)
		}
	}
	e.Log.StopIfFailed()
	e.describeResources()
	e.keepPrecise()
}

func (e *emitter) buildFunction(built *ir.Function, f *tree.Function) {
	if e.f != nil {
		e.forgetFunction()
	}
	e.f, e.b.Pos = built, f.Pos.ForIR()
	e.enter(e.newBlock("entry"))
	// The first block is kept for handles and stack slots.
	body := e.newBlock("body")
	e.b.Br(body)
	e.enter(body)
	e.declareStatics(f)
	e.runEntry(f)
}

// forgetFunction keeps only the resources for the next function.
func (e *emitter) forgetFunction() {
	e.m.Meter.Search(len(e.places) + len(e.program.Uniforms))
	kept := make([]place, len(e.places))
	for _, v := range e.program.Uniforms {
		if v.ConstantID == nil {
			kept[v.ID] = e.places[v.ID]
		}
	}
	for _, r := range e.used {
		r.first = nil
	}
	e.places, e.flow, e.systemInputs = kept, flow{}, nil
	clear(e.firstTime)
}

func (e *emitter) newFunction(f *tree.Function) *ir.Function {
	built := e.m.NewFunction(f.Name, e.m.FunctionOf(ir.Void, nil, false))
	built.Pos = f.Pos.ForIR()
	return built
}

func (e *emitter) declareEntry(f *tree.Function) {
	entry := f.Entry
	entry.Function, entry.Denormals = e.newFunction(f), e.Denormals
	entry.QuadsInRows = entry.Stage.HasThreadGroups() && e.Model < 6
	if entry.Wave.Min != 0 && e.Model < 6 || entry.Wave.Max > entry.Wave.Min && e.Model < 8 {
		e.Log.Fatalf(f.Pos, "[WaveSize] needs shader model 6.6, and 6.8 for a range; this is %s", e.Model)
	}
	var attributes ir.AttrSet
	state := func(key, value string) {
		attributes = append(attributes, ir.Attr{Key: key, Value: value, Quoted: true})
	}
	state(shader.StageAttribute, entry.Stage.String())
	if entry.Stage.HasThreadGroups() {
		state("hlsl.numthreads", fmt.Sprintf("%d,%d,%d", entry.Threads[0], entry.Threads[1], entry.Threads[2]))
	}
	if entry.Denormals != shader.AnyDenormals {
		state("fp32-denorm-mode", entry.Denormals.Names()[entry.Denormals])
	}
	if entry.HelpersInWaves {
		state("waveops-include-helper-lanes", "")
	}
	entry.Function.Attrs = &ir.Attributes{Fn: attributes}
	owned := shader.Of(e.m)
	owned.Entries = append(owned.Entries, &entry)
}

// at makes pos the place of the instructions that follow. The compiler's own code has none, and keeps that of its call.
func (e *emitter) at(pos source.Pos) {
	if pos != 0 {
		e.b.Pos = pos.ForIR()
	}
}

func (e *emitter) pos() source.Pos { return source.FromIR(e.b.Pos) }

// failf stops at the current place.
func (e *emitter) failf(format string, args ...any) {
	m := e.Log.Errorf(e.pos(), format, args...)
	const mostCalls = 4
	for f := e.frame; f != nil && f.caller != nil && len(m.Notes) < mostCalls; f = f.caller {
		if f.function.Pos != 0 {
			m.Notef(f.site, "in '%s', which is called here", f.function.Name)
		}
	}
	panic(source.ErrLogged)
}

const levelsPerNesting = 3

// descend counts a step, and a level of nesting. Calls add theirs to those of their callers.
func (e *emitter) descend() {
	e.depth++
	e.m.Meter.Expand(1)
	e.m.Meter.CheckNesting(e.depth/levelsPerNesting, e.b.Pos)
}

func (e *emitter) ascend() { e.depth-- }
