package wgsl

import (
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/report"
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
	entry.Mark()
}

// declareDrawBases returns the address of the cbuffer.
func declareDrawBases(c *pass.Context, f *ir.Function) *ir.Value {
	m, b := c.Module, ir.AtStart(f.Entry())
	slot, isMapped := c.Bindings.Map[drawBasesName]
	if !isMapped {
		slot = logical.FreeSlot(c, 0)
	}
	c.Resources = append(slices.Clip(c.Resources), report.Resource{
		Name: drawBasesName, Kind: "ConstantBuffer", Space: slot.Set, Binding: slot.Binding, Count: 1, Size: 8,
		Members: []report.Member{
			{Name: "firstVertex", Type: "i32", HLSLType: "int", Size: 4},
			{Name: "firstInstance", Type: "i32", HLSLType: "uint", Offset: 4, Size: 4},
		},
	})
	t := handle.Type{Kind: handle.CBuffer, Elem: m.StructOf(ir.I32, ir.I32)}.VulkanType(m)
	h := logical.Call(b, intrinsic.HandleFromBinding, t, m.I32(slot.Set), m.I32(slot.Binding), m.I32(1), m.I32(0), m.Zero(ir.Ptr))
	return logical.Call(b, intrinsic.GetBasePointer, m.OpaquePointer(shader.UniformSpace), h)
}
