package check

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/gpulower/gpulower/internal/hlsl/syntax"
	"github.com/gpulower/gpulower/internal/hlsl/tree"
	"github.com/gpulower/gpulower/internal/hlsl/types"
	"github.com/gpulower/gpulower/internal/shader"
)

func roleOf(modifiers syntax.Modifiers) (tree.Role, shader.Topology) {
	for i, primitive := range [...]syntax.Modifiers{syntax.Point, syntax.Line, syntax.Triangle, syntax.LineAdjacent,
		syntax.TriangleAdjacent} {
		if modifiers&primitive != 0 {
			return tree.InputVertices, shader.Points + shader.Topology(i)
		}
	}
	for i, part := range [...]syntax.Modifiers{syntax.Vertices, syntax.Indices, syntax.Primitives, syntax.Payload} {
		if modifiers&part != 0 {
			return tree.OutputVertices + tree.Role(i), shader.NoTopology
		}
	}
	return tree.Plain, shader.NoTopology
}

// noteDispatch takes the payload of a call of DispatchMesh.
func (c *checker) noteDispatch(payload *tree.Expr) {
	if payload.Op == tree.Name && payload.Variable.Storage == tree.Groupshared {
		payload.Variable.Role = tree.TaskPayload
	}
	if c.function != nil && c.function.Entry.Threads != [3]int{} {
		c.function.StatedStage = cmp.Or(c.function.StatedStage, shader.Amplification.String())
	}
}

// checkShape completes what the attributes say from the parameters, and drops what belongs to other stages.
func (c *checker) checkShape(f *tree.Function) {
	stated, stage, errors := f.Entry.Shape, f.Entry.Stage, c.Log.NumErrors()
	shape := &f.Entry.Shape
	switch stage {
	case shader.Geometry:
		*shape = shader.Shape{OutputVertices: stated.OutputVertices, Instances: cmp.Or(stated.Instances, 1)}
	case shader.Hull:
		shape.Input, shape.Instances, shape.MaxTessFactor = shader.Patches, 0, cmp.Or(stated.MaxTessFactor, shader.MostTessFactor)
		c.findPatchConstants(f)
	case shader.Domain:
		*shape = shader.Shape{Input: shader.Patches, Domain: stated.Domain}
	case shader.Mesh:
		*shape = shader.Shape{Output: stated.Output}
	default:
		*shape = shader.Shape{}
	}
	for _, part := range [...]*tree.Function{f, f.PatchConstants} {
		if part != nil {
			c.shapeFromParameters(part, &f.Entry, part != f)
		}
	}
	if stage == shader.Hull {
		shape.InputVertices = max(shape.InputVertices, 1)
	}
	switch fault := shape.Fault(stage); {
	case errors != c.Log.NumErrors():
	case stage == shader.Geometry && !f.HasVertexCount:
		c.errorf(f.Pos, "a geometry shader needs [maxvertexcount]")
	case stage == shader.Hull && !f.HasVertexCount:
		c.errorf(f.Pos, "a hull shader needs [outputcontrolpoints]")
	case fault != "":
		c.errorf(f.Pos, "%s", fault)
	case (stage == shader.Geometry || stage.HasThreadGroups() || stage.TracesRays()) && f.Result.Kind != types.VoidKind:
		c.errorf(f.Pos, "%s shader returns void", stage.WithArticle())
	}
}

// findPatchConstants takes the last function of that name which gives tessellation factors, as DXC does.
func (c *checker) findPatchConstants(hull *tree.Function) {
	for _, f := range c.functions {
		if f.Name != hull.PatchConstantsName || f.Body == nil || f.Function == hull {
			continue
		}
		if outputs, _ := semanticsOf(f.Function); hull.PatchConstants == nil || slices.Contains(outputs, "SV_TESSFACTOR") {
			hull.PatchConstants = f.Function
		}
	}
	switch name := hull.PatchConstantsName; {
	case name == "":
		c.errorf(hull.Pos, "a hull shader needs [patchconstantfunc]")
	case hull.PatchConstants == nil:
		c.errorf(hull.Pos, "[patchconstantfunc] names '%s', but there is no such function%s", name, c.suggest(name, c.global.memberNames))
	default:
		c.findUniformParameters(hull.PatchConstants)
	}
}

