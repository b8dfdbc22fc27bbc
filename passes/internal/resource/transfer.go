package resource

import (
	"slices"

	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/passes/internal/address"
)

// chunk is a scalar or vector that a transfer moves.
type chunk struct {
	typ    *ir.Type
	offset int64
}

// chunks divides the first size bytes at the pointer as the buffer's type does.
func (v *view) chunks(size int64) []chunk {
	v.Module.Meter.Expand(int(size))
	v.checkRange(v.start + size)
	var chunks []chunk
	for at := int64(0); at < size; {
		found, t := v.locate(v.start+at, v.terms), ir.I32
		switch {
		case found.scalar == nil && v.root != nil && (len(v.terms) == 0 || v.moves):
			at++
			continue
		case found.vector != nil && isCellType(found.scalar) && at+int64(v.layout.StoreSize(found.vector)) <= size:
			t = found.vector
		case found.scalar != nil && isCellType(found.scalar) && found.inner == 0:
			t = found.scalar
		}
		if left := size - at; left < int64(v.layout.StoreSize(t)) {
			t = v.Module.IntType(8 * int(left))
		}
		chunks = append(chunks, chunk{t, at})
		at += int64(v.layout.StoreSize(t))
	}
	return chunks
}

// transfer expands a memcpy, memmove or memset. A side that is no buffer is nil.
func transfer(call *ir.Value, to, from *view) {
	if call.Operand(2).Op != ir.OpInt {
		ir.Failf(call, "copying or filling a buffer needs a constant length")
	}
	guide := to
	if guide == nil {
		guide = from
	}
	b, chunks := guide.Builder, guide.chunks(call.Operand(2).Signed())
	plain := func(operand int, c chunk) *ir.Value {
		pointer := call.Operand(operand)
		return address.Address{Root: pointer, Offset: c.offset}.Pointer(b, b.Module.PointerTo(c.typ, pointer.Type.AddrSpace))
	}
	// All loads come first, as the two ranges of a memmove may overlap.
	values := make([]*ir.Value, len(chunks))
	for i, c := range chunks {
		switch {
		case from != nil:
			values[i] = from.load(c.typ, c.offset)
		case call.Operand(1).Type.IsPointer():
			values[i] = b.Load(c.typ, plain(1, c), 1)
		default:
			values[i] = fill(b, c.typ, call.Operand(1))
		}
	}
	for i, c := range chunks {
		if to != nil {
			to.store(values[i], c.offset)
		} else {
			b.Store(values[i], plain(0, c), 1)
		}
	}
}

// fill builds a t with the same value in each byte.
func fill(b *ir.Builder, t *ir.Type, value *ir.Value) *ir.Value {
	word := b.Module.IntType(t.Scalar().Bits)
	lane := reinterpret(b, b.Scale(b.Resize(value, word, false), 0x0101010101010101), t.Scalar())
	return fromLanes(b, t, slices.Repeat([]*ir.Value{lane}, t.Lanes()))
}
