package raise

import (
	"cmp"

	"github.com/gpulower/gpulower/internal/format/dxil/operand"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/address"
)

// handedOver has the globals through which shaders hand each other structs.
type handedOver struct {
	// outgoing has those for TraceRay and CallShader.
	outgoing map[outgoingKey]*ir.Global
	// sole is the one that the entry may have for its task payload, or for the attributes that it reports.
	sole *ir.Global
	// groupCounts is the stack slot with the arguments of DispatchMesh.
	groupCounts *ir.Value
}

type outgoingKey struct {
	space int
	t     *ir.Type
}

// handedOverType gives a struct the one spelling that all shaders have for it, from DXIL and from source. The offsets stay.
// A task payload has no vectors, since DXC turns them into arrays in groupshared memory alone.
func (r *raiser) handedOverType(user *ir.Value, t *ir.Type, space int) *ir.Type {
	m := r.m
	m.Meter.Expand(1)
	switch {
	case t == nil || !t.IsAggregate() && t.Scalar().Bits < 16 || t.Kind == ir.ArrayKind && t.Len == 0:
		ir.Failf(user, "a payload or the attributes of a hit can hold only numbers")
	case t.Kind == ir.ArrayKind:
		return m.ArrayOf(r.handedOverType(user, t.Elem, space), t.Len)
	case matrixCells(m, t) != nil:
		return r.handedOverType(user, matrixCells(m, t), space)
	case t.Kind == ir.StructKind:
		fields := make([]*ir.Type, len(t.Fields))
		for i, field := range t.Fields {
			fields[i] = r.handedOverType(user, field, space)
		}
		return m.StructOf(fields...)
	case t.Lanes() == 1:
		return r.widen(t.Scalar())
	case t.Lanes() > 4 || space == shader.TaskPayloadSpace:
		return m.ArrayOf(r.widen(t.Elem), t.Len)
	}
	return r.widen(t)
}

func (r *raiser) newHandedOver(space int, user *ir.Value, t *ir.Type) *ir.Global {
	name := "payload"
	if space == shader.HitAttributeSpace {
		name = "attributes"
	}
	return r.m.NewGlobal(name, r.handedOverType(user, t, space), space)
}

// pointee returns the type of the current operation's Payload. An opaque pointer is that of a variable.
func (r *raiser) pointee(space int) *ir.Type {
	declared := r.call.ElemType.Fields[r.op.Index(operand.Payload)].Elem
	return r.handedOverType(r.call, cmp.Or(declared, address.Root(r.arg(operand.Payload)).ElemType), space)
}

// soleHandedOver returns the entry's one variable of a space, which grows to hold a t.
func (r *raiser) soleHandedOver(space int, t *ir.Type) *ir.Global {
	t = r.handedOverType(r.call, t, space)
	if r.sole == nil {
		r.sole = r.newHandedOver(space, r.call, t)
	} else if r.m.Layout().Size(t) > r.m.Layout().Size(r.sole.ElemType) {
		r.sole.ElemType = t
	}
	return r.sole
}

// handOver replaces the current call with an intrinsic that takes a global last, into which the Payload is copied and back.
func (r *raiser) handOver(id intrinsic.ID, space int, args ...*ir.Value) {
	own, key := r.arg(operand.Payload), outgoingKey{space, r.pointee(space)}
	if r.outgoing == nil {
		r.outgoing = map[outgoingKey]*ir.Global{}
	}
	if r.outgoing[key] == nil {
		r.outgoing[key] = r.newHandedOver(space, r.call, key.t)
	}
	shared := &r.outgoing[key].Value
	r.Store(r.Load(key.t, own, 0), shared, 0)
	r.intrinsic(id, ir.Void, append(args, shared)...)
	r.Store(r.Load(key.t, shared, 0), own, 0)
	r.call.Erase()
}
