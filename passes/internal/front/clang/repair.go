package clang

import (
	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/address"
)

const newerCompiler = "compile the shader with clang 23 or DXC"

// Passes is this package's part of the pass table.
var Passes = []pass.Pass{{
	Name:        "repair-clang",
	Description: "Mend the copies and loads that clang gets wrong, and refuse the layouts that its IR holds too little to mend",
	AtInput:     true, KeepsBlocks: true, NeedsInterface: true, Run: Repair,
}}

// repairer finds where a shader depends on something that clang gets wrong.
// One fault of clang 22 is left for later: offsets count three lanes as four. They become paths only after inlining, and
// handle.Packing then says where a buffer has the member.
type repairer struct {
	*pass.Context
	// refuses makes each finding an error, and not a warning.
	refuses bool
}

// Repair is for a whole pipeline or a run, which promise Direct3D's results.
func Repair(c *pass.Context) { repairer{c, true}.run() }

// Warn is for single passes, which promise only to keep what the IR says.
func Warn(c *pass.Context) { repairer{c, false}.run() }

func (c repairer) run() {
	m := c.Module
	if m.Triple == shader.FinishedTriple {
		return
	}
	// Clang 23 brought this layout.
	if m.Layout().VectorsByElement {
		c.mendMatrixLoads()
		return
	}
	c.checkCBuffers()
	if shader.IsDirectX(m) {
		c.checkCopies()
	}
}

func (c repairer) report(subject *ir.Value, fault, remedy string) {
	if c.refuses {
		ir.Failf(subject, "%s; %s", fault, remedy)
	}
	c.Warnf(subject, "%s; %s", fault, remedy)
}

// checkCopies looks at copies of arrays of three-lane vectors, whose length counts four lanes for each.
func (c repairer) checkCopies() {
	m := c.Module
	for _, call := range m.CallsOf(intrinsic.MemCpy) {
		to, length := call.Operand(0), call.Operand(2)
		if length.Op != ir.OpInt {
			continue
		}
		variable := address.Root(to)
		row := overrunRow(m, to, int(length.Bits))
		if row == nil {
			row = overrunRow(m, variable, int(length.Bits))
		}
		switch {
		case row == nil:
		case to != variable || row != variable.ElemType:
			c.report(call, "clang 22 counts four lanes for each vector of three here, so this copy overwrites what follows", newerCompiler)
		case c.refuses:
			// Only the copy of a whole variable is past doubt: the optimiser cannot have relied on what lies behind it.
			call.SetOperand(2, m.Int(length.Type, int64(m.Layout().Size(row))))
		}
	}
}

// overrunRow returns the array of three-lane vectors at a pointer that is a quarter shorter than a copy, or nil.
func overrunRow(m *ir.Module, pointer *ir.Value, length int) *ir.Type {
	if pointer.Op != ir.OpGEP && pointer.Op != ir.OpAlloca && pointer.Op != ir.OpGlobal {
		return nil
	}
	if !hasThreeLanes(pointer.ElemType) {
		return nil
	}
	for row := pointer.ElemType; row.Kind == ir.ArrayKind; row = row.Elem {
		if 4*m.Layout().Size(row) == 3*length {
			return row
		}
	}
	return nil
}

// hasThreeLanes reports whether t is a vector of three, or an array of such, padded for a cbuffer or not.
func hasThreeLanes(t *ir.Type) bool {
	t = innermostElement(t)
	return t.IsVector() && t.Len == 3
}

// innermostElement takes off all arrays, and the padding that a cbuffer gives their elements.
func innermostElement(t *ir.Type) *ir.Type {
	for {
		switch array, _ := handle.ArrayOf(t); array {
		case nil:
			return t
		case t:
			t = t.Elem
		default:
			t = t.Fields[1]
		}
	}
}
