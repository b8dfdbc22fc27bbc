package logical

import (
	"math"
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

// widestGroup is the most threads that a group may have, and boundDepth how many operations upperBound looks through.
const widestGroup, boundDepth = 1024, 4

// ClampIndex keeps an index that is far out of bounds from wrapping around to the start of its buffer,
// as its product with the stride would in 32 bits. The greatest index that it leaves is past the end of any buffer.
func ClampIndex(b *ir.Builder, index *ir.Value, stride int) *ir.Value {
	return clampTo(b, index, max((math.MaxUint32-handle.RowBytes)/max(stride, 1)-1, 0))
}

// ClampOffset does the same for the later words of an access to a byte-address buffer. It leaves the offset aligned.
func ClampOffset(b *ir.Builder, offset *ir.Value) *ir.Value {
	const widestAccess = 64
	return clampTo(b, offset, 1<<32-widestAccess)
}

func clampTo(b *ir.Builder, index *ir.Value, last int) *ir.Value {
	if index.Op == ir.OpInt {
		return b.Module.I32(min(int(index.Bits), last))
	}
	if upperBound(index, widestGroup, boundDepth) <= uint64(last) {
		return index
	}
	return Call(b, intrinsic.UMin, ir.I32, index, b.Module.I32(last))
}

func clampElementIndices(m *ir.Module) {
	packing := handle.BufferPacking(m)
	for _, call := range m.CallsOf(intrinsic.GetPointer) {
		t, _ := handle.Describe(call.Operand(0).Type)
		switch index := call.Operand(1); {
		case index.Type != ir.I32:
		case t.Kind == handle.StructuredBuffer:
			call.SetOperand(1, ClampIndex(ir.Before(call), index, packing.Size(t.Elem)))
		case t.Kind == handle.RawBuffer && slices.ContainsFunc(call.Users(), mayPassAWord):
			call.SetOperand(1, ClampOffset(ir.Before(call), index))
		}
	}
}

func mayPassAWord(user *ir.Value) bool {
	return !IsAccess(user) || user.Parent().Module.Layout().StoreSize(user.AccessType()) > 4
}

// dropIdleClamps removes the clamps of indices that are plainly small. Only now are all of DXIL's operations raised.
func dropIdleClamps(m *ir.Module) {
	threads := 1
	for _, entry := range shader.Entries(m) {
		threads = max(threads, entry.Threads[0]*entry.Threads[1]*entry.Threads[2])
	}
	for _, call := range m.CallsOf(intrinsic.UMin) {
		x, limit := call.Operand(0), call.Operand(1)
		if call.Type == ir.I32 && limit.Op == ir.OpInt && upperBound(x, uint64(threads), boundDepth) <= limit.Bits {
			call.ReplaceWith(x)
		}
	}
}

// upperBound returns a number that an i32 never passes, in groups of at most so many threads.
func upperBound(v *ir.Value, threads uint64, depth int) uint64 {
	const mostGroups = 65535
	if v.Op == ir.OpInt {
		return v.Bits
	}
	if depth == 0 {
		return math.MaxUint32
	}
	operand := func(i int) uint64 { return upperBound(v.Operand(i), threads, depth-1) }
	bound := uint64(math.MaxUint32)
	switch id := v.IntrinsicID(); {
	case id == intrinsic.ThreadIDInGroup || id == intrinsic.FlatThreadIDInGroup:
		bound = threads
	case id == intrinsic.GroupID:
		bound = mostGroups
	case id == intrinsic.ThreadID:
		bound = mostGroups * threads
	case id == intrinsic.UMin || v.Op == ir.OpAnd:
		bound = min(operand(0), operand(1))
	case v.Op == ir.OpAdd || v.Op == ir.OpOr || v.Op == ir.OpXor:
		bound = operand(0) + operand(1)
	case v.Op == ir.OpMul:
		bound = operand(0) * operand(1)
	case v.Op == ir.OpShl && v.Operand(1).Op == ir.OpInt:
		bound = operand(0) << (v.Operand(1).Bits % 32)
	case v.Op == ir.OpLShr && v.Operand(1).Op == ir.OpInt:
		bound = operand(0) >> (v.Operand(1).Bits % 32)
	}
	return min(bound, math.MaxUint32)
}
