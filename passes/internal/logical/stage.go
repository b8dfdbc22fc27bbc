package logical

import (
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
)

// settleStageVariables adds to the inputs and outputs what clang leaves out, and what the caller's options say.
func settleStageVariables(c *pass.Context) {
	m := c.Module
	var inputs, outputs []*shader.Variable
	for _, v := range shader.Variables(m) {
		v.DropDecorations()
		widen(m, v)
		if v.Output {
			outputs = append(outputs, v)
		} else {
			inputs = append(inputs, v)
		}
	}
	placeRenderTargets(outputs)
	if c.Signature != nil {
		declare(inputs, c.Signature.Inputs, "input")
		declare(outputs, c.Signature.Outputs, "output")
	}
}

// widen retypes a stage variable that HLSL allows and Vulkan does not: SV_Position gets four lanes, and a boolean becomes a word.
func widen(m *ir.Module, v *shader.Variable) {
	g := v.Global
	isPosition := v.BuiltIn == spirv.BuiltInPosition || v.BuiltIn == spirv.BuiltInFragCoord
	switch {
	case g.Initializer() != nil:
	case isPosition && g.ElemType.Scalar() == ir.Float && g.ElemType.Lanes() < 4:
		g.ElemType = m.VectorOf(ir.Float, 4)
	case v.BuiltIn == shader.None && g.ElemType.Scalar() == ir.I1:
		widenBooleans(m, g)
	}
}

func widenBooleans(m *ir.Module, g *ir.Global) {
	words := m.WithScalar(g.ElemType, ir.I32)
	for _, access := range g.Users() {
		if access.Op != ir.OpLoad && access.Op != ir.OpStore || access.AccessType() != g.ElemType {
			ir.Failf(&g.Value, "a boolean stage variable can only be accessed whole")
		}
		if b := ir.Before(access); access.Op == ir.OpLoad {
			access.ReplaceWith(b.Compare(ir.NE, b.Load(words, &g.Value, 0), m.Zero(words)))
		} else {
			b.Store(b.Cast(ir.OpZExt, access.Operand(0), words), &g.Value, 0)
			access.Erase()
		}
	}
	g.ElemType = words
}

// placeRenderTargets puts SV_Target1 at location 1, as DXC does. Clang counts targets from 0 whatever their
// index. Locations that do not follow that count come from [[vk::location]], and stay.
func placeRenderTargets(outputs []*shader.Variable) {
	var targets []*shader.Variable
	next := 0
	for _, v := range outputs {
		if name, _ := shader.SplitSemantic(v.Semantic); !strings.EqualFold(name, "SV_Target") || v.Location == shader.None {
			continue
		}
		if v.Location != next && v.Location != 0 {
			return
		}
		targets, next = append(targets, v), next+shader.LocationCount(v.Global.ElemType)
	}
	for _, v := range targets {
		_, v.Location = shader.SplitSemantic(v.Semantic)
	}
}

// declare applies the declarations of the signature option, such as "nointerpolation int4 INDEX", by their semantics.
// One for a variable that the optimiser removed has no effect.
func declare(variables []*shader.Variable, declarations []string, side string) {
	for _, declaration := range declarations {
		words := strings.FieldsFunc(declaration, func(r rune) bool { return r == ' ' || r == ':' })
		if len(words) == 0 {
			diag.Raisef(diag.BadUsage, "an %s of the signature option has no semantic", side)
		}
		for _, v := range variables {
			if v.BuiltIn != shader.None || !shader.SameSemantic(v.Semantic, words[len(words)-1]) {
				continue
			}
			modes := words[:len(words)-1]
			v.Signed = slices.ContainsFunc(modes, func(word string) bool { return strings.HasPrefix(word, "int") })
			if v.Signed && !innermost(v.Global.ElemType).Scalar().IsInt() {
				ir.Failf(&v.Global.Value, "the %s %q holds %s, which has no integers", side, declaration, v.Global.ElemType)
			}
			if isInterpolated(v) {
				v.Interpolation = shader.ParseInterpolation(modes)
			}
		}
	}
}

// isInterpolated reports whether v passes through the rasterizer.
func isInterpolated(v *shader.Variable) bool {
	return slices.ContainsFunc(shader.Entries(v.Global.Module), func(e *shader.Entry) bool { return e.Stage.Interpolates(v.Output) })
}

// blendFromTwoSources is dual-source-blending. In Direct3D the blend state makes SV_Target1 the second source.
// On the targets the shader must say so.
func blendFromTwoSources(c *pass.Context) {
	entries := shader.Entries(c.Module)
	if !c.DualSource || len(entries) != 1 || !entries[0].Stage.WritesTargets() {
		return
	}
	targets := slices.DeleteFunc(SplitRows(c.Module, true), func(v *shader.Variable) bool {
		return !v.Output || v.Location == shader.None
	})
	slices.SortFunc(targets, func(a, b *shader.Variable) int { return a.Location - b.Location })
	if len(targets) != 2 || targets[0].Location != 0 || targets[1].Location+targets[1].BlendSource != 1 {
		ir.Failf(&entries[0].Function.Value, "the option dualSource needs a shader that writes SV_Target0, SV_Target1 and no other target")
	}
	targets[1].Location, targets[1].BlendSource = 0, 1
}
