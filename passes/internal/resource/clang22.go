package resource

import (
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/address"
)

const clang22Remedy = "compile the shader with clang 23 or DXC"

// clang22Check finds where a shader depends on a layout that clang 22 gets wrong, and that its IR holds too little to repair.
type clang22Check struct {
	*pass.Context
	// refuses makes each finding an error, and not a warning.
	refuses bool
}

// RefuseClang22Faults is for a whole pipeline or a run, which promise Direct3D's results.
func RefuseClang22Faults(c *pass.Context) { clang22Check{c, true}.run() }

// WarnOfClang22Faults is for single passes, which promise only to keep what the IR says.
func WarnOfClang22Faults(c *pass.Context) { clang22Check{c, false}.run() }

func (c clang22Check) run() {
	m := c.Module
	if m.Layout().VectorsByElement || m.Triple == shader.FinishedTriple {
		return
	}
	c.checkCBuffers()
	if shader.IsDirectX(m) {
		c.checkCopies()
	}
}

func (c clang22Check) report(subject *ir.Value, fault string) {
	if c.refuses {
		ir.Failf(subject, "%s; %s", fault, clang22Remedy)
	}
	c.Warnf(subject, "%s; %s", fault, clang22Remedy)
}

// checkCopies looks at copies of arrays of three-lane vectors, whose length counts four lanes for each.
func (c clang22Check) checkCopies() {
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
			c.report(call, "clang 22 counts four lanes for each vector of three here, so this copy overwrites what follows")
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
		switch array, _ := arrayOf(t); array {
		case nil:
			return t
		case t:
			t = t.Elem
		default:
			t = t.Fields[1]
		}
	}
}
