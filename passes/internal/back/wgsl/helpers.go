package wgsl

import (
	"slices"

	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/passes/internal/generic"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// trackHelperLanes is wgsl-helper-lanes. WGSL cannot ask whether a lane is a helper. But one is if it covers no sample,
// or has run a discard, so a variable keeps track. Helpers skip the atomics that retry, since theirs never succeed.
// Lavapipe gives a lane outside its triangle a coverage of 1, which is why wgsl-modes does not let a shader itself ask.
func trackHelperLanes(c *pass.Context) {
	m, entry := c.Module, soleEntry(c.Module)
	if !entry.Stage.HasHelperLanes() {
		return
	}
	for _, atomic := range slices.Backward(retryingAtomics(entry.Function)) {
		skipInHelpers(atomic)
	}
	questions := m.CallsOf(intrinsic.IsHelperLane)
	if questions == nil {
		return
	}
	b := ir.AtStart(entry.Function.Entry())
	isHelper := ir.Named("is_helper", b.Alloca(ir.I1))
	coverage := b.Load(ir.I32, logical.BuiltInInput(m, spirv.BuiltInSampleMask, "SV_Coverage", m.ArrayOf(ir.I32, 1)), 0)
	b.Store(b.Compare(ir.EQ, coverage, m.I32(0)), isHelper, 0)
	for _, discard := range m.CallsOf(intrinsic.Discard) {
		ir.Before(discard).Store(m.Bool(true), isHelper, 0)
	}
	for _, question := range questions {
		question.ReplaceWith(ir.Before(question).Load(ir.I1, isHelper, 0))
	}
	generic.PromoteSlots(entry.Function)
}

func skipInHelpers(atomic *ir.Value) {
	b := ir.Before(atomic)
	isLive := b.Compare(ir.EQ, logical.Call(b, intrinsic.IsHelperLane, ir.I1), b.Module.Bool(false))
	if atomic.Op != ir.OpCmpXchg || !atomic.HasUses() {
		logical.RunOnlyIf(isLive, atomic)
		return
	}
	// wgsl-numbers has left one use, which takes the old value. A helper finds what it expects, so its own loops end too.
	old, expected := atomic.SoleUser(), atomic.Operand(1)
	logical.RunOnlyIf(isLive, atomic)
	pair := old.Operand(0)
	result := ir.Before(pair).Phi(old.Type)
	old.MoveBefore(atomic.Next())
	old.SetOperand(0, atomic)
	old.ReplaceUses(result)
	result.AddIncoming(old, pair.IncomingBlock(0))
	result.AddIncoming(expected, pair.IncomingBlock(1))
	pair.Erase()
}
