package dxil

import (
	"github.com/gpulower/gpulower/internal/format/dxil/operand"
	"github.com/gpulower/gpulower/internal/shader"
)

// The operations of the further stages, and of ray queries.
const (
	EmitStream                                        Code = 97
	CutStream                                         Code = 98
	EmitThenCutStream                                 Code = 99
	GSInstanceID                                      Code = 100
	LoadOutputControlPoint                            Code = 103
	LoadPatchConstant                                 Code = 104
	DomainLocation                                    Code = 105
	StorePatchConstant                                Code = 106
	OutputControlPointID                              Code = 107
	PatchOrPrimitiveID                                Code = 108
	HitInstanceID                                     Code = 141
	InstanceIndex                                     Code = 142
	HitKind                                           Code = 143
	RayFlags                                          Code = 144
	DispatchRaysIndex                                 Code = 145
	DispatchRaysDimensions                            Code = 146
	WorldRayOrigin                                    Code = 147
	WorldRayDirection                                 Code = 148
	ObjectRayOrigin                                   Code = 149
	ObjectRayDirection                                Code = 150
	ObjectToWorld                                     Code = 151
	WorldToObject                                     Code = 152
	RayTMin                                           Code = 153
	RayTCurrent                                       Code = 154
	IgnoreHit                                         Code = 155
	AcceptHitAndEndSearch                             Code = 156
	TraceRay                                          Code = 157
	ReportHit                                         Code = 158
	CallShader                                        Code = 159
	PrimitiveIndex                                    Code = 161
	SetMeshOutputCounts                               Code = 168
	EmitIndices                                       Code = 169
	GetMeshPayload                                    Code = 170
	StoreVertexOutput                                 Code = 171
	StorePrimitiveOutput                              Code = 172
	DispatchMesh                                      Code = 173
	AllocateRayQuery                                  Code = 178
	QueryTraceRayInline                               Code = 179
	QueryProceed                                      Code = 180
	QueryAbort                                        Code = 181
	QueryCommitNonOpaqueTriangleHit                   Code = 182
	QueryCommitProceduralPrimitiveHit                 Code = 183
	QueryCommittedStatus                              Code = 184
	QueryCandidateType                                Code = 185
	QueryCandidateObjectToWorld3x4                    Code = 186
	QueryCandidateWorldToObject3x4                    Code = 187
	QueryCommittedObjectToWorld3x4                    Code = 188
	QueryCommittedWorldToObject3x4                    Code = 189
	QueryCandidateProceduralPrimitiveNonOpaque        Code = 190
	QueryCandidateTriangleFrontFace                   Code = 191
	QueryCommittedTriangleFrontFace                   Code = 192
	QueryCandidateTriangleBarycentrics                Code = 193
	QueryCommittedTriangleBarycentrics                Code = 194
	QueryRayFlags                                     Code = 195
	QueryWorldRayOrigin                               Code = 196
	QueryWorldRayDirection                            Code = 197
	QueryRayTMin                                      Code = 198
	QueryCandidateTriangleRayT                        Code = 199
	QueryCommittedRayT                                Code = 200
	QueryCandidateInstanceIndex                       Code = 201
	QueryCandidateInstanceID                          Code = 202
	QueryCandidateGeometryIndex                       Code = 203
	QueryCandidatePrimitiveIndex                      Code = 204
	QueryCandidateObjectRayOrigin                     Code = 205
	QueryCandidateObjectRayDirection                  Code = 206
	QueryCommittedInstanceIndex                       Code = 207
	QueryCommittedInstanceID                          Code = 208
	QueryCommittedGeometryIndex                       Code = 209
	QueryCommittedPrimitiveIndex                      Code = 210
	QueryCommittedObjectRayOrigin                     Code = 211
	QueryCommittedObjectRayDirection                  Code = 212
	GeometryIndex                                     Code = 213
	QueryCandidateInstanceContributionToHitGroupIndex Code = 214
	QueryCommittedInstanceContributionToHitGroupIndex Code = 215
)

