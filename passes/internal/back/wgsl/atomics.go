package wgsl

import (
	"slices"

	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// retryAtomics is wgsl-atomics. WGSL's compare-exchange may fail for no reason, and its words have no signed minimum or maximum.
// Each of those becomes a loop around the weak exchange:
//
//	cmpxchg %p, %x, %y      =>   repeat cmpxchg weak %p, %x, %y until it succeeds, or finds another value than %x
//	atomicrmw max %p, %y    =>   repeat cmpxchg weak %p, %seen, smax(%seen, %y) until it succeeds
func retryAtomics(c *pass.Context) {
	for _, f := range c.Module.Definitions() {
		for _, v := range slices.Backward(retryingAtomics(f)) {
			retry(v)
		}
	}
}

func retryingAtomics(f *ir.Function) (atomics []*ir.Value) {
	for v := range f.Instructions() {
		isStrongExchange := v.Op == ir.OpCmpXchg && v.Flags&ir.Weak == 0
		if isStrongExchange || v.Op == ir.OpAtomicRMW && (v.RMW == ir.RMWMin || v.RMW == ir.RMWMax) {
			atomics = append(atomics, v)
		}
	}
	return atomics
}

func retry(v *ir.Value) {
	head, t := v.Block, v.AccessType()
	m, before := head.Func.Module, ir.Before(v)
	var first *ir.Value
	if v.Op == ir.OpAtomicRMW {
		first = before.Load(t, v.Pointer(), v.Align)
		first.Ordering = ir.Monotonic
	}
	rest := head.SplitBefore(v.Next(), "done")
	loop := head.SplitBefore(v, "retry")
	ir.AtEnd(head).Br(loop)
	b := ir.Before(v)
	var expected, replacement *ir.Value
	if v.Op == ir.OpCmpXchg {
		expected, replacement = v.Operand(1), v.Operand(2)
	} else {
		pick := intrinsic.SMin
		if v.RMW == ir.RMWMax {
			pick = intrinsic.SMax
		}
		expected = ir.Named("seen", b.Phi(t))
		replacement = logical.Call(b, pick, t, expected, v.Operand(1))
	}
	attempt := ir.Named("attempt", b.Emit(ir.OpCmpXchg, m.StructOf(t, ir.I1), v.Pointer(), expected, replacement))
	attempt.Flags, attempt.Ordering, attempt.FailureOrdering, attempt.Align = ir.Weak, ir.Monotonic, ir.Monotonic, v.Align
	old, isDone := ir.Named("old", b.Extract(attempt, 0)), b.Extract(attempt, 1)
	if v.Op == ir.OpCmpXchg {
		isDone = b.Binary(ir.OpOr, isDone, b.Compare(ir.NE, old, expected))
		replaceExchange(v, old)
	} else {
		expected.AddIncoming(first, head)
		expected.AddIncoming(old, loop)
		v.ReplaceWith(old)
	}
	ir.AtEnd(loop).CondBr(isDone, rest, loop)
}
