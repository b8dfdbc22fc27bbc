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
		switch {
		case param.Storage == tree.Uniform:
			args[i] = argument{place: e.uniform(param), isShared: !param.IsAssigned}
			if param.IsAssigned {
				args[i].value = args[i].place.load(e)
			}
		case param.In:
			args[i].value = e.readInputs(e.declareLinked(param.Type, param.Linkage, param.Name, param.Pos, false))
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
	var result *linked
	if f.Result.Kind != types.VoidKind {
		result = e.declareLinked(f.Result, f.Linkage, f.Name, f.Pos, true)
	}
	outputs := make([]*linked, len(f.Params))
	for i, param := range f.Params {
		if param.Out {
			outputs[i] = e.declareLinked(param.Type, param.Linkage, param.Name, param.Pos, true)
		}
	}
	e.Log.StopIfFailed()
	e.at(f.Pos)
	returned, last := e.run(f, nil, args)
	e.at(f.Pos)
	if body := f.Body.List; len(body) > 0 && body[len(body)-1].Kind == tree.Return {
		e.at(body[len(body)-1].Pos)
	}
	if result != nil {
		e.writeOutputs(result, returned)
	}
	for i, output := range outputs {
		if output != nil {
			e.writeOutputs(output, last[i])
		}
	}
	e.writeClipPlanes(f)
	e.b.Ret()
}

// writeClipPlanes gives the distances of the position from the planes of [clipplanes].
func (e *emitter) writeClipPlanes(f *tree.Function) {
	if f.ClipPlanes != nil && (e.position == nil || e.position.Type != e.m.VectorOf(ir.Float, 4)) {
		e.failf("[clipplanes] needs a vertex shader that writes SV_Position")
	}
	for i, plane := range f.ClipPlanes {
		distance := e.dot(types.Float, e.position, e.value(plane).ir)
		linkage := types.Linkage{Semantic: "SV_ClipDistance" + strconv.Itoa(i)}
		e.writeOutputs(e.declareLinked(types.Float.Type(), linkage, "", f.Pos, true), of(distance))
	}
}

// systemInput is a system value that no signature lists.
type systemInput struct {
	id    intrinsic.ID
	code  dxil.Code
	lanes int
}

var systemInputs = map[string]systemInput{
	"SV_DISPATCHTHREADID":      {intrinsic.ThreadID, dxil.ThreadID, 3},
	"SV_GROUPID":               {intrinsic.GroupID, dxil.GroupID, 3},
	"SV_GROUPTHREADID":         {intrinsic.ThreadIDInGroup, dxil.ThreadIDInGroup, 3},
	"SV_GROUPINDEX":            {intrinsic.FlatThreadIDInGroup, dxil.FlattenedThreadIDInGroup, 1},
	"SV_COVERAGE":              {code: dxil.Coverage, lanes: 1},
	"SV_INNERCOVERAGE":         {code: dxil.InnerCoverage, lanes: 1},
	"SV_VIEWID":                {code: dxil.ViewID, lanes: 1},
	"SV_STARTVERTEXLOCATION":   {code: dxil.StartVertexLocation, lanes: 1},
	"SV_STARTINSTANCELOCATION": {code: dxil.StartInstanceLocation, lanes: 1},
}

func (e *emitter) checkSystemInput(s systemInput, l *linked, semantic string, pos source.Pos) {
	stage := e.program.Stage
	isOfVertices := s.code == dxil.StartVertexLocation || s.code == dxil.StartInstanceLocation
	_, index := shader.SplitSemantic(semantic)
	op := dxil.Lookup(s.code)
	switch {
	case !op.Stages.Has(stage) || isOfVertices && !stage.ReadsAttributes() || s.code == dxil.ViewID && stage.HasThreadGroups():
		e.Log.Errorf(pos, "%s cannot be a %s input", semantic, stage)
	case e.Model < op.Model:
		e.Log.Errorf(pos, "%s needs shader model %s, not %s", semantic, op.Model, e.Model)
	case hasParts(l.t) || l.t.Columns > s.lanes || l.t.Scalar == types.Bool || l.t.Scalar.Bits() > 32:
		e.Log.Errorf(pos, "%s must be a %s, not a %s", semantic, types.Uint.Lanes(s.lanes), l.t)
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
		case s.id == intrinsic.None:
			lanes[axis] = e.operation(s.code, ir.I32)
		case s.lanes == 1:
			lanes[axis] = e.call(s.id, ir.I32)
		default:
			lanes[axis] = e.call(s.id, ir.I32, e.m.I32(axis))
		}
		ir.Named("."+name, lanes[axis])
	}
	return of(e.convertLanes(e.vector(lanes), types.Uint, t.Scalar))
}

// evaluateAttribute interpolates the lanes of an input anew.
func (e *emitter) evaluateAttribute(c *builtInCall, x *ir.Value) *ir.Value {
	lanes := make([]*ir.Value, x.Type.Lanes())
	for i := range lanes {
		load, column := e.origin(x, i)
		if load.IntrinsicID() != intrinsic.LoadInput {
			e.failf("%s needs an input of the shader, unchanged", c.Name)
		}
		element := e.inputs[load.Operand(1).Bits]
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
