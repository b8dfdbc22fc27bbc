package wgsl

import (
	"slices"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// variableAlign is the multiple to which WebGPU rounds each groupshared variable when it adds them up.
const variableAlign = 16

// groupShared lists the groupshared variables in use, with the bytes that they hold and those that WebGPU counts for them.
func groupShared(m *ir.Module) (variables []*ir.Global, held, counted int) {
	variables = logical.GroupShared(m)
	for _, g := range variables {
		held += ir.AlignUp(m.Layout().Size(g.ElemType), 4)
		counted += ir.AlignUp(logical.PaddedSize(g.ElemType), variableAlign)
	}
	return variables, held, counted
}

// passesLimit reports whether groupshared memory that grows from one size to another outgrows WebGPU's default limit, or Direct3D's.
func passesLimit(from, to int) bool {
	return slices.ContainsFunc([]int{groupBytes.Least, 32 << 10}, func(limit int) bool { return from <= limit && to > limit })
}

// newVoteFunction makes the function that tells whether any thread of the group votes true. It needs a cell of
// groupshared memory. Where the shader has left no room for one, it borrows a cell and puts its value back.
func newVoteFunction(m *ir.Module, pos diag.Pos) *ir.Function {
	f, b := newFunction(m, "workgroup_any", pos, ir.I1, parameter{"vote", ir.I1})
	variables, _, counted := groupShared(m)
	borrows := passesLimit(counted, counted+variableAlign)
	if !borrows {
		own := m.NewGlobal("workgroup_vote", ir.I32, shader.WorkgroupSpace)
		own.Linkage = "internal"
		own.SetInitializer(m.Zero(ir.I32))
		variables = []*ir.Global{own}
	}
	cell, t := &variables[0].Value, variables[0].ElemType
	for t.Kind == ir.ArrayKind {
		t = t.Elem
	}
	no, yes := m.Zero(t), m.Int(m.WithScalar(t, ir.I1), 1)
	if t.Scalar().IsFloat() {
		yes = m.Float(t, 1)
	} else if t.Scalar() != ir.I1 {
		yes = m.Int(t, 1)
	}
	setForAll := func(value *ir.Value) {
		b.Store(value, cell, 0)
		logical.Call(b, intrinsic.GroupBarrierSync, ir.Void)
	}
	saved := no
	if borrows {
		saved = ir.Named("saved", logical.Call(b, intrinsic.GroupUniformLoad, t, cell))
		setForAll(no)
	}
	voting, rest := inNewBlock(f, "voting"), inNewBlock(f, "rest")
	b.CondBr(f.Params[0], voting.Block(), rest.Block())
	voting.Store(yes, cell, 0)
	voting.Br(rest.Block())
	b = rest
	result := ir.Named("result", logical.Call(b, intrinsic.GroupUniformLoad, t, cell))
	setForAll(saved)
	b.Ret(isNonZero(b, logical.Split(b, result)[0]))
	return f
}

func isNonZero(b *ir.Builder, x *ir.Value) *ir.Value {
	if x.Type.IsFloat() {
		return b.Compare(ir.UNE, x, b.Module.Zero(x.Type))
	}
	return b.Compare(ir.NE, x, b.Module.Zero(x.Type))
}
