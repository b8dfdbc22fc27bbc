package text

import (
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

// variableAlign is the multiple to which WebGPU rounds each groupshared variable when it adds them up.
const variableAlign = 16

// GroupShared lists the groupshared variables in use, with the bytes that they hold and those that WebGPU counts for them.
func GroupShared(m *ir.Module) (variables []*ir.Global, held, counted int) {
	for _, g := range m.Globals() {
		if g.Type.AddrSpace == shader.WorkgroupSpace && !g.Alias && g.HasUses() {
			size := m.Layout().Size(g.ElemType)
			variables, held, counted = append(variables, g), held+ir.AlignUp(size, 4), counted+ir.AlignUp(size, variableAlign)
		}
	}
	return variables, held, counted
}

// PassesLimit reports whether groupshared memory that grows from one size to another outgrows WebGPU's default limit, or Direct3D's.
func PassesLimit(from, to int) bool {
	return slices.ContainsFunc([]int{16 << 10, 32 << 10}, func(limit int) bool { return from <= limit && to > limit })
}

const voteFunction = "workgroup_any"

// groupVote returns the name of the function that tells whether any thread of the group votes true. It needs a cell of
// groupshared memory. Where the shader has left no room for one, it borrows a cell and puts its value back.
func (w *writer) groupVote() string {
	variables, _, counted := GroupShared(w.m)
	if w.hasHelper[voteFunction] || !PassesLimit(counted, counted+variableAlign) {
		return w.helper(voteFunction)
	}
	x := w.variableAt(&variables[0].Value)
	cell, t := x.name, x.holds
	for t.Kind == ir.ArrayKind {
		cell, t = cell+"[0]", t.Elem
	}
	yes := w.m.Zero(t)
	if t.Scalar().IsFloat() {
		yes = w.m.Float(t, 1)
	} else if t.Scalar().IsInt() {
		yes = w.m.Int(t, 1)
	}
	set := func(value string) string {
		if x.atomic {
			return "atomicStore(&" + cell + ", " + value + ");"
		}
		return cell + " = " + value + ";"
	}
	no := w.constant(w.m.Zero(t)).text
	verdict := "attempt != " + no
	if t.IsVector() {
		verdict = "any(" + verdict + ")"
	}
	// The names are reserved, so that they hide no variable.
	lines := []string{
		"let expected = workgroupUniformLoad(&" + cell + ");", set(no), "workgroupBarrier();",
		"if operand { " + set(w.constant(yes).text) + " }",
		"let attempt = workgroupUniformLoad(&" + cell + ");", set("expected"), "workgroupBarrier();",
		"return " + verdict + ";",
	}
	w.hasHelper[voteFunction] = true
	w.helpers = append(w.helpers, "fn "+voteFunction+"(operand: bool) -> bool {\n"+indent+strings.Join(lines, "\n"+indent)+"\n}")
	return voteFunction
}
