package resource

import (
	"slices"

	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
)

// atomic builds the result of an atomicrmw or cmpxchg.
func (v *view) atomic() *ir.Value {
	v.checkWritable()
	access, t := v.access, v.access.AccessType()
	if !isCellType(t) || t.Bits < 32 {
		ir.Failf(access, "an atomic operation on a buffer takes 32 or 64 bits, not %s", t)
	}
	s := v.site(0, bytesOf(t), t)
	if len(s.cells) != 1 || s.cells[0].typ.Bits != t.Bits || s.cells[0].start != 0 || v.kind.Kind.IsTyped() && v.kind.Elem.Lanes() > 1 {
		ir.Failf(access, "an atomic operation must cover one scalar of a structured buffer, or a whole element of a typed one")
	}
	word := v.Module.IntType(t.Bits)
	index, offset := s.coordinates(s.cells[0])
	call := func(id intrinsic.ID, x, y *ir.Value) *ir.Value {
		return v.CallIntrinsic(id, []*ir.Type{word, v.handle.Type}, word, v.handle, index, offset, x, y)
	}
	if access.Op == ir.OpCmpXchg {
		old := call(intrinsic.AtomicCompareExchange, access.Operand(1), access.Operand(2))
		return v.Compose(access.Type, []*ir.Value{old, v.Compare(ir.EQ, old, access.Operand(1))})
	}
	op, value := access.RMW, reinterpret(v.Builder, access.Operand(1), word)
	if op == ir.RMWSub {
		op, value = ir.RMWAdd, v.Binary(ir.OpSub, v.Module.Zero(word), value)
	}
	code := slices.Index(dxil.AtomicOps[:], op)
	if code < 0 {
		ir.Failf(access, "DXIL has no atomic %s on buffers", ir.RMWNames[op])
	}
	return reinterpret(v.Builder, call(intrinsic.AtomicBinOp, v.Module.I32(code), value), t)
}
