package builtin

import (
	"fmt"
	"strings"

	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/hlsl/types"
)

func (r *rows) addOtherStages() {
	r.addOperations(dxil.TraceRay, "void: RaytracingAccelerationStructure uint uint uint uint uint struct &struct", 1)
	r.addOperations(dxil.ReportHit, "bool: float uint struct", 1)
	r.addOperations(dxil.CallShader, "void: uint &struct", 1)
	r.addOperations(dxil.IgnoreHit, "void:", 2)
	r.addOperations(dxil.SetMeshOutputCounts, "void: uint uint", 1)
	r.addOperations(dxil.DispatchMesh, "void: uint uint uint struct", 1)
	r.addOperations(dxil.HitInstanceID, "uint:", 4)
	r.addOperations(dxil.PrimitiveIndex, "uint:", 1)
	r.addOperations(dxil.GeometryIndex, "uint:", 1)
	r.addOperations(dxil.DispatchRaysIndex, "uint3:", 2)
	r.addOperations(dxil.WorldRayOrigin, "float3:", 4)
	r.addOperations(dxil.ObjectToWorld, "float3x4:", 2)
	r.addOperations(dxil.RayTMin, "float:", 2)
	r.add("ObjectToWorld3x4", "float3x4:", fixed, ofStage(dxil.ObjectToWorld, 0))
	r.add("WorldToObject3x4", "float3x4:", fixed, ofStage(dxil.WorldToObject, 0))
	r.add("ObjectToWorld4x3", "float4x3:", fixed, ofStage(dxil.ObjectToWorld, 1))
	r.add("WorldToObject4x3", "float4x3:", fixed, ofStage(dxil.WorldToObject, 1))
	r.addTessellation()

	r.on = types.Stream
	r.add("Append", "void: E", fixed, ofStage(dxil.EmitStream, 0))
	r.add("RestartStrip", "void:", fixed, ofStage(dxil.CutStream, 0))
	r.on = types.Feedback
	r.add("WriteSamplerFeedback", "void: any sampler any | clamp", fixed, unwritable)
	r.add("WriteSamplerFeedbackBias", "void: any sampler any bias | clamp", fixed, unwritable)
	r.add("WriteSamplerFeedbackGrad", "void: any sampler any float2 float2 | clamp", fixed, unwritable)
	r.add("WriteSamplerFeedbackLevel", "void: any sampler any lod", fixed, unwritable)
	r.addRayQueries()
}

func ofStage(code dxil.Code, mode int) Lowering { return Lowering{Form: Stage, Code: code, Mode: mode} }

// addOperations adds a run of DXIL's operations, under their own names.
func (r *rows) addOperations(first dxil.Code, signature string, count dxil.Code) {
	for code := first; code < first+count; code++ {
		r.add(strings.TrimPrefix(dxil.Lookup(code).Name, "RayQuery_"), signature, fixed, ofStage(code, 0))
	}
}

func (r *rows) addRayQueries() {
	r.on = types.RayQuery
	r.addOperations(dxil.QueryTraceRayInline, "void: RaytracingAccelerationStructure uint uint struct", 1)
	r.addOperations(dxil.QueryProceed, "bool:", 1)
	r.addOperations(dxil.QueryAbort, "void:", 2)
	r.addOperations(dxil.QueryCommitProceduralPrimitiveHit, "void: float", 1)
	r.addOperations(dxil.QueryCommittedStatus, "uint:", 2)
	r.addOperations(dxil.QueryCandidateObjectToWorld3x4, "float3x4:", 4)
	r.addOperations(dxil.QueryCandidateProceduralPrimitiveNonOpaque, "bool:", 3)
	r.addOperations(dxil.QueryCandidateTriangleBarycentrics, "float2:", 2)
	r.addOperations(dxil.QueryRayFlags, "uint:", 1)
	r.addOperations(dxil.QueryWorldRayOrigin, "float3:", 2)
	r.addOperations(dxil.QueryRayTMin, "float:", 3)
	r.addOperations(dxil.QueryCandidateInstanceIndex, "uint:", 4)
	r.addOperations(dxil.QueryCandidateObjectRayOrigin, "float3:", 2)
	r.addOperations(dxil.QueryCommittedInstanceIndex, "uint:", 4)
	r.addOperations(dxil.QueryCommittedObjectRayOrigin, "float3:", 2)
	r.addOperations(dxil.QueryCandidateInstanceContributionToHitGroupIndex, "uint:", 2)
	for code := dxil.QueryCandidateObjectToWorld3x4; code <= dxil.QueryCommittedWorldToObject3x4; code++ {
		name := strings.NewReplacer("RayQuery_", "", "3x4", "4x3").Replace(dxil.Lookup(code).Name)
		r.add(name, "float4x3:", fixed, ofStage(code, 1))
	}
}

// addTessellation has the functions that prepare tessellation factors. A partitioning is numbered as in package shader.
func (r *rows) addTessellation() {
	r.add("__partitioning", "uint:", fixed, as(Partitioning, 0))
	r.add("__clampFactor", "T: T", onlyFloat,
		returns("min(max(a, __partitioning() == 4 ? 2.f : 1.f), __partitioning() == 3 ? 63.f : 64.f)"))
	r.add("__roundFactor", "T: T", onlyFloat, body(`if (__partitioning() == 2) return asfloat(asuint(a) + 0x7FFFFF & 0x7F800000);
return __partitioning() == 1 ? ceil(a) : a;`))
	r.add("ProcessIsolineTessFactors", "void: float float &float &float", fixed,
		body("c = __roundFactor(__clampFactor(a)); d = __roundFactor(__clampFactor(b));"))
	// With an odd partitioning, an inside factor below 3 would collapse, so it follows the edges up to 3.
	const process = `c = __roundFactor(__clampFactor(a)); a = max(a, 1.f); e = __clampFactor(%s * saturate(b));
if (__partitioning() == 3) { e = select(e < 3.f, min(__clampFactor(%s), 3.f), e); %s } d = __roundFactor(e);`
	for _, domain := range [...]struct{ name, signature, average, extreme, last string }{
		{"Tri", "void: float3 float &float3 &float &float", "(a.x + a.y + a.z) * (1.f / 3)", "@(@(a.x, a.y), a.z)", ""},
		{"Quad", "void: float4 float &float4 &float2 &float2", "(a.x + a.y + (a.z + a.w)) * .25f", "@(@(a.x, a.y), @(a.z, a.w))", ""},
		{
			"2DQuad", "void: float4 float2 &float4 &float2 &float2", "(a.xz + a.yw) * .5f", "@(a.xz, a.yw)",
			"e = select(e < 3.f, min(max(e.x, e.y), 3.f), e);",
		},
	} {
		add := func(reduction, inside, small string) {
			r.add("Process"+domain.name+"TessFactors"+reduction, domain.signature, fixed,
				body(fmt.Sprintf(process, inside, small, domain.last)))
		}
		greatest := strings.ReplaceAll(domain.extreme, "@", "max")
		add("Avg", domain.average, domain.average)
		add("Max", greatest, greatest)
		add("Min", strings.ReplaceAll(domain.extreme, "@", "min"), domain.average)
	}
}
