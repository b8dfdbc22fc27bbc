package writer

import (
	"slices"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// builtInKey has the stage, since Flat is needed in one and forbidden in the others.
type builtInKey struct{ builtIn, class, model uint32 }

// signedType is Type for integers with a sign, which only stage variables and images need.
func (w *writer) signedType(t *ir.Type) spirv.ID {
	switch t.Kind {
	case ir.ArrayKind:
		return w.DeclareType(spirv.OpTypeArray, w.signedType(t.Elem), w.Length(t.Len))
	case ir.VectorKind:
		return w.DeclareType(spirv.OpTypeVector, w.signedType(t.Elem), uint32(t.Len))
	case ir.IntKind:
		w.Type(t) // for its capability
		return w.DeclareType(spirv.OpTypeInt, uint32(t.Bits), 1)
	}
	return w.Type(t)
}

func (w *writer) stageVariable(source *shader.Variable, class uint32) *variable {
	g := source.Global
	if source.BuiltIn != shader.None {
		return w.builtIn(uint32(source.BuiltIn), class, g.ElemType, source)
	}
	if w.anyScalar(g.ElemType, func(t *ir.Type) bool { return t.Bits < 16 }) {
		ir.Failf(&g.Value, "a stage variable can hold only numbers of 16 bits or more")
	}
	if w.anyScalar(g.ElemType, func(t *ir.Type) bool { return t.Bits == 16 }) {
		w.Require(spirv.CapabilityStorageInputOutput16)
	}
	return w.declareStageVariable(class, g.ElemType, source)
}

// declareStageVariable takes its name and decorations from source, which is nil for a built-in that an intrinsic reads.
func (w *writer) declareStageVariable(class uint32, t *ir.Type, source *shader.Variable) *variable {
	typeOf, signed := w.Type, source != nil && source.Signed
	if signed {
		typeOf = w.signedType
	} else if source == nil {
		typeOf = w.valueType
	}
	v := w.declare("", diag.Pos{}, class, typeOf(t), t)
	v.signed = signed
	if source != nil {
		w.decorateStageVariable(v.id, source)
	}
	mustBeFlat := class == spirv.StorageClassInput && w.entry.Stage.Interpolates(false) &&
		w.anyScalar(t, func(t *ir.Type) bool { return t.IsInt() && t != ir.I1 || t == ir.Double })
	if mustBeFlat && (source == nil || !source.Flat) {
		w.Decorate(v.id, spirv.DecorationFlat)
	}
	return v
}

func (w *writer) decorateStageVariable(id spirv.ID, v *shader.Variable) {
	w.Name(id, v.Global.Name)
	w.DecorateFromNodes(id, &v.Global.Value, v.OtherDecorations())
	for _, decoration := range v.Decorations() {
		w.Decorate(id, uint32(decoration.Kind), decoration.Operands()...)
	}
	if v.BlendSource != 0 {
		w.need("dualSrcBlend")
	}
	if at := v.Capture; at != nil {
		w.Decorate(id, spirv.DecorationXfbBuffer, uint32(at.Buffer))
		w.Decorate(id, spirv.DecorationXfbStride, uint32(at.Stride))
		w.Decorate(id, spirv.DecorationOffset, uint32(at.Offset))
		if !slices.Contains(w.Capabilities, spirv.CapabilityTransformFeedback) {
			w.Require(spirv.CapabilityTransformFeedback)
			w.mode(spirv.ExecutionModeXfb)
		}
	}
	if v.Stream != 0 {
		w.Require(spirv.CapabilityGeometryStreams)
	}
	if v.PerPrimitive {
		w.Require(spirv.CapabilityMeshShadingEXT)
	}
	if v.AtVertices {
		w.Require(spirv.CapabilityFragmentBarycentricKHR)
	}
	if v.Sample {
		w.Require(spirv.CapabilitySampleRateShading)
	}
}

func (w *writer) anyScalar(t *ir.Type, test func(*ir.Type) bool) bool {
	return logical.AnyLeaf(w.Module, t, func(leaf *ir.Type) bool { return test(leaf.Scalar()) })
}

// builtIn returns the stage's one variable for a built-in. source is the module's own for it, or nil.
func (w *writer) builtIn(builtIn, class uint32, t *ir.Type, source *shader.Variable) *variable {
	key := builtInKey{builtIn, class, w.model}
	v := w.builtIns[key]
	if v == nil {
		if source != nil {
			w.checkBuiltIn(builtIn, class, source.Type())
		} else {
			w.checkBuiltIn(builtIn, class, t)
		}
		v = w.declareStageVariable(class, t, source)
		if source == nil {
			w.Decorate(v.id, spirv.DecorationBuiltIn, builtIn)
		}
		if w.isVolatile(builtIn) {
			w.Decorate(v.id, spirv.DecorationVolatile)
		}
		w.builtIns[key] = v
	}
	if v.holds != t {
		w.Failf("built-in %d is used both as %s and as %s", builtIn, v.holds, t)
	}
	if builtIn == spirv.BuiltInFragStencilRefEXT && v.user != w.function {
		w.mode(spirv.ExecutionModeStencilRefReplacingEXT)
	}
	if builtIn == spirv.BuiltInFragDepth && v.user != w.function {
		w.mode(spirv.ExecutionModeDepthReplacing)
		if shader.SameSemantic(source.Semantic, "SV_DepthGreaterEqual") {
			w.mode(spirv.ExecutionModeDepthGreater)
		} else if shader.SameSemantic(source.Semantic, "SV_DepthLessEqual") {
			w.mode(spirv.ExecutionModeDepthLess)
		}
	}
	return w.use(v)
}
