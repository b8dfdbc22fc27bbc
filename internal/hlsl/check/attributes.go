package check

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/hlsl/syntax"
	"github.com/gpulower/gpulower/internal/hlsl/tree"
	"github.com/gpulower/gpulower/internal/hlsl/types"
	"github.com/gpulower/gpulower/internal/report"
	"github.com/gpulower/gpulower/internal/shader"
)

// knownAttributes has each name in lower case. Those that nothing reads have no effect on what is written.
var knownAttributes = strings.Fields(`numthreads shader rootsignature wavesize earlydepthstencil waveopsincludehelperlanes
	unroll loop fastopt allow_uav_condition branch flatten forcecase call noinline clipplanes maxvertexcount instance domain partitioning
	outputtopology outputcontrolpoints patchconstantfunc maxtessfactor raypayload experimental nodelaunch nodeisprogramentry nodeid
	nodelocalrootargumentstableindex nodeshareinputof nodedispatchgrid nodemaxdispatchgrid nodemaxrecursiondepth`)

var vulkanAttributes = strings.Fields(`binding counter_binding location index builtin push_constant constant_id offset image_format
	shader_record_ext shader_record_nv`)

// nameOf returns an attribute's name in lower case, after "vk::" for one of Vulkan's. It is "" for one that does not count.
func (c *checker) nameOf(a *syntax.Attribute) string {
	name := strings.ToLower(a.Name)
	switch {
	case a.Space == "vk" && !c.ForVulkan:
	case a.Space == "vk" && slices.Contains(vulkanAttributes, name):
		return "vk::" + name
	case a.Space == "vk":
		c.errorf(a.Pos, "[[vk::%s]] is not supported%s", a.Name, diag.Suggest(name, vulkanAttributes))
	case a.Space == "" && slices.Contains(knownAttributes, name):
		return name
	default:
		c.warnf(a.Pos, "the attribute %s is unknown, and is ignored%s", a.Name, diag.Suggest(name, knownAttributes))
	}
	return ""
}

// numbers returns the arguments of an attribute, with zeros for those that are left out or wrong.
func (c *checker) numbers(a *syntax.Attribute, least, most int) []int {
	numbers := make([]int, most)
	if len(a.Args) < least || len(a.Args) > most {
		c.errorf(a.Pos, "%s takes %s", a.Name, countOf(least, most, "number"))
		return numbers
	}
	for i, arg := range a.Args {
		n, _ := c.integer(arg, "an argument of "+a.Name)
		if n < 0 || n > math.MaxInt32 {
			c.errorf(arg.Position(), "%s cannot take %d", a.Name, n)
			continue
		}
		numbers[i] = int(n)
	}
	return numbers
}

func (c *checker) text(a *syntax.Attribute) string {
	if len(a.Args) == 1 {
		if s, ok := a.Args[0].(*syntax.String); ok {
			return s.Text
		}
	}
	c.errorf(a.Pos, "%s takes one string", a.Name)
	return ""
}

// word returns which of some names the string of an attribute is. The first name stands for none.
func (c *checker) word(a *syntax.Attribute, names []string) int {
	text := c.text(a)
	at := slices.Index(names, strings.ToLower(text))
	if at < 0 {
		c.errorf(a.Pos, "%s cannot take %q%s", a.Name, text, diag.Suggest(text, names[1:]))
	}
	return max(at, 0)
}

func (c *checker) factor(a *syntax.Attribute) float64 {
	if len(a.Args) == 1 {
		x := c.convert(c.expression(a.Args[0]), types.Float.Type())
		if n := math.Float64frombits(x.Bits); x.Op == tree.Constant && n >= 1 && n <= shader.MostTessFactor {
			return n
		}
	}
	c.errorf(a.Pos, "%s takes a constant from 1 to %d", a.Name, shader.MostTessFactor)
	return 0
}

func (c *checker) placementAttributes(p *tree.Placement, list []syntax.Attribute) {
	for i := range list {
		a := &list[i]
		switch c.nameOf(a) {
		case "vk::binding":
			numbers := c.numbers(a, 1, 2)
			p.Binding = &report.Slot{Binding: numbers[0], Set: numbers[1]}
		case "vk::counter_binding":
			p.CounterBinding = &c.numbers(a, 1, 1)[0]
		case "vk::constant_id":
			p.ConstantID = &c.numbers(a, 1, 1)[0]
		case "vk::offset":
			p.Offset = &c.numbers(a, 1, 1)[0]
		case "vk::push_constant":
			p.IsPushConstant = !c.IgnoresPushConstants
		case "vk::shader_record_ext", "vk::shader_record_nv":
			p.IsRecord = true
		case "vk::image_format":
			p.Format = c.text(a)
		}
	}
}

