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
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

// signatures has the elements through which the entry point meets other stages.
type signatures struct {
	inputs, outputs dxil.Signature
	systemInputs    []dxil.Code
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
	isOutput bool
	// location is what [[vk::location]] has counted to, or nil.
	location *int
	semantic string
	index    int
}

func (e *emitter) declareLinked(t *types.Type, linkage types.Linkage, name string, pos source.Pos, isOutput bool) *linked {
	k := linker{emitter: e, isOutput: isOutput}
	return k.link(t, linkage, name, pos, 1)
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
	isTarget := k.isOutput && strings.EqualFold(k.semantic, "SV_Target")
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
	case linkage.BlendSource != 0 && !k.isOutput:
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
	stage, inner := k.program.Stage, l.t.Innermost()
	semantic := cmp.Or(k.semantic, linkage.BuiltIn) + strconv.Itoa(k.index)
	if system, ok := systemInputs[strings.ToUpper(k.semantic)]; ok && !k.isOutput {
		l.element, l.system = -1, system
		k.checkSystemInput(system, l, strings.TrimSuffix(semantic, "0"), pos)
		k.Log.StopIfFailed()
		return
	}
	side, hasSignature := dxil.SideOf(stage, k.isOutput)
	if !hasSignature {
		k.Log.Fatalf(pos, "a %s shader has no outputs, and no inputs but its thread and group IDs, so it cannot have %s", stage, k.semantic)
	}
	count, lanes := k.packed.Vectors(inner)
	v := &shader.Variable{
		Owner: k.f, Output: k.isOutput, Semantic: semantic, BuiltIn: shader.None, Location: shader.None,
		Row: k.lanesOf(inCell(inner.Scalar).IR(), lanes), Rows: repeats * count, Signed: inner.Scalar.IsSigned(),
		Interpolation: shader.ParseInterpolation(linkage.Interpolation), BlendSource: linkage.BlendSource,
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
	signature := &k.inputs
	if k.isOutput {
		signature = &k.outputs
	}
	l.element, *signature = len(*signature), append(*signature, element)
	// Packing each time blames the element that does not fit. There are few, or this fails.
	if err := signature.Pack(side); err != nil {
		k.Log.Fatalf(pos, "%v", err)
	}
	shader.Of(k.m).Variables = append(shader.Of(k.m).Variables, v)
}

func (e *emitter) readInputs(l *linked) value { return e.readRows(l, l.t, 0) }

// readRows reads a part t of an input. index counts through the arrays that lead to it.
func (e *emitter) readRows(l *linked, t *types.Type, index int) value {
	switch {
	case l.element < 0:
		return e.readSystemInput(l.system, t, l.name)
	case l.copies != nil:
		return e.fromParts(t, func(i int) value { return e.readRows(l.copies[i], t.Elem, index) })
	case t.Kind == types.ArrayKind:
		return e.fromParts(t, func(i int) value { return e.readRows(l, t.Elem, index*t.Len+i) })
	case t.Kind == types.StructKind:
		return e.fromParts(t, func(i int) value { return e.readRows(l.fields[i], t.Part(i), index) })
	}
	count, lanes := e.packed.Vectors(t)
	rows, s := make([]value, count), inCell(t.Scalar)
	for i := range rows {
		row := e.call(intrinsic.LoadInput, e.lanesOf(s.IR(), lanes), e.transferOperands(dxil.LoadInput, l.element, index*count+i)...)
		rows[i] = of(e.convertLanes(row, s, t.Scalar))
	}
	if t.Kind != types.MatrixKind {
		return rows[0]
	}
	return value{parts: rows, byColumns: !e.packed.IsRowMajor(t)}
}

func (e *emitter) transferOperands(code dxil.Code, element, row int) []*ir.Value {
	return []*ir.Value{e.m.I32(int(code)), e.m.I32(element), e.m.I32(row), e.m.Int(ir.I8, 0), e.m.Poison(ir.I32)}
}

func (e *emitter) writeOutputs(l *linked, v value) { e.writeRows(l, l.t, v, 0) }

func (e *emitter) writeRows(l *linked, t *types.Type, v value, index int) {
	switch t.Kind {
	case types.ArrayKind:
		for i, part := range v.parts {
			if l.copies != nil {
				e.writeRows(l.copies[i], t.Elem, part, index)
			} else {
				e.writeRows(l, t.Elem, part, index*t.Len+i)
			}
		}
	case types.StructKind:
		for i, part := range v.parts {
			e.writeRows(l.fields[i], t.Part(i), part, index)
		}
	case types.MatrixKind:
		rows := e.oriented(v, !e.packed.IsRowMajor(t)).parts
		for i, row := range rows {
			e.writeRows(l, t.Scalar.Type(), row, index*len(rows)+i)
		}
	default:
		row := e.convertLanes(v.ir, t.Scalar, inCell(t.Scalar))
		e.call(intrinsic.StoreOutput, ir.Void, append(e.transferOperands(dxil.StoreOutput, l.element, index), row)...)
		if e.outputs[l.element].Semantic.Kind == dxil.Position {
			e.position = row
		}
	}
}
