package wgsl

import (
	"cmp"
	"slices"

	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// settleStageVariables is wgsl-stage-variables. WGSL cannot pack several variables into one location, so
// those of a converted shader are numbered in the order of their registers, unless nextStage has placed them.
func settleStageVariables(c *pass.Context) {
	m := c.Module
	entry := soleEntry(m)
	var passed []shader.Variable
	for _, v := range logical.SplitRows(m, false) {
		isPassed := v.IsOutput() == (entry.Stage == shader.Vertex) && v.BuiltIn == shader.None
		switch {
		case v.BuiltIn == spirv.BuiltInBaseVertex || v.BuiltIn == spirv.BuiltInBaseInstance:
			// WebGPU does not tell a shader the first vertex or instance of a draw.
			for _, load := range v.Global.Users() {
				if load.Op == ir.OpLoad {
					load.ReplaceWith(m.Zero(load.Type))
				}
			}
			if !v.Global.HasUses() {
				v.Global.Erase()
			}
		case isPassed && (!v.IsOutput() || c.NextStage == nil):
			passed = append(passed, v)
		}
	}
	slices.SortStableFunc(passed, func(a, b shader.Variable) int {
		return cmp.Or(cmp.Compare(a.Location, b.Location), cmp.Compare(a.Component, b.Component))
	})
	if !shader.HasRegisters(m) && !slices.ContainsFunc(passed, func(v shader.Variable) bool { return v.Component != 0 }) {
		return
	}
	for i, v := range passed {
		v.Location, v.Component = i, 0
		v.Mark()
	}
}
