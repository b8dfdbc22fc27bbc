package emit

import (
	"slices"

	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/hlsl/tree"
	"github.com/gpulower/gpulower/internal/hlsl/types"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
)

// argument is a value that is passed, or the place of one. An output has both, unless it is only written.
type argument struct {
	value
	place place
	// isShared says that the parameter is the place itself.
	isShared bool
}

// inline runs a function in place of its call. As in DXC, the arguments are evaluated from the last to the first.
func (e *emitter) inline(x *tree.Expr) value {
	f := x.Function
	var object place
	if x.X != nil {
		object = e.objectOf(x.X)
	}
	args := make([]argument, len(x.Args))
	for i, arg := range slices.Backward(x.Args) {
		args[i] = e.argument(x, i, arg)
	}
	e.at(x.Pos)
	result, outputs := e.run(f, object, args)
	e.at(x.Pos)
	for i, param := range f.Params {
		if param.Out && !args[i].isShared {
			e.storeIn(args[i].place, x.Args[i], e.convert(outputs[i], param.Type, x.Args[i].Type))
		}
	}
	return result
}

// objectOf gives a method a copy of an object that is no variable, since the method may change it.
func (e *emitter) objectOf(x *tree.Expr) place {
	p := e.place(x)
	if _, isValue := p.(*known); !isValue {
		return p
	}
	copied := e.newLocal(x.Type, "")
	copied.store(e, p.load(e))
	return copied
}

func (e *emitter) argument(call *tree.Expr, i int, x *tree.Expr) argument {
	param := call.Function.Params[i]
	if !param.Out && !param.Type.HoldsArrays() {
		return argument{value: e.value(x)}
	}
	p := e.place(x)
	_, isInMemory := p.(*inMemory)
	_, isInBuffer := p.(*inBuffer)
	_, isTexel := p.(*texel)
	_, isHandedOver := p.(*inStruct)
	switch {
	case param.Type.Is(types.Stream), isHandedOver && param.Out && x.Op == tree.Name && types.Identical(x.Type, param.Type):
		// The function may end the shader, and what it has written to the payload must stay.
		return argument{place: p, isShared: true}
	case isOutput(p) && !param.In && !isWholeOutput(p):
		return argument{value: e.zero(param.Type), place: p}
	case e.canShare(call, i, p):
		return argument{place: p, isShared: true}
	case !param.Out:
		return argument{value: p.load(e)}
	case param.In, !isInMemory && !isInBuffer && !isTexel && types.Identical(x.Type, param.Type):
		// DXC passes a variable itself where it can, so one that the function leaves alone keeps its value.
		return argument{value: e.convert(p.load(e), x.Type, param.Type), place: p}
	}
	return argument{value: e.zero(param.Type), place: p}
}

// canShare reports whether an array need not be copied, since nothing can tell the difference.
func (e *emitter) canShare(call *tree.Expr, i int, p place) bool {
	param, arg := call.Function.Params[i], call.Args[i]
	v := arg.Root()
	switch {
	case param.IsReference || param.Type.Len == types.Unbounded || arg.Type.Len == types.Unbounded:
		return true
	case !param.Type.HoldsArrays() || !types.Identical(param.Type, arg.Type) || !param.Out && param.IsAssigned:
		return false
	case isReadOnly(p):
		return !param.Out
	case v == nil || v.Name == "this":
		return false
	case (v.Storage == tree.Groupshared || v.IsReference) && param.Out:
		// Other threads would see the writes too early.
		return false
	case v.Storage != tree.Local && e.effectsOfFunction(call.Function).statics.has(v):
		return false
	}
	for j, other := range call.Args {
		if j != i && (param.Out || call.IsOut(j)) && other.Root() == v {
			return false
		}
	}
	return call.X == nil || call.X.Root() != v
}

// run returns the result of a function, and the last values of its outputs.
func (e *emitter) run(f *tree.Function, object place, args []argument) (result value, outputs []value) {
	for active := e.frame; active != nil; active = active.caller {
		if active.function == f {
			e.failf("'%s' calls itself, and a shader cannot be recursive", f.Name)
		}
	}
	if f.Body == nil {
		e.failf("'%s' is declared, but never defined", f.Name)
	}
	called := &frame{function: f, caller: e.frame, site: e.pos()}
	firstSlot := len(e.slots)
	if f.This != nil {
		e.places[f.This.ID] = object
	}
	outputs = make([]value, len(args))
	for i, param := range f.Params {
		switch {
		case args[i].isShared:
			e.places[param.ID] = args[i].place
		case param.Out:
			e.places[param.ID] = e.newLocal(param.Type, nameOf(param))
			e.places[param.ID].store(e, args[i].value)
		default:
			e.bind(param, args[i].value)
		}
	}
	called.result = e.resultPlace(f)
	e.frame, called.returns = called, e.open()
	e.statements(f.Body.List)
	e.land(called.returns)
	if e.block == nil {
		// The function never returns, but its caller must be built on something.
		e.enter(e.newBlock("unreachable"))
	}
	e.frame = called.caller
	result = called.result.load(e)
	e.notePrecise(result, f.Result, f.IsPrecise)
	for i, param := range f.Params {
		if param.Out && !args[i].isShared {
			outputs[i] = e.places[param.ID].load(e)
		}
	}
	e.slots = e.slots[:firstSlot]
	return result, outputs
}

// resultPlace keeps even the arrays of a result in slots, so that constants stay constants.
func (e *emitter) resultPlace(f *tree.Function) place {
	var inSlots func(t *types.Type, name string) place
	inSlots = func(t *types.Type, _ string) place {
		e.m.Meter.Expand(t.Len)
		parts := make([]place, t.Len)
		for i := range parts {
			parts[i] = e.newPlace(t.Elem, "", inSlots)
		}
		return &group{t, parts}
	}
	return e.newPlace(f.Result, "", inSlots)
}

// call calls an intrinsic.
func (e *emitter) call(id intrinsic.ID, result *ir.Type, args ...*ir.Value) *ir.Value {
	v := e.b.CallOverloaded(id, result, args...)
	switch {
	case id.Has(intrinsic.Derivative):
		v.Attrs = derivativeAttributes
	case id.Has(intrinsic.Convergent) && result != ir.Void:
		e.waveCalls++
	case id.Has(intrinsic.Pure):
		return e.folded(v)
	}
	return v
}

// derivativeAttributes let a sample whose result is not used go away, and its texture with it.
var derivativeAttributes = ir.FunctionAttrs("convergent", "memory(read)")

// operation calls one of DXIL's operations, for what no intrinsic says. The overload may be nil.
func (e *emitter) operation(code dxil.Code, overload *ir.Type, args ...*ir.Value) *ir.Value {
	op := dxil.Lookup(code)
	if overload != nil && overload.Kind != ir.TargetKind && !op.HasOverload(overload) {
		e.failf("%s cannot take this type", op.Name)
	}
	if op.Traits&dxil.Wave != 0 {
		e.waveCalls++
	}
	return e.b.Call(op.Declare(e.m, overload), append([]*ir.Value{e.m.I32(int(code))}, args...)...)
}
