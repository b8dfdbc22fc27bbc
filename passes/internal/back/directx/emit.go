package directx

import (
	"fmt"
	"strings"

	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/format/dxil/operand"
	"github.com/gpulower/gpulower/internal/ir"
)

// argument is what a call passes for one operand of its operation, or for the first ones of a run.
type argument struct {
	name   operand.Name
	values []*ir.Value
}

func arg(name operand.Name, values ...*ir.Value) argument { return argument{name, values} }

// emit calls an operation, whose overload t may be nil. The operands that it is not given are undefined.
func (l *lowerer) emit(code dxil.Code, t *ir.Type, given ...argument) *ir.Value {
	op := dxil.Lookup(code)
	f := l.declare(op, t)
	var buffer [dxil.MaxArgs]*ir.Value
	args := buffer[:op.NumArgs()]
	args[0] = l.m.I32(int(code))
	for _, a := range given {
		if len(a.values) > op.Count(a.name) {
			ir.Failf(l.call, "the DXIL operation %s takes %d values where this call has %d", op.Name, op.Count(a.name), len(a.values))
		}
		first := op.Index(a.name)
		for i, value := range a.values {
			args[first+i] = value
		}
	}
	for i := range args {
		if args[i] == nil {
			args[i] = l.m.Undef(f.ElemType.Fields[i])
		}
	}
	return l.callOperation(op, f, args)
}

// callOperation takes all arguments of f, from the code on.
func (l *lowerer) callOperation(op *dxil.Op, f *ir.Function, args []*ir.Value) *ir.Value {
	for i, value := range args {
		wanted := f.ElemType.Fields[i]
		if value.Type != wanted {
			ir.Failf(l.call, "the DXIL operation %s takes %s where this call has %s", op.Name, wanted, value.Type)
		}
	}
	call := l.b.Call(f, args...)
	// An operation has no fast-math flags: it is fast unless it is marked.
	isPrecise := l.call.Type.IsFloat() && l.call.Flags&ir.Fast == 0
	if isPrecise && call.Type.IsFloat() && op.IsArithmetic() {
		call.SetMetadata("dx.precise", l.m.MDTuple(l.m.MDInt(1)))
	}
	return call
}

type overload struct {
	t        *ir.Type
	function *ir.Function
}

// declare returns the function for an overload of an operation, both of which the current function must be able to use.
func (l *lowerer) declare(op *dxil.Op, t *ir.Type) *ir.Function {
	why := op.Missing(l.Model, l.stage)
	if why != "" {
		ir.Failf(l.call, "%s", why)
	}
	for _, known := range l.declared[op.Code] {
		if known.t == t {
			return known.function
		}
	}
	if t != nil && !op.HasOverload(t) {
		types := strings.Trim(fmt.Sprint(op.OverloadTypes()), "[]")
		ir.Failf(l.call, "the DXIL operation %s has no form for %s, only for %s", op.Name, t, types)
	}
	f := op.Declare(l.m, t)
	l.declared[op.Code] = append(l.declared[op.Code], overload{t, f})
	return f
}
