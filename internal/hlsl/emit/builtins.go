package emit

import (
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/format/dxil/operand"
	"github.com/gpulower/gpulower/internal/hlsl/builtin"
	"github.com/gpulower/gpulower/internal/hlsl/tree"
	"github.com/gpulower/gpulower/internal/hlsl/types"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

// builtInCall is a call whose arguments have been evaluated.
type builtInCall struct {
	*builtin.Match
	x *tree.Expr
	// object is the handle of a method's resource.
	object *ir.Value
	// inputs has nothing for an output, and outputs has nothing for an input.
	inputs  []value
	outputs []place
}

func (e *emitter) builtIn(x *tree.Expr) value {
	c := &builtInCall{Match: x.BuiltIn, x: x, inputs: make([]value, len(x.Args)), outputs: make([]place, len(x.Args))}
	if c.Form == builtin.Unwritable {
		e.at(x.Pos)
		e.failf("%s cannot be written: sampler feedback, raw gathers and printing are not supported", c.Name)
	}
	if x.X != nil {
		c.object = e.value(x.X).ir
	}
	for i, arg := range slices.Backward(x.Args) {
		if c.Params[i].IsOut || c.Code == dxil.DispatchMesh && arg.Type.Kind == types.StructKind {
			c.outputs[i] = e.place(arg)
		} else {
			c.inputs[i] = e.value(arg)
		}
	}
	e.at(x.Pos)
	if c.Form == builtin.Stage {
		return e.stageOperation(c)
	}
	if x.X != nil && c.Form != builtin.Intrinsic {
		return e.method(c)
	}
	return e.function(c)
}

// give stores a value of the parameter's type in an output.
func (e *emitter) give(c *builtInCall, i int, v value) {
	e.storeIn(c.outputs[i], c.x.Args[i], e.convert(v, c.Params[i].Type, c.x.Args[i].Type))
}

func (e *emitter) function(c *builtInCall) value {
	each := func(apply func(x *ir.Value) *ir.Value) value {
		return e.lanewise(c.inputs, func(v []*ir.Value) *ir.Value { return apply(v[0]) })
	}
	switch c.Form {
	case builtin.Intrinsic, builtin.Power:
		return e.lanewise(c.inputs, func(v []*ir.Value) *ir.Value { return e.intrinsic(c, v) })
	case builtin.Operation:
		return e.operations(c)
	case builtin.Partitioning:
		if e.entry.Stage != shader.Hull {
			e.failf("only a hull shader can process tessellation factors")
		}
		return of(e.m.I32(int(e.entry.Shape.Partitioning)))
	case builtin.Reinterpret:
		return each(func(x *ir.Value) *ir.Value { return e.cast(ir.OpBitCast, x, c.Result.Scalar.IR()) })
	case builtin.FloatClass:
		return each(func(x *ir.Value) *ir.Value {
			return e.call(intrinsic.IsFPClass, e.m.WithScalar(x.Type, ir.I1), x, e.m.I32(c.Mode))
		})
	case builtin.Reduce:
		return of(e.reduce(c.IDs[0], c.inputs[0]))
	case builtin.Bitwise:
		return e.lanewise(c.inputs, func(v []*ir.Value) *ir.Value { return e.binary(ir.Op(c.Mode), v[0], v[1]) })
	case builtin.Choose:
		return e.selectLanes(c.inputs)
	case builtin.Multiply:
		return e.multiply(c)
	case builtin.Transpose:
		if c.inputs[0].ir != nil {
			return value{parts: c.inputs, byColumns: true}
		}
		return value{parts: c.inputs[0].parts, byColumns: !c.inputs[0].byColumns}
	case builtin.Discard:
		if !c.inputs[0].ir.IsZero() {
			e.call(intrinsic.DiscardIf, ir.Void, c.inputs[0].ir)
		}
	case builtin.Atomic:
		e.atomic(c, c.outputs[0])
	case builtin.Barrier:
		e.barrier(c)
	case builtin.Evaluate:
		return each(func(x *ir.Value) *ir.Value { return e.evaluateAttribute(c, x) })
	}
	return value{}
}

// intrinsic computes a function on one vector of each argument.
func (e *emitter) intrinsic(c *builtInCall, args []*ir.Value) *ir.Value {
	id, result := types.Choose(c.T.Scalar, c.IDs[0], c.IDs[1], c.IDs[2]), ir.Void
	switch {
	case c.Result.Kind == types.MatrixKind:
		result = e.m.WithScalar(args[0].Type, c.Result.Scalar.IR())
	case c.Result.Kind != types.VoidKind:
		result = e.typeOf(c.Result)
	}
	switch id {
	case intrinsic.Identity:
		return args[0]
	case intrinsic.Abs:
		return e.call(id, result, args[0], e.m.Bool(false))
	case intrinsic.NonUniformIndex:
		return e.nonUniform(args[0], c.T.Scalar)
	case intrinsic.SamplePosition:
		return e.call(id, result, c.object, args[0])
	case intrinsic.Pow:
		// DXC squares by multiplying, so a negative base works.
		if e.isAll(args[1], 2) {
			return e.binary(ir.OpFMul, args[0], args[0])
		}
		if e.isAll(args[1], 0) {
			return e.m.Float(result, 1)
		}
	case intrinsic.FDot, intrinsic.SDot, intrinsic.UDot:
		return e.dot(c.T.Scalar, args[0], args[1])
	case intrinsic.Length:
		if !args[0].Type.IsVector() {
			return e.call(intrinsic.FAbs, result, args[0])
		}
	}
	return e.call(id, result, args...)
}

func (e *emitter) nonUniform(x *ir.Value, s types.Scalar) *ir.Value {
	if x.IsLiteral() || s.IsFloat() && x.Type.IsVector() {
		return x
	}
	lanes := e.lanes(e.convertLanes(x, s, types.Uint))
	for i, lane := range lanes {
		lanes[i] = e.call(intrinsic.NonUniformIndex, ir.I32, lane)
	}
	return e.convertLanes(e.vector(lanes), types.Uint, s)
}

// reduce is any or all of some booleans.
func (e *emitter) reduce(id intrinsic.ID, v value) *ir.Value {
	op, result := ir.OpOr, e.m.Bool(false)
	if id == intrinsic.All {
		op, result = ir.OpAnd, e.m.Bool(true)
	}
	e.lanewise([]value{v}, func(x []*ir.Value) *ir.Value {
		vectors := x[:1]
		if x[0].IsLiteral() {
			vectors = e.lanes(x[0])
		}
		for _, vector := range vectors {
			if vector.Type.IsVector() {
				vector = e.call(id, ir.I1, vector)
			}
			result = e.binary(op, result, vector)
		}
		return result
	})
	return result
}

// operations calls one of DXIL's for each scalar of the shape that the arguments decide. Any other argument is passed whole.
func (e *emitter) operations(c *builtInCall) value {
	op, count := dxil.Lookup(c.Code), c.T.Count()
	var results []*ir.Value
	for i := range count {
		var given []*ir.Value
		for j, param := range c.Params {
			switch {
			case param.IsOut:
			case param.Word == "T" || strings.HasSuffix(param.Word, "#"):
				given = append(given, e.scalarOf(c.inputs[j], param.Type, i))
			default:
				given = append(given, e.lanes(c.inputs[j].ir)...)
			}
		}
		results = append(results, e.oneOperation(c, op, given))
	}
	gather := func(t *types.Type, scalar func(i int) *ir.Value) value {
		items := make([]item, t.Count())
		for i := range items {
			items[i] = item{of(scalar(i)), t.Scalar.Type()}
		}
		return e.compose(t, items)
	}
	switch {
	case c.Code == dxil.SplitDouble:
		for word := range 2 {
			e.give(c, 1+word, gather(c.Params[1].Type, func(i int) *ir.Value { return e.b.Extract(results[i], word) }))
		}
		return value{}
	case results[0].Type.Kind != ir.StructKind:
		return gather(c.Result, func(i int) *ir.Value { return results[i] })
	}
	// Only WaveMatch has several results here, and a vector matches where all of its lanes do.
	return gather(c.Result, func(field int) *ir.Value {
		all := e.b.Extract(results[0], field)
		for _, other := range results[1:] {
			all = e.binary(ir.OpAnd, all, e.b.Extract(other, field))
		}
		return all
	})
}

func (e *emitter) oneOperation(c *builtInCall, op *dxil.Op, given []*ir.Value) *ir.Value {
	var args []*ir.Value
	for _, o := range op.Operands {
		switch o.Name {
		case operand.Mode:
			args = append(args, e.m.Int(ir.I8, int64(c.Mode)))
		case operand.Unsigned:
			args = append(args, e.m.Int(ir.I8, types.Choose[int64](c.T.Scalar, 0, 1, 0)))
		case operand.X, operand.Y:
			// Without 16-bit types, the halves of dot2add are floats.
			for range o.Count {
				x := given[0]
				if op.Code == dxil.Dot2AddHalf {
					x = e.cast(ir.OpFPTrunc, x, ir.Half)
				}
				args, given = append(args, x), given[1:]
			}
		default:
			args, given = append(args, given[:o.Count]...), given[o.Count:]
		}
	}
	var overload *ir.Type
	switch {
	case op.Overloads == 0:
	case c.T.Scalar != types.NoScalar:
		overload = c.T.Scalar.IR()
	case c.Result.IsNumber():
		overload = c.Result.Scalar.IR()
	default:
		overload = args[0].Type
	}
	return e.operation(op.Code, overload, args...)
}

func (e *emitter) barrier(c *builtInCall) {
	const allMemory, deviceMemory = 15, 1
	memory, flags := c.inputs[0].ir, c.inputs[1].ir
	t := c.Params[0].Type
	switch {
	case t.IsResource() && t.Object.Handle.Class == handle.UAV:
		memory = e.m.I32(deviceMemory)
	case t.IsNumber():
		memory = e.convert(c.inputs[0], c.x.Args[0].Type, types.Uint.Type()).ir
	}
	if memory == nil || memory.Op != ir.OpInt || flags.Op != ir.OpInt || memory.Bits > allMemory || flags.Bits > 7 {
		e.failf("Barrier takes constant flags for the memory, or a writable resource, and then constant flags for its scope")
	}
	// DXC leaves out the kinds of memory that a stage lacks.
	available := uint64(deviceMemory)
	if e.entry.Stage.HasThreadGroups() {
		available = 3
	}
	if memory.Bits == allMemory {
		memory = e.m.I32(int(available))
	}
	const deviceScope = 4
	if memory.Bits&^available != 0 || available == deviceMemory && flags.Bits&^deviceScope != 0 {
		e.failf("this Barrier names memory or a scope that a %s shader lacks", e.entry.Stage)
	}
	e.operation(dxil.BarrierByMemoryType, nil, memory, flags)
}