func (c *checker) shapeFromParameters(f *tree.Function, entry *shader.Entry, isPerPatch bool) {
	var seen []string
	streams := 0
	for _, param := range f.Params {
		kind, fault := "", ""
		switch t := param.Type; {
		case t.Is(types.Stream):
			streams++
			fault = shapeFromStream(param, entry, streams)
		case t.Is(types.Patch):
			kind, fault = t.Object.Name, shapeFromPatch(param, entry, isPerPatch)
		case param.Role == tree.InputVertices:
			fault = shapeFromRole(param, entry)
		case param.Role != tree.Plain:
			kind, fault = strconv.Itoa(int(param.Role)), shapeFromRole(param, entry)
		}
		if fault == "" && kind != "" && slices.Contains(seen, kind) {
			fault = "repeats the kind of an earlier parameter"
		}
		if fault != "" {
			c.errorf(param.Pos, "'%s' %s", param.Name, fault)
		}
		seen = append(seen, kind)
	}
}

func shapeFromStream(param *tree.Variable, entry *shader.Entry, count int) (fault string) {
	output := shader.Points + shader.Topology(slices.Index([]string{"PointStream", "LineStream", "TriangleStream"}, param.Type.Object.Name))
	switch {
	case entry.Stage != shader.Geometry || !param.In || !param.Out:
		return "is a stream, which only a geometry shader has, as an inout parameter"
	case count > shader.MostStreams || count > 1 && (output != shader.Points || entry.Shape.Output != shader.Points):
		return "is one stream too many: a geometry shader has one, or up to four PointStreams"
	}
	entry.Shape.Output = output
	return ""
}

func shapeFromPatch(param *tree.Variable, entry *shader.Entry, isPerPatch bool) (fault string) {
	shape, length, isInput := &entry.Shape, param.Type.Len, param.Type.Object.Name == "InputPatch"
	switch {
	case param.Out || length < 1:
		return "is a patch, which is an input of at least one control point"
	case entry.Stage == shader.Geometry && isInput:
		shape.Input = shader.Patches
	case entry.Stage == shader.Domain && !isInput, entry.Stage == shader.Hull && isInput:
		if cmp.Or(shape.InputVertices, length) != length {
			return "has another number of control points than the hull shader takes"
		}
		shape.InputVertices = length
	case !isPerPatch:
		return "cannot be given to a " + entry.Stage.String() + " shader, since it is an " + param.Type.Object.Name
	case length != shape.OutputVertices:
		return "has another number of control points than [outputcontrolpoints]"
	}
	return ""
}

func shapeFromRole(param *tree.Variable, entry *shader.Entry) (fault string) {
	shape, t, role := &entry.Shape, param.Type, param.Role
	switch {
	case role == tree.InputVertices && (entry.Stage != shader.Geometry || t.Kind != types.ArrayKind || param.Out):
		return "is marked as a primitive, so it must be an array that a geometry shader takes"
	case role == tree.InputVertices && shape.Input != shader.NoTopology && (shape.Input != param.Primitive || shape.InputVertices != t.Len):
		return "is another kind of primitive than an earlier parameter"
	case role == tree.InputVertices:
		shape.Input, shape.InputVertices = param.Primitive, t.Len
	case entry.Stage != shader.Mesh:
		return "has a modifier that only the parameters of a mesh shader have"
	case role == tree.TaskPayload:
		if t.Kind != types.StructKind || param.Out {
			return "is a payload, so it must be a struct that the shader takes"
		}
	case t.Kind != types.ArrayKind || !param.Out:
		return "must be an array that is marked out"
	case role == tree.OutputVertices:
		shape.OutputVertices = t.Len
	case cmp.Or(shape.OutputPrimitives, t.Len) != t.Len:
		return "has another length than the other array of primitives"
	case role == tree.OutputIndices && t.Elem.Kind != types.VectorKind,
		role == tree.OutputIndices && (t.Elem.Scalar != types.Uint || shape.Output >= shader.Lines &&
			t.Elem.Count() != shape.Output.Vertices()):
		return "must hold uint2 for lines, and uint3 for triangles"
	default:
		shape.OutputPrimitives = t.Len
	}
	return ""
}
