package raise

import (
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/format/dxil/operand"
	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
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

// raiseStageCall handles what a stage gets and gives, and reports whether the call is such.
func (r *raiser) raiseStageCall() bool {
	switch r.op.Code {
	case dxil.LoadInput, dxil.LoadOutputControlPoint, dxil.LoadPatchConstant, dxil.AttributeAtVertex:
		r.finish(r.load(r.scalarTransfer(), r.overload))
	case dxil.StoreOutput, dxil.StorePatchConstant, dxil.StoreVertexOutput, dxil.StorePrimitiveOutput:
		r.store(r.scalarTransfer(), r.arg(operand.Value))
	case dxil.RenderTargetGetSampleCount:
		r.finish(r.intrinsic(intrinsic.TargetSampleCount, ir.I32))
	case dxil.RenderTargetGetSamplePosition:
		position := r.intrinsic(intrinsic.TargetSamplePosition, r.m.VectorOf(ir.Float, 2), r.arg(operand.Sample))
		r.finishWith(r.Extract(position, 0), r.Extract(position, 1))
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

func (r *raiser) interpolate(id intrinsic.ID, where ...*ir.Value) {
	s := r.scalarTransfer()
	s.column = nil
	if s.Semantic.Kind != dxil.Arbitrary || !s.Scalar.IsFloat() || s.isArrayed {
		ir.Failf(r.call, "%s cannot be interpolated anew", s.Element)
	}
	row := r.intrinsic(id, r.lanesOf(ir.Float, s.Columns), append([]*ir.Value{r.address(s)}, where...)...)
	r.finish(r.convert(r.lane(row, r.constant(operand.Column, s.Columns)), r.overload, false))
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
