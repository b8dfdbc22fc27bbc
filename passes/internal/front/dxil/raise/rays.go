package raise

import (
	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/format/dxil/operand"
	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

// rayValues has SPIR-V's built-in for each operation that reads a value of the ray or the hit.
var rayValues = map[dxil.Code]int{
	dxil.HitInstanceID: spirv.BuiltInInstanceCustomIndexKHR, dxil.InstanceIndex: spirv.BuiltInInstanceId,
	dxil.HitKind: spirv.BuiltInHitKindKHR, dxil.RayFlags: spirv.BuiltInIncomingRayFlagsKHR,
	dxil.DispatchRaysIndex: spirv.BuiltInLaunchIdKHR, dxil.DispatchRaysDimensions: spirv.BuiltInLaunchSizeKHR,
	dxil.WorldRayOrigin: spirv.BuiltInWorldRayOriginKHR, dxil.WorldRayDirection: spirv.BuiltInWorldRayDirectionKHR,
	dxil.ObjectRayOrigin: spirv.BuiltInObjectRayOriginKHR, dxil.ObjectRayDirection: spirv.BuiltInObjectRayDirectionKHR,
	dxil.ObjectToWorld: spirv.BuiltInObjectToWorldKHR, dxil.WorldToObject: spirv.BuiltInWorldToObjectKHR,
	dxil.RayTMin: spirv.BuiltInRayTminKHR, dxil.RayTCurrent: spirv.BuiltInRayTmaxKHR,
	dxil.PrimitiveIndex: spirv.BuiltInPrimitiveId, dxil.GeometryIndex: spirv.BuiltInRayGeometryIndexKHR,
}

// raiseRayCall handles what only the shaders of a ray-tracing pipeline do, and reports whether the call is such.
func (r *raiser) raiseRayCall() bool {
	switch r.op.Code {
	case dxil.TraceRay:
		args := []*ir.Value{r.scene(), r.arg(operand.Flags), r.arg(operand.Mask)}
		for i := range r.op.Count(operand.Index) {
			args = append(args, r.argAt(operand.Index, i))
		}
		r.handOver(intrinsic.TraceRay, shader.PayloadSpace, append(args, r.ray()...)...)
	case dxil.CallShader:
		r.handOver(intrinsic.CallShader, shader.CallableSpace, r.arg(operand.Index))
	case dxil.ReportHit:
		t := r.pointee(shader.HitAttributeSpace)
		attributes := &r.soleHandedOver(shader.HitAttributeSpace, t).Value
		r.Store(r.Load(t, r.arg(operand.Payload), 0), attributes, 0)
		r.finish(r.intrinsic(intrinsic.ReportHit, ir.I1, r.arg(operand.TMax), r.arg(operand.Value), attributes))
	case dxil.IgnoreHit:
		r.endShader(intrinsic.IgnoreHit)
	case dxil.AcceptHitAndEndSearch:
		r.endShader(intrinsic.AcceptHit)
	default:
		builtIn, isValue := rayValues[r.op.Code]
		if isValue {
			r.finish(r.component(3, func(t *ir.Type, column int) *ir.Value {
				return r.intrinsic(intrinsic.RayValue, t, r.m.I32(builtIn), r.m.I32(column))
			}))
		}
		return isValue
	}
	return true
}

func (r *raiser) scene() *ir.Value {
	h := r.handleOf(func(kind handle.Kind) bool { return kind == handle.AccelerationStructure })
	if handle.IsByID(r.arg(operand.Handle)) {
		h = r.declaredHandle(r.call, r.op.Index(operand.Handle))
	}
	return r.view(h, nil)
}

func (r *raiser) ray() []*ir.Value {
	return []*ir.Value{r.whole(operand.Origin), r.arg(operand.TMin), r.whole(operand.Direction), r.arg(operand.TMax)}
}

// endShader replaces a call that does not return.
func (r *raiser) endShader(id intrinsic.ID) {
	block := r.call.Block
	r.intrinsic(id, ir.Void)
	block.SplitBefore(r.call, "unreachable")
	ir.AtEnd(block).Emit(ir.OpUnreachable, ir.Void)
	r.call.Erase()
}

// component gives the scalar that the current operation picks from a scalar, a vector of some lanes, or a matrix of four such columns.
func (r *raiser) component(lanes int, read func(t *ir.Type, column int) *ir.Value) *ir.Value {
	const columns = 4
	if !r.op.Has(operand.Column) {
		return read(r.call.Type, 0)
	}
	t, column := r.m.VectorOf(r.call.Type, lanes), r.arg(operand.Column)
	switch {
	case !r.op.Has(operand.Row):
		return r.laneAt(read(t, 0), operand.Column)
	case column.Op == ir.OpInt:
		return r.laneAt(read(t, r.constant(operand.Column, columns)), operand.Row)
	}
	chosen := read(t, 0)
	for i := 1; i < columns; i++ {
		chosen = r.Select(r.Compare(ir.EQ, r.Resize(column, ir.I32, false), r.m.I32(i)), read(t, i), chosen)
	}
	return r.laneAt(chosen, operand.Row)
}
