package raise

import (
	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// stageVariables holds the globals that stand for the signatures.
type stageVariables struct {
	inputs, outputs []slot
	// extras are the built-ins that no signature lists.
	extras map[int]*ir.Value
}

// slot is where an element of a signature lives.
type slot struct {
	*dxil.Element
	global *ir.Global
	// first is its place in an array of scalars that it shares with others, or -1.
	first int
}

// builtInFor gives SPIR-V's built-in for each system value, as an input and as an output.
func builtInFor(e *dxil.Element, output bool) (builtIn int, ok bool) {
	pair, ok := map[int][2]int{
		dxil.VertexID: {spirv.BuiltInVertexIndex, shader.None}, dxil.InstanceID: {spirv.BuiltInInstanceIndex, shader.None},
		dxil.Position:               {spirv.BuiltInFragCoord, spirv.BuiltInPosition},
		dxil.RenderTargetArrayIndex: {spirv.BuiltInLayer, spirv.BuiltInLayer},
		dxil.ViewportArrayIndex:     {spirv.BuiltInViewportIndex, spirv.BuiltInViewportIndex},
		dxil.ClipDistance:           {spirv.BuiltInClipDistance, spirv.BuiltInClipDistance},
		dxil.CullDistance:           {spirv.BuiltInCullDistance, spirv.BuiltInCullDistance},
		dxil.PrimitiveID:            {spirv.BuiltInPrimitiveId, shader.None}, dxil.SampleIndexKind: {spirv.BuiltInSampleId, shader.None},
		dxil.IsFrontFace: {spirv.BuiltInFrontFacing, shader.None}, dxil.CoverageKind: {spirv.BuiltInSampleMask, spirv.BuiltInSampleMask},
		dxil.Depth: {shader.None, spirv.BuiltInFragDepth}, dxil.DepthLessEqual: {shader.None, spirv.BuiltInFragDepth},
		dxil.DepthGreaterEqual: {shader.None, spirv.BuiltInFragDepth}, dxil.StencilRefKind: {shader.None, spirv.BuiltInFragStencilRefEXT},
		dxil.Barycentrics:    {spirv.BuiltInBaryCoordKHR, shader.None},
		dxil.ShadingRateKind: {spirv.BuiltInShadingRateKHR, spirv.BuiltInPrimitiveShadingRateKHR},
	}[e.Semantic.Kind]
	if builtIn = pair[0]; output {
		builtIn = pair[1]
	}
	if builtIn == spirv.BuiltInBaryCoordKHR && e.Interpolation.Modes().NoPerspective {
		builtIn = spirv.BuiltInBaryCoordNoPerspKHR
	}
	return builtIn, ok && builtIn != shader.None
}

func (r *raiser) declareStageVariables() {
	r.extras = map[int]*ir.Value{}
	r.inputs, r.outputs = r.declareSignature(r.entry.Inputs, shader.InputSpace), r.declareSignature(r.entry.Outputs, shader.OutputSpace)
}

// declareSignature numbers vertex attributes in their order. Other elements keep their registers, by which Direct3D links stages.
func (r *raiser) declareSignature(signature dxil.Signature, space int) []slot {
	output, slots, attribute := space == shader.OutputSpace, make([]slot, len(signature)), 0
	distances := map[int]*ir.Global{}
	for i, e := range signature {
		if e.Scalar == nil || e.Scalar.Bits > 32 || e.Rows < 1 || e.Rows > dxil.MaxRows || e.Columns < 1 || max(e.Column, 0)+e.Columns > 4 {
			diag.Failf(diag.Pos{}, "the signature's element %s is malformed", e)
		}
		v := shader.Variable{Semantic: e.String(), BuiltIn: shader.None, Location: shader.None}
		t := r.elementType(e)
		slots[i] = slot{Element: e, first: -1}
		switch kind := e.Semantic.Kind; {
		case kind == dxil.Target:
			v.Location, v.Signed = e.Index, e.Component.IsSigned()
		case kind == dxil.Arbitrary && !output && r.entry.Stage.ReadsAttributes():
			v.Location, v.Signed, attribute = attribute, e.Component.IsSigned(), attribute+e.Rows
		case kind == dxil.Arbitrary && e.Row >= 0 && e.Column >= 0:
			v.Location, v.Component, v.Interpolation = e.Row, e.Column, e.Interpolation.Modes()
		default:
			var ok bool
			if v.BuiltIn, ok = builtInFor(e, output); !ok {
				diag.Failf(diag.Pos{}, "the system value %s cannot be converted here", e.Name)
			}
			if kind == dxil.Position && !output {
				v.Centroid, v.Sample = e.Interpolation.Modes().Centroid, e.Interpolation.Modes().Sample
			}
			v.Invariant = kind == dxil.Position && output && hasPreciseArithmetic(r.entry.Function)
		}
		if v.BuiltIn == spirv.BuiltInClipDistance || v.BuiltIn == spirv.BuiltInCullDistance || v.BuiltIn == spirv.BuiltInSampleMask {
			slots[i].first = 0
			if shared := distances[v.BuiltIn]; shared != nil {
				slots[i].global, slots[i].first = shared, shared.ElemType.Len
				shared.ElemType = r.m.ArrayOf(shared.ElemType.Elem, shared.ElemType.Len+e.Rows*e.Columns)
				continue
			}
			t = r.m.ArrayOf(shader.WordFor(e.Scalar), e.Rows*e.Columns)
		}
		slots[i].global = logical.NewVariable(r.m, v, t, space).Global
		distances[v.BuiltIn] = slots[i].global
	}
	return slots
}

// hasPreciseArithmetic stands for a precise SV_Position, which DXIL marks only on the operations that lead to it.
func hasPreciseArithmetic(f *ir.Function) bool {
	for v := range f.Instructions() {
		if logical.IsPrecise(v) || v.Metadata("dx.precise") != nil {
			return true
		}
	}
	return false
}

// elementType has scalars of 32 bits, so that no stage needs the feature for narrow inputs and outputs.
func (r *raiser) elementType(e *dxil.Element) *ir.Type {
	switch e.Semantic.Kind {
	case dxil.IsFrontFace:
		return ir.I1
	case dxil.Position:
		return r.m.VectorOf(ir.Float, 4)
	}
	row := r.lanesOf(shader.WordFor(e.Scalar), e.Columns)
	if e.Rows > 1 {
		return r.m.ArrayOf(row, e.Rows)
	}
	return row
}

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

// raiseStageCall handles what a vertex or pixel shader gets and gives, and reports whether the call is such.
func (r *raiser) raiseStageCall() bool {
	switch r.op.Code {
	case dxil.LoadInput:
		r.finish(r.loadInput())
	case dxil.StoreOutput:
		s, pointer := r.locate(r.outputs, true)
		r.Store(r.convert(r.arg(3), shader.WordFor(s.Scalar), s.Component.IsSigned()), pointer, 0)
		r.call.Erase()
	case dxil.EvalCentroid:
		r.interpolate(intrinsic.InterpolateAtCentroid)
	case dxil.EvalSampleIndex:
		r.interpolate(intrinsic.InterpolateAtSample, r.arg(3))
	case dxil.EvalSnapped:
		// Each offset is four signed bits, in sixteenths of a pixel.
		pair, spare := r.m.VectorOf(ir.Float, 2), r.m.Int(r.m.VectorOf(ir.I32, 2), 28)
		steps := r.Binary(ir.OpAShr, r.Binary(ir.OpShl, r.vector(3, 2), spare), spare)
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
		r.discard()
	default:
		return false
	}
	return true
}

// locate returns the element that the first three operands name, and the address of its row or of a scalar in that.
func (r *raiser) locate(slots []slot, toColumn bool) (slot, *ir.Value) {
	s := slots[r.constant(0, len(slots))]
	row, column, t := r.arg(1), r.constant(2, s.Columns), s.global.ElemType
	if row.Op == ir.OpInt {
		r.constant(1, s.Rows)
	}
	indices := []*ir.Value{r.m.I32(0)}
	switch {
	case s.first >= 0:
		return s, r.GEP(t, &s.global.Value, r.m.I32(0), r.Add(r.Scale(row, int64(s.Columns)), r.m.I32(s.first+column)))
	case t.Kind == ir.ArrayKind:
		indices = append(indices, row)
	}
	if toColumn && (t.IsVector() || t.Kind == ir.ArrayKind && t.Elem.IsVector()) {
		indices = append(indices, r.m.I32(column))
	}
	if len(indices) == 1 {
		return s, &s.global.Value
	}
	return s, r.GEP(t, &s.global.Value, indices...)
}

func (r *raiser) loadInput() *ir.Value {
	s, pointer := r.locate(r.inputs, true)
	if s.Semantic.Kind == dxil.IsFrontFace {
		return r.convert(r.Load(ir.I1, pointer, 0), r.overload, true)
	}
	value := r.Load(shader.WordFor(s.Scalar), pointer, 0)
	switch kind := s.Semantic.Kind; {
	case kind == dxil.VertexID && value.Type == ir.I32:
		value = r.Binary(ir.OpSub, value, r.baseVertex())
	case kind == dxil.InstanceID && value.Type == ir.I32:
		value = r.Binary(ir.OpSub, value, r.baseInstance())
	case kind == dxil.Position && r.arg(2).Bits == 3 && value.Type == ir.Float:
		// Vulkan gives the reciprocal of w.
		value = r.Binary(ir.OpFDiv, r.m.Float(ir.Float, 1), value)
	}
	return r.convert(value, r.overload, false)
}

func (r *raiser) interpolate(id intrinsic.ID, where ...*ir.Value) {
	s, pointer := r.locate(r.inputs, false)
	if s.Semantic.Kind != dxil.Arbitrary || !s.Scalar.IsFloat() {
		ir.Failf(r.call, "%s cannot be interpolated anew", s.Element)
	}
	row := r.intrinsic(id, r.lanesOf(ir.Float, s.Columns), append([]*ir.Value{pointer}, where...)...)
	r.finish(r.convert(r.lane(row, int(r.arg(2).Bits)), r.overload, false))
}

// discard turns the condition into a branch.
func (r *raiser) discard() {
	discard := r.intrinsic(intrinsic.Discard, ir.Void)
	if r.arg(0) != r.m.Bool(true) {
		logical.RunOnlyIf(r.arg(0), discard)
	}
	r.call.Erase()
}
