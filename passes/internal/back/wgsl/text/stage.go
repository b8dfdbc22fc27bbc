package text

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

// stages has a row for each stage that WebGPU has.
var stages = [shader.NumStages]struct {
	attribute       string
	hasWaves        bool
	inputs, outputs []builtInRow
}{
	shader.Compute: {attribute: "@compute", hasWaves: true},
	shader.Vertex: {
		attribute: "@vertex",
		inputs:    []builtInRow{{spirv.BuiltInVertexIndex, "vertex_index", ""}, {spirv.BuiltInInstanceIndex, "instance_index", ""}},
		outputs:   []builtInRow{{spirv.BuiltInPosition, "position", ""}, {spirv.BuiltInClipDistance, "clip_distances", "clip-distances"}},
	},
	shader.Pixel: {
		attribute: "@fragment", hasWaves: true,
		inputs: []builtInRow{
			{spirv.BuiltInFragCoord, "position", ""}, {spirv.BuiltInFrontFacing, "front_facing", ""},
			{spirv.BuiltInSampleId, "sample_index", ""},
			{spirv.BuiltInSampleMask, "sample_mask", ""}, {spirv.BuiltInPrimitiveId, "primitive_index", "primitive-index"},
		},
		outputs: []builtInRow{{spirv.BuiltInSampleMask, "sample_mask", ""}, {spirv.BuiltInFragDepth, "frag_depth", ""}},
	},
}

// builtInRow gives a built-in of SPIR-V its name in WGSL, and the feature that it needs, or "".
type builtInRow struct {
	builtIn       int
	name, feature string
}

// interfaceOfEntry is the parameters and the result of the entry point.
type interfaceOfEntry struct {
	parameters []string
	// builtIns has the parameter for each built-in that is in use.
	builtIns map[string]expression
	// outputType is the struct of the outputs, or "", and outputName the variable that collects them.
	outputType, outputName string
	// hasTwoSources says that both outputs go to the blend of one target.
	hasTwoSources bool
}

// builtInValue is one of WGSL's, with its type.
type builtInValue struct{ name, typ string }

var laneIndex = builtInValue{"subgroup_invocation_id", "u32"}

func (w *writer) builtIn(b builtInValue) expression {
	if _, declared := w.builtIns[b.name]; !declared {
		if w.builtIns == nil {
			w.builtIns = map[string]expression{}
		}
		name := w.sourceName(ParameterName(w.current), strings.Replace(b.name, "subgroup_", "wave_", 1))
		w.builtIns[b.name] = expression{text: name, isName: true, isFixed: w.keepsNames}
		w.parameters = append(w.parameters, "@builtin("+b.name+") "+name+": "+b.typ)
	}
	return w.builtIns[b.name]
}

func (w *writer) threadCall(v *ir.Value, id intrinsic.ID) expression {
	switch id {
	case intrinsic.WaveLaneIndex:
		w.needWaves()
		return w.builtIn(laneIndex)
	case intrinsic.WaveLaneCount:
		w.needWaves()
		return w.builtIn(builtInValue{"subgroup_size", "u32"})
	}
	var name string
	switch id {
	case intrinsic.ThreadID:
		name = "global_invocation_id"
	case intrinsic.ThreadIDInGroup:
		name = "local_invocation_id"
	case intrinsic.GroupID:
		name = "workgroup_id"
	case intrinsic.NumGroups:
		name = "num_workgroups"
	case intrinsic.FlatThreadIDInGroup:
		return w.builtIn(builtInValue{"local_invocation_index", "u32"})
	default:
		w.failf("WebGPU lacks %s", v.CalledFunction().IntrinsicName())
	}
	if v.Type != ir.I32 {
		w.failf("in WebGPU, thread IDs are 32 bits wide")
	}
	xyz := w.builtIn(builtInValue{name, "vec3u"})
	if axis := v.Operand(0); axis.Op == ir.OpInt && axis.Bits < 3 {
		return xyz.lane(int(axis.Bits), 3)
	}
	return expression{text: xyz.text + "[" + w.index(v.Operand(0), 3) + "]"}
}

// attributes spells where a stage variable is, and refuses what WebGPU lacks.
func (w *writer) attributes(v *shader.Variable) string {
	if v.BuiltIn == spirv.BuiltInPosition && v.Invariant {
		return "@builtin(" + w.builtInName(v) + ") @invariant"
	}
	if v.BuiltIn != shader.None {
		return "@builtin(" + w.builtInName(v) + ")"
	}
	text := "@location(" + strconv.Itoa(v.Location) + ")"
	if v.Output && w.hasTwoSources {
		w.need("dual-source-blending", "enable dual_source_blending;")
		text += " @blend_src(" + strconv.Itoa(v.BlendSource) + ")"
	}
	if !w.entry.Stage.Interpolates(v.Output) {
		return text
	}
	mode := "perspective"
	if v.NoPerspective {
		mode = "linear"
	}
	switch {
	case v.Flat || v.Global.ElemType.Scalar().IsInt():
		return text + " @interpolate(flat)"
	case v.Sample:
		mode += ", sample"
	case v.Centroid:
		mode += ", centroid"
	case !v.NoPerspective:
		return text
	}
	return text + " @interpolate(" + mode + ")"
}

