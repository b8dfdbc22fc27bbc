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
	case lane == ir.I1 && t.Len%32 == 0:
		return runType(v.Module, ir.I32, t.Len/32)
	case lane == ir.I1:
		return runType(v.Module, ir.I8, ir.AlignUp(t.Len, 8)/8)
	case t.IsInt():
		return v.Module.IntType(ir.AlignUp(t.Bits, 8))
	case !lane.IsInt() && !lane.IsFloat() || lane.Bits%8 != 0:
		ir.Failf(v.access, "a buffer cannot hold a value of type %s", t)
	}
	return t
}

// fromStored turns a value of the stored type into a t.
func fromStored(b *ir.Builder, stored *ir.Value, t *ir.Type) *ir.Value {
	if !t.IsVector() || t.Elem != ir.I1 {
		return b.Cast(ir.OpTrunc, stored, t)
	}
	words, word := lanesOf(b, stored), stored.Type.Scalar()
	bits := make([]*ir.Value, t.Len)
	for i := range bits {
		masked := b.Binary(ir.OpAnd, words[i/word.Bits], b.Module.Int(word, 1<<(i%word.Bits)))
		bits[i] = b.Compare(ir.NE, masked, b.Module.Zero(word))
	}
	return b.Compose(t, bits)
}

// toStored undoes fromStored.
func toStored(b *ir.Builder, value *ir.Value, stored *ir.Type) *ir.Value {
	if !value.Type.IsVector() || value.Type.Elem != ir.I1 {
		return b.Cast(ir.OpZExt, value, stored)
	}
	word := stored.Scalar()
	words := slices.Repeat([]*ir.Value{b.Module.Zero(word)}, stored.Lanes())
	for i, bit := range lanesOf(b, value) {
		words[i/word.Bits] = b.Add(words[i/word.Bits], b.Scale(b.Cast(ir.OpZExt, bit, word), 1<<(i%word.Bits)))
	}
	return fromLanes(b, stored, words)
}
