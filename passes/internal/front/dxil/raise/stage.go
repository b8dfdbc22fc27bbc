package raise

import (
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/format/dxil/operand"
	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// loadBuiltIn reads an input that DXIL has an operation for.
func (r *raiser) loadBuiltIn(builtIn int, semantic string, t *ir.Type) *ir.Value {
	if r.extras[builtIn] == nil {
		r.extras[builtIn] = logical.BuiltInInput(r.m, builtIn, semantic, t)
	}
	if t.Kind == ir.ArrayKind {
		t = t.Elem
	}
	return r.Load(t, r.extras[builtIn], 0)
}

func (r *raiser) baseVertex() *ir.Value {
	return r.loadBuiltIn(spirv.BuiltInBaseVertex, "SV_StartVertexLocation", ir.I32)
}

func (r *raiser) baseInstance() *ir.Value {
	return r.loadBuiltIn(spirv.BuiltInBaseInstance, "SV_StartInstanceLocation", ir.I32)
}

// raiseStageCall handles what a vertex or pixel shader gets and gives, and reports whether the call is such.
func (r *raiser) raiseStageCall() bool {
	switch r.op.Code {
	case dxil.LoadInput:
		r.finish(r.loadInput())
	case dxil.StoreOutput:
		s, pointer := r.locate(r.outputs, true)
		r.Store(r.convert(r.arg(operand.Value), shader.WordFor(s.Scalar), s.Component.IsSigned()), pointer, 0)
		r.call.Erase()
	case dxil.EvalCentroid:
		r.interpolate(intrinsic.InterpolateAtCentroid)
	case dxil.EvalSampleIndex:
		r.interpolate(intrinsic.InterpolateAtSample, r.arg(operand.Sample))
	case dxil.EvalSnapped:
		// Each offset is four signed bits, in sixteenths of a pixel.
		pair, spare := r.m.VectorOf(ir.Float, 2), r.m.Int(r.m.VectorOf(ir.I32, 2), 28)
		steps := r.Binary(ir.OpAShr, r.Binary(ir.OpShl, r.whole(operand.Offsets), spare), spare)
		r.interpolate(intrinsic.InterpolateAtOffset, r.Binary(ir.OpFMul, r.Cast(ir.OpSIToFP, steps, pair), r.m.Float(pair, 1.0/16)))
	case dxil.SampleIndex:
		r.finish(r.loadBuiltIn(spirv.BuiltInSampleId, "SV_SampleIndex", ir.I32))
	case dxil.Coverage:
		r.finish(r.loadBuiltIn(spirv.BuiltInSampleMask, "SV_Coverage", r.m.ArrayOf(ir.I32, 1)))
	case dxil.InnerCoverage:
		r.finish(r.Cast(ir.OpZExt, r.loadBuiltIn(spirv.BuiltInFullyCoveredEXT, "SV_InnerCoverage", ir.I1), ir.I32))
	case dxil.ViewID:
		r.finish(r.loadBuiltIn(spirv.BuiltInViewIndex, "SV_ViewID", ir.I32))
	case dxil.StartVertexLocation:
		r.finish(r.baseVertex())
	case dxil.StartInstanceLocation:
		r.finish(r.baseInstance())
	case dxil.Discard:
		r.discardIf(r.arg(operand.Condition))
	default:
		return false
	}
	return true
}

// locate returns the element that the operation names, and the address of its row or of a scalar in that.
func (r *raiser) locate(slots []slot, toColumn bool) (slot, *ir.Value) {
	s := slots[r.constant(operand.Element, len(slots))]
	row, column, t := r.arg(operand.Row), r.constant(operand.Column, s.Columns), s.global.ElemType
	if row.Op == ir.OpInt {
		r.constant(operand.Row, s.Rows)
	}
	indices := []*ir.Value{r.m.I32(0)}
	switch {
	case s.first >= 0:
		return s, r.GEP(t, &s.global.Value, r.m.I32(0), r.Add(r.Scale(row, int64(s.Columns)), r.m.I32(s.first+column)))
	case t.Kind == ir.ArrayKind:
		indices = append(indices, row)
	}
	if toColumn && (t.IsVector() || t.Kind == ir.ArrayKind && t.Elem.IsVector()) {
		indices = append(indices, r.m.I32(column))
	}
	if len(indices) == 1 {
		return s, &s.global.Value
	}
	return s, r.GEP(t, &s.global.Value, indices...)
}

func (r *raiser) loadInput() *ir.Value {
	s, pointer := r.locate(r.inputs, true)
	if s.Semantic.Kind == dxil.IsFrontFace {
		return r.convert(r.Load(ir.I1, pointer, 0), r.overload, true)
	}
	value := r.Load(shader.WordFor(s.Scalar), pointer, 0)
	return r.convert(r.asInDirect3D(s, value, r.arg(operand.Column).Bits == 3), r.overload, false)
}

// asInDirect3D corrects a scalar of the system values that Vulkan defines otherwise.
func (r *raiser) asInDirect3D(s slot, value *ir.Value, isW bool) *ir.Value {
	switch kind := s.Semantic.Kind; {
	case kind == dxil.VertexID && value.Type == ir.I32:
		return r.Binary(ir.OpSub, value, r.baseVertex())
	case kind == dxil.InstanceID && value.Type == ir.I32:
		return r.Binary(ir.OpSub, value, r.baseInstance())
	case kind == dxil.Position && isW && value.Type == ir.Float:
		// Vulkan gives the reciprocal of w.
		return r.Binary(ir.OpFDiv, r.m.Float(ir.Float, 1), value)
	}
	return value
}

func (r *raiser) interpolate(id intrinsic.ID, where ...*ir.Value) {
	s, pointer := r.locate(r.inputs, false)
	if s.Semantic.Kind != dxil.Arbitrary || !s.Scalar.IsFloat() {
		ir.Failf(r.call, "%s cannot be interpolated anew", s.Element)
	}
	row := r.intrinsic(id, r.lanesOf(ir.Float, s.Columns), append([]*ir.Value{pointer}, where...)...)
	r.finish(r.convert(r.lane(row, int(r.arg(operand.Column).Bits)), r.overload, false))
}

// discardIf turns the condition into a branch.
func (r *raiser) discardIf(condition *ir.Value) {
	discard := r.intrinsic(intrinsic.Discard, ir.Void)
	head := r.call.Block
	if condition != r.m.Bool(true) {
		logical.RunOnlyIf(condition, discard)
		head.Terminator().Pos = r.call.Pos
	}
	r.call.Erase()
}
