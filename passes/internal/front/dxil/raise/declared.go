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
	if !owned.Rules.InterfaceIsDeclared || len(shader.Entries(m)) != 1 {
		diag.Failf(diag.Pos{}, "raise-declared takes the IR of one entry point that was compiled from HLSL source")
	}
	r := &raiser{Context: c, m: m, shader: new(dxil.ReadTarget(m)), entry: &dxil.Entry{Entry: *owned.Entries[0]}, Builder: new(ir.Builder)}
	r.entry.CheckConvertible()
	f := r.entry.Function
	var inputs, outputs []*shader.Variable
	r.entry.Inputs, inputs = dxil.DeclaredSignature(&r.entry.Entry, false, r.shader.Model)
	r.entry.Outputs, outputs = dxil.DeclaredSignature(&r.entry.Entry, true, r.shader.Model)
	generic.Expand(m, preciseForms)
	calls := r.callsOf(f)
	r.surveyDeclared(calls)
	owned.RootSignature = rootsig.Part(m)
	m.Triple, m.DataLayout, m.NamedMetadata = vulkanTriple+r.entry.Stage.String(), vulkanLayout, nil
	r.takeInterface()
	owned.Rules.NamesAreTheSources = true
	isNarrow := func(v *ir.Value) bool { return r.widen(v.Type) != v.Type }
	if !r.shader.Native16 && slices.ContainsFunc(slices.Collect(f.Instructions()), isNarrow) {
		generic.Retype(f, r.widen)
	}
	r.declareStageVariables(nil)
	r.applyStatements(r.inputs, inputs)
	r.applyStatements(r.outputs, outputs)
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
	owned.Resources = slices.DeleteFunc(owned.Resources, func(record *shader.Resource) bool { return record.Role == shader.Heap })
	r.listCounters()
	r.bindCounters()
	r.removeLeftovers(f)
	f.Renumber()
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
	next := 0
	for i := 0; len(taken) > 0 && i < len(others); i++ {
		rows := shader.LocationCount(others[i].Global.ElemType)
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
		r.finish(r.loadInputRow())
	case intrinsic.StoreOutput:
		r.storeOutputRow()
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

// rowOf returns the element that a transfer names, and the address of its row. That of an array of scalars is its first scalar's.
func (r *raiser) rowOf(slots []slot, lanes int) (s slot, pointer func(lane int) *ir.Value) {
	element, row := r.call.Operand(1), r.call.Operand(2)
	if element.Op != ir.OpInt || element.Bits >= uint64(len(slots)) || row.Op != ir.OpInt {
		ir.Failf(r.call, "this names no row of the signature")
	}
	s = slots[element.Bits]
	if row.Bits >= uint64(s.Rows) || lanes != s.Columns {
		ir.Failf(r.call, "this names no row of %s", s.Element)
	}
	t := s.global.ElemType
	return s, func(lane int) *ir.Value {
		switch {
		case s.first >= 0:
			return r.GEP(t, &s.global.Value, r.m.I32(0), r.m.I32(s.first+int(row.Bits)*s.Columns+lane))
		case t.Kind == ir.ArrayKind:
			return r.GEP(t, &s.global.Value, r.m.I32(0), row)
		}
		return &s.global.Value
	}
}

func (r *raiser) loadInputRow() *ir.Value {
	t := r.call.Type
	s, pointer := r.rowOf(r.inputs, t.Lanes())
	word := shader.WordFor(s.Scalar)
	var row *ir.Value
	switch {
	case s.Semantic.Kind == dxil.IsFrontFace:
		return r.Cast(ir.OpSExt, r.Load(ir.I1, pointer(0), 0), t)
	case s.first >= 0:
		lanes := make([]*ir.Value, t.Lanes())
		for i := range lanes {
			lanes[i] = r.Load(word, pointer(i), 0)
		}
		row = r.compose(lanes...)
	default:
		row = r.Load(r.m.WithScalar(t, word), pointer(0), 0)
	}
	r.FastMath = ir.Fast
	if s.Semantic.Kind == dxil.Position {
		row = r.InsertMember(row, r.asInDirect3D(s, r.Extract(row, 3), true), 3)
	} else {
		row = r.asInDirect3D(s, row, false)
	}
	return r.convert(row, t, false)
}

func (r *raiser) storeOutputRow() {
	value := r.call.Operand(r.call.NumArgs() - 1)
	s, pointer := r.rowOf(r.outputs, value.Type.Lanes())
	value = r.convert(value, r.m.WithScalar(value.Type, shader.WordFor(s.Scalar)), s.Component.IsSigned())
	if s.first < 0 {
		r.Store(value, pointer(0), 0)
	}
	for i := 0; s.first >= 0 && i < s.Columns; i++ {
		r.Store(r.lane(value, i), pointer(i), 0)
	}
	r.call.Erase()
}
