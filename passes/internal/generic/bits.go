package generic

import (
	"cmp"

	"github.com/gpulower/gpulower/internal/ir"
)

func widthOf(m *ir.Module, t *ir.Type) int {
	if t.IsPointer() {
		return m.Layout().PointerBits(t.AddrSpace)
	}
	return t.Bits
}

// intLike returns the integer type that has the lanes and width of t.
func intLike(m *ir.Module, t *ir.Type) *ir.Type {
	return m.WithScalar(t, m.IntType(widthOf(m, t.Scalar())))
}

// Reinterpret reads the bits of a number or pointer as another of the same width.
func Reinterpret(b *ir.Builder, v *ir.Value, to *ir.Type) *ir.Value {
	from := v.Type.Scalar()
	switch {
	case v.Type == to:
		return v
	case (v.Op == ir.OpInt || v.Op == ir.OpFloat) && from.Bits <= 64 && to.Bits > 0:
		return b.Module.FromBits(to, v.Bits)
	case from.IsPointer() && to.IsPointer() && from.AddrSpace == to.AddrSpace:
	case from.IsPointer():
		return Reinterpret(b, b.Cast(ir.OpPtrToInt, v, intLike(b.Module, v.Type)), to)
	case to.IsPointer():
		return b.Cast(ir.OpIntToPtr, Reinterpret(b, v, intLike(b.Module, to)), to)
	}
	return b.Cast(ir.OpBitCast, v, to)
}

// withInt applies an integer operation to x and a constant, and skips a shift by zero.
func withInt(b *ir.Builder, op ir.Op, x *ir.Value, n int64) *ir.Value {
	if n == 0 && (op == ir.OpShl || op == ir.OpLShr || op == ir.OpAShr) {
		return x
	}
	return b.Binary(op, x, b.Module.Int(x.Type, n))
}

// either is an or whose first operand may be nil.
func either(b *ir.Builder, x, y *ir.Value) *ir.Value {
	switch {
	case x == nil || x.IsZero():
		return y
	case y.IsZero():
		return x
	}
	return b.Binary(ir.OpOr, x, y)
}

// SliceBits lays scalars end to end, the first lowest, and reads a scalar of type to from bit start on.
func SliceBits(b *ir.Builder, scalars []*ir.Value, start int, to *ir.Type) *ir.Value {
	m := b.Module
	width, integer := widthOf(m, to), intLike(m, to)
	var sum *ir.Value
	for at := -start; len(scalars) > 0 && at < width; scalars = scalars[1:] {
		v := scalars[0]
		size := widthOf(m, v.Type)
		if at == 0 && size == width {
			return Reinterpret(b, v, to)
		}
		if at+size > 0 {
			part := withInt(b, ir.OpLShr, Reinterpret(b, v, intLike(m, v.Type)), int64(max(0, -at)))
			sum = either(b, sum, withInt(b, ir.OpShl, b.Resize(part, integer, false), int64(max(0, at))))
		}
		at += size
	}
	return Reinterpret(b, cmp.Or(sum, m.Zero(integer)), to)
}
