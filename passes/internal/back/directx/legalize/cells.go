package legalize

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/passes/internal/address"
)

// rewrite moves one access over to the flat array.
func (x *variable) rewrite(a access) {
	b, t := ir.Before(a.Value), a.AccessType()
	index, byteInCell := x.locate(b, a)
	size := x.m.Layout().StoreSize(t)
	switch {
	case a.isAtomic():
		a.SetOperand(0, cmp.Or(x.pointer(b, index), x.pointer(b, x.m.I32(0))))
		return
	case size < x.unit:
		x.rewritePart(b, a, index, b.Scale(byteInCell, 8))
	case a.Op == ir.OpLoad:
		cells := make([]*ir.Value, size/x.unit)
		for i := range cells {
			cells[i] = x.load(b, a, b.Add(index, x.m.I32(i)))
		}
		a.ReplaceWith(join(b, cells, t))
	default:
		for i, cell := range cut(b, a.Operand(0), x.cell) {
			x.store(b, a, cell, b.Add(index, x.m.I32(i)))
		}
	}
	a.Erase()
}

// locate returns the cell at which an access starts, and where in it.
func (x *variable) locate(b *ir.Builder, a access) (index, byteInCell *ir.Value) {
	at, unit := address.Of(x.m, a.Pointer()), int64(x.unit)
	if at.Step()%unit != 0 {
		offset := at.Index(b, ir.I32, 1)
		byteInCell = x.m.I32(0)
		if a.granule < x.unit {
			byteInCell = b.Binary(ir.OpAnd, offset, x.m.I32(x.unit-1))
		}
		return b.Binary(ir.OpLShr, offset, x.m.I32(bits.TrailingZeros(uint(unit)))), byteInCell
	}
	if x.lastBlock != a.Block || !slices.Equal(x.lastTerms, at.Terms) {
		x.lastBlock, x.lastTerms = a.Block, at.Terms
		x.lastIndex = address.Address{Terms: at.Terms}.Index(b, ir.I32, unit)
	}
	cell := address.FloorDiv(at.Offset, unit)
	return b.Add(x.lastIndex, x.m.I32(int(cell))), x.m.I32(int(at.Offset - cell*unit))
}

// pointer addresses an element. It is nil for one known to be out of bounds, which the validator refuses.
func (x *variable) pointer(b *ir.Builder, index *ir.Value) *ir.Value {
	switch {
	case index.Op == ir.OpInt && index.Bits >= uint64(x.count):
		return nil
	case !x.flat.ElemType.IsAggregate():
		return x.flat
	}
	gep := b.GEP(x.flat.ElemType, x.flat, x.m.I32(0), index)
	gep.Flags = ir.InBounds
	return gep
}

func (x *variable) load(b *ir.Builder, a access, index *ir.Value) *ir.Value {
	pointer := x.pointer(b, index)
	if pointer == nil {
		return x.m.Zero(x.cell)
	}
	load := b.Load(x.element, pointer, 0)
	load.Flags = a.Flags
	return b.Cast(ir.OpTrunc, load, x.cell)
}

func (x *variable) store(b *ir.Builder, a access, cell, index *ir.Value) {
	if pointer := x.pointer(b, index); pointer != nil {
		b.Store(b.Cast(ir.OpZExt, cell, x.element), pointer, 0).Flags = a.Flags
	}
}

// rewritePart reads or writes part of a cell. Another thread may be writing
// the rest of a group-shared one, so that takes atomics.
func (x *variable) rewritePart(b *ir.Builder, a access, index, shift *ir.Value) {
	t := a.AccessType()
	shift = b.Resize(shift, x.cell, false)
	if a.Op == ir.OpLoad {
		a.ReplaceWith(join(b, []*ir.Value{b.Binary(ir.OpLShr, x.load(b, a, index), shift)}, t))
		return
	}
	part := b.Binary(ir.OpShl, cut(b, a.Operand(0), x.cell)[0], shift)
	mask := b.Binary(ir.OpShl, x.m.Int(x.cell, 1<<(8*x.m.Layout().StoreSize(t))-1), shift)
	rest := b.Binary(ir.OpXor, mask, x.m.Int(x.cell, -1))
	if x.flat.Type.AddrSpace != ir.GroupSharedSpace {
		x.store(b, a, b.Binary(ir.OpOr, b.Binary(ir.OpAnd, x.load(b, a, index), rest), part), index)
		return
	}
	if x.unit < 4 {
		ir.Failf(a.Value, "a byte of 16-bit group-shared data cannot be written on its own")
	}
	update := func(pointer *ir.Value, operation ir.RMW, operand *ir.Value) {
		atomic := b.Emit(ir.OpAtomicRMW, x.cell, pointer, operand)
		atomic.RMW, atomic.Ordering, atomic.Align = operation, ir.SeqCst, x.unit
	}
	if pointer := x.pointer(b, index); pointer != nil {
		update(pointer, ir.RMWAnd, rest)
		update(pointer, ir.RMWOr, part)
	}
}
