package writer

import (
	"slices"

	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/ir"
)

// builtInKey has the stage, since Flat is needed in one and forbidden in the others.
type builtInKey struct{ builtIn, class, model uint32 }

// Decoration returns the first operand of an entry of !spirv.Decorations.
func Decoration(g *ir.Global, wanted int64) (operand int64, found bool) {
	list := g.Metadata("spirv.Decorations")
	for i := range list.Len() {
		if kind, ok := list.At(i).At(0).Int(); ok && kind == wanted {
			operand, _ = list.At(i).At(1).Int()
			return operand, true
		}
	}
	return 0, false
}

func (w *writer) stageVariable(g *ir.Global, class uint32) *variable {
	if builtIn, ok := Decoration(g, spirv.DecorationBuiltIn); ok {
		return w.builtIn(uint32(builtIn), class, g.ElemType, g)
	}
	location, ok := Decoration(g, spirv.DecorationLocation)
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
	v, flat := w.declare("", class, w.Type(t), t), false
	if g != nil {
		w.Name(v.id, g.Name)
		w.DecorateFromMetadata(v.id, &g.Value)
		_, flat = Decoration(g, spirv.DecorationFlat)
		if _, perSample := Decoration(g, spirv.DecorationSample); perSample {
			w.Require(spirv.CapabilitySampleRateShading)
		}
	}
	if !flat && class == spirv.StorageClassInput && w.model == spirv.ExecutionModelFragment &&
		w.anyScalar(t, func(t *ir.Type) bool { return t.IsInt() && t != ir.I1 || t == ir.Double }) {
		w.Decorate(v.id, spirv.DecorationFlat)
	}
	return v
}

// AnyLeaf tests the types in t that are no array or struct.
func AnyLeaf(m *ir.Module, t *ir.Type, test func(*ir.Type) bool) bool {
	switch t.Kind {
	case ir.StructKind:
		m.Meter.Expand(1)
		return slices.ContainsFunc(t.Fields, func(field *ir.Type) bool { return AnyLeaf(m, field, test) })
	case ir.ArrayKind:
		return AnyLeaf(m, t.Elem, test)
	}
	return test(t)
}

func (w *writer) anyScalar(t *ir.Type, test func(*ir.Type) bool) bool {
	return AnyLeaf(w.Module, t, func(leaf *ir.Type) bool { return test(leaf.Scalar()) })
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
	if builtIn == spirv.BuiltInFragDepth && v.user != w.function {
		w.mode(spirv.ExecutionModeDepthReplacing)
	}
	return w.use(v)
}

// claimLocations checks that a variable's locations are free. Variables that
// share one by Component or Index are taken to fit.
func (w *writer) claimLocations(g *ir.Global, class uint32, first int64) {
	_, byComponent := Decoration(g, spirv.DecorationComponent)
	if _, byIndex := Decoration(g, spirv.DecorationIndex); byComponent || byIndex {
		return
	}
	claim := locations{g, class, first, first + locationCount(g.ElemType)}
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
	first, end int64
}

func locationCount(t *ir.Type) (n int64) {
	switch {
	case t.Kind == ir.ArrayKind || t.IsVector() && !IsNativeVector(t):
		return int64(max(t.Len, 1)) * locationCount(t.Elem)
	case t.Kind != ir.StructKind:
		return int64(t.Scalar().Bits*t.Lanes()+127) / 128
	}
	for _, field := range t.Fields {
		n += locationCount(field)
	}
	return n
}
