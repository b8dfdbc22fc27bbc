package wgsl

import (
	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/ir"
)

// parameter is one of a function that a pass adds for what takes WGSL more than one expression.
type parameter struct {
	name string
	t    *ir.Type
}

// newFunction starts such a function, whose instructions stand for the code at pos.
func newFunction(m *ir.Module, name string, pos diag.Pos, result *ir.Type, parameters ...parameter) (*ir.Function, *ir.Builder) {
	types := make([]*ir.Type, len(parameters))
	for i, p := range parameters {
		types[i] = p.t
	}
	f := m.NewFunction(name, m.FunctionOf(result, types, false))
	f.Linkage, f.Pos = "internal", pos
	for i, p := range parameters {
		f.Params[i].Name = p.name
	}
	return f, inNewBlock(f, "entry")
}

func inNewBlock(f *ir.Function, name string) *ir.Builder {
	block := f.NewBlock(name)
	block.Pos = f.Pos
	return ir.AtEnd(block)
}

// returnIf leaves the function early, and goes on building behind that. Without a result it returns nothing.
func returnIf(b *ir.Builder, condition *ir.Value, result ...*ir.Value) {
	f := b.Block().Func
	early, rest := inNewBlock(f, "early"), inNewBlock(f, "rest")
	b.CondBr(condition, early.Block(), rest.Block())
	early.Ret(result...)
	*b = *rest
}
