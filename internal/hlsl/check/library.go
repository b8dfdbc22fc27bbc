package check

import (
	"strings"

	"github.com/gpulower/gpulower/internal/hlsl/source"
	"github.com/gpulower/gpulower/internal/hlsl/syntax"
	"github.com/gpulower/gpulower/internal/hlsl/tree"
	"github.com/gpulower/gpulower/internal/hlsl/types"
	"github.com/gpulower/gpulower/internal/shader"
)

const (
	nodeStage    = "node"
	noWorkGraphs = "'%s' is a node shader; work graphs are not supported, but all other stages can be written as SPIR-V"
)

// chooseLibrary makes entry points of some functions that have [shader].
func (c *checker) chooseLibrary(exported []*function) {
	c.program.Stage = shader.Library
	names := map[string]source.Pos{}
	for _, f := range exported {
		stage, _ := shader.ParseStage(f.StatedStage)
		earlier, isRepeated := names[f.Name]
		switch {
		case f.StatedStage == nodeStage || stage == shader.Library:
			c.errorf(f.Pos, noWorkGraphs, f.Name)
		case len(exported) > 1 && !stage.SharesModule():
			c.warnf(f.Pos, shader.LeftOut, f.Name, stage, stage.Profile())
		case isRepeated:
			c.errorf(f.Pos, "the library has two shaders named '%s'", f.Name).Notef(earlier, "the first is here")
		default:
			c.checkEntry(f.Function, stage)
			c.program.Entries, names[f.Name] = append(c.program.Entries, f.Function), f.Pos
		}
	}
	if c.program.Entries == nil && c.Log.NumErrors() == 0 {
		c.errorf(0, "the library has no compute or ray-tracing shader; mark its entry points with [shader]")
	}
}

func (c *checker) checkRayParameters(f *tree.Function) {
	spaces := f.Entry.Stage.Parameters()
	if len(f.Params) != len(spaces) {
		takes := [...]string{"no parameters", "one inout struct", "an inout struct as its payload, and a struct of attributes"}
		c.errorf(f.Pos, "%s shader takes %s", f.Entry.Stage.WithArticle(), takes[len(spaces)])
		return
	}
	for i, param := range f.Params {
		isPayload := spaces[i] != shader.HitAttributeSpace
		switch {
		case param.Type.Kind != types.StructKind || param.Type.HoldsObjects():
			c.errorf(param.Pos, "'%s' must be a struct of numbers", param.Name)
		case isPayload && (!param.In || !param.Out):
			c.errorf(param.Pos, "'%s' goes back to the caller, so it must be inout", param.Name)
		case !isPayload && param.Out:
			c.errorf(param.Pos, "'%s' has the attributes of the hit, so it cannot be out", param.Name)
		}
	}
}

var subobjectKinds = map[string]shader.SubobjectKind{
	"StateObjectConfig": shader.StateObjectConfig, "SubobjectToExportsAssociation": shader.Association,
	"GlobalRootSignature": shader.GlobalRootSignature, "LocalRootSignature": shader.LocalRootSignature,
	"RaytracingShaderConfig":   shader.ShaderConfig,
	"RaytracingPipelineConfig": shader.PipelineConfig, "RaytracingPipelineConfig1": shader.PipelineConfig1,
	"TriangleHitGroup": shader.HitGroup, "ProceduralPrimitiveHitGroup": shader.HitGroup,
}

// subobject notes a global whose initializer has been checked, if it is one.
func (c *checker) subobject(v *tree.Variable, initializer syntax.Expr) {
	list, isList := initializer.(*syntax.InitList)
	if !isList || v.Type.Record == nil || isBad(v.Init) {
		return
	}
	record := v.Type.Record
	kind, isSubobject := subobjectKinds[record.Name]
	if !isSubobject {
		return
	}
	s := tree.Subobject{Subobject: shader.Subobject{Kind: kind, Name: v.Name}, Pos: v.Pos}
	if len(list.Items) != len(record.Fields) {
		c.errorf(v.Pos, "a %s takes a list of %d values", record.Name, len(record.Fields))
		return
	}
	for i, item := range list.Items {
		text, isText := item.(*syntax.String)
		switch {
		case record.Fields[i].Type.Kind != types.StringKind:
			n, _ := c.integer(item, "a value of a subobject")
			s.Numbers[i] = int(uint32(n))
		case !isText:
			c.errorf(item.Position(), "this value of a subobject must be a string in quotes")
			return
		case kind == shader.Association && i > 0:
			s.Texts = append(s.Texts, strings.FieldsFunc(text.Text, func(r rune) bool { return r == ';' || r == ' ' })...)
		default:
			s.Texts = append(s.Texts, text.Text)
		}
	}
	if record.Name == "ProceduralPrimitiveHitGroup" {
		s.Numbers[0] = 1
	} else if kind == shader.HitGroup {
		s.Texts = append(s.Texts, "")
	}
	c.program.Subobjects = append(c.program.Subobjects, s)
}
