package raise

import (
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/format/dxil/operand"
	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// queryValues has SPIR-V's instruction for each value of a ray query, by the name of the operation without its hit.
var queryValues = map[string]spirv.Op{
	"Status": spirv.OpRayQueryGetIntersectionTypeKHR, "Type": spirv.OpRayQueryGetIntersectionTypeKHR,
	"RayT": spirv.OpRayQueryGetIntersectionTKHR, "TriangleRayT": spirv.OpRayQueryGetIntersectionTKHR,
	"RayFlags": spirv.OpRayQueryGetRayFlagsKHR, "RayTMin": spirv.OpRayQueryGetRayTMinKHR,
	"WorldRayOrigin": spirv.OpRayQueryGetWorldRayOriginKHR, "WorldRayDirection": spirv.OpRayQueryGetWorldRayDirectionKHR,
	"ObjectRayOrigin":                     spirv.OpRayQueryGetIntersectionObjectRayOriginKHR,
	"ObjectRayDirection":                  spirv.OpRayQueryGetIntersectionObjectRayDirectionKHR,
	"ObjectToWorld3x4":                    spirv.OpRayQueryGetIntersectionObjectToWorldKHR,
	"WorldToObject3x4":                    spirv.OpRayQueryGetIntersectionWorldToObjectKHR,
	"TriangleFrontFace":                   spirv.OpRayQueryGetIntersectionFrontFaceKHR,
	"TriangleBarycentrics":                spirv.OpRayQueryGetIntersectionBarycentricsKHR,
	"InstanceIndex":                       spirv.OpRayQueryGetIntersectionInstanceIdKHR,
	"InstanceID":                          spirv.OpRayQueryGetIntersectionInstanceCustomIndexKHR,
	"GeometryIndex":                       spirv.OpRayQueryGetIntersectionGeometryIndexKHR,
	"PrimitiveIndex":                      spirv.OpRayQueryGetIntersectionPrimitiveIndexKHR,
	"ProceduralPrimitiveNonOpaque":        spirv.OpRayQueryGetIntersectionCandidateAABBOpaqueKHR,
	"InstanceContributionToHitGroupIndex": spirv.OpRayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR,
}

// raiseQueryCall handles the operations of a ray query, and reports whether the call is one.
func (r *raiser) raiseQueryCall() bool {
	if r.op.Code == dxil.AllocateRayQuery {
		r.finish(r.intrinsic(intrinsic.RayQueryNew, ir.I32, r.m.I32(r.constant(operand.Flags, 1<<16))))
		return true
	}
	if !r.op.Has(operand.Query) {
		return false
	}
	query := r.arg(operand.Query)
	switch r.op.Code {
	case dxil.QueryTraceRayInline:
		args := []*ir.Value{query, r.scene(), r.arg(operand.Flags), r.arg(operand.Mask)}
		r.finish(r.intrinsic(intrinsic.RayQueryStart, ir.Void, append(args, r.ray()...)...))
	case dxil.QueryProceed:
		r.finish(r.intrinsic(intrinsic.RayQueryProceed, ir.I1, query))
	case dxil.QueryAbort:
		r.finish(r.intrinsic(intrinsic.RayQueryAbort, ir.Void, query))
	case dxil.QueryCommitNonOpaqueTriangleHit:
		r.finish(r.intrinsic(intrinsic.RayQueryCommitTriangle, ir.Void, query))
	case dxil.QueryCommitProceduralPrimitiveHit:
		r.finish(r.intrinsic(intrinsic.RayQueryCommitProcedural, ir.Void, query, r.arg(operand.TMax)))
	default:
		r.finish(r.queryValue(query))
	}
	return true
}

func (r *raiser) queryValue(query *ir.Value) *ir.Value {
	m := r.m
	name, isCommitted := strings.CutPrefix(strings.TrimPrefix(r.op.Name, "RayQuery_"), "Committed")
	op, lanes, hit := queryValues[strings.TrimPrefix(name, "Candidate")], 3, m.I32(0)
	if isCommitted {
		hit = m.I32(1)
	}
	if op == spirv.OpRayQueryGetIntersectionBarycentricsKHR {
		lanes = 2
	}
	value := r.component(lanes, func(t *ir.Type, column int) *ir.Value {
		return r.intrinsic(intrinsic.RayQueryValue, t, query, m.I32(int(op)), hit, m.I32(column))
	})
	if op == spirv.OpRayQueryGetIntersectionCandidateAABBOpaqueKHR && value.Type == ir.I1 {
		return r.Binary(ir.OpXor, value, m.Bool(true))
	}
	return value
}

// numberRayQueries leaves each call with a constant for its query, since that is a variable in SPIR-V.
// A call that may get one of several runs under a branch for each.
func (r *raiser) numberRayQueries(f *ir.Function) {
	m := r.m
	if m.CallsOf(intrinsic.RayQueryNew) == nil {
		return
	}
	var queries, calls []*ir.Value
	numbers := map[*ir.Value]*ir.Value{}
	for v := range f.Instructions() {
		switch id := v.IntrinsicID(); {
		case id == intrinsic.RayQueryNew && !v.HasUses():
			v.Erase()
		case id == intrinsic.RayQueryNew:
			queries, numbers[v] = append(queries, v), m.I32(r.numQueries)
			r.numQueries++
		case id > intrinsic.RayQueryNew && id <= intrinsic.RayQueryValue:
			calls = append(calls, v)
		}
	}
	settle := func(call, query *ir.Value) *ir.Value {
		call.SetOperand(0, numbers[query])
		if call.IntrinsicID() == intrinsic.RayQueryStart {
			call.SetOperand(2, ir.Before(call).Binary(ir.OpOr, call.Operand(2), query.Operand(0)))
		}
		return call
	}
	for _, call := range slices.Backward(calls) {
		given := call.Operand(0)
		if numbers[given] != nil {
			settle(call, given)
			continue
		}
		if given.IsConstant() {
			ir.Failf(call, "this uses a ray query that was never made")
		}
		result := m.Poison(call.Type)
		for _, query := range queries {
			b := ir.Before(call)
			isIt := b.Compare(ir.EQ, given, numbers[query])
			copied := settle(b.Insert(m.Clone(call)), query)
			if call.Type != ir.Void {
				result = b.Emit(ir.OpSelect, call.Type, isIt, copied, result)
			}
			logical.RunOnlyIf(isIt, copied)
		}
		call.ReplaceWith(result)
	}
	for _, query := range queries {
		query.ReplaceWith(numbers[query])
	}
}
