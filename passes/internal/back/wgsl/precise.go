package wgsl

import (
	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// keepPrecision is wgsl-precise. WGSL cannot forbid a driver to fuse or reorder arithmetic, so each precise result
// passes through an xor with a zero that no compiler can know:
//
//	(x + c) - c   =>   hide(hide(x + c) - c),   where hide(y) is bitcast<f32>(bitcast<u32>(y) ^ zero)
func keepPrecision(c *pass.Context) {
	entry := soleEntry(c.Module)
	var zero *ir.Value
	for v := range entry.Function.Instructions() {
		if !logical.IsPrecise(v) || v.Type.Scalar().Bits > 32 {
			continue
		}
		if zero == nil {
			zero = opaqueZero(entry)
		}
		b := ir.Before(v)
		// A driver takes x - x and x * 0 for 0, and x + 0 for x, which is wrong for infinities and for -0.
		for i, operand := range v.Operands() {
			if logical.HasZeroLane(c.Module, operand) || i == 1 && operand == v.Operand(0) {
				v.SetOperand(i, hide(b, operand, zero))
			}
		}
		v.ReplaceWith(hide(b, b.Insert(c.Module.Clone(v)), zero))
	}
}

// opaqueZero tests a built-in for a value that it never has.
func opaqueZero(entry *shader.Entry) *ir.Value {
	m, b := entry.Function.Module, ir.AtStart(entry.Function.Entry())
	var never *ir.Value
	switch {
	case entry.Stage.HasThreadGroups():
		never = b.Compare(ir.EQ, logical.Call(b, intrinsic.NumGroups, ir.I32, m.I32(0)), m.I32(0))
	case entry.Stage.ReadsAttributes():
		vertex := b.Load(ir.I32, logical.BuiltInInput(m, spirv.BuiltInVertexIndex, "SV_VertexID", ir.I32), 0)
		instance := b.Load(ir.I32, logical.BuiltInInput(m, spirv.BuiltInInstanceIndex, "SV_InstanceID", ir.I32), 0)
		never = b.Compare(ir.EQ, b.Binary(ir.OpAnd, vertex, instance), m.I32(-1))
	case entry.Stage.Interpolates(false):
		x := b.Load(ir.Float, logical.BuiltInInput(m, spirv.BuiltInFragCoord, "SV_Position", m.VectorOf(ir.Float, 4)), 0)
		never = b.Compare(ir.EQ, b.Cast(ir.OpBitCast, x, ir.I32), m.I32(-1))
	default:
		ir.Failf(&entry.Function.Value, "WebGPU lacks precise arithmetic in a %s shader", entry.Stage)
	}
	return ir.Named("opaque_zero", b.Cast(ir.OpZExt, never, ir.I32))
}

func hide(b *ir.Builder, x, zero *ir.Value) *ir.Value {
	lanes := logical.Split(b, x)
	for i, lane := range lanes {
		bits := b.Cast(ir.OpBitCast, b.Cast(ir.OpFPExt, lane, ir.Float), ir.I32)
		lanes[i] = b.Cast(ir.OpFPTrunc, b.Cast(ir.OpBitCast, b.Binary(ir.OpXor, bits, zero), ir.Float), lane.Type)
	}
	return logical.Join(b, lanes)
}
