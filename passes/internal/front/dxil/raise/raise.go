package raise

import (
	"slices"

	front "github.com/gpulower/gpulower/passes/internal/front/dxil"

	"github.com/gpulower/gpulower/internal/analysis/cfg"
	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/logical"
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
	entry  *dxil.Entry
	stageVariables
	resourceTable
	// call is being raised, and the Builder stands in front of it. overload is its type after widening, or nil.
	*ir.Builder
	call     *ir.Value
	op       *dxil.Op
	overload *ir.Type
}

// operation is a call of a dx.op function whose signature has been checked.
type operation struct {
	call     *ir.Value
	op       *dxil.Op
	overload *ir.Type
}

func raiseModule(c *pass.Context) {
	m := c.Module
	if m.Triple != shader.FinishedTriple {
		diag.Failf(diag.Pos{}, "dxil-raise takes finished DXIL, not IR with the triple %q", m.Triple)
	}
	r := &raiser{Context: c, m: m, shader: dxil.ReadShader(m)}
	r.findEntry()
	f := r.entry.Function
	operations := r.operationsOf(f)
	front.FillResources(m)
	m.Triple, m.DataLayout, m.NamedMetadata = vulkanTriple+r.entry.Stage.String(), vulkanLayout, nil
	c.Preamble = ""
	r.takeInterface()
	r.retype(f)
	r.declareStageVariables()
	r.surveyResources(operations)
	r.Builder = new(ir.Builder)
	// Going backwards splits each block from its end, and leaves the handles for last.
	for _, o := range slices.Backward(operations) {
		r.call, r.op, r.overload, *r.Builder = o.call, o.op, o.overload, *ir.Before(o.call)
		if r.overload != nil {
			r.overload = r.widen(r.overload)
		}
		if o.call.Metadata("dx.precise") == nil {
			r.FastMath = ir.Fast
		}
		r.raiseCall()
	}
	for _, o := range operations {
		if isHandle(o.op) {
			o.call.Erase()
		}
	}
	r.listCounters()
	r.removeLeftovers(f)
}

// takeInterface leaves the entry as DXIL describes it, and without the signatures, for which it gets variables.
func (r *raiser) takeInterface() {
	owned := shader.Of(r.m)
	owned.Entries, owned.Variables = []*shader.Entry{&r.entry.Entry}, nil
	owned.Rules = shader.Rules{IndicesAreClamped: true, OffsetsAreExact: true, TexelsAreDeclared: true, StagesLinkByRegister: true}
	r.entry.Function.Attrs = &ir.Attributes{Fn: ir.AttrSet{{Key: shader.StageAttribute, Value: r.entry.Stage.String(), Quoted: true}}}
}

func (r *raiser) findEntry() {
	refuse := func(what string) {
		diag.Failf(diag.Pos{}, "this is a %s; only %s shaders of models 6.0 to 6.8 can be converted", what, shader.Supported.Join("and"))
	}
	s := r.shader
	switch {
	case s.Stage == shader.Library:
		refuse("DXIL library")
	case !shader.Supported.Has(s.Stage):
		refuse(s.Stage.String() + " shader")
	case len(s.Entries) != 1 || s.Entries[0].Function.IsDeclaration():
		diag.Failf(diag.Pos{}, "!dx.entryPoints must name one function that has a body")
	}
	r.entry = s.Entries[0]
	r.entry.CheckConvertible()
	for _, f := range r.m.Definitions() {
		if f != r.entry.Function && f.HasUses() {
			ir.Failf(&f.Value, "the shader calls @%s, which was not inlined; compile it without [noinline]", f.Name)
		} else if f != r.entry.Function {
			f.Erase()
		}
	}
}

func (r *raiser) operationsOf(f *ir.Function) []operation {
	operations := make([]operation, 0, f.NumValues()/2)
	for _, block := range cfg.RemoveUnreachable(f).Order {
		for v := range block.Instructions() {
			if v.Op != ir.OpCall {
				continue
			}
			op := dxil.Called(v)
			if op == nil && dxil.IsCall(v) && v.NumArgs() > 0 {
				ir.Failf(v, "the DXIL operation %d (%s) cannot be converted", v.Operand(0).Bits, v.Intrinsic())
			} else if op == nil {
				ir.Failf(v, "DXIL may call only its own operations")
			}
			overload, ok := op.Accepts(v.ElemType)
			if !ok {
				ir.Failf(v, "the DXIL operation %s cannot have the type %.120s", op.Name, v.ElemType)
			}
			if why := op.Missing(dxil.NewestModel, r.entry.Stage); why != "" {
				ir.Failf(v, "%s", op.Missing(r.shader.Model, r.entry.Stage))
			}
			operations = append(operations, operation{v, op, overload})
		}
	}
	return operations
}

func (r *raiser) removeLeftovers(entry *ir.Function) {
	for v := range entry.Instructions() {
		for _, operand := range v.Operands() {
			if operand.IsErased() {
				ir.Failf(v, "a handle must go straight from its binding to a resource operation")
			}
		}
	}
	for _, f := range r.m.Functions() {
		if f != entry && !f.HasUses() {
			f.Erase()
		}
	}
	for _, g := range r.m.Globals() {
		if space := g.Type.AddrSpace; !g.HasUses() && space != shader.InputSpace && space != shader.OutputSpace {
			g.Erase()
		}
	}
}

