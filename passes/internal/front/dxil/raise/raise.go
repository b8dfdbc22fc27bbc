package raise

import (
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/cfg"
	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
	front "github.com/gpulower/gpulower/passes/internal/front/dxil"
	"github.com/gpulower/gpulower/passes/internal/generic"
)

const (
	vulkanTriple = "spirv1.6-unknown-vulkan1.3-"
	vulkanLayout = "e-ve-i64:64-n8:16:32:64-G10"
)

// raiser is one run of dxil-raise.
type raiser struct {
	*pass.Context
	m      *ir.Module
	shader *dxil.Shader
	// entry is the one that is being raised.
	entry *dxil.Entry
	stageVariables
	resourceTable
	handedOver
	// widened has what widen has made of each struct.
	widened map[*ir.Type]*ir.Type
	// numQueries counts the ray queries of all entries.
	numQueries int
	// operation is being raised, with its overload widened, and the Builder stands in front of it.
	operation
	*ir.Builder
}

// operation is a call of a dx.op function whose signature has been checked.
type operation struct {
	call *ir.Value
	op   *dxil.Op
	// overload is nil if the operation has none.
	overload *ir.Type
}

func raiseModule(c *pass.Context) {
	m := c.Module
	if m.Triple != shader.FinishedTriple {
		diag.Failf(diag.Pos{}, "dxil-raise takes finished DXIL, not IR with the triple %q", m.Triple)
	}
	r := &raiser{Context: c, m: m, shader: dxil.ReadShader(m), Builder: new(ir.Builder)}
	entries := r.findEntries()
	front.FillResources(m)
	wasFlat := r.flatten(entries)
	r.listResources()
	r.takeInterface(entries)
	c.Preamble = ""
	for _, r.entry = range entries {
		f := r.entry.Function
		r.raiseEntry(f)
		r.finishEntry(f, wasFlat)
	}
	r.listCounters()
	r.removeLeftovers()
	r.restoreNames(entries)
}

func (r *raiser) raiseEntry(f *ir.Function) {
	operations := r.operationsOf(f)
	r.retype(f)
	r.declareStageVariables(operations)
	r.surveyResources(operations)
	// Going backwards splits each block from its end, and leaves the handles for last.
	for _, o := range slices.Backward(operations) {
		r.operation = o
		*r.Builder = *ir.Before(o.call)
		if r.overload != nil {
			r.overload = r.widen(r.overload)
		}
		if o.call.Metadata("dx.precise") == nil {
			r.FastMath = ir.Fast
		}
		r.raiseCall()
	}
	for _, o := range operations {
		if o.op.MakesHandle() {
			o.call.Erase()
		}
	}
}

// finishEntry does what needs all calls of an entry to be raised.
func (r *raiser) finishEntry(f *ir.Function, wasFlat bool) {
	for v := range f.Instructions() {
		for _, used := range v.Operands() {
			if used.IsErased() {
				ir.Failf(v, "a handle must go straight from its binding to a resource operation")
			}
		}
	}
	r.dispatchAtEnd(f)
	if !wasFlat {
		cfg.RemoveUnreachable(f)

		// Payloads and the arguments of functions come with vectors of any length, and are copied through the stack.
		generic.ScalarizeOddVectors(f)
		generic.ReplaceAggregates(f)
	}
	r.numberRayQueries(f)
	// Half of the IDs were those of DXIL's calls, and would take room in the tables of every later pass.
	f.Renumber()
}

// takeInterface leaves the entries as DXIL describes them, and without the signatures, for which they get variables.
func (r *raiser) takeInterface(entries []*dxil.Entry) {
	m, owned := r.m, shader.Of(r.m)
	m.Triple, m.DataLayout, m.NamedMetadata = vulkanTriple+r.shader.Stage.String(), vulkanLayout, nil
	owned.Entries, owned.Variables = nil, nil
	owned.Rules = shader.Rules{IndicesAreClamped: true, OffsetsAreExact: true, TexelsAreDeclared: true, StagesLinkByRegister: true}
	for _, entry := range entries {
		entry.CheckConvertible()
		owned.Entries = append(owned.Entries, &entry.Entry)
		entry.Function.Attrs = &ir.Attributes{Fn: ir.AttrSet{{Key: shader.StageAttribute, Value: entry.Stage.String(), Quoted: true}}}
	}
}

