package emit

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/hlsl/source"
	"github.com/gpulower/gpulower/internal/hlsl/tree"
	"github.com/gpulower/gpulower/internal/hlsl/types"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

// runEntry reads the inputs, runs the entry point, and writes the outputs.
func (e *emitter) runEntry(f *tree.Function) {
	e.at(f.Pos)
	args := make([]argument, len(f.Params))
	for i, param := range f.Params {
		e.at(param.Pos)
		p := e.parameterPlace(param, i)
		switch {
		case p != nil && param.IsAssigned && !param.Out:
			args[i].value = p.load(e)
		case p != nil:
			args[i] = argument{place: p, isShared: true}
		case param.In:
			args[i].value = e.declarePort(param.Type, param.Linkage, param.Name, param.Pos, e.plainSide(false)).load(e)
			if !param.Out && !param.IsAssigned && param.Type.HoldsArrays() {
				// In memory, the elements would no longer be known as inputs.
				label(args[i].value, param.Type, param.Name)
				args[i].place, args[i].isShared = e.placeOf(args[i].value, param.Type), true
			}
		default:
			args[i].value = e.zero(param.Type)
		}
	}
	// DXC lists the result first.
	var result *atPort
	if f.Result.Kind != types.VoidKind {
		result = e.declarePort(f.Result, f.Linkage, f.Name, f.Pos, e.plainSide(true))
	}
	outputs := make([]*atPort, len(f.Params))
	for i, param := range f.Params {
		if param.Out && !args[i].isShared {
			outputs[i] = e.declarePort(param.Type, param.Linkage, param.Name, param.Pos, e.plainSide(true))
		}
	}
	if e.f == e.entry.PatchConstants {
		e.checkFactors(f)
	}
	e.Log.StopIfFailed()
	e.at(f.Pos)
	returned, last := e.run(f, nil, args)
	e.at(f.Pos)
	if body := f.Body.List; len(body) > 0 && body[len(body)-1].Kind == tree.Return {
		e.at(body[len(body)-1].Pos)
	}
	if result != nil {
		result.store(e, returned)
	}
	for i, output := range outputs {
		if output != nil {
			output.store(e, last[i])
		}
	}
	e.writeClipPlanes(f)
	e.b.Ret()
}

// parameterPlace returns where a parameter of the entry point lives. It is nil for one that is copied in and out of the signatures.
func (e *emitter) parameterPlace(param *tree.Variable, index int) place {
	t, stage := param.Type, e.entry.Stage
	k := linker{emitter: e, side: dxil.Side{Stage: stage, Part: dxil.Outputs}, isArrayed: true}
	switch {
	case param.Storage == tree.Uniform:
		return e.uniform(param)
	case stage.TracesRays():
		return e.handedOver(param, stage.Parameters()[index])
	case param.Role == tree.TaskPayload:
		return e.handedOver(param, shader.TaskPayloadSpace)
	case param.Role == tree.OutputIndices:
		return &atIndices{t: t}
	case t.Is(types.Stream):
		k.stream = len(e.ports)
	case param.Role == tree.OutputPrimitives:
		k.side.Part = dxil.Extras
	case param.Role == tree.InputVertices || t.Is(types.Patch) && (stage != shader.Hull || t.Object.Name == "InputPatch"):
		k.side.Part = dxil.Inputs
	case param.Role == tree.Plain && !t.Is(types.Patch):
		return nil
	}
	port := &atPort{l: k.link(t.Elem, param.Linkage, param.Name, param.Pos, 1), t: t.Elem, side: k.side}
	if !t.Is(types.Stream) {
		port.t, port.needsVertex = types.ArrayOf(t.Elem, t.Len), true
	}
	if t.Kind == types.ArrayKind {
		return port
	}
	e.ports = append(e.ports, port)
	return e.placeOf(of(e.m.I32(len(e.ports)-1)), t)
}

// plainSide returns the signature of the parameters and results that are not arrays of vertices or primitives.
func (e *emitter) plainSide(isOutput bool) dxil.Side {
	side := dxil.Side{Stage: e.entry.Stage, Part: dxil.Inputs}
	switch {
	case isOutput && e.f == e.entry.PatchConstants, !isOutput && side.Stage == shader.Domain:
		side.Part = dxil.Extras
	case isOutput:
		side.Part = dxil.Outputs
	}
	return side
}

