package generic

import (
	"slices"

	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
)

// RemoveDeadCode erases the instructions that no side effect depends on, cycles of phis included.
func RemoveDeadCode(f *ir.Function) { removeUnneeded(f, (*ir.Value).HasSideEffects) }

func removeUnneeded(f *ir.Function, isRoot func(*ir.Value) bool) {
	live := make([]bool, f.NumValues())
	var work []*ir.Value
	for root := range f.Instructions() {
		if live[root.ID] || !isRoot(root) {
			continue
		}
		live[root.ID] = true
		for work = append(work, root); len(work) > 0; {
			v := work[len(work)-1]
			work = work[:len(work)-1]
			for _, operand := range v.Operands() {
				if operand.IsInstruction() && !live[operand.ID] {
					live[operand.ID], work = true, append(work, operand)
				}
			}
		}
	}
	for v := range f.Instructions() {
		if !live[v.ID] {
			v.Erase()
		}
	}
}

// removeDeadStores erases the writes to stack slots and internal globals that nothing reads.
func removeDeadStores(c *pass.Context) {
	m := c.Module
	described := describedGlobals(m)
	for _, g := range m.Globals() {
		if g.IsInternal() && !g.Alias && !described[g.ID] {
			eraseIfOnlyWritten(m, &g.Value)
		}
	}
	for _, f := range m.Definitions() {
		for _, slot := range allocasOf(f) {
			eraseIfOnlyWritten(m, slot)
		}
	}
}

func eraseIfOnlyWritten(m *ir.Module, object *ir.Value) {
	accesses, ok := accessesOf(m.Layout(), object, nil, nil)
	if !ok || slices.ContainsFunc(accesses, access.reads) {
		return
	}
	var operands []*ir.Value
	for _, a := range accesses {
		operands = a.user.AppendOperands(operands)
		a.user.Erase()
	}
	for _, operand := range operands {
		operand.EraseIfDead()
	}
}

func allocasOf(f *ir.Function) (slots []*ir.Value) {
	for v := range f.Instructions() {
		if v.Op == ir.OpAlloca {
			slots = append(slots, v)
		}
	}
	return slots
}
