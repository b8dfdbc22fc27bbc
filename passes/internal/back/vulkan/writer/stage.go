package writer

import (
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

func (w *writer) stageVariable(g *ir.Global, class uint32) *variable {
	if builtIn, ok := shader.Decoration(g, spirv.DecorationBuiltIn); ok {
		return w.builtIn(uint32(builtIn), class, g.ElemType, g)
	}
	location, ok := shader.Decoration(g, spirv.DecorationLocation)
	if !ok || w.model == spirv.ExecutionModelGLCompute {
		ir.Failf(&g.Value, "a stage variable needs a BuiltIn in !spirv.Decorations, or outside compute shaders a Location")
	}
	if w.anyScalar(g.ElemType, func(t *ir.Type) bool { return t.Bits < 16 }) {
		ir.Failf(&g.Value, "a stage variable can hold only numbers of 16 bits or more")
	}
	if w.anyScalar(g.ElemType, func(t *ir.Type) bool { return t.Bits == 16 }) {
		w.Require(spirv.CapabilityStorageInputOutput16)
	}
	w.claimLocations(g, class, location)
	return w.declareStageVariable(class, g.ElemType, g)
}

// declareStageVariable takes its name and decorations from g, if there is one.
func (w *writer) declareStageVariable(class uint32, t *ir.Type, g *ir.Global) *variable {
	typ, signed := w.Type(t), g != nil && shader.ReadVariable(g).Signed
	if signed {
		typ = w.signedType(t)
	}
	v, flat := w.declare("", class, typ, t), false
	v.signed = signed
	if g != nil {
		w.Name(v.id, g.Name)
		w.DecorateFromMetadata(v.id, &g.Value)
		_, flat = shader.Decoration(g, spirv.DecorationFlat)
		if shader.ReadVariable(g).BlendSource != 0 {
			w.need("dualSrcBlend")
		}
		if _, perSample := shader.Decoration(g, spirv.DecorationSample); perSample {
			w.Require(spirv.CapabilitySampleRateShading)
		}
	}
	if !flat && class == spirv.StorageClassInput && w.model == spirv.ExecutionModelFragment &&
		w.anyScalar(t, func(t *ir.Type) bool { return t.IsInt() && t != ir.I1 || t == ir.Double }) {
		w.Decorate(v.id, spirv.DecorationFlat)
	}
	return v
}

func (w *writer) anyScalar(t *ir.Type, test func(*ir.Type) bool) bool {
	return logical.AnyLeaf(w.Module, t, func(leaf *ir.Type) bool { return test(leaf.Scalar()) })
}

// builtIn returns the stage's one variable for a built-in. g is the global that names it, or nil.
func (w *writer) builtIn(builtIn, class uint32, t *ir.Type, g *ir.Global) *variable {
	key := builtInKey{builtIn, class, w.model}
	v := w.builtIns[key]
	if v == nil {
		w.checkBuiltIn(builtIn, class, t)
		if v = w.declareStageVariable(class, t, g); g == nil {
			w.Decorate(v.id, spirv.DecorationBuiltIn, builtIn)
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
		if semantic := shader.ReadVariable(g).Semantic; shader.SameSemantic(semantic, "SV_DepthGreaterEqual") {
			w.mode(spirv.ExecutionModeDepthGreater)
		} else if shader.SameSemantic(semantic, "SV_DepthLessEqual") {
			w.mode(spirv.ExecutionModeDepthLess)
		}
	}
	return w.use(v)
}

// claimLocations checks that a variable's locations are free. Variables that
// share one by Component or Index are taken to fit.
func (w *writer) claimLocations(g *ir.Global, class uint32, first int) {
	_, byComponent := shader.Decoration(g, spirv.DecorationComponent)
	if _, byIndex := shader.Decoration(g, spirv.DecorationIndex); byComponent || byIndex {
		return
	}
	claim := locations{g, class, first, first + shader.LocationCount(g.ElemType)}
	w.Module.Meter.Expand(len(w.locations))
	for _, other := range w.locations {
		if other.class == class && other.first < claim.end && claim.first < other.end {
			ir.Failf(&g.Value, "@%s and @%s both take location %d", other.owner.Name, g.Name, max(first, other.first))
		}
	}
	w.locations = append(w.locations, claim)
}

type locations struct {
	owner      *ir.Global
	class      uint32
	first, end int
}
