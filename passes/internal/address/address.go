// Package address takes pointers apart into a root and an offset, and removes
// the phis and selects that hide the root.
package address

import (
	"slices"

	"github.com/gpulower/gpulower/internal/ir"
)

// Address is Root plus Offset bytes plus the sum of Terms.
type Address struct {
	// Root is the first value on the way that is no GEP or pointer cast.
	Root   *ir.Value
	Offset int64
	// Terms are in the order in which they apply, from the root on.
	Terms []ir.ScaledIndex
}

// IsStep reports whether v is a scalar GEP or pointer cast, which Of looks through.
func IsStep(v *ir.Value) bool {
	return (v.Op == ir.OpGEP || v.Op == ir.OpBitCast || v.Op == ir.OpAddrSpaceCast) && v.Type.IsPointer() && v.Operand(0).Type.IsPointer()
}

// Root returns the root of a pointer. In a cycle, which only unreachable code
// can hold, it returns one of the steps.
func Root(pointer *ir.Value) *ir.Value {
	start, behind, n := pointer, pointer, 0
	for ; IsStep(pointer); n++ {
		pointer = pointer.Operand(0)
		if pointer == behind {
			break
		}
		if n&1 == 1 {
			behind = behind.Operand(0)
		}
	}
	if n > longestChain && start.Block != nil {
		start.Parent().Module.Meter.Search(n / 4)
	}
	return pointer
}

// Of traces a pointer through instructions and constant expressions. An index
// that is scaled without overflow gives its factor to the term's stride.
func Of(m *ir.Module, pointer *ir.Value) Address {
	a, layout := Address{Root: Root(pointer)}, m.Layout()
	steps := 0
	for ; pointer != a.Root; pointer = pointer.Operand(0) {
		steps++
		if pointer.Op == ir.OpGEP {
			known := len(a.Terms)
			var offset int64
			offset, a.Terms = layout.GEPOffset(pointer, a.Terms)
			a.Offset += offset
			slices.Reverse(a.Terms[known:])
		}
	}
	m.Meter.Search(steps / 2)
	slices.Reverse(a.Terms)
	for i := range a.Terms {
		a.Terms[i] = exposeFactor(a.Terms[i], layout.IndexBits(pointer.Type.AddrSpace))
	}
	a.Terms = slices.DeleteFunc(a.Terms, func(term ir.ScaledIndex) bool { return term.Stride == 0 })
	return a
}

func exposeFactor(term ir.ScaledIndex, indexBits int) ir.ScaledIndex {
	exact := term.Index.Flags&ir.NSW != 0 || term.Index.Flags&ir.NUW != 0 && term.Index.Type.Bits >= indexBits
	factor := constantFactor(term.Index)
	if factor > 1 && exact && term.Stride < 1<<31 {
		return ir.ScaledIndex{Index: term.Index.Operand(0), Stride: term.Stride * factor}
	}
	return term
}

// constantFactor returns what a mul or shl multiplies its first operand by, or 1.
func constantFactor(v *ir.Value) int64 {
	if v.Op != ir.OpMul && v.Op != ir.OpShl || v.Operand(1).Op != ir.OpInt {
		return 1
	}
	n := v.Operand(1).Signed()
	switch {
	case v.Op == ir.OpMul && n > 0 && n < 1<<31:
		return n
	case v.Op == ir.OpShl && n >= 0 && n < 31:
		return 1 << n
	}
	return 1
}

// Alignment returns the largest power of two, up to most, that is known to divide a term.
func Alignment(term ir.ScaledIndex, most int64) int64 {
	factor := constantFactor(term.Index)
	index := term.Index
	if index.Op == ir.OpAnd && index.Operand(1).Op == ir.OpInt {
		factor = index.Operand(1).Signed()
	}
	product := term.Stride*factor | most
	return product & -product
}

// Step returns the largest number that divides every stride, or 0 without terms.
func (a Address) Step() int64 {
	step := int64(0)
	for _, term := range a.Terms {
		step = gcd(step, term.Stride)
	}
	return step
}

// Index builds the distance from the root as an integer of type t, in units of
// unit bytes. The unit must divide Offset and Step.
func (a Address) Index(b *ir.Builder, t *ir.Type, unit int64) *ir.Value {
	sum := b.Module.Zero(t)
	for _, term := range a.Terms {
		sum = b.Add(sum, b.Scale(Resize(b, term.Index, t), term.Stride/unit))
	}
	return b.Add(sum, b.Module.Int(t, a.Offset/unit))
}

// Resize gives a GEP index the type t, undoing an extension where it can.
func Resize(b *ir.Builder, index *ir.Value, t *ir.Type) *ir.Value {
	if (index.Op == ir.OpZExt || index.Op == ir.OpSExt) && index.Operand(0).Type == t {
		return index.Operand(0)
	}
	return b.Resize(index, t, true)
}

// Pointer builds the address as a pointer of type t.
func (a Address) Pointer(b *ir.Builder, t *ir.Type) *ir.Value {
	m, pointer := b.Module, a.Root
	advance := func(unit *ir.Type, index *ir.Value) {
		pointer = b.GEP(unit, b.Cast(ir.OpBitCast, pointer, m.PointerTo(unit, pointer.Type.AddrSpace)), index)
	}
	for _, term := range a.Terms {
		advance(m.ArrayOf(ir.I8, int(term.Stride)), term.Index)
	}
	if a.Offset == int64(int32(a.Offset)) && a.Offset != 0 {
		advance(ir.I8, m.I32(int(a.Offset)))
	} else if a.Offset != 0 {
		advance(ir.I8, m.Int(ir.I64, a.Offset))
	}
	if pointer.Type.AddrSpace != t.AddrSpace {
		return b.Cast(ir.OpAddrSpaceCast, pointer, t)
	}
	return b.Cast(ir.OpBitCast, pointer, t)
}

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return max(a, -a)
}
