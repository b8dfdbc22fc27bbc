package emit

import (
	"cmp"
	"slices"

	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/hlsl/builtin"
	"github.com/gpulower/gpulower/internal/hlsl/types"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
)

func (e *emitter) method(c *builtInCall) value {
	object := c.x.X.Type
	switch c.Form {
	case builtin.Sample:
		return e.sample(c)
	case builtin.Dimensions:
		e.dimensions(c)
	case builtin.Load, builtin.LoadBytes:
		if object.Is(types.HasTexels) {
			return e.loadTexel(c)
		}
		var isMapped *ir.Value
		// DXC's Load takes a matrix by rows, whatever its order. One in a struct keeps its own.
		loaded := *c.Result
		loaded.Order = types.RowMajor
		p := e.inside(c.object, object, &loaded, c.inputs[0].ir)
		if len(c.Params) > 1 {
			p.status = &isMapped
		}
		v := p.load(e)
		e.giveStatus(c, func() *ir.Value { return cmp.Or(isMapped, e.m.Bool(true)) })
		return v
	case builtin.StoreBytes:
		e.inside(c.object, object, c.Params[1].Type, c.inputs[0].ir).store(e, c.inputs[1])
	case builtin.Atomic:
		e.atomic(c, e.inside(c.object, object, c.Params[1].Type, c.inputs[0].ir))
	case builtin.Count:
		return of(e.count(c.object, c.Mode))
	case builtin.Append:
		e.inside(c.object, object, object.Elem, e.count(c.object, 1)).store(e, c.inputs[0])
	case builtin.Consume:
		return e.inside(c.object, object, object.Elem, e.count(c.object, -1)).load(e)
	}
	return value{}
}

func (e *emitter) count(buffer *ir.Value, step int) *ir.Value {
	return e.call(intrinsic.UpdateCounter, ir.I32, buffer, e.m.Int(ir.I8, int64(step)))
}

// atomic is an Interlocked function. Floats are exchanged as their bits.
func (e *emitter) atomic(c *builtInCall, target place) {
	s := c.Params[1].Type.Scalar
	integer := e.m.IntType(s.Bits())
	operands := []*ir.Value{e.cast(ir.OpBitCast, c.inputs[1].ir, integer)}
	if c.Mode == builtin.CompareExchange {
		operands = append(operands, e.cast(ir.OpBitCast, c.inputs[2].ir, integer))
	}
	operation := ir.RMW(c.Mode)
	switch {
	case operation == ir.RMWMin && s.IsUnsigned():
		operation = ir.RMWUMin
	case operation == ir.RMWMax && s.IsUnsigned():
		operation = ir.RMWUMax
	}
	if lane, ok := target.(*swizzled); ok {
		target = lane.scalar(e, 0)
	}
	old := e.atomicAt(target, operation, operands)
	last := len(c.Params) - 1
	if c.Params[last].IsOut {
		e.give(c, last, of(e.cast(ir.OpBitCast, old, s.IR())))
	}
}

// atomicAt takes two operands for a compare-exchange, and one for an operation.
func (e *emitter) atomicAt(target place, operation ir.RMW, operands []*ir.Value) *ir.Value {
	t := operands[0].Type
	inResource := func(h, index, offset *ir.Value) *ir.Value {
		if len(operands) == 2 {
			return e.call(intrinsic.AtomicCompareExchange, t, h, index, offset, operands[0], operands[1])
		}
		return e.call(intrinsic.AtomicBinOp, t, h, index, offset, e.m.I32(slices.Index(dxil.AtomicOps[:], operation)), operands[0])
	}
	if lane, ok := target.(*within); ok && lane.t.Count() == 1 {
		target = lane.base
	}
	switch p := target.(type) {
	case *inBuffer:
		if p.isWritable && p.bits == nil {
			index, offset := p.address(e)
			return inResource(p.handle(), index, offset)
		}
	case *texel:
		if p.object.Elem.Count() == 1 && p.level == nil {
			return inResource(p.handle, p.coordinates, e.m.Poison(ir.I32))
		}
	case interface{ address(*emitter) *ir.Value }:
		pointer := p.address(e)
		if pointer.Type.AddrSpace != ir.GroupSharedSpace {
			break
		}
		if len(operands) == 1 {
			return e.b.Atomic(operation, pointer, operands[0])
		}
		exchange := e.b.Emit(ir.OpCmpXchg, e.m.StructOf(t, ir.I1), pointer, operands[0], operands[1])
		exchange.Ordering, exchange.FailureOrdering, exchange.Align = ir.Monotonic, ir.Monotonic, t.Bits/8
		return e.b.Extract(exchange, 0)
	}
	e.failf("an atomic needs a number in groupshared memory or in a writable buffer, or a texel that is one number")
	return nil
}