func (e *emitter) checkFactors(f *tree.Function) {
	rows := map[int]int{}
	for _, element := range e.elements[dxil.Extras] {
		rows[element.Semantic.Kind] += element.Rows
	}
	domain := e.entry.Shape.Domain
	edges, inside := domain.Factors()
	if rows[dxil.TessFactor] != edges || rows[dxil.InsideTessFactor] != inside {
		e.Log.Errorf(f.Pos, "for the domain %s, '%s' must give %d floats as SV_TessFactor and %d as SV_InsideTessFactor",
			domain.Names()[domain], f.Name, edges, inside)
	}
}

// writeClipPlanes gives the distances of the position from the planes of [clipplanes].
func (e *emitter) writeClipPlanes(f *tree.Function) {
	if f.ClipPlanes != nil && (e.position == nil || e.position.Type != e.m.VectorOf(ir.Float, 4)) {
		e.failf("[clipplanes] needs a vertex shader that writes SV_Position")
	}
	for i, plane := range f.ClipPlanes {
		distance := e.dot(types.Float, e.position, e.value(plane).ir)
		linkage := types.Linkage{Semantic: "SV_ClipDistance" + strconv.Itoa(i)}
		e.declarePort(types.Float.Type(), linkage, "", f.Pos, e.plainSide(true)).store(e, of(distance))
	}
}

// systemInput is a system value that no signature lists.
type systemInput struct {
	id    intrinsic.ID
	code  dxil.Code
	lanes int
}

func (s systemInput) scalar() types.Scalar {
	if s.code == dxil.DomainLocation {
		return types.Float
	}
	return types.Uint
}

var systemInputs = map[string]systemInput{
	"SV_DISPATCHTHREADID":      {intrinsic.ThreadID, dxil.ThreadID, 3},
	"SV_GROUPID":               {intrinsic.GroupID, dxil.GroupID, 3},
	"SV_GROUPTHREADID":         {intrinsic.ThreadIDInGroup, dxil.ThreadIDInGroup, 3},
	"SV_GROUPINDEX":            {intrinsic.FlatThreadIDInGroup, dxil.FlattenedThreadIDInGroup, 1},
	"SV_OUTPUTCONTROLPOINTID":  {code: dxil.OutputControlPointID, lanes: 1},
	"SV_DOMAINLOCATION":        {code: dxil.DomainLocation, lanes: 3},
	"SV_GSINSTANCEID":          {code: dxil.GSInstanceID, lanes: 1},
	"SV_PRIMITIVEID":           {code: dxil.PatchOrPrimitiveID, lanes: 1},
	"SV_COVERAGE":              {code: dxil.Coverage, lanes: 1},
	"SV_INNERCOVERAGE":         {code: dxil.InnerCoverage, lanes: 1},
	"SV_VIEWID":                {code: dxil.ViewID, lanes: 1},
	"SV_STARTVERTEXLOCATION":   {code: dxil.StartVertexLocation, lanes: 1},
	"SV_STARTINSTANCELOCATION": {code: dxil.StartInstanceLocation, lanes: 1},
}

func (e *emitter) checkSystemInput(s systemInput, l *linked, semantic string, pos source.Pos) {
	stage := e.entry.Stage
	isOfVertices := s.code == dxil.StartVertexLocation || s.code == dxil.StartInstanceLocation
	_, index := shader.SplitSemantic(semantic)
	op := dxil.Lookup(s.code)
	switch {
	case !op.Stages.Has(stage), isOfVertices && !stage.ReadsAttributes(), s.code == dxil.ViewID && stage.HasThreadGroups() &&
		stage != shader.Mesh,
		s.code == dxil.OutputControlPointID && e.f == e.entry.PatchConstants:
		e.Log.Errorf(pos, "%s cannot be a %s input", semantic, stage)
	case e.Model < op.Model:
		e.Log.Errorf(pos, "%s needs shader model %s, not %s", semantic, op.Model, e.Model)
	case hasParts(l.t) || l.t.Columns > s.lanes || l.t.Scalar == types.Bool || l.t.Scalar.Bits() > 32:
		e.Log.Errorf(pos, "%s must be a %s, not a %s", semantic, s.scalar().Lanes(s.lanes), l.t)
	case index > 0:
		e.Log.Errorf(pos, "%s takes no index", semantic)
	case slices.Contains(e.systemInputs, s.code):
		e.Log.Errorf(pos, "%s is an input already", semantic)
	}
	e.systemInputs = append(e.systemInputs, s.code)
	if slices.Contains(e.systemInputs, dxil.Coverage) && slices.Contains(e.systemInputs, dxil.InnerCoverage) {
		e.Log.Errorf(pos, "a shader can read SV_Coverage or SV_InnerCoverage, but not both")
	}
}

