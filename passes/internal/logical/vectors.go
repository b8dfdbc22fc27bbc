package logical

import "github.com/gpulower/gpulower/internal/ir"

// Split returns the lanes of a vector, or a scalar alone.
func Split(b *ir.Builder, v *ir.Value) []*ir.Value {
	if !v.Type.IsVector() {
		return []*ir.Value{v}
	}
	lanes := make([]*ir.Value, v.Type.Len)
	for i := range lanes {
		lanes[i] = b.Extract(v, i)
	}
	return lanes
}

// Join is the reverse of Split.
func Join(b *ir.Builder, lanes []*ir.Value) *ir.Value {
	if len(lanes) == 1 {
		return lanes[0]
	}
	return b.Compose(b.Module.VectorOf(lanes[0].Type, len(lanes)), lanes)
}

// Lanewise applies a function of scalars to each lane of v.
func Lanewise(b *ir.Builder, v *ir.Value, apply func(*ir.Value) *ir.Value) *ir.Value {
	lanes := Split(b, v)
	for i, lane := range lanes {
		lanes[i] = apply(lane)
	}
	if v.Type.IsVector() {
		return b.Compose(b.Module.VectorOf(lanes[0].Type, len(lanes)), lanes)
	}
	return lanes[0]
}

// Resize changes the width of a scalar.
func Resize(b *ir.Builder, x *ir.Value, to *ir.Type, signed bool) *ir.Value {
	if to.IsInt() {
		return b.Resize(x, to, signed)
	}
	return ResizeFloat(b, x, to)
}

// ResizeFloat is Resize for a float.
func ResizeFloat(b *ir.Builder, x *ir.Value, to *ir.Type) *ir.Value {
	if to.Bits < x.Type.Bits {
		return b.Cast(ir.OpFPTrunc, x, to)
	}
	return b.Cast(ir.OpFPExt, x, to)
}
