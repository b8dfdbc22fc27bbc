package resource

import "github.com/gpulower/gpulower/internal/ir"

// cell is one scalar that a buffer operation moves. An access is served by the
// cells that it overlaps, whatever its own type.
type cell struct {
	typ *ir.Type
	// start counts from the first byte of the access, and is negative if the access begins inside the cell.
	start int64
	// offset is the constant part of its place in the buffer.
	offset int64
}

func bytesOf(t *ir.Type) int64 { return int64(t.Bits / 8) }

func (c cell) end() int64 { return c.start + bytesOf(c.typ) }

// isCellType reports whether buffer operations have an overload for t.
func isCellType(t *ir.Type) bool {
	return t == ir.I32 || t == ir.Float || t == ir.I16 || t == ir.Half || t == ir.I64 || t == ir.Double
}

// isWhole reports whether cells are exactly the lanes of t.
func isWhole(cells []cell, t *ir.Type) bool {
	for i, c := range cells {
		if c.typ != t.Scalar() || c.start != int64(i)*bytesOf(c.typ) {
			return false
		}
	}
	return len(cells) == t.Lanes()
}

// maxLanes is what one buffer operation can move.
const maxLanes = 4

// runLength counts the leading cells that one operation can move.
func runLength(cells []cell) int {
	n := 1
	for n < min(maxLanes, len(cells)) && cells[n].typ == cells[0].typ && cells[n].offset == cells[n-1].offset+bytesOf(cells[0].typ) {
		n++
	}
	return n
}

// lanesOf returns the lanes of a vector, or a scalar alone.
func lanesOf(b *ir.Builder, v *ir.Value) []*ir.Value {
	if !v.Type.IsVector() {
		return []*ir.Value{v}
	}
	b.Module.Meter.Expand(v.Type.Len)
	lanes := make([]*ir.Value, v.Type.Len)
	for i := range lanes {
		lanes[i] = b.Extract(v, i)
	}
	return lanes
}

// fromLanes undoes lanesOf.
func fromLanes(b *ir.Builder, t *ir.Type, lanes []*ir.Value) *ir.Value {
	if !t.IsVector() {
		return lanes[0]
	}
	return b.Compose(t, lanes)
}

// runType is a vector of n lanes, or the scalar itself for one.
func runType(m *ir.Module, scalar *ir.Type, n int) *ir.Type {
	if n == 1 {
		return scalar
	}
	return m.VectorOf(scalar, n)
}

// piece is a scalar that stands at a byte of an access. A nil value is not known.
type piece struct {
	value *ir.Value
	start int64
}

func (p piece) end() int64 { return p.start + bytesOf(p.value.Type) }

// overlapping returns the pieces that share a byte with start to end, and those
// from which to look for a later range. Pieces are in rising order.
func overlapping(pieces []piece, start, end int64) (found, rest []piece) {
	for len(pieces) > 0 && pieces[0].end() <= start {
		pieces = pieces[1:]
	}
	n := 0
	for n < len(pieces) && pieces[n].start < end {
		n++
	}
	return pieces[:n], pieces
}

// gather builds the scalar of type t at start from the pieces that overlap it.
// Bytes that none covers are zero.
func gather(b *ir.Builder, t *ir.Type, start int64, pieces []piece) *ir.Value {
	m := b.Module
	if len(pieces) == 1 && pieces[0].start == start && pieces[0].value.Type.Bits == t.Bits {
		return reinterpret(b, pieces[0].value, t)
	}
	word := m.IntType(t.Bits)
	sum := m.Zero(word)
	for _, p := range pieces {
		bits := reinterpret(b, p.value, m.IntType(p.value.Type.Bits))
		if p.start < start {
			bits = b.Binary(ir.OpLShr, bits, m.Int(bits.Type, 8*(start-p.start)))
		}
		bits = b.Resize(bits, word, false)
		if p.start > start {
			bits = b.Binary(ir.OpShl, bits, m.Int(word, 8*(p.start-start)))
		}
		if sum.IsZero() {
			sum = bits
		} else {
			sum = b.Binary(ir.OpOr, sum, bits)
		}
	}
	return reinterpret(b, sum, t)
}

// reinterpret is a bitcast of a scalar that folds constants.
func reinterpret(b *ir.Builder, v *ir.Value, t *ir.Type) *ir.Value {
	switch {
	case v.Op == ir.OpInt && t.IsFloat() && t.Bits <= 64:
		return b.Module.FloatFromBits(t, v.Bits)
	case v.Op == ir.OpFloat && t.IsInt() && t.Bits <= 64:
		return b.Module.Int(t, int64(v.Bits))
	}
	return b.Cast(ir.OpBitCast, v, t)
}

// keepOutside puts the bytes of old that lie outside an access of size bytes into the new value of a cell.
func keepOutside(b *ir.Builder, c cell, size int64, old, value *ir.Value) *ir.Value {
	word := b.Module.IntType(c.typ.Bits)
	first, count := max(0, -c.start), min(size, c.end())-max(0, c.start)
	written := (int64(1)<<(8*count) - 1) << (8 * first)
	kept := b.Binary(ir.OpAnd, reinterpret(b, old, word), b.Module.Int(word, ^written))
	return reinterpret(b, b.Binary(ir.OpOr, kept, reinterpret(b, value, word)), c.typ)
}
