package writer

import (
	"slices"

	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

// stages has a row for each stage.
var stages = [shader.NumStages]struct {
	model, capability uint32
	// storeFeature is what a device needs for writes to resources, and viewFeature for SV_ViewID. Either may be "".
	storeFeature, viewFeature string
}{
	shader.Compute: {spirv.ExecutionModelGLCompute, spirv.CapabilityShader, "", ""},
	shader.Vertex:  {spirv.ExecutionModelVertex, spirv.CapabilityShader, earlyStores, ""},
	shader.Hull: {spirv.ExecutionModelTessellationControl, spirv.CapabilityTessellation, earlyStores,
		"multiviewTessellationShader"},
	shader.Domain: {spirv.ExecutionModelTessellationEvaluation, spirv.CapabilityTessellation, earlyStores,
		"multiviewTessellationShader"},
	shader.Geometry:      {spirv.ExecutionModelGeometry, spirv.CapabilityGeometry, earlyStores, "multiviewGeometryShader"},
	shader.Amplification: {spirv.ExecutionModelTaskEXT, spirv.CapabilityMeshShadingEXT, "", ""},
	shader.Mesh:          {spirv.ExecutionModelMeshEXT, spirv.CapabilityMeshShadingEXT, "", "multiviewMeshShader"},
	shader.Pixel:         {spirv.ExecutionModelFragment, spirv.CapabilityShader, "fragmentStoresAndAtomics", ""},
	shader.RayGeneration: {spirv.ExecutionModelRayGenerationKHR, spirv.CapabilityRayTracingKHR, "", ""},
	shader.Intersection:  {spirv.ExecutionModelIntersectionKHR, spirv.CapabilityRayTracingKHR, "", ""},
	shader.AnyHit:        {spirv.ExecutionModelAnyHitKHR, spirv.CapabilityRayTracingKHR, "", ""},
	shader.ClosestHit:    {spirv.ExecutionModelClosestHitKHR, spirv.CapabilityRayTracingKHR, "", ""},
	shader.Miss:          {spirv.ExecutionModelMissKHR, spirv.CapabilityRayTracingKHR, "", ""},
	shader.Callable:      {spirv.ExecutionModelCallableKHR, spirv.CapabilityRayTracingKHR, "", ""},
}

const earlyStores = "vertexPipelineStoresAndAtomics"

// The execution modes for the parts of a shape.
var (
	geometryInputs = [...]uint32{
		shader.Points: spirv.ExecutionModeInputPoints, shader.Lines: spirv.ExecutionModeInputLines,
		shader.Triangles:     spirv.ExecutionModeTriangles,
		shader.LinesAdjacent: spirv.ExecutionModeInputLinesAdjacency, shader.TrianglesAdjacent: spirv.ExecutionModeInputTrianglesAdjacency,
	}
	geometryOutputs = [...]uint32{
		shader.Points: spirv.ExecutionModeOutputPoints, shader.Lines: spirv.ExecutionModeOutputLineStrip,
		shader.Triangles: spirv.ExecutionModeOutputTriangleStrip,
	}
	meshOutputs = [...]uint32{shader.Lines: spirv.ExecutionModeOutputLinesEXT, shader.Triangles: spirv.ExecutionModeOutputTrianglesEXT}
	domains     = [...]uint32{
		shader.Isolines: spirv.ExecutionModeIsolines, shader.TriangleDomain: spirv.ExecutionModeTriangles,
		shader.QuadDomain: spirv.ExecutionModeQuads,
	}
	spacings = [...]uint32{
		shader.Integer: spirv.ExecutionModeSpacingEqual, shader.PowersOfTwo: spirv.ExecutionModeSpacingEqual,
		shader.FractionalOdd: spirv.ExecutionModeSpacingFractionalOdd, shader.FractionalEven: spirv.ExecutionModeSpacingFractionalEven,
	}
	// With Vulkan's default origin of the domain, a winding means what it does in Direct3D.
	tessellatorOutputs = [...]uint32{
		shader.Points: spirv.ExecutionModePointMode, shader.Clockwise: spirv.ExecutionModeVertexOrderCw,
		shader.CounterClockwise: spirv.ExecutionModeVertexOrderCcw,
	}
)

// declareStage writes what the stage needs, and its shape. Vulkan takes no count of 0.
func (w *writer) declareStage() {
	stage, shape := w.entry.Stage, w.entry.Shape
	w.Require(stages[stage].capability)
	vertices := uint32(max(shape.OutputVertices, 1))
	switch stage {
	case shader.Geometry:
		w.mode(geometryInputs[shape.Input])
		w.mode(geometryOutputs[shape.Output])
		w.mode(spirv.ExecutionModeOutputVertices, vertices)
		w.mode(spirv.ExecutionModeInvocations, uint32(shape.Instances))
		w.hasStreams = slices.ContainsFunc(w.Module.CallsOf(intrinsic.EmitVertex, intrinsic.EndPrimitive), func(call *ir.Value) bool {
			return !call.Operand(0).IsZero()
		})
	case shader.Hull:
		w.mode(domains[shape.Domain])
		w.mode(spacings[shape.Partitioning])
		if shape.Output != shader.Lines {
			w.mode(tessellatorOutputs[shape.Output])
		}
		w.mode(spirv.ExecutionModeOutputVertices, vertices)
	case shader.Domain:
		w.mode(domains[shape.Domain])
	case shader.Mesh:
		w.mode(meshOutputs[shape.Output])
		w.mode(spirv.ExecutionModeOutputVertices, vertices)
		w.mode(spirv.ExecutionModeOutputPrimitivesEXT, uint32(max(shape.OutputPrimitives, 1)))
	case shader.Amplification:
		w.need("taskShader")
	}
}

// primitiveIntrinsics are those of geometry, hull, mesh and amplification shaders.
func primitiveIntrinsics() []callRule {
	return []callRule{
		{id: intrinsic.EmitVertex, write: toStream(spirv.OpEmitVertex, spirv.OpEmitStreamVertex)},
		{id: intrinsic.EndPrimitive, write: toStream(spirv.OpEndPrimitive, spirv.OpEndStreamPrimitive)},
		{id: intrinsic.PatchBarrier, write: func(w *writer, _ *ir.Value) spirv.ID {
			w.Code.Add(spirv.OpControlBarrier, w.Uint(spirv.ScopeWorkgroup), w.Uint(spirv.ScopeInvocation), w.Uint(0))
			return 0
		}},
		{id: intrinsic.SetMeshOutputs, write: statement(spirv.OpSetMeshOutputsEXT, 0)},
		{id: intrinsic.DispatchMesh, write: ending(statement(spirv.OpEmitMeshTasksEXT, shader.TaskPayloadSpace))},
	}
}

func toStream(plain, numbered spirv.Op) func(*writer, *ir.Value) spirv.ID {
	return func(w *writer, v *ir.Value) spirv.ID {
		if w.hasStreams {
			w.Require(spirv.CapabilityGeometryStreams)
			w.Code.Add(numbered, w.Uint(w.number(v, 0, shader.MostStreams)))
		} else {
			w.Code.Add(plain)
		}
		return 0
	}
}

// number returns an operand that must be a constant below end.
func (w *writer) number(v *ir.Value, i int, end uint64) uint32 {
	n := v.Operand(i)
	if n.Op != ir.OpInt || n.Bits >= end {
		w.Failf("operand %d of %s must be a constant below %d", i, v.Intrinsic(), end)
	}
	return uint32(n.Bits)
}

// statement writes an instruction without a result, on the operands of the call. A pointer among them is a global of some space.
func statement(op spirv.Op, space int) func(*writer, *ir.Value) spirv.ID {
	return func(w *writer, v *ir.Value) spirv.ID {
		w.Code.Add(op, w.arguments(v, 0, space)...)
		return 0
	}
}

func (w *writer) arguments(v *ir.Value, first, space int) (ids []spirv.ID) {
	for _, arg := range v.Args()[first:] {
		switch {
		case arg.Type.Kind == ir.TargetKind:
			ids = append(ids, w.scene(arg))
		case !arg.Type.IsPointer():
			ids = append(ids, w.Value(arg))
		case arg.Op == ir.OpGlobal && arg.Type.AddrSpace == space:
			ids = append(ids, w.global(arg.AsGlobal()).id)
		default:
			w.Failf("%s takes a global in the address space %d", v.Intrinsic(), space)
		}
	}
	return ids
}

// ending is for an instruction that ends its block.
func ending(write func(*writer, *ir.Value) spirv.ID) func(*writer, *ir.Value) spirv.ID {
	return func(w *writer, v *ir.Value) spirv.ID {
		w.hasEnded = v.Next()
		if w.hasEnded.Op != ir.OpUnreachable {
			w.Failf("%s ends the shader, so an unreachable must follow it", v.Intrinsic())
		}
		return write(w, v)
	}
}
