package vulkan

import (
	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/passes/internal/vulkan/writer"
)

// widenStageVariables retypes the stage variables that HLSL allows and Vulkan does
// not: SV_Position gets four lanes, and a boolean becomes a word.
func widenStageVariables(m *ir.Module) {
	for _, g := range m.Globals() {
		if g.Initializer() != nil {
			continue
		}
		switch builtIn, isBuiltIn := writer.Decoration(g, spirv.DecorationBuiltIn); {
		case isBuiltIn && (builtIn == spirv.BuiltInPosition || builtIn == spirv.BuiltInFragCoord) && g.ElemType.Scalar() == ir.Float && g.ElemType.Lanes() < 4:
			g.ElemType = m.VectorOf(ir.Float, 4)
		case !isBuiltIn && (g.Type.AddrSpace == writer.InputSpace || g.Type.AddrSpace == writer.OutputSpace) && g.ElemType.Scalar() == ir.I1:
			widenBooleans(m, g)
		}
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
