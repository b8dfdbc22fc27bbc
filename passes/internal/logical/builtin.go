package logical

import (
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

// FindBuiltIn returns the input that is a built-in, or nil.
func FindBuiltIn(m *ir.Module, builtIn int) *ir.Global {
	for _, v := range shader.Variables(m) {
		if v.BuiltIn == builtIn && !v.Output {
			return v.Global
		}
	}
	return nil
}

// BuiltInInput is FindBuiltIn that declares the input if it is missing.
func BuiltInInput(m *ir.Module, builtIn int, semantic string, t *ir.Type) *ir.Value {
	g := FindBuiltIn(m, builtIn)
	if g == nil {
		g = NewVariable(m, shader.Variable{Semantic: semantic, BuiltIn: builtIn, Location: shader.None}, t, shader.InputSpace).Global
	}
	return &g.Value
}

// NewVariable adds an input or output like v, with a global of its own.
func NewVariable(m *ir.Module, v shader.Variable, t *ir.Type, space int) *shader.Variable {
	g := m.NewGlobal(v.Semantic, t, space)
	g.ExternallyInitialized, g.ReadOnly = space == shader.InputSpace, space == shader.InputSpace
	return shader.AddVariable(g, v)
}

// RunOnlyIf puts an instruction under a branch. Where it does not run, its result is zero.
func RunOnlyIf(condition, v *ir.Value) {
	head := v.Block
	rest := head.SplitBefore(v.Next(), "rest")
	taken := head.SplitBefore(v, "taken")
	ir.AtEnd(head).CondBr(condition, taken, rest)
	ir.AtEnd(taken).Br(rest)
	if v.HasUses() {
		result := ir.AtStart(rest).Phi(v.Type)
		v.ReplaceUses(result)
		result.AddIncoming(v, taken)
		result.AddIncoming(head.Func.Module.Zero(v.Type), head)
	}
}
