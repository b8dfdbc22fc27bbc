package writer

import (
	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

func rayIntrinsics() []callRule {
	return []callRule{
		{id: intrinsic.IgnoreHit, write: ending(statement(spirv.OpIgnoreIntersectionKHR, 0))},
		{id: intrinsic.AcceptHit, write: ending(statement(spirv.OpTerminateRayKHR, 0))},
		{id: intrinsic.CallShader, write: statement(spirv.OpExecuteCallableKHR, shader.CallableSpace)},
		{id: intrinsic.TraceRay, write: func(w *writer, v *ir.Value) spirv.ID {
			w.allowFlags(v.Operand(1))
			return statement(spirv.OpTraceRayKHR, shader.PayloadSpace)(w, v)
		}},
		{id: intrinsic.ReportHit, write: func(w *writer, v *ir.Value) spirv.ID {
			// The attributes are no operand, but must be among the entry's variables.
			return w.op(spirv.OpReportIntersectionKHR, ir.I1, w.arguments(v, 0, shader.HitAttributeSpace)[:2]...)
		}},
		{id: intrinsic.RayValue, write: (*writer).rayValue},
		{id: intrinsic.RayQueryStart, write: func(w *writer, v *ir.Value) spirv.ID {
			w.allowFlags(v.Operand(2))
			return onQuery(spirv.OpRayQueryInitializeKHR)(w, v)
		}},
		{id: intrinsic.RayQueryAbort, write: onQuery(spirv.OpRayQueryTerminateKHR)},
		{id: intrinsic.RayQueryCommitTriangle, write: onQuery(spirv.OpRayQueryConfirmIntersectionKHR)},
		{id: intrinsic.RayQueryCommitProcedural, write: onQuery(spirv.OpRayQueryGenerateIntersectionKHR)},
		{id: intrinsic.RayQueryProceed, write: func(w *writer, v *ir.Value) spirv.ID {
			return w.op(spirv.OpRayQueryProceedKHR, ir.I1, w.query(v))
		}},
		{id: intrinsic.RayQueryValue, write: (*writer).queryValue},
	}
}

// allowFlags declares what a ray needs that may skip triangles or boxes.
func (w *writer) allowFlags(flags *ir.Value) {
	if flags.Op != ir.OpInt || flags.Bits&(shader.SkipTriangles|shader.SkipProcedural) != 0 {
		w.Require(spirv.CapabilityRayTraversalPrimitiveCullingKHR)
	}
}

func (w *writer) sceneType() spirv.ID {
	w.need("accelerationStructure")
	return w.DeclareType(spirv.OpTypeAccelerationStructureKHR)
}

// scene loads an acceleration structure.
func (w *writer) scene(h *ir.Value) spirv.ID {
	r := w.resource(h)
	if r.kind.Kind != handle.AccelerationStructure {
		w.Failf("a ray needs an acceleration structure, not a %s", r.kind.Name())
	}
	return w.mark(r.nonUniform, w.Emit(spirv.OpLoad, w.sceneType(), w.resourcePointer(r, w.sceneType())))
}

// transformLanes stands for the lanes of a matrix of four columns of three floats.
const transformLanes = 12

// transform is the type in which the IR would hold such a matrix.
func (w *writer) transform() *ir.Type { return w.Module.VectorOf(ir.Float, transformLanes) }

// valueType is Type for a value of a ray, which may be a matrix.
func (w *writer) valueType(t *ir.Type) spirv.ID {
	if t == w.transform() {
		return w.DeclareType(spirv.OpTypeMatrix, w.Type(w.Module.VectorOf(ir.Float, 3)), 4)
	}
	return w.Type(t)
}

// columnOf gives a call its result from a value of type t: the value itself, or the column that the last operand picks.
func (w *writer) columnOf(v *ir.Value, t *ir.Type, value spirv.ID) spirv.ID {
	if t == w.transform() {
		t = w.Module.VectorOf(ir.Float, 3)
		value = w.Extract(t, value, int(w.number(v, v.NumArgs()-1, 4)))
	}
	if v.Type != t {
		w.Failf("%s gives %s here, not %s", v.Intrinsic(), t, v.Type)
	}
	return value
}

func (w *writer) rayValue(v *ir.Value) spirv.ID {
	builtIn := w.number(v, 0, 1<<16)
	t := w.builtInRule(builtIn, spirv.StorageClassInput).typeIn(w.Module, 1)
	return w.columnOf(v, t, w.Emit(spirv.OpLoad, w.valueType(t), w.builtIn(builtIn, spirv.StorageClassInput, t, nil).id))
}

// query returns the variable of the ray query that a call names.
func (w *writer) query(v *ir.Value) spirv.ID {
	number := uint64(w.number(v, 0, 1<<31))
	if w.queries[number] == nil {
		w.Require(spirv.CapabilityRayQueryKHR)
		w.queries[number] = w.declare("query", v.Pos, spirv.StorageClassPrivate, w.DeclareType(spirv.OpTypeRayQueryKHR), nil)
	}
	return w.use(w.queries[number]).id
}

func onQuery(op spirv.Op) func(*writer, *ir.Value) spirv.ID {
	return func(w *writer, v *ir.Value) spirv.ID {
		w.Code.Add(op, append([]spirv.ID{w.query(v)}, w.arguments(v, 1, 0)...)...)
		return 0
	}
}

func (w *writer) queryValue(v *ir.Value) spirv.ID {
	m, op := w.Module, spirv.Op(w.number(v, 1, 1<<16))
	t, operands := ir.I32, []spirv.ID{w.query(v), w.Uint(w.number(v, 2, 2))}
	switch op {
	case spirv.OpRayQueryGetRayFlagsKHR:
		operands = operands[:1]
	case spirv.OpRayQueryGetRayTMinKHR:
		t, operands = ir.Float, operands[:1]
	case spirv.OpRayQueryGetWorldRayOriginKHR, spirv.OpRayQueryGetWorldRayDirectionKHR:
		t, operands = m.VectorOf(ir.Float, 3), operands[:1]
	case spirv.OpRayQueryGetIntersectionCandidateAABBOpaqueKHR:
		t, operands = ir.I1, operands[:1]
	case spirv.OpRayQueryGetIntersectionTKHR:
		t = ir.Float
	case spirv.OpRayQueryGetIntersectionFrontFaceKHR:
		t = ir.I1
	case spirv.OpRayQueryGetIntersectionBarycentricsKHR:
		t = m.VectorOf(ir.Float, 2)
	case spirv.OpRayQueryGetIntersectionObjectRayOriginKHR, spirv.OpRayQueryGetIntersectionObjectRayDirectionKHR:
		t = m.VectorOf(ir.Float, 3)
	case spirv.OpRayQueryGetIntersectionObjectToWorldKHR, spirv.OpRayQueryGetIntersectionWorldToObjectKHR:
		t = w.transform()
	case spirv.OpRayQueryGetIntersectionTypeKHR, spirv.OpRayQueryGetIntersectionInstanceIdKHR,
		spirv.OpRayQueryGetIntersectionInstanceCustomIndexKHR, spirv.OpRayQueryGetIntersectionGeometryIndexKHR,
		spirv.OpRayQueryGetIntersectionPrimitiveIndexKHR, spirv.OpRayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR:
	default:
		w.Failf("SPIR-V's instruction %d reads no value of a ray query", op)
	}
	return w.columnOf(v, t, w.Emit(op, w.valueType(t), operands...))
}
