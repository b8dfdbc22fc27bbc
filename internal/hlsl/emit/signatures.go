package emit

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/hlsl/source"
	"github.com/gpulower/gpulower/internal/hlsl/types"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

// signatures has the elements through which the entry point meets other stages.
type signatures struct {
	elements [dxil.NumParts]dxil.Signature
	// ports has the patches and streams, by the numbers that stand for them.
	ports        []*atPort
	systemInputs []dxil.Code
	// position is what was written to SV_Position.
	position *ir.Value
}

// linked is a parameter or result of the entry point, or a field of one.
type linked struct {
	t *types.Type
	// fields are those of a struct, or of the structs of an array. Each has the rows of all elements.
	fields []*linked
	// copies has one for each element of an array that is not linked as a whole.
	copies []*linked
	// element is the place of any other in its signature, or -1 for a system input.
	element int
	system  systemInput
	name    string
}

// linker walks a type. An outer semantic replaces those of the fields, and counts on through them.
type linker struct {
	*emitter
	side dxil.Side
	// isArrayed says that the type is that of each vertex or primitive, of an array, a patch or a stream.
	isArrayed bool
	stream    int
	// location is what [[vk::location]] has counted to, or nil.
	location *int
	semantic string
	index    int
}

func (e *emitter) declarePort(t *types.Type, linkage types.Linkage, name string, pos source.Pos, side dxil.Side) *atPort {
	k := linker{emitter: e, side: side}
	return &atPort{l: k.link(t, linkage, name, pos, 1), t: t, side: side}
}

// link takes the number of times that arrays of structs repeat t.
func (k *linker) link(t *types.Type, linkage types.Linkage, name string, pos source.Pos, repeats int) *linked {
	k.m.Meter.Expand(1)
	if k.semantic == "" && linkage.Semantic != "" {
		k.semantic, k.index = shader.SplitSemantic(linkage.Semantic)
		defer func() { k.semantic = "" }()
	}
	if k.location == nil && linkage.Location != nil {
		k.location = new(*linkage.Location)
		defer func() { k.location = nil }()
	}
	l, inner, outerRepeats := &linked{t: t, name: name}, t, repeats
	for ; inner.Kind == types.ArrayKind; inner = inner.Elem {
		repeats *= inner.Len
	}
	pos = cmp.Or(linkage.SemanticPos, pos)
	isTarget := k.side.IsOutput() && strings.EqualFold(k.semantic, "SV_Target")
	switch {
	case t.Kind == types.ArrayKind && (isTarget || inner.Kind == types.StructKind && k.semantic != ""):
		// An outer semantic counts through the fields of one element before those of the next.
		for range t.Len {
			l.copies = append(l.copies, k.link(t.Elem, linkage, name, pos, outerRepeats))
		}
	case inner.Kind == types.StructKind:
		l.fields = []*linked{}
		for _, f := range inner.Record.Fields {
			own := f.Linkage
			if own.Interpolation == nil {
				own.Interpolation = linkage.Interpolation
			}
			l.fields = append(l.fields, k.link(f.Type, own, f.Name, f.Pos, repeats))
		}
	case !inner.IsNumber():
		k.Log.Fatalf(pos, "a %s cannot pass between stages", inner)
	case k.semantic == "" && linkage.BuiltIn == "":
		k.Log.Fatalf(pos, "'%s' needs a semantic, since it passes between stages", name)
	case linkage.BlendSource != 0 && !k.side.IsOutput():
		k.Log.Fatalf(pos, "[[vk::index]] is only for the outputs of a pixel shader")
	default:
		k.addElement(l, linkage, pos, repeats)
	}
	return l
}

var vulkanBuiltIns = map[string]int{
	"PointSize": spirv.BuiltInPointSize, "PointCoord": spirv.BuiltInPointCoord, "BaseVertex": spirv.BuiltInBaseVertex,
	"BaseInstance": spirv.BuiltInBaseInstance, "DrawIndex": spirv.BuiltInDrawIndex,
}

func (k *linker) addElement(l *linked, linkage types.Linkage, pos source.Pos, repeats int) {
	stage, inner := k.entry.Stage, l.t.Innermost()
	semantic := cmp.Or(k.semantic, linkage.BuiltIn) + strconv.Itoa(k.index)
	system, ok := systemInputs[strings.ToUpper(k.semantic)]
	if ok && !k.side.IsOutput() && !k.isArrayed && (system.code != dxil.PatchOrPrimitiveID || stage != shader.Pixel) {
		l.element, l.system = -1, system
		k.checkSystemInput(system, l, strings.TrimSuffix(semantic, "0"), pos)
		k.Log.StopIfFailed()
		return
	}
	side := k.side
	isPerVertex := stage == shader.Geometry || stage == shader.Mesh || stage == shader.Hull && side.Part == dxil.Inputs
	switch {
	case isPerVertex && !k.isArrayed && side.Exists():
		k.Log.Fatalf(pos, "%s belongs to each vertex of a %s shader, so it must be in its array, patch or stream", k.semantic, stage)
	case !side.Exists():
		k.Log.Fatalf(pos, "a %s shader has no outputs, and no inputs but its thread and group IDs, so it cannot have %s", stage, k.semantic)
	}
	count, lanes := k.packed.Vectors(inner)
	v := &shader.Variable{
		Owner: k.entry.Function, Output: k.side.IsOutput(), Semantic: semantic, BuiltIn: shader.None, Location: shader.None,
		Row: k.lanesOf(inCell(inner.Scalar).IR(), lanes), Rows: repeats * count, Signed: inner.Scalar.IsSigned(),
		Interpolation: shader.ParseInterpolation(linkage.Interpolation), BlendSource: linkage.BlendSource,
		PerPatch: side.IsPerPatch(), PerPrimitive: side.IsPerPrimitive(), Stream: k.stream,
	}
	k.index += v.Rows
	if k.location != nil {
		v.Location = *k.location
		*k.location += v.Rows
	}
	if linkage.BuiltIn != "" {
		builtIn, isKnown := vulkanBuiltIns[linkage.BuiltIn]
		if !isKnown {
			k.Log.Fatalf(pos, "[[vk::builtin]] takes one of %s", strings.Join(slices.Sorted(maps.Keys(vulkanBuiltIns)), ", "))
		}
		v.BuiltIn = builtIn
	}
	element, err := dxil.ElementOf(v, side, k.Model)
	if err != nil {
		k.Log.Fatalf(pos, "%v", err)
	}
	signature := &k.elements[side.Part]
	if k.isArrayed && k.f == k.entry.PatchConstants && k.findControlPoint(l, element, pos) {
		return
	}
	l.element, *signature = len(*signature), append(*signature, element)
	// Packing each time blames the element that does not fit. There are few, or this fails.
	if err := signature.Pack(side); err != nil {
		k.Log.Fatalf(pos, "%v", err)
	}
	shader.Of(k.m).Variables = append(shader.Of(k.m).Variables, v)
}

// findControlPoint gives the function of a patch the element that the hull shader has already. It reports whether there is one.
func (k *linker) findControlPoint(l *linked, wanted *dxil.Element, pos source.Pos) bool {
	signature := k.elements[k.side.Part]
	l.element = slices.IndexFunc(signature, func(e *dxil.Element) bool { return shader.SameSemantic(e.String(), wanted.String()) })
	if l.element < 0 && k.side.IsOutput() || l.element >= 0 && signature[l.element].Shape != wanted.Shape {
		k.Log.Fatalf(pos, "the control points of the hull shader have no %s of this type", wanted)
	}
	return l.element >= 0
}
