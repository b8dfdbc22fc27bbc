package wgsl

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// passedLocations is WebGPU's default limit on what a vertex shader passes to a pixel shader.
const passedLocations = 16

// settleStageVariables is wgsl-stage-variables. Direct3D links stages by register, and neither needs to know what else
// the other has in one. So each register of a converted shader is one location of four lanes, numbered in their order.
// Clang's variables keep their locations and types, unless they are too many.
func settleStageVariables(c *pass.Context) {
	m, entry := c.Module, soleEntry(c.Module)
	for _, call := range m.CallsOf(intrinsic.InterpolateAtCentroid, intrinsic.InterpolateAtSample, intrinsic.InterpolateAtOffset) {
		ir.Failf(call, "WebGPU lacks the EvaluateAttribute functions")
	}
	located := slices.DeleteFunc(logical.SplitRows(m, false), func(v *shader.Variable) bool { return v.Location == shader.None })
	slices.SortStableFunc(located, func(a, b *shader.Variable) int {
		return cmp.Or(cmp.Compare(a.Global.Type.AddrSpace, b.Global.Type.AddrSpace), cmp.Compare(a.BlendSource, b.BlendSource),
			cmp.Compare(a.Location, b.Location), cmp.Compare(a.Component, b.Component))
	})
	logical.RefuseOverlaps(located)
	var passed []*shader.Variable
	for _, v := range located {
		if entry.Stage.Interpolates(v.Output) {
			passed = append(passed, v)
		} else if v.Output && v.Global.ElemType.Lanes() < 4 {
			// A target may have more channels than the shader writes, but not in WebGPU.
			v.Packing = shader.Packed
		}
	}
	if shader.Of(m).Rules.StagesLinkByRegister || slices.ContainsFunc(passed, func(v *shader.Variable) bool { return v.Component != 0 }) {
		packByRegister(passed)
	} else if len(passed) > passedLocations {
		packTightly(passed)
	}
}

func packByRegister(variables []*shader.Variable) {
	location, register := -1, shader.None
	for _, v := range variables {
		if v.Location != register {
			location, register = location+1, v.Location
		}
		v.Location, v.Packing = location, shader.Packed
	}
}

// packTightly lets each variable share the location of the one before, if there is room and they are interpolated alike.
func packTightly(variables []*shader.Variable) {
	location, free := -1, 0
	for i, v := range variables {
		lanes := v.Global.ElemType.Lanes()
		if lanes > free || v.Interpolation != variables[i-1].Interpolation || isFlat(v) != isFlat(variables[i-1]) {
			location, free = location+1, 4
		}
		v.Location, v.Component, v.Packing = location, 4-free, shader.Packed
		free -= lanes
	}
}

func isFlat(v *shader.Variable) bool { return v.Flat || v.Global.ElemType.Scalar().IsInt() }

// packStageVariables is wgsl-pack-variables. WGSL has one variable for each location, so the variables that
// are marked as packed travel in one of four lanes. They stay declared for the reflection.
//
//	float2 uv at 0.xy, float fog at 0.z   =>   @location(0) uv_fog: vec4f
func packStageVariables(c *pass.Context) {
	entry := soleEntry(c.Module)
	packed := slices.DeleteFunc(shader.Variables(c.Module), func(v *shader.Variable) bool { return v.Packing != shader.Packed })
	if len(packed) == 0 {
		return
	}
	for len(packed) > 0 {
		first := packed[0]
		var together, others []*shader.Variable
		for _, v := range packed {
			if v.Output == first.Output && v.Location == first.Location && v.BlendSource == first.BlendSource {
				together = append(together, v)
			} else {
				others = append(others, v)
			}
		}
		c.Module.Meter.Search(len(packed))
		if first.Output || slices.ContainsFunc(together, func(v *shader.Variable) bool { return v.Global.HasUses() }) {
			carry(entry, together)
		}
		packed = others
	}
	logical.PromoteSlots(entry.Function)
}

// carry moves the variables of one location through a new one.
func carry(entry *shader.Entry, variables []*shader.Variable) {
	m, carrier := entry.Function.Module, new(*variables[0])
	isTarget := carrier.Output && entry.Stage.WritesTargets()
	lane := ir.Float
	if isTarget {
		lane = carrier.Global.ElemType.Scalar()
	} else if isFlat(carrier) {
		lane, carrier.Signed = ir.I32, false
	}
	names, slots := make([]string, len(variables)), make([]*ir.Value, len(variables))
	for i := range variables {
		if variables[i].Component+variables[i].Global.ElemType.Lanes() > 4 || variables[i].Global.ElemType.Scalar().Bits > 32 {
			ir.Failf(&variables[i].Global.Value, "%s does not fit in its location", variables[i].Semantic)
		}
		names[i], slots[i] = variables[i].Semantic, logical.MoveUsesToSlot(variables[i].Global)
	}
	carrier.Semantic, carrier.Component, carrier.Packing = strings.Join(names, "_"), 0, shader.Carrier
	carrier = logical.NewVariable(m, *carrier, m.VectorOf(lane, 4), variables[0].Global.Type.AddrSpace)
	if carrier.Output {
		logical.EachReturn(entry.Function, func(b *ir.Builder) { packLanes(b, carrier, variables, slots, isTarget) })
		return
	}
	for i, v := range variables {
		b, t := ir.After(slots[i].Next()), v.Global.ElemType
		lanes := make([]*ir.Value, t.Lanes())
		for j := range lanes {
			pointer := b.GEP(carrier.Global.ElemType, &carrier.Global.Value, m.I32(0), m.I32(v.Component+j))
			lanes[j] = logical.Resize(b, b.Cast(ir.OpBitCast, b.Load(lane, pointer, 0), shader.WordFor(t)), t.Scalar(), v.Signed)
		}
		b.Store(logical.Join(b, lanes), slots[i], 0)
	}
}

func packLanes(b *ir.Builder, carrier *shader.Variable, variables []*shader.Variable, slots []*ir.Value, isTarget bool) {
	m, lane := b.Module, carrier.Global.ElemType.Elem
	lanes := slices.Repeat([]*ir.Value{m.Zero(lane)}, 4)
	if isTarget && lane.IsFloat() {
		lanes[3] = m.Float(lane, 1)
	}
	for i, v := range variables {
		t := v.Global.ElemType
		for j, value := range logical.Split(b, b.Load(t, slots[i], 0)) {
			if value.Type != lane {
				value = b.Cast(ir.OpBitCast, logical.Resize(b, value, shader.WordFor(t), v.Signed), lane)
			}
			lanes[v.Component+j] = value
		}
	}
	b.Store(logical.Join(b, lanes), &carrier.Global.Value, 0)
}
