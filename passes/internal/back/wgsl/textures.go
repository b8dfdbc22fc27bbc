package wgsl

import (
	"cmp"
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/back/wgsl/text"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// computeLevels is wgsl-textures. It computes what WGSL's texture functions take no argument for:
//
//	CalculateLevelOfDetail     =>   log2 of the texels that a step of one pixel crosses
//	Sample with a clamp        =>   SampleLevel at that level, or the clamp if that is greater
//	Gather with any offset     =>   Gather at moved coordinates, which is exact as only level 0 is read
func computeLevels(c *pass.Context) {
	for v := range soleEntry(c.Module).Function.Instructions() {
		id := v.IntrinsicID()
		if !id.Has(intrinsic.Texture) {
			continue
		}
		a, t := handle.CheckedTextureAccess(v)
		b := ir.Before(v)
		b.FastMath = ir.Fast
		switch {
		case id == intrinsic.CalculateLODUnclamped:
			v.ReplaceWith(logical.ResizeFloat(b, levelOfDetail(b, v, a, t.Kind), v.Type))
		case id == intrinsic.Gather || id == intrinsic.GatherCmp:
			moveGather(b, v, a)
		case a.Sampler != nil && a.Reference == nil && a.Level == nil:
			sampleAtLevel(b, v, a, t.Kind)
		}
	}
}

// textureSize asks for the size of level 0, with the count of layers.
func textureSize(b *ir.Builder, texture *ir.Value) *ir.Value {
	lanes := describe(texture).Kind.SizeLanes()
	if lanes == 1 {
		return logical.Call(b, intrinsic.Dimensions, ir.I32, texture)
	}
	id := [...]intrinsic.ID{2: intrinsic.Dimensions2, 3: intrinsic.Dimensions3}[lanes]
	return logical.Call(b, id, b.Module.VectorOf(ir.I32, lanes), texture)
}

// sizeAndLevels asks for the size of a level, with the count of levels in a last lane.
func sizeAndLevels(b *ir.Builder, texture, level *ir.Value) *ir.Value {
	lanes := describe(texture).Kind.SizeLanes()
	id := [...]intrinsic.ID{1: intrinsic.DimensionsLevels, intrinsic.DimensionsLevels2, intrinsic.DimensionsLevels3}[lanes]
	return logical.Call(b, id, b.Module.VectorOf(ir.I32, lanes+1), texture, level)
}

// leadingLanes gives the first lanes of v as floats.
func leadingLanes(b *ir.Builder, v *ir.Value, count int) *ir.Value {
	if v.Type.Lanes() != count {
		v = logical.Join(b, logical.Split(b, v)[:count])
	}
	floats := b.Module.WithScalar(v.Type, ir.Float)
	if v.Type.Scalar().IsInt() {
		return b.Cast(ir.OpUIToFP, v, floats)
	}
	return b.Cast(ir.OpFPExt, v, floats)
}

func splat(b *ir.Builder, x *ir.Value, t *ir.Type) *ir.Value {
	return logical.Join(b, slices.Repeat([]*ir.Value{x}, t.Lanes()))
}

func levelOfDetail(b *ir.Builder, call *ir.Value, a handle.TextureAccess, kind handle.Kind) *ir.Value {
	m, at := b.Module, leadingLanes(b, a.Coordinate, kind.Axes())
	larger := func(x, y *ir.Value) *ir.Value { return logical.Call(b, intrinsic.MaxNum, ir.Float, x, y) }
	var size *ir.Value
	if kind.IsCube() {
		// On its face, a direction is divided by its longest lane, and runs from -1 to 1.
		lanes := logical.Split(b, logical.Call(b, intrinsic.FAbs, at.Type, at))
		longest := larger(lanes[0], larger(lanes[1], lanes[2]))
		size = b.Binary(ir.OpFMul, leadingLanes(b, textureSize(b, a.Texture), 1), m.Float(ir.Float, 0.5))
		if a.GradientX != nil {
			size = b.Binary(ir.OpFDiv, size, longest)
		}
		at, size = b.Binary(ir.OpFDiv, at, splat(b, longest, at.Type)), splat(b, size, at.Type)
	} else {
		size = leadingLanes(b, textureSize(b, a.Texture), kind.Axes())
	}
	crossed := func(gradient *ir.Value, derivative intrinsic.ID) *ir.Value {
		if gradient == nil {
			gradient = logical.CallAmongLanes(b, call, derivative, at.Type, at)
		}
		return logical.Call(b, intrinsic.Length, ir.Float, b.Binary(ir.OpFMul, leadingLanes(b, gradient, kind.Axes()), size))
	}
	return logical.Call(b, intrinsic.Log2, ir.Float, larger(crossed(a.GradientX, intrinsic.DDX), crossed(a.GradientY, intrinsic.DDY)))
}

// sampleAtLevel serves a clamp, and a depth texture's bias or gradients.
func sampleAtLevel(b *ir.Builder, call *ir.Value, a handle.TextureAccess, kind handle.Kind) {
	holdsDepths := shader.ResourceOf(call, a.Texture).Use.Sampling == shader.Comparing
	if !text.Clamps(a.MinLOD) && (!holdsDepths || a.Bias == nil && a.GradientX == nil) {
		return
	}
	level, least := levelOfDetail(b, call, a, kind), cmp.Or(a.MinLOD, b.Module.Zero(ir.Float))
	if a.Bias != nil {
		level = b.Binary(ir.OpFAdd, level, logical.ResizeFloat(b, a.Bias, ir.Float))
	}
	a = handle.TextureAccessOf(call)
	a.Level, a.MinLOD = logical.Call(b, intrinsic.MaxNum, ir.Float, level, logical.ResizeFloat(b, least, ir.Float)), nil
	resample(b, call, a)
}

func moveGather(b *ir.Builder, call *ir.Value, a handle.TextureAccess) {
	m := b.Module
	if a.Offset == nil || text.TakesOffset(m, a.Offset) {
		return
	}
	const axes = 2
	distance := b.Cast(ir.OpSIToFP, a.Offset, m.VectorOf(ir.Float, axes))
	distance = b.Binary(ir.OpFDiv, distance, leadingLanes(b, textureSize(b, a.Texture), axes))
	moved := b.Binary(ir.OpFAdd, leadingLanes(b, a.Coordinate, axes), distance)
	if a.Coordinate.Type.Lanes() > axes {
		layer := logical.ResizeFloat(b, b.Extract(a.Coordinate, axes), ir.Float)
		moved = logical.Join(b, append(logical.Split(b, moved), layer))
	}
	a.Coordinate, a.Offset = moved, m.Zero(a.Offset.Type)
	call.ReplaceWith(logical.Call(b, call.IntrinsicID(), call.Type, a.Arguments(call.IntrinsicID())...))
}