// operationsOf checks the calls of f, and lists them so that each follows those that give its operands.
func (r *raiser) operationsOf(f *ir.Function) []operation {
	operations := make([]operation, 0, f.NumValues()/2)
	// checked has the last call of each function, by its ID. Most calls are of the same operation as that one.
	checked := make([]operation, r.m.NumConstants())
	for _, block := range cfg.RemoveUnreachable(f).Order {
		for v := range block.Instructions() {
			if v.Op != ir.OpCall || v.IntrinsicID() == intrinsic.PatchBarrier {
				continue
			}
			op := dxil.Called(v)
			if op == nil {
				refuseCall(v)
			}
			last := &checked[v.Callee().ID]
			if last.op != op {
				last.op, last.overload = op, r.checkCall(v, op)
			}
			operations = append(operations, operation{v, op, last.overload})
		}
	}
	return operations
}

func refuseCall(call *ir.Value) {
	if dxil.IsCall(call) && call.NumArgs() > 0 {
		ir.Failf(call, "the DXIL operation %d (%s) cannot be converted", call.Operand(0).Bits, call.Intrinsic())
	}
	if callee := call.CalledFunction(); callee != nil && callee.Intrinsic == "" {
		ir.Failf(call, "the shader calls %s, which has no body here; link the libraries first", shader.Unmangle(callee.Name))
	}
	ir.Failf(call, "DXIL may call only its own operations")
}

// checkCall returns the overload of a call whose type and stage fit its operation.
func (r *raiser) checkCall(call *ir.Value, op *dxil.Op) *ir.Type {
	overload, ok := op.Accepts(call.ElemType)
	if !ok {
		ir.Failf(call, "the DXIL operation %s cannot have the type %.120s", op.Name, call.ElemType)
	}
	// Only the stage matters to the targets, not the shader model.
	if op.Missing(dxil.NewestModel, r.entry.Stage) != "" {
		ir.Failf(call, "%s", op.Missing(r.shader.Model, r.entry.Stage))
	}
	return overload
}

func (r *raiser) removeLeftovers() {
	for _, f := range r.m.Functions() {
		if !shader.IsHLSLEntry(f) && !f.HasUses() {
			f.Erase()
		}
	}
	for _, g := range r.m.Globals() {
		if space := g.Type.AddrSpace; !g.HasUses() && space != shader.InputSpace && space != shader.OutputSpace {
			g.Erase()
		}
	}
}

// raiseCall leaves the calls that make handles in place: each access builds the handle that it needs.
func (r *raiser) raiseCall() {
	if r.op.MakesHandle() {
		return
	}
	raised := r.raiseResourceCall() || r.raiseStageCall() || r.raiseWaveCall() || r.raiseArithmetic() ||
		r.raisePrimitiveCall() || r.raiseRayCall() || r.raiseQueryCall()
	if raised {
		return
	}
	if len(r.op.From) == 0 {
		ir.Failf(r.call, "the DXIL operation %d (%s) cannot be converted", r.op.Code, r.op.Name)
	}
	r.raiseDirectly()
}

// raiseDirectly reads the table of operations backwards.
func (r *raiser) raiseDirectly() {
	var buffer [dxil.MaxArgs]*ir.Value
	operands := r.call.AppendOperands(buffer[:0])[1:r.op.NumArgs()]
	for _, source := range r.op.From {
		n := len(operands) - len(source.Constants)
		if !slices.EqualFunc(operands[n:], source.Constants, isInt) {
			continue
		}
		if r.overload != nil && !r.op.HasOverload(r.overload) {
			r.refuseOverload()
		}
		r.finish(r.intrinsic(source.Intrinsic, r.call.Type, operands[:n]...))
		return
	}
	ir.Failf(r.call, "the DXIL operation %s has no such mode", r.op.Name)
}

func isInt(v *ir.Value, n int) bool { return v.Op == ir.OpInt && v.Bits == uint64(n) }
