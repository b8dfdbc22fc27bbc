package wgsl

import (
	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

const drawBasesName = "DrawBases"

// supplyDrawBases is wgsl-draw-bases. WebGPU does not tell a shader the first vertex or instance of its draw.
// With the option drawBases they come from a cbuffer that the caller fills, and without it they are zero.
func supplyDrawBases(c *pass.Context) {
	m, entry := c.Module, soleEntry(c.Module)
	var start *ir.Value
	for i, builtIn := range [...]int{spirv.BuiltInBaseVertex, spirv.BuiltInBaseInstance} {
		g := logical.FindBuiltIn(m, builtIn)
		if g == nil {
			continue
		}
		for _, load := range g.Users() {
			if load.Op != ir.OpLoad || load.Type != ir.I32 {
				ir.Failf(load, "the base of a draw is one i32")
			}
			entry.UsesDrawBases = true
			if !c.WGSL.DrawBases {
				load.ReplaceWith(m.I32(0))
				continue
			}
			if start == nil {
				start = declareDrawBases(c, entry.Function)
			}
			b := ir.Before(load)
			load.ReplaceWith(b.Load(ir.I32, b.GEP(start.Operand(0).Type.Fields[0], start, m.I32(0), m.I32(i)), 0))
		}
		g.Erase()
	}
}

// declareDrawBases returns the address of the cbuffer.
func declareDrawBases(c *pass.Context, f *ir.Function) *ir.Value {
	m, b := c.Module, ir.AtStart(f.Entry())
	slot, isMapped := c.Bindings.Map[drawBasesName]
	if !isMapped {
		slot = *logical.FreeSlot(c, 0)
	}
	t := handle.Type{Kind: handle.CBuffer, Class: handle.CBV, Elem: m.StructOf(ir.I32, ir.I32), Vulkan: true}
	r := shader.Of(m).AddResource(shader.NewResource(drawBasesName, t))
	r.Register.Space, r.Register.Index, r.Slot, r.Size = slot.Set, slot.Binding, &slot, 8
	r.Members = []shader.Member{
		{Name: "firstVertex", Type: shader.NumberType(ir.I32, true), Size: 4},
		{Name: "firstInstance", Type: shader.NumberType(ir.I32, false), Offset: 4, Size: 4},
	}
	h := bind(b, t.VulkanType(m), r)
	return logical.Call(b, intrinsic.GetBasePointer, m.OpaquePointer(shader.UniformSpace), h)
}