var (
	onlyColumn   = []Operand{{operand.Column, i8, 1}}
	rowAndColumn = []Operand{{operand.Row, i32, 1}, {operand.Column, i8, 1}}
	onlyStream   = []Operand{{operand.Stream, i8, 1}}
	onlyQuery    = []Operand{{operand.Query, i32, 1}}
	queryLane    = []Operand{{operand.Query, i32, 1}, {operand.Column, i8, 1}}
	queryCell    = []Operand{{operand.Query, i32, 1}, {operand.Row, i32, 1}, {operand.Column, i8, 1}}
)

// stageOps has their rows, with the columns of ops.
var stageOps = [...]Op{
	{EmitStream, "EmitStream", "emitStream", 0, 0, geometryOnly, 0, void, onlyStream, nil},
	{CutStream, "CutStream", "cutStream", 0, 0, geometryOnly, 0, void, onlyStream, nil},
	{EmitThenCutStream, "EmitThenCutStream", "emitThenCutStream", 0, 0, geometryOnly, 0, void, onlyStream, nil},
	{GSInstanceID, "GSInstanceID", "gsInstanceID", onlyI32, Pure, geometryOnly, 0, overloaded, nil, nil},
	{
		LoadOutputControlPoint, "LoadOutputControlPoint",
		"loadOutputControlPoint", narrowNumbers, Pure, tessellating, 0, overloaded,
		[]Operand{{operand.Element, i32, 1}, {operand.Row, i32, 1}, {operand.Column, i8, 1}, {operand.Vertex, i32, 1}}, nil,
	},
	{LoadPatchConstant, "LoadPatchConstant", "loadPatchConstant", narrowNumbers, Pure, tessellating, 0, overloaded, []Operand{
		{operand.Element, i32, 1}, {operand.Row, i32, 1}, {operand.Column, i8, 1},
	}, nil},
	{DomainLocation, "DomainLocation", "domainLocation", onlyF32, Pure, 1 << shader.Domain, 0, overloaded, onlyColumn, nil},
	{StorePatchConstant, "StorePatchConstant", "storePatchConstant", narrowNumbers, 0, hullOnly, 0, void, []Operand{
		{operand.Element, i32, 1}, {operand.Row, i32, 1}, {operand.Column, i8, 1}, {operand.Value, overloaded, 1},
	}, nil},
	{OutputControlPointID, "OutputControlPointID", "outputControlPointID", onlyI32, Pure, hullOnly, 0, overloaded, nil, nil},
	{PatchOrPrimitiveID, "PrimitiveID", "primitiveID", onlyI32, Pure, tessellating | geometryOnly, 0, overloaded, nil, nil},
	{HitInstanceID, "InstanceID", "instanceID", onlyI32, Pure, withHit, 3, overloaded, nil, nil},
	{InstanceIndex, "InstanceIndex", "instanceIndex", onlyI32, Pure, withHit, 3, overloaded, nil, nil},
	{HitKind, "HitKind", "hitKind", onlyI32, Pure, withHit, 3, overloaded, nil, nil},
	{RayFlags, "RayFlags", "rayFlags", onlyI32, Pure, withRay, 3, overloaded, nil, nil},
	{DispatchRaysIndex, "DispatchRaysIndex", "dispatchRaysIndex", onlyI32, Pure, rayStages, 3, overloaded, onlyColumn, nil},
	{
		DispatchRaysDimensions, "DispatchRaysDimensions",
		"dispatchRaysDimensions", onlyI32, Pure, rayStages, 3, overloaded, onlyColumn, nil,
	},
	{WorldRayOrigin, "WorldRayOrigin", "worldRayOrigin", onlyF32, Pure, withRay, 3, overloaded, onlyColumn, nil},
	{WorldRayDirection, "WorldRayDirection", "worldRayDirection", onlyF32, Pure, withRay, 3, overloaded, onlyColumn, nil},
	{ObjectRayOrigin, "ObjectRayOrigin", "objectRayOrigin", onlyF32, Pure, withHit, 3, overloaded, onlyColumn, nil},
	{ObjectRayDirection, "ObjectRayDirection", "objectRayDirection", onlyF32, Pure, withHit, 3, overloaded, onlyColumn, nil},
	{ObjectToWorld, "ObjectToWorld", "objectToWorld", onlyF32, Pure, withHit, 3, overloaded, rowAndColumn, nil},
	{WorldToObject, "WorldToObject", "worldToObject", onlyF32, Pure, withHit, 3, overloaded, rowAndColumn, nil},
	{RayTMin, "RayTMin", "rayTMin", onlyF32, Pure, withRay, 3, overloaded, nil, nil},
	{RayTCurrent, "RayTCurrent", "rayTCurrent", onlyF32, Reads, withRay, 3, overloaded, nil, nil},
	{IgnoreHit, "IgnoreHit", "ignoreHit", 0, 0, 1 << shader.AnyHit, 3, void, nil, nil},
	{AcceptHitAndEndSearch, "AcceptHitAndEndSearch", "acceptHitAndEndSearch", 0, 0, 1 << shader.AnyHit, 3, void, nil, nil},
	{TraceRay, "TraceRay", "traceRay", 0, 0, tracing, 3, void, []Operand{
		{operand.Handle, handleType, 1}, {operand.Flags, i32, 1}, {operand.Mask, i32, 1}, {operand.Index, i32, 3},
		{operand.Origin, f32, 3}, {operand.TMin, f32, 1}, {operand.Direction, f32, 3}, {operand.TMax, f32, 1},
		{operand.Payload, pointer, 1},
	}, nil},
	{ReportHit, "ReportHit", "reportHit", 0, 0, 1 << shader.Intersection, 3, i1, []Operand{
		{operand.TMax, f32, 1}, {operand.Value, i32, 1}, {operand.Payload, pointer, 1},
	}, nil},
	{CallShader, "CallShader", "callShader", 0, 0, tracing | 1<<shader.Callable, 3, void, []Operand{
		{operand.Index, i32, 1}, {operand.Payload, pointer, 1},
	}, nil},
	{PrimitiveIndex, "PrimitiveIndex", "primitiveIndex", onlyI32, Pure, withHit, 3, overloaded, nil, nil},
	{SetMeshOutputCounts, "SetMeshOutputCounts", "setMeshOutputCounts", 0, 0, meshOnly, 5, void, []Operand{
		{operand.Values, i32, 2},
	}, nil},
	{EmitIndices, "EmitIndices", "emitIndices", 0, 0, meshOnly, 5, void, []Operand{
		{operand.Vertex, i32, 1}, {operand.Values, i32, 3},
	}, nil},
	{GetMeshPayload, "GetMeshPayload", "getMeshPayload", 0, Reads, meshOnly, 5, pointer, nil, nil},
	{StoreVertexOutput, "StoreVertexOutput", "storeVertexOutput", narrowNumbers, 0, meshOnly, 5, void, []Operand{
		{operand.Element, i32, 1}, {operand.Row, i32, 1}, {operand.Column, i8, 1}, {operand.Value, overloaded, 1},
		{operand.Vertex, i32, 1},
	}, nil},
	{StorePrimitiveOutput, "StorePrimitiveOutput", "storePrimitiveOutput", narrowNumbers, 0, meshOnly, 5, void, []Operand{
		{operand.Element, i32, 1}, {operand.Row, i32, 1}, {operand.Column, i8, 1}, {operand.Value, overloaded, 1},
		{operand.Vertex, i32, 1},
	}, nil},
	{DispatchMesh, "DispatchMesh", "dispatchMesh", 0, 0, 1 << shader.Amplification, 5, void, []Operand{
		{operand.Values, i32, 3}, {operand.Payload, pointer, 1},
	}, nil},
	{AllocateRayQuery, "AllocateRayQuery", "allocateRayQuery", 0, 0, anyStage, 5, i32, []Operand{{operand.Flags, i32, 1}}, nil},
	{QueryTraceRayInline, "RayQuery_TraceRayInline", "rayQuery_TraceRayInline", 0, 0, anyStage, 5, void, []Operand{
		{operand.Query, i32, 1}, {operand.Handle, handleType, 1}, {operand.Flags, i32, 1}, {operand.Mask, i32, 1},
		{operand.Origin, f32, 3}, {operand.TMin, f32, 1}, {operand.Direction, f32, 3}, {operand.TMax, f32, 1},
	}, nil},
	{QueryProceed, "RayQuery_Proceed", "rayQuery_Proceed", onlyBool, 0, anyStage, 5, overloaded, onlyQuery, nil},
	{QueryAbort, "RayQuery_Abort", "rayQuery_Abort", 0, 0, anyStage, 5, void, onlyQuery, nil},
	{
		QueryCommitNonOpaqueTriangleHit, "RayQuery_CommitNonOpaqueTriangleHit",
		"rayQuery_CommitNonOpaqueTriangleHit", 0, 0, anyStage, 5, void, onlyQuery, nil,
	},
	{
		QueryCommitProceduralPrimitiveHit, "RayQuery_CommitProceduralPrimitiveHit",
		"rayQuery_CommitProceduralPrimitiveHit", 0, 0, anyStage, 5, void, []Operand{{operand.Query, i32, 1}, {operand.TMax, f32, 1}}, nil,
	},
	{QueryCommittedStatus, "RayQuery_CommittedStatus", "rayQuery_StateScalar", onlyI32, Reads, anyStage, 5, overloaded, onlyQuery, nil},
	{QueryCandidateType, "RayQuery_CandidateType", "rayQuery_StateScalar", onlyI32, Reads, anyStage, 5, overloaded, onlyQuery, nil},
	{
		QueryCandidateObjectToWorld3x4, "RayQuery_CandidateObjectToWorld3x4",
		"rayQuery_StateMatrix", onlyF32, Reads, anyStage, 5, overloaded, queryCell, nil,
	},
	{
		QueryCandidateWorldToObject3x4, "RayQuery_CandidateWorldToObject3x4",
		"rayQuery_StateMatrix", onlyF32, Reads, anyStage, 5, overloaded, queryCell, nil,
	},
	{
		QueryCommittedObjectToWorld3x4, "RayQuery_CommittedObjectToWorld3x4",
		"rayQuery_StateMatrix", onlyF32, Reads, anyStage, 5, overloaded, queryCell, nil,
	},
	{
		QueryCommittedWorldToObject3x4, "RayQuery_CommittedWorldToObject3x4",
		"rayQuery_StateMatrix", onlyF32, Reads, anyStage, 5, overloaded, queryCell, nil,
	},
	{
		QueryCandidateProceduralPrimitiveNonOpaque, "RayQuery_CandidateProceduralPrimitiveNonOpaque",
		"rayQuery_StateScalar", onlyBool, Reads, anyStage, 5, overloaded, onlyQuery, nil,
	},
	{
		QueryCandidateTriangleFrontFace, "RayQuery_CandidateTriangleFrontFace",
		"rayQuery_StateScalar", onlyBool, Reads, anyStage, 5, overloaded, onlyQuery, nil,
	},
	{
		QueryCommittedTriangleFrontFace, "RayQuery_CommittedTriangleFrontFace",
		"rayQuery_StateScalar", onlyBool, Reads, anyStage, 5, overloaded, onlyQuery, nil,
	},
	{
		QueryCandidateTriangleBarycentrics, "RayQuery_CandidateTriangleBarycentrics",
		"rayQuery_StateVector", onlyF32, Reads, anyStage, 5, overloaded, queryLane, nil,
	},
	{
		QueryCommittedTriangleBarycentrics, "RayQuery_CommittedTriangleBarycentrics",
		"rayQuery_StateVector", onlyF32, Reads, anyStage, 5, overloaded, queryLane, nil,
	},
	{QueryRayFlags, "RayQuery_RayFlags", "rayQuery_StateScalar", onlyI32, Reads, anyStage, 5, overloaded, onlyQuery, nil},
	{QueryWorldRayOrigin, "RayQuery_WorldRayOrigin", "rayQuery_StateVector", onlyF32, Reads, anyStage, 5, overloaded, queryLane, nil},
	{
		QueryWorldRayDirection, "RayQuery_WorldRayDirection",
		"rayQuery_StateVector", onlyF32, Reads, anyStage, 5, overloaded, queryLane, nil,
	},
	{QueryRayTMin, "RayQuery_RayTMin", "rayQuery_StateScalar", onlyF32, Reads, anyStage, 5, overloaded, onlyQuery, nil},
	{
		QueryCandidateTriangleRayT, "RayQuery_CandidateTriangleRayT",
		"rayQuery_StateScalar", onlyF32, Reads, anyStage, 5, overloaded, onlyQuery, nil,
	},
	{QueryCommittedRayT, "RayQuery_CommittedRayT", "rayQuery_StateScalar", onlyF32, Reads, anyStage, 5, overloaded, onlyQuery, nil},
	{
		QueryCandidateInstanceIndex, "RayQuery_CandidateInstanceIndex",
		"rayQuery_StateScalar", onlyI32, Reads, anyStage, 5, overloaded, onlyQuery, nil,
	},
	{
		QueryCandidateInstanceID, "RayQuery_CandidateInstanceID",
		"rayQuery_StateScalar", onlyI32, Reads, anyStage, 5, overloaded, onlyQuery, nil,
	},
	{
		QueryCandidateGeometryIndex, "RayQuery_CandidateGeometryIndex",
		"rayQuery_StateScalar", onlyI32, Reads, anyStage, 5, overloaded, onlyQuery, nil,
	},
	{
		QueryCandidatePrimitiveIndex, "RayQuery_CandidatePrimitiveIndex",
		"rayQuery_StateScalar", onlyI32, Reads, anyStage, 5, overloaded, onlyQuery, nil,
	},
	{
		QueryCandidateObjectRayOrigin, "RayQuery_CandidateObjectRayOrigin",
		"rayQuery_StateVector", onlyF32, Reads, anyStage, 5, overloaded, queryLane, nil,
	},
	{
		QueryCandidateObjectRayDirection, "RayQuery_CandidateObjectRayDirection",
		"rayQuery_StateVector", onlyF32, Reads, anyStage, 5, overloaded, queryLane, nil,
	},
	{
		QueryCommittedInstanceIndex, "RayQuery_CommittedInstanceIndex",
		"rayQuery_StateScalar", onlyI32, Reads, anyStage, 5, overloaded, onlyQuery, nil,
	},
	{
		QueryCommittedInstanceID, "RayQuery_CommittedInstanceID",
		"rayQuery_StateScalar", onlyI32, Reads, anyStage, 5, overloaded, onlyQuery, nil,
	},
	{
		QueryCommittedGeometryIndex, "RayQuery_CommittedGeometryIndex",
		"rayQuery_StateScalar", onlyI32, Reads, anyStage, 5, overloaded, onlyQuery, nil,
	},
	{
		QueryCommittedPrimitiveIndex, "RayQuery_CommittedPrimitiveIndex",
		"rayQuery_StateScalar", onlyI32, Reads, anyStage, 5, overloaded, onlyQuery, nil,
	},
	{
		QueryCommittedObjectRayOrigin, "RayQuery_CommittedObjectRayOrigin",
		"rayQuery_StateVector", onlyF32, Reads, anyStage, 5, overloaded, queryLane, nil,
	},
	{
		QueryCommittedObjectRayDirection, "RayQuery_CommittedObjectRayDirection",
		"rayQuery_StateVector", onlyF32, Reads, anyStage, 5, overloaded, queryLane, nil,
	},
	{GeometryIndex, "GeometryIndex", "geometryIndex", onlyI32, Pure, withHit, 5, overloaded, nil, nil},
	{
		QueryCandidateInstanceContributionToHitGroupIndex, "RayQuery_CandidateInstanceContributionToHitGroupIndex",
		"rayQuery_StateScalar", onlyI32, Reads, anyStage, 5, overloaded, onlyQuery, nil,
	},
	{
		QueryCommittedInstanceContributionToHitGroupIndex, "RayQuery_CommittedInstanceContributionToHitGroupIndex",
		"rayQuery_StateScalar", onlyI32, Reads, anyStage, 5, overloaded, onlyQuery, nil,
	},
}
