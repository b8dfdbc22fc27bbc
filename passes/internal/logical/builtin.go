package logical

import (
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

// FindBuiltIn returns the input that is a built-in, or nil.
func FindBuiltIn(m *ir.Module, builtIn int) *ir.Global {
	for _, v := range shader.Variables(m) {
		if v.BuiltIn == builtIn && !v.IsOutput() {
			return v.Global
		}
	}
	return nil
}

// BuiltInInput is FindBuiltIn that declares the input if it is missing.
func BuiltInInput(m *ir.Module, builtIn int, semantic string, t *ir.Type) *ir.Value {
	g := FindBuiltIn(m, builtIn)
	if g == nil {
		g = NewVariable(m, semantic, t, shader.InputSpace)
		shader.Variable{Global: g, Semantic: semantic, BuiltIn: builtIn, Location: shader.None}.Mark()
	}
	return &g.Value
}

// NewVariable makes the global of an input or output, which has no decorations yet.
func NewVariable(m *ir.Module, name string, t *ir.Type, space int) *ir.Global {
	g := m.NewGlobal(name, t, space)
	g.ExternallyInitialized, g.ReadOnly = space == shader.InputSpace, space == shader.InputSpace
	return g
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
