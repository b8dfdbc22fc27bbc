package wgsl

import (
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/back/statement"
	"github.com/gpulower/gpulower/passes/internal/back/wgsl/text"
)

// divergence follows WGSL's uniformity analysis, and is never more hopeful than that.
type divergence struct {
	m *ir.Module
	// varies marks, by ID, the values that may differ among the threads of a group.
	varies []bool
	grew   bool
	// barrier says that one stands in divergent control flow.
	barrier bool
}

func hasDivergentBarrier(f *ir.Function, tree []*statement.Statement) bool {
	d := divergence{m: f.Module, varies: make([]bool, f.NumValues()), grew: true}
	// Loops that some threads leave early are divergent from their start.
	divergentLoops := map[*statement.Statement]bool{}
	for d.grew && !d.barrier {
		d.grew = false
		d.m.Meter.Search(f.NumValues())
		d.walk(tree, false, divergentLoops)
	}
	return d.barrier
}

func (d *divergence) isVarying(v *ir.Value) bool { return v.IsInstruction() && d.varies[v.ID] }

func (d *divergence) hasVaryingOperand(v *ir.Value) bool {
	for _, operand := range v.Operands() {
		if d.isVarying(operand) {
			return true
		}
	}
	return false
}

func (d *divergence) mark(v *ir.Value, varies bool) {
	if varies && !d.varies[v.ID] {
		d.varies[v.ID], d.grew = true, true
	}
}

// walk returns a bit for each kind of jump that only some threads may have taken.
func (d *divergence) walk(list []*statement.Statement, divergent bool, loops map[*statement.Statement]bool) (parted uint8) {
	for _, s := range list {
		switch s.Kind {
		case statement.Instructions:
			d.barrier = d.barrier || s.HasBarrier && divergent
			for v := range s.Instructions() {
				if !d.varies[v.ID] {
					d.mark(v, divergent || d.hasVaryingOperand(v) || startsVarying(v))
				}
			}
		case statement.Copies:
			for _, c := range s.Copies {
				d.mark(c.Phi, divergent || d.isVarying(c.Source))
			}
		case statement.Loop:
			inner := d.walk(s.Arms[0].Body, divergent || loops[s], loops)
			if inner != 0 && !loops[s] {
				loops[s], d.grew = true, true
			}
			if loops[s] {
				parted |= s.Leaves
			}
		case statement.If, statement.Switch:
			for _, a := range s.Arms {
				parted |= d.walk(a.Body, divergent || d.isVarying(s.Value), loops)
			}
		default:
			if divergent {
				parted |= s.Leaves
			}
		}
		divergent = divergent || parted != 0
	}
	return parted
}

func startsVarying(v *ir.Value) bool {
	id := v.IntrinsicID()
	switch {
	case v.Op == ir.OpLoad:
		return !text.IsReadOnly(v.Pointer()) || v.Pointer().Type.AddrSpace == shader.InputSpace
	case id == intrinsic.GroupID || id == intrinsic.NumGroups || id == intrinsic.GroupSize:
		return false
	case id >= intrinsic.ThreadID && id <= intrinsic.WaveLaneCount:
		return true
	}
	return v.HasSideEffects() || text.ReadsThroughCall(v) || id.Has(intrinsic.Texture|intrinsic.Convergent)
}