// arg returns an operand of the current operation, counting from after its code.
func (r *raiser) arg(i int) *ir.Value { return r.call.Operand(i + 1) }

// constant returns an operand that must be a number below end.
func (r *raiser) constant(i, end int) int {
	if v := r.arg(i); v.Op != ir.OpInt || v.Bits >= uint64(end) {
		ir.Failf(r.call, "operand %d of %s must be a constant below %d", i+1, r.op.Name, end)
	}
	return int(r.arg(i).Bits)
}

// vector puts n operands together. One stays a scalar.
func (r *raiser) vector(first, n int) *ir.Value {
	lanes := make([]*ir.Value, n)
	for i := range lanes {
		lanes[i] = r.arg(first + i)
	}
	return r.compose(lanes...)
}

func (r *raiser) compose(lanes ...*ir.Value) *ir.Value {
	for i, lane := range lanes {
		if lane.IsUndefined() {
			lanes[i] = r.m.Zero(lane.Type)
		}
	}
	if len(lanes) == 1 {
		return lanes[0]
	}
	return r.Compose(r.m.VectorOf(lanes[0].Type, len(lanes)), lanes)
}

func (r *raiser) lanesOf(scalar *ir.Type, n int) *ir.Type {
	if n == 1 {
		return scalar
	}
	return r.m.VectorOf(scalar, n)
}

func (r *raiser) lane(v *ir.Value, i int) *ir.Value {
	if v.Type.IsVector() {
		return r.Extract(v, i)
	}
	return v
}

// intrinsic makes a call whose name is mangled with all its types, which keeps overloads apart.
func (r *raiser) intrinsic(id intrinsic.ID, result *ir.Type, args ...*ir.Value) *ir.Value {
	return logical.Call(r.Builder, id, result, args...)
}

// finish replaces the current call.
func (r *raiser) finish(result *ir.Value) {
	if result.Type != r.call.Type {
		ir.Failf(r.call, "the DXIL operation %s gives %s, not %s", r.op.Name, result.Type, r.call.Type)
	}
	r.call.ReplaceWith(result)
}

// usedFields has a bit for each field of the current call's result that is read.
func (r *raiser) usedFields() (used uint) {
	for use := range r.call.Uses() {
		if use.User.Op != ir.OpExtractValue || len(use.User.Indices()) != 1 || use.User.Indices()[0] >= 8 {
			ir.Failf(use.User, "the result of %s can only be taken apart", r.op.Name)
		}
		used |= 1 << use.User.Indices()[0]
	}
	return used
}

// finishFields replaces a call that gives a struct. field is asked once for each one in use, and may give nil.
func (r *raiser) finishFields(field func(i int) *ir.Value) {
	var built [8]*ir.Value
	used := r.usedFields()
	for i := range built {
		if used>>i&1 != 0 {
			built[i] = field(i)
		}
	}
	for use := range r.call.Uses() {
		value := built[use.User.Indices()[0]]
		if value == nil || value.Type != use.User.Type {
			ir.Failf(use.User, "the DXIL operation %s has no such result", r.op.Name)
		}
		use.User.ReplaceWith(value)
	}
	r.call.Erase()
}

// finishWith is finishFields for values that are at hand.
func (r *raiser) finishWith(fields ...*ir.Value) {
	r.finishFields(func(i int) *ir.Value {
		if i < len(fields) {
			return fields[i]
		}
		return nil
	})
}

// convert changes the width of a number.
func (r *raiser) convert(v *ir.Value, to *ir.Type, signed bool) *ir.Value {
	from := v.Type.Scalar()
	switch {
	case from.IsFloat() != to.Scalar().IsFloat():
		ir.Failf(r.call, "the DXIL operation %s moves %s where its resource or signature has %s", r.op.Name, v.Type, to)
	case from.IsInt():
		return r.Resize(v, to, signed)
	case from.Bits < to.Scalar().Bits:
		return r.Cast(ir.OpFPExt, v, to)
	}
	return r.Cast(ir.OpFPTrunc, v, to)
}

func (r *raiser) raiseCall() {
	switch code := r.op.Code; {
	case isHandle(r.op):
	case r.raiseResourceCall() || r.raiseStageCall() || r.raiseWaveCall() || r.raiseArithmetic():
	case len(r.op.From) > 0:
		r.raiseDirectly()
	default:
		ir.Failf(r.call, "the DXIL operation %d (%s) cannot be converted", code, r.op.Name)
	}
}

// raiseDirectly reads the table of operations backwards.
func (r *raiser) raiseDirectly() {
	for _, source := range r.op.From {
		n, matches := r.call.NumArgs()-1-len(source.Constants), true
		for i, wanted := range source.Constants {
			matches = matches && r.arg(n+i).Op == ir.OpInt && r.arg(n+i).Bits == uint64(wanted)
		}
		if !matches {
			continue
		}
		if r.overload != nil && !r.op.HasOverload(r.overload) {
			ir.Failf(r.call, "the DXIL operation %s has no form for %s", r.op.Name, r.overload)
		}
		r.finish(r.intrinsic(source.Intrinsic, r.call.Type, r.call.AppendOperands(make([]*ir.Value, 0, 12))[1:1+n]...))
		return
	}
	ir.Failf(r.call, "the DXIL operation %s has no such mode", r.op.Name)
}
