package raise

import (
	"github.com/gpulower/gpulower/internal/format/dxil/operand"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// arg returns an operand of the current operation, or the first of a run.
func (r *raiser) arg(name operand.Name) *ir.Value { return r.op.Arg(r.call, name) }

// argAt returns one of a run of operands.
func (r *raiser) argAt(name operand.Name, i int) *ir.Value {
	return r.call.Operand(r.op.Index(name) + i)
}

// constant returns an operand that must be a number below end.
func (r *raiser) constant(name operand.Name, end int) int {
	v := r.arg(name)
	if v.Op != ir.OpInt || v.Bits >= uint64(end) {
		ir.Failf(r.call, "operand %d of %s must be a constant below %d", r.op.Index(name), r.op.Name, end)
	}
	return int(v.Bits)
}

// vector puts the first n of a run of operands together. One stays a scalar.
func (r *raiser) vector(name operand.Name, n int) *ir.Value {
	lanes := make([]*ir.Value, 0, 4)
	for i := range n {
		lanes = append(lanes, r.argAt(name, i))
	}
	return r.compose(lanes...)
}

// whole is vector for all operands of a name. Unlike arg, it gives zero for one that is undefined.
func (r *raiser) whole(name operand.Name) *ir.Value { return r.vector(name, r.op.Count(name)) }

func (r *raiser) refuseOverload() {
	ir.Failf(r.call, "the DXIL operation %s has no form for %s", r.op.Name, r.overload)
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