func (w *writer) builtInName(v *shader.Variable) string {
	side, builtIns := "input", stages[w.entry.Stage].inputs
	if v.Output {
		side, builtIns = "output", stages[w.entry.Stage].outputs
	}
	at := slices.IndexFunc(builtIns, func(b builtInRow) bool { return b.builtIn == v.BuiltIn })
	if at < 0 {
		w.failf("WebGPU lacks %s (%s) as an %s of a %s shader", v.Semantic, shader.BuiltInName(v.BuiltIn), side, w.entry.Stage)
	}
	if feature := builtIns[at].feature; feature != "" {
		w.need(feature, "enable "+builtIns[at].name+";")
	}
	return builtIns[at].name
}

// stageVariable describes a variable of the interface. The sample mask is one word, where SPIR-V has an array.
func stageVariable(v *shader.Variable, name string) *variable {
	x := &variable{name: name, holds: v.Global.ElemType, signed: v.Signed}
	x.skipsStep = v.BuiltIn == spirv.BuiltInSampleMask && x.holds.Kind == ir.ArrayKind
	return x
}

func (w *writer) stageType(x *variable) string {
	if x.skipsStep {
		return w.typeName(x.holds.Elem)
	}
	return w.spellType(x.holds, x.signed)
}

func (w *writer) declareInput(g *ir.Global) *variable {
	v := shader.VariableOf(g)
	x := stageVariable(v, w.sourceName(inputName(g), v.Semantic))
	w.parameters = append(w.parameters, w.attributes(v)+" "+x.name+": "+w.stageType(x))
	return x
}

// declareOutputs collects all outputs in one struct. A point's size is always 1 in WebGPU, so that one goes nowhere.
func (w *writer) declareOutputs() {
	var members []string
	hasPosition := false
	w.outputName = w.Identifier("output")
	variables := shader.Variables(w.m)
	w.hasTwoSources = slices.ContainsFunc(variables, func(v *shader.Variable) bool { return v.BlendSource != 0 })
	for _, v := range variables {
		isIdle := !v.Global.HasUses() && v.BuiltIn != shader.None && v.BuiltIn != spirv.BuiltInPosition
		if !v.Output || v.Packing == shader.Packed || isIdle {
			continue
		}
		w.current = &v.Global.Value
		for use := range v.Global.Uses() {
			w.current = use.User
		}
		member := w.Identifier(v.Semantic)
		x := stageVariable(v, w.outputName+"."+member)
		w.variables[&v.Global.Value] = x
		if v.BuiltIn == spirv.BuiltInPointSize {
			x.name = member
			w.declareLocal(w.function.Pos, member+": "+w.stageType(x))
			continue
		}
		members = append(members, w.attributes(v)+" "+member+": "+w.stageType(x))
		hasPosition = hasPosition || v.BuiltIn == spirv.BuiltInPosition
	}
	if w.entry.Stage.Interpolates(true) && !hasPosition {
		members = append(members, "@builtin(position) "+w.Identifier("position")+": vec4f")
	}
	if members != nil {
		w.outputType = w.Identifier("Output")
		fields := indent + strings.Join(members, ",\n"+indent)
		w.addHelper(line{text: "struct " + w.outputType + " {\n" + fields + ",\n}", pos: w.function.Pos})
		w.declareLocal(w.function.Pos, w.outputName+": "+w.outputType)
	}
}

// groupAttributes states the sizes of a group and its waves. Within a range, the pipeline chooses a size that its device has.
func (w *writer) groupAttributes() string {
	size, wave := w.entry.DispatchedThreads(), w.entry.Wave
	text := fmt.Sprintf("@workgroup_size(%d, %d, %d)", size[0], size[1], size[2])
	if wave.Min == 0 {
		return text
	}
	w.need("subgroup-size-control", "enable subgroup_size_control;")
	if wave.Max <= wave.Min {
		return text + " @subgroup_size(" + strconv.Itoa(wave.Min) + ")"
	}
	w.declare(w.function.Pos, fmt.Sprintf("override required_wave_size = %du;", cmp.Or(wave.Preferred, wave.Min)))
	return text + " @subgroup_size(required_wave_size)"
}

func (w *writer) signature(name string) string {
	text := stages[w.entry.Stage].attribute
	if w.entry.Stage.HasThreadGroups() {
		text += " " + w.groupAttributes()
	}
	text += "\nfn " + name + "("
	if len(w.parameters) > 1 {
		text += "\n" + indent + strings.Join(w.parameters, ",\n"+indent) + ",\n"
	} else {
		text += strings.Join(w.parameters, "")
	}
	if w.outputType == "" {
		return text + ")"
	}
	return text + ") -> " + w.outputType
}
