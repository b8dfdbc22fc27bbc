package raise

import (
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/analysis/cfg"
	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/generic"
	"github.com/gpulower/gpulower/passes/internal/rootsig"
)

// raiseDeclared is raise-declared. It does for DirectX IR whose interface is declared what dxil-raise does for finished DXIL,
// and keeps the vectors and names that such IR still has.
//
//	%v = call { <3 x float>, i1 } @llvm.dx.resource.load.rawbuffer(%h, i32 %i, i32 4)
//
//	%p = call ptr addrspace(11) @llvm.spv.resource.getpointer(%words, %i * stride / 4 + 1)
//	%v = load <3 x float>, ptr addrspace(11) %p
func raiseDeclared(c *pass.Context) {
	m, owned := c.Module, shader.Of(c.Module)
	if !owned.Rules.InterfaceIsDeclared || len(shader.Entries(m)) == 0 {
		diag.Failf(diag.Pos{}, "raise-declared takes IR that was compiled from HLSL source")
	}
	r := &raiser{Context: c, m: m, shader: new(dxil.ReadTarget(m)), Builder: new(ir.Builder)}
	r.byRecord = map[*shader.Resource]*resource{}
	entries := make([]*dxil.Entry, len(owned.Entries))
	stated := make([][dxil.NumParts][]*shader.Variable, len(entries))
	for i, declared := range owned.Entries {
		e := &dxil.Entry{Entry: *declared}
		for part, signature := range [...]*dxil.Signature{&e.Inputs, &e.Outputs, &e.Extras} {
			*signature, stated[i][part] = dxil.DeclaredSignature(declared, dxil.Part(part), r.shader.Model)
		}
		entries[i] = e
	}
	owned.RootSignature = rootsig.Part(m)
	wasFlat := r.flatten(entries)
	generic.Expand(m, preciseForms)
	r.takeInterface(entries)
	owned.Rules.NamesAreTheSources = true
	for _, g := range m.Globals() {
		if shader.IsHandedOver(g.Type.AddrSpace) {
			g.ElemType = r.handedOverType(&g.Value, g.ElemType, g.Type.AddrSpace)
		}
	}
	isNarrow := func(v *ir.Value) bool { return r.widen(v.Type) != v.Type }
	hasNarrow := func(e *dxil.Entry) bool {
		return slices.ContainsFunc(slices.Collect(e.Function.Instructions()), isNarrow)
	}
	mustWiden := !r.shader.Native16 && slices.ContainsFunc(entries, hasNarrow)
	for i, entry := range entries {
		r.entry = entry
		r.raiseDeclaredEntry(entry.Function, stated[i], mustWiden)
		r.finishEntry(entry.Function, wasFlat)
	}
	owned.Resources = slices.DeleteFunc(owned.Resources, func(record *shader.Resource) bool { return record.Role == shader.Heap })
	r.listCounters()
	r.bindCounters()
	r.removeLeftovers()
}

func (r *raiser) raiseDeclaredEntry(f *ir.Function, stated [dxil.NumParts][]*shader.Variable, mustWiden bool) {
	calls := r.callsOf(f)
	r.surveyDeclared(calls)
	if mustWiden {
		generic.Retype(f, r.widen)
	}
	r.declareStageVariables(calls)
	for part, slots := range r.slots {
		r.applyStatements(slots, stated[part])
	}
	for _, o := range slices.Backward(calls) {
		r.operation = o
		*r.Builder = *ir.Before(o.call)
		if o.op == nil {
			r.op = &dxil.Op{Name: o.call.Intrinsic()}
			r.raiseIntrinsic()
			continue
		}
		if r.overload != nil {
			r.overload = r.widen(r.overload)
		}
		r.FastMath = ir.Fast
		r.raiseCall()
	}
	for _, o := range calls {
		if !o.call.IsErased() && handle.IsByID(o.call) {
			o.call.Erase()
		}
	}
}

// callsOf lists the calls of f, each after those that give its operands, and refuses what the stage or the model lacks.
func (r *raiser) callsOf(f *ir.Function) (calls []operation) {
	checked := make([]bool, r.m.NumConstants())
	for _, block := range cfg.RemoveUnreachable(f).Order {
		for v := range block.Instructions() {
			if v.Op != ir.OpCall {
				continue
			}
			o, id := operation{call: v, op: dxil.Called(v)}, v.IntrinsicID()
			needed := o.op
			switch {
			case o.op != nil:
				o.overload = r.checkCall(v, o.op)
			case id == intrinsic.None:
				refuseCall(v)
			case !checked[v.Callee().ID]:
				checked[v.Callee().ID], needed = true, dxil.OpFor(id)
			}
			if needed != nil {
				r.checkAvailable(v, needed)
			}
			calls = append(calls, o)
		}
	}
	return calls
}