func (e *emitter) readSystemInput(s systemInput, t *types.Type, name string) value {
	lanes := make([]*ir.Value, t.Columns)
	for axis := range lanes {
		switch {
		case s.code == dxil.DomainLocation:
			lanes[axis] = e.operation(s.code, ir.Float, e.m.Int(ir.I8, int64(axis)))
		case s.id == intrinsic.None:
			lanes[axis] = e.operation(s.code, ir.I32)
		case s.lanes == 1:
			lanes[axis] = e.call(s.id, ir.I32)
		default:
			lanes[axis] = e.call(s.id, ir.I32, e.m.I32(axis))
		}
		ir.Named("."+name, lanes[axis])
	}
	return of(e.convertLanes(e.vector(lanes), s.scalar(), t.Scalar))
}

// evaluateAttribute interpolates the lanes of an input anew.
func (e *emitter) evaluateAttribute(c *builtInCall, x *ir.Value) *ir.Value {
	lanes := make([]*ir.Value, x.Type.Lanes())
	for i := range lanes {
		load, column := e.origin(x, i)
		if load.Op == ir.OpSelect && load.Operand(0).Type == ir.I1 {
			// An index that is no constant chooses among the elements of an array.
			e.descend()
			arm := func(operand int) *ir.Value {
				return e.evaluateAttribute(c, e.lane(load.Operand(operand), max(column, 0)))
			}
			lanes[i] = e.pick(load.Operand(0), arm(1), arm(2))
			e.ascend()
			continue
		}
		if load.IntrinsicID() != intrinsic.LoadInput || e.entry.Stage != shader.Pixel {
			e.failf("%s needs an input of a pixel shader, unchanged", c.Name)
		}
		element := e.elements[dxil.Inputs][load.Operand(1).Bits]
		if element.Semantic.Kind == dxil.Position {
			e.failf("%s cannot take SV_Position", c.Name)
		}
		if element.Interpolation.Modes().Flat != (c.Code == dxil.AttributeAtVertex) {
			e.failf("%s cannot take %s, since that is %s", c.Name, element, cmp.Or(element.Interpolation.String(), "no pixel's input"))
		}
		args := []*ir.Value{load.Operand(1), load.Operand(2), e.m.Int(ir.I8, int64(max(column, 0)))}
		for _, other := range c.inputs[1:] {
			args = append(args, e.lanes(other.ir)...)
		}
		if c.Code == dxil.AttributeAtVertex {
			lanes[i] = e.atVertex(x.Type.Scalar(), args[:3], args[3])
		} else {
			lanes[i] = e.operation(c.Code, x.Type.Scalar(), args...)
		}
	}
	return e.vector(lanes)
}

// atVertex reads a lane of an input at a corner of the triangle, which DXIL takes only as a constant.
func (e *emitter) atVertex(t *ir.Type, lane []*ir.Value, vertex *ir.Value) *ir.Value {
	read := func(corner uint64) *ir.Value {
		return e.operation(dxil.AttributeAtVertex, t, lane[0], lane[1], lane[2], e.m.Int(ir.I8, int64(corner)))
	}
	if vertex.Op == ir.OpInt {
		return read(min(vertex.Bits, 2))
	}
	return e.pick(e.isIndex(vertex, 0), read(0), e.pick(e.isIndex(vertex, 1), read(1), read(2)))
}
