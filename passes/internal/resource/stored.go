package resource

import (
	"slices"

	"github.com/gpulower/gpulower/internal/ir"
)

// stored returns the type in which memory holds a scalar or vector: whole bytes,
// and 32 bits for a bool. A vector of i1, which the optimiser makes to pick out bits, is packed.
func (v *view) stored(t *ir.Type) *ir.Type {
	switch lane := t.Scalar(); {
	case t == ir.I1:
		return ir.I32
	case isBitVector(t) && t.Len*lane.Bits%32 == 0:
		return runType(v.Module, ir.I32, t.Len*lane.Bits/32)
	case isBitVector(t):
		return runType(v.Module, ir.I8, ir.AlignUp(t.Len*lane.Bits, 8)/8)
	case t.IsInt():
		return v.Module.IntType(ir.AlignUp(t.Bits, 8))
	case !lane.IsInt() && !lane.IsFloat() || lane.Bits%8 != 0:
		ir.Failf(v.access, "a buffer cannot hold a value of type %s", t)
	}
	return t
}

// isBitVector reports whether several lanes of t share a byte.
func isBitVector(t *ir.Type) bool {
	return t.IsVector() && t.Elem.IsInt() && t.Elem.Bits < 8 && 8%t.Elem.Bits == 0
}

// fromStored turns a value of the stored type into a t.
func fromStored(b *ir.Builder, stored *ir.Value, t *ir.Type) *ir.Value {
	if !isBitVector(t) {
		return b.Cast(ir.OpTrunc, stored, t)
	}
	words, word := lanesOf(b, stored), stored.Type.Scalar()
	lanes := make([]*ir.Value, t.Len)
	for i := range lanes {
		start := i * t.Elem.Bits
		if t.Elem == ir.I1 {
			masked := b.Binary(ir.OpAnd, words[start/word.Bits], b.Module.Int(word, 1<<(start%word.Bits)))
			lanes[i] = b.Compare(ir.NE, masked, b.Module.Zero(word))
		} else {
			lanes[i] = b.Cast(ir.OpTrunc, b.Binary(ir.OpLShr, words[start/word.Bits], b.Module.Int(word, int64(start%word.Bits))), t.Elem)
		}
	}
	return b.Compose(t, lanes)
}

// toStored undoes fromStored.
func toStored(b *ir.Builder, value *ir.Value, stored *ir.Type) *ir.Value {
	if !isBitVector(value.Type) {
		return b.Cast(ir.OpZExt, value, stored)
	}
	word := stored.Scalar()
	words := slices.Repeat([]*ir.Value{b.Module.Zero(word)}, stored.Lanes())
	for i, lane := range lanesOf(b, value) {
		start := i * lane.Type.Bits
		words[start/word.Bits] = b.Add(words[start/word.Bits], b.Scale(b.Cast(ir.OpZExt, lane, word), 1<<(start%word.Bits)))
	}
	return fromLanes(b, stored, words)
}
