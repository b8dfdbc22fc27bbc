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
	for _, v := range shader.Variables(m) {
		if v.AtVertices || v.Arrayed {
			ir.Failf(&shader.Entries(m)[0].Function.Value, "WebGPU lacks GetAttributeAtVertex, which this shader needs for %s", v.Semantic)
		}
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
	hasSlots := false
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
			hasSlots = carry(entry, together) || hasSlots
		}
		packed = others
	}
	if hasSlots {
		logical.PromoteSlots(entry.Function)
	}
}

// carry moves the variables of one location through a new one. It reports whether any needed a stack slot.
func carry(entry *shader.Entry, variables []*shader.Variable) (hasSlots bool) {
	m, first := entry.Function.Module, variables[0]
	isTarget := first.Output && entry.Stage.WritesTargets()
	shared, lane, names := *first, ir.Float, make([]string, len(variables))
	if isTarget {
		lane = first.Global.ElemType.Scalar()
	} else if isFlat(first) {
		lane, shared.Signed = ir.I32, false
	}
	for i, v := range variables {
		if v.Component+v.Global.ElemType.Lanes() > 4 || v.Global.ElemType.Scalar().Bits > 32 {
			ir.Failf(&v.Global.Value, "%s does not fit in its location", v.Semantic)
		}
		names[i] = v.Semantic
	}
	shared.Semantic, shared.Component, shared.Packing = strings.Join(names, "_"), 0, shader.Carrier
	carrier := logical.NewVariable(m, shared, m.VectorOf(lane, 4), first.Global.Type.AddrSpace).Global
	if isTarget && lane.IsFloat() {
		// WGSL starts an output as zeros, and a target that gets no alpha is opaque.
		b := ir.AtStart(entry.Function.Entry())
		b.Store(m.Float(lane, 1), laneOf(b, carrier, 3), 0)
	}
	for _, v := range variables {
		if v.Global.ElemType.Scalar().Bits == lane.Bits {
			moveIntoCarrier(entry, v, carrier)
		} else {
			convertThroughSlot(entry, v, carrier)
			hasSlots = true
		}
	}
	return hasSlots
}

func laneOf(b *ir.Builder, carrier *ir.Global, lane int) *ir.Value {
	return b.GEP(carrier.ElemType, &carrier.Value, b.Module.I32(0), b.Module.I32(lane))
}

// moveIntoCarrier gives a variable's accesses the address of its first lane. Logical addressing then adds the casts.
func moveIntoCarrier(entry *shader.Entry, v *shader.Variable, carrier *ir.Global) {
	start := &carrier.Value
	if v.Component != 0 {
		start = laneOf(ir.AtStart(entry.Function.Entry()), carrier, v.Component)
	}
	carrier.Module.ExpandConstantUsers(&v.Global.Value)
	for _, user := range v.Global.Users() {
		for i, operand := range user.Operands() {
			if operand == &v.Global.Value {
				user.SetOperand(i, start)
			}
		}
	}
}

// convertThroughSlot serves a variable whose lanes are narrower than the carrier's.
func convertThroughSlot(entry *shader.Entry, v *shader.Variable, carrier *ir.Global) {
	t, lane := v.Global.ElemType, carrier.ElemType.Elem
	slot := logical.MoveUsesToSlot(v.Global)
	if v.Output {
		logical.EachReturn(entry.Function, func(b *ir.Builder) {
			for i, value := range logical.Split(b, b.Load(t, slot, 0)) {
				word := logical.Resize(b, value, shader.WordFor(t), v.Signed)
				b.Store(b.Cast(ir.OpBitCast, word, lane), laneOf(b, carrier, v.Component+i), 0)
			}
		})
		return
	}
	b, lanes := ir.After(slot.Next()), make([]*ir.Value, t.Lanes())
	for i := range lanes {
		word := b.Cast(ir.OpBitCast, b.Load(lane, laneOf(b, carrier, v.Component+i), 0), shader.WordFor(t))
		lanes[i] = logical.Resize(b, word, t.Scalar(), v.Signed)
	}
	b.Store(logical.Join(b, lanes), slot, 0)
}
