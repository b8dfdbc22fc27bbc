package wgsl

import (
	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/ir"
)

func describe(h *ir.Value) handle.Type {
	t, _ := handle.Describe(h.Type)
	return t
}

// split returns the lanes of a vector, or a scalar alone.
func split(b *ir.Builder, v *ir.Value) []*ir.Value {
	if !v.Type.IsVector() {
		return []*ir.Value{v}
	}
	lanes := make([]*ir.Value, v.Type.Len)
	for i := range lanes {
		lanes[i] = b.Extract(v, i)
	}
	return lanes
}

// join is the reverse of split.
func join(b *ir.Builder, lanes []*ir.Value) *ir.Value {
	if len(lanes) == 1 {
		return lanes[0]
	}
	return b.Compose(b.Module.VectorOf(lanes[0].Type, len(lanes)), lanes)
}

// resize changes the width of a scalar.
func resize(b *ir.Builder, x *ir.Value, to *ir.Type, signed bool) *ir.Value {
	switch {
	case to.IsInt():
		return b.Resize(x, to, signed)
	case to.Bits < x.Type.Bits:
		return b.Cast(ir.OpFPTrunc, x, to)
	}
	return b.Cast(ir.OpFPExt, x, to)
}