// linkage reads how a field, parameter or result meets another stage.
func (c *checker) linkage(d *syntax.Declarator, spec *syntax.TypeSpec, list []syntax.Attribute) types.Linkage {
	l := types.Linkage{Semantic: d.Semantic, SemanticPos: d.SemanticPos, Interpolation: (spec.Modifiers & syntax.Interpolation).Words()}
	if spec.Modifiers&syntax.NoInterpolation != 0 && len(l.Interpolation) > 1 {
		c.errorf(spec.Pos, "nointerpolation goes with no other mode")
	}
	for i := range list {
		a := &list[i]
		if a.Space != "vk" {
			continue
		}
		switch c.nameOf(a) {
		case "vk::location":
			l.Location = &c.numbers(a, 1, 1)[0]
		case "vk::index":
			l.BlendSource = c.numbers(a, 1, 1)[0]
		case "vk::builtin":
			l.BuiltIn, l.SemanticPos = c.text(a), cmp.Or(l.SemanticPos, a.Pos)
		}
	}
	return l
}

func (c *checker) functionAttributes(f *tree.Function, list []syntax.Attribute) {
	hint := func(stage shader.Stage) { f.StatedStage = cmp.Or(f.StatedStage, stage.String()) }
	stated, shape := "", &f.Entry.Shape
	for i := range list {
		a := &list[i]
		name := c.nameOf(a)
		switch name {
		case "numthreads":
			f.Entry.Threads = [3]int(c.numbers(a, 3, 3))
		case "wavesize":
			sizes := c.numbers(a, 1, 3)
			f.Entry.Wave = shader.WaveSize{Min: sizes[0], Max: sizes[1], Preferred: sizes[2]}
			c.checkWaveSize(a, sizes)
		case "earlydepthstencil":
			f.Entry.EarlyDepth = true
		case "waveopsincludehelperlanes":
			f.Entry.HelpersInWaves = true
		case "rootsignature":
			f.RootSignature, f.RootSignaturePos = new(c.text(a)), a.Pos
		case "shader":
			stated = c.statedStage(a, stated)
			f.StatedStage, f.IsExported = stated, true
		case "maxvertexcount":
			hint(shader.Geometry)
			shape.OutputVertices, f.HasVertexCount = c.numbers(a, 1, 1)[0], true
		case "instance":
			shape.Instances = c.numbers(a, 1, 1)[0]
		case "patchconstantfunc":
			f.StatedStage, f.PatchConstantsName = cmp.Or(stated, shader.Hull.String()), c.text(a)
		case "outputcontrolpoints":
			shape.OutputVertices, f.HasVertexCount = c.numbers(a, 1, 1)[0], true
		case "domain":
			hint(shader.Domain)
			shape.Domain = shader.TessellationDomain(c.word(a, shape.Domain.Names()))
		case "partitioning":
			shape.Partitioning = shader.Partitioning(c.word(a, shape.Partitioning.Names()))
		case "outputtopology":
			hint(shader.Mesh)
			shape.Output = shader.Topology(c.word(a, shape.Output.Names()))
		case "maxtessfactor":
			shape.MaxTessFactor = c.factor(a)
		case "clipplanes":
			f.ClipPlanes = c.expressions(a.Args)
			for i, plane := range f.ClipPlanes {
				f.ClipPlanes[i] = c.convert(plane, types.Float.Vector(4))
			}
		case "unroll", "loop", "fastopt", "branch", "flatten":
			c.errorf(a.Pos, "[%s] is for a statement, not for a function", name)
		}
	}
}

// statedStage reads [shader], which may follow an earlier one.
func (c *checker) statedStage(a *syntax.Attribute, earlier string) string {
	name := c.text(a)
	_, isKnown := shader.ParseStage(name)
	switch {
	case !isKnown && name != nodeStage:
		c.errorf(a.Pos, "there is no stage %q%s", name, diag.Suggest(name, shader.Stage(0).Names()))
	case earlier != "" && earlier != name:
		c.errorf(a.Pos, "this function is a %s shader already", earlier)
	}
	return name
}

func (c *checker) checkWaveSize(a *syntax.Attribute, sizes []int) {
	given := sizes[:min(len(a.Args), len(sizes))]
	switch {
	case slices.ContainsFunc(given, func(n int) bool { return n < 4 || n > 128 || n&(n-1) != 0 }):
		c.errorf(a.Pos, "a wave size is a power of two from 4 to 128")
	case len(given) > 1 && sizes[0] > sizes[1], len(given) > 2 && (sizes[2] < sizes[0] || sizes[2] > sizes[1]):
		c.errorf(a.Pos, "WaveSize takes the least size, the greatest, and then one between them")
	}
}

// hints reads the attributes of a branch, loop or switch.
func (c *checker) hints(s *tree.Stmt, list []syntax.Attribute) {
	for i := range list {
		a, hint := &list[i], tree.NoHint
		switch c.nameOf(a) {
		case "branch":
			hint = tree.Branch
		case "flatten":
			hint = tree.Flatten
		case "unroll":
			hint, s.MostRounds = tree.Unroll, c.numbers(a, 0, 1)[0]
		case "loop", "fastopt":
			hint = tree.KeepLoop
		}
		switch {
		case hint == tree.NoHint:
		case (hint >= tree.Unroll) != (s.Kind == tree.Loop):
			c.warnf(a.Pos, "[%s] does not apply to this statement, and is ignored", a.Name)
		case s.Hint != tree.NoHint && s.Hint != hint:
			c.errorf(a.Pos, "[%s] contradicts the attribute before it", a.Name)
		default:
			s.Hint = hint
		}
	}
}
