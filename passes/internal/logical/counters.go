package logical

import (
	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
)

// ExpandCounters is expand-counters. Neither target has counters, so each is a buffer of one word.
// HLSL gives the count before an increment, or after a decrement.
//
//	updatecounter(%counter, -1)   =>   (atomicrmw add getpointer(%counter, 0), -1) - 1
func ExpandCounters(m *ir.Module) {
	for _, call := range m.CallsOf(intrinsic.UpdateCounter) {
		b, counter, step := ir.Before(call), call.Operand(0), call.Operand(1)
		t, _ := handle.Describe(counter.Type)
		if !t.Counter || step.Op != ir.OpInt {
			ir.Failf(call, "updatecounter takes the handle of a counter and a constant step")
		}
		amount := m.I32(int(step.Signed()))
		count := b.Atomic(ir.RMWAdd, GetPointer(b, counter, m.I32(0)), amount)
		if step.Signed() < 0 {
			count = b.Add(count, amount)
		}
		call.ReplaceWith(count)
	}
}
