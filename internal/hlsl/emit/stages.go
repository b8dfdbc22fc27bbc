package emit

import (
	"slices"

	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/format/dxil/operand"
	"github.com/gpulower/gpulower/internal/hlsl/tree"
	"github.com/gpulower/gpulower/internal/hlsl/types"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
)

// stageOperation is a function of the further stages or of rays, or a method of a stream or a ray query.
func (e *emitter) stageOperation(c *builtInCall) value {
	op, last := dxil.Lookup(c.Code), len(c.Params)-1
	switch c.Code {
	case dxil.EmitStream, dxil.CutStream:
		port := e.portOf(c.object)
		if c.Code == dxil.EmitStream {
			port.store(e, c.inputs[0])
		}
		e.operation(c.Code, nil, e.m.Int(ir.I8, int64(c.object.Bits)))
	case dxil.IgnoreHit, dxil.AcceptHitAndEndSearch:
		e.operation(c.Code, nil)
		e.b.Ret()
		e.enter(e.newBlock("unreachable"))
	case dxil.TraceRay, dxil.CallShader:
		payload := e.forHandingOver(c.Params[last].Type, c.outputs[last].load(e))
		e.withOperands(op, append(e.operandsOf(c, last), payload.root))
		e.give(c, last, payload.load(e))
	case dxil.ReportHit:
		t := c.Params[last].Type
		return of(e.withOperands(op, append(e.operandsOf(c, last), e.forHandingOver(t, c.inputs[last]).root)))
	case dxil.DispatchMesh:
		e.withOperands(op, append(e.operandsOf(c, last), e.taskPayload(c.outputs[last], c.x.Args[last])))
	default:
		return e.eachScalar(c, op)
	}
	return value{}
}

// operandsOf lists a method's object, and the scalars and handles of the first arguments.
func (e *emitter) operandsOf(c *builtInCall, count int) (operands []*ir.Value) {
	if c.object != nil {
		operands = append(operands, c.object)
	}
	for i, v := range c.inputs[:count] {
		t := c.Params[i].Type
		if t.Kind == types.StructKind && (t.Record.Name != "RayDesc" || t.Record.Fields[0].Pos != 0) {
			e.failf("%s needs a RayDesc, not a %s", c.Name, t)
		}
		if v.ir != nil {
			operands = append(operands, v.ir)
		}
		for _, field := range v.parts {
			operands = append(operands, e.lanes(field.ir)...)
		}
	}
	return operands
}

// withOperands calls an operation whose overload follows from its result or its handle.
func (e *emitter) withOperands(op *dxil.Op, operands []*ir.Value) *ir.Value {
	var overload *ir.Type
	if op.Has(operand.Handle) {
		overload = operands[op.Index(operand.Handle)-1].Type
	} else if op.Overloads != 0 {
		overload = op.OverloadTypes()[0]
	}
	return e.operation(op.Code, overload, operands...)
}

// eachScalar calls an operation for each scalar of its result, or once if it has none.
func (e *emitter) eachScalar(c *builtInCall, op *dxil.Op) value {
	t, given := c.Result, e.operandsOf(c, len(c.Params))
	if t.Kind == types.VoidKind {
		e.withOperands(op, given)
		return value{}
	}
	items := make([]item, t.Count())
	for i := range items {
		operands, row, column := slices.Clip(given), i/t.Columns, i%t.Columns
		if c.Mode != 0 {
			row, column = column, row
		}
		if op.Has(operand.Row) {
			operands = append(operands, e.m.I32(row))
		}
		if op.Has(operand.Column) {
			operands = append(operands, e.m.Int(ir.I8, int64(column)))
		}
		items[i] = item{of(e.withOperands(op, operands)), t.Scalar.Type()}
	}
	return e.compose(t, items)
}

// taskPayload returns the address of what DispatchMesh hands over.
func (e *emitter) taskPayload(p place, x *tree.Expr) *ir.Value {
	const mostBytes = 16 << 10
	e.entry.PayloadSize = e.packed.Size(x.Type)
	if e.entry.PayloadSize > mostBytes {
		e.failf("a payload has at most %d bytes, and this has %d", mostBytes, e.entry.PayloadSize)
	}
	if whole, ok := p.(*inStruct); ok && whole.path == nil {
		return e.b.Cast(ir.OpAddrSpaceCast, whole.root, ir.Ptr)
	}
	// DispatchMesh waits for the other threads, which may still be writing.
	if v := x.Root(); v != nil && (v.Storage == tree.Groupshared || v.IsReference) {
		e.call(intrinsic.GroupBarrierSync, ir.Void)
	}
	return e.forHandingOver(x.Type, p.load(e)).root
}