func (r *raiser) checkAvailable(call *ir.Value, op *dxil.Op) {
	stage := r.entry.Stage
	why := op.Missing(r.shader.Model, stage)
	if why != "" {
		ir.Failf(call, "%s", why)
	}
	if op.Code == dxil.Barrier && call.IntrinsicID() != intrinsic.DeviceBarrier && !stage.HasThreadGroups() {
		ir.Failf(call, "a barrier for the group is not available in a %s shader", stage)
	}
}

// preciseForms spell out the products and sums that a device would otherwise fuse.
var preciseForms = []generic.Expansion{
	{ID: intrinsic.MatrixProduct, Expand: ifPrecise(generic.Products[0].Expand)},
	{ID: intrinsic.FDot, Expand: ifPrecise(func(c generic.Call) *ir.Value {
		return c.Reduce(nil, c.Binary(ir.OpFMul, c.X, c.Y), c.Operator(ir.OpFAdd))
	})},
	{ID: intrinsic.FMulAdd, Expand: ifPrecise(func(c generic.Call) *ir.Value {
		return c.Binary(ir.OpFAdd, c.Binary(ir.OpFMul, c.X, c.Y), c.Z)
	})},
	{ID: intrinsic.Lerp, Expand: ifPrecise(generic.Lerp)},
	{ID: intrinsic.Cross, Expand: ifPrecise(generic.Cross)},
}

func ifPrecise(expand func(generic.Call) *ir.Value) func(generic.Call) *ir.Value {
	return func(c generic.Call) *ir.Value {
		if c.Value.Flags&ir.Fast != 0 {
			return nil
		}
		return expand(c)
	}
}

// applyStatements gives variables the locations and built-ins that [[vk::...]] states. Beside those, the others take free locations.
func (r *raiser) applyStatements(slots []slot, declared []*shader.Variable) {
	taken := map[int]*shader.Variable{}
	var others []*shader.Variable
	for i, s := range slots {
		if s.global == nil {
			continue
		}
		v, stated := shader.VariableOf(s.global), declared[i]
		v.BlendSource = stated.BlendSource
		switch {
		case stated.BuiltIn != shader.None:
			v.BuiltIn, v.Location, v.Component, v.Interpolation = stated.BuiltIn, shader.None, 0, shader.Interpolation{}
		case v.BuiltIn != shader.None:
		case stated.Location == shader.None && s.Semantic.Kind != dxil.Target:
			others = append(others, v)
		case stated.Location != shader.None:
			v.Location, v.Component = stated.Location, 0
			shader.Of(r.m).Rules.StagesLinkByRegister = false
			for row := range s.Rows {
				other := taken[v.Location+row]
				if other != nil && other.BlendSource == v.BlendSource {
					ir.Failf(&r.entry.Function.Value, "%s and %s both have the location %d", other.Semantic, v.Semantic, v.Location+row)
				}
				taken[v.Location+row] = v
			}
		}
	}
	for _, s := range slots {
		if s.passedOn != nil {
			others = append(others, shader.VariableOf(s.passedOn))
		}
	}
	next := 0
	for i := 0; len(taken) > 0 && i < len(others); i++ {
		rows := shader.LocationCount(others[i].Type())
		for row := 0; row < rows; row++ {
			if taken[next+row] != nil {
				next, row = next+row+1, -1
			}
		}
		others[i].Location, others[i].Component, next = next, 0, next+rows
	}
}

// raiseIntrinsic leaves a call alone if it means the same for Vulkan.
func (r *raiser) raiseIntrinsic() {
	call, id := r.call, r.call.IntrinsicID()
	x := func(i int) *ir.Value { return call.Operand(i) }
	switch id {
	case intrinsic.HandleFromID:
	case intrinsic.NonUniformIndex:
		// The handles that depend on it have been noted.
		r.finish(x(0))
	case intrinsic.LoadInput:
		r.FastMath = ir.Fast
		r.finish(r.load(r.rowTransfer(call.Type), call.Type))
	case intrinsic.StoreOutput:
		r.store(r.rowTransfer(x(5).Type), x(5))
	case intrinsic.DiscardIf:
		r.discardIf(x(0))
	case intrinsic.IMad, intrinsic.UMad:
		r.finish(r.Binary(ir.OpAdd, r.Binary(ir.OpMul, x(0), x(1)), x(2)))
	default:
		switch {
		case call.NumArgs() > 0 && handle.Is(x(0).Type):
			r.raiseAccess()
		case wasRetyped(call) || strings.HasPrefix(call.Intrinsic(), "llvm.dx.") && id.Name(false) != id.Name(true):
			r.finish(r.intrinsic(id, call.Type, call.Args()...))
		}
	}
}

func wasRetyped(call *ir.Value) bool {
	declared := call.Callee().ElemType
	isTypeOf := func(t *ir.Type, v *ir.Value) bool { return t == v.Type }
	return declared.Elem != call.Type || !slices.EqualFunc(declared.Fields, call.Args(), isTypeOf)
}
