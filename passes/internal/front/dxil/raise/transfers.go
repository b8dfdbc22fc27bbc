package raise

import (
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/format/dxil/operand"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

// transfer is an access to an element of a signature: to one scalar in DXIL, and to a row or a scalar in the IR of source.
type transfer struct {
	slot
	// vertex counts only where the element is arrayed, and column is nil for a whole row.
	vertex, row, column *ir.Value
}

// partOf returns the signature that an operation reaches.
func (r *raiser) partOf(code dxil.Code) dxil.Part {
	switch code {
	case dxil.LoadPatchConstant, dxil.StorePatchConstant, dxil.StorePrimitiveOutput:
		return dxil.Extras
	case dxil.StoreOutput, dxil.StoreVertexOutput:
		return dxil.Outputs
	case dxil.LoadOutputControlPoint:
		if r.entry.Stage == shader.Hull {
			return dxil.Outputs
		}
	}
	return dxil.Inputs
}

// newTransfer checks the operands of the current call. The vertex may be nil.
func (r *raiser) newTransfer(code dxil.Code, element, vertex, row, column *ir.Value) transfer {
	slots := r.slots[r.partOf(code)]
	if element.Op != ir.OpInt || element.Bits >= uint64(len(slots)) || slots[element.Bits].global == nil {
		ir.Failf(r.call, "this names no element of the signature")
	}
	t := transfer{slots[element.Bits], vertex, row, r.Resize(column, ir.I32, false)}
	switch {
	case row.Op == ir.OpInt && row.Bits >= uint64(t.Rows), column.Op == ir.OpInt && column.Bits >= uint64(t.Columns):
		ir.Failf(r.call, "this names no row or column of %s", t.Element)
	case code == dxil.StoreOutput && r.entry.Stage == shader.Hull:
		t.vertex = r.invocationID()
	case vertex == nil || vertex.IsUndefined():
		t.vertex = r.m.I32(0)
	}
	t.vertex = r.Resize(t.vertex, ir.I32, false)
	return t
}

// scalarTransfer reads the current operation of DXIL.
func (r *raiser) scalarTransfer() transfer {
	var vertex *ir.Value
	if r.op.Has(operand.Vertex) {
		vertex = r.arg(operand.Vertex)
	}
	return r.newTransfer(r.op.Code, r.arg(operand.Element), vertex, r.arg(operand.Row), r.arg(operand.Column))
}

// rowTransfer reads the current intrinsic, which moves a t. Its first operand names the operation that it stands for.
func (r *raiser) rowTransfer(t *ir.Type) transfer {
	x := r.call.Operand
	moved := r.newTransfer(dxil.Code(x(0).Bits), x(1), x(4), x(2), x(3))
	switch t.Lanes() {
	case moved.Columns:
		moved.column = nil
	case 1:
	default:
		ir.Failf(r.call, "this names no row of %s", moved.Element)
	}
	return moved
}

// address returns that of a row or of a scalar in it.
func (r *raiser) address(t transfer) *ir.Value {
	holds, indices := t.global.ElemType, append(make([]*ir.Value, 0, 4), r.m.I32(0))
	if t.isArrayed {
		holds, indices = holds.Elem, append(indices, t.vertex)
	}
	switch {
	case t.first >= 0:
		indices = append(indices, r.Add(r.Scale(t.row, int64(t.Columns)), r.Add(t.column, r.m.I32(t.first))))
	case holds.Kind == ir.ArrayKind:
		holds, indices = holds.Elem, append(indices, t.row)
	}
	if t.column != nil && holds.IsVector() {
		indices = append(indices, t.column)
	}
	if len(indices) == 1 {
		return &t.global.Value
	}
	return r.GEP(t.global.ElemType, &t.global.Value, indices...)
}

// at narrows a transfer of a row to one column.
func (r *raiser) at(t transfer, column int) transfer {
	t.column = r.m.I32(column)
	return t
}

// load reads a value of the given type.
func (r *raiser) load(t transfer, wanted *ir.Type) *ir.Value {
	switch {
	case t.isBoolean():
		return r.convert(r.Load(ir.I1, r.address(t), 0), wanted, true)
	case t.first >= 0 && t.column == nil:
		lanes := make([]*ir.Value, t.Columns)
		for i := range lanes {
			lanes[i] = r.load(r.at(t, i), wanted.Scalar())
		}
		return r.compose(lanes...)
	}
	value := r.Load(r.m.WithScalar(wanted, shader.WordFor(t.Scalar)), r.address(t), 0)
	return r.convert(r.asInDirect3D(t, value), wanted, false)
}

// asInDirect3D corrects the system values that Vulkan defines otherwise.
func (r *raiser) asInDirect3D(t transfer, value *ir.Value) *ir.Value {
	switch kind := t.Semantic.Kind; {
	case kind == dxil.VertexID && value.Type == ir.I32:
		return r.Binary(ir.OpSub, value, r.baseVertex())
	case kind == dxil.InstanceID && value.Type == ir.I32:
		return r.Binary(ir.OpSub, value, r.baseInstance())
	case kind != dxil.Position || r.entry.Stage != shader.Pixel || value.Type.Scalar() != ir.Float:
	case value.Type.Lanes() == 4:
		return r.InsertMember(value, r.asInDirect3D(r.at(t, 3), r.Extract(value, 3)), 3)
	case t.column != nil && t.column.Bits == 3:
		// Vulkan gives the reciprocal of w.
		return r.Binary(ir.OpFDiv, r.m.Float(ir.Float, 1), value)
	}
	return value
}

// store replaces the current call.
func (r *raiser) store(t transfer, value *ir.Value) {
	value = r.convert(value, r.m.WithScalar(value.Type, shader.WordFor(t.Scalar)), t.Component.IsSigned())
	most, kind := r.entry.Shape.MaxTessFactor, t.Semantic.Kind
	switch {
	case t.isBoolean():
		value = r.Compare(ir.NE, value, r.m.Zero(value.Type))
	case (kind == dxil.TessFactor || kind == dxil.InsideTessFactor) && most < shader.MostTessFactor && value.Type == ir.Float:
		// Vulkan has no [maxtessfactor]. NaN culls the patch, so it must stay.
		limit := r.m.Float(ir.Float, most)
		value = r.Select(r.Compare(ir.OGT, value, limit), limit, value)
	}
	if t.passedOn != nil {
		r.Store(value, &t.passedOn.Value, 0)
	}
	if t.first < 0 || t.column != nil {
		r.Store(value, r.address(t), 0)
	} else {
		for i := range t.Columns {
			r.Store(r.lane(value, i), r.address(r.at(t, i)), 0)
		}
	}
	r.call.Erase()
}
