package wgsl

import (
	"cmp"
	"math"

	"github.com/gpulower/gpulower/internal/analysis/cfg"
	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/address"
	"github.com/gpulower/gpulower/passes/internal/generic"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// lastLevel is past the levels of any texture, and the default of WebGPU's lodMaxClamp.
const lastLevel = 32

func isLevelQuery(id intrinsic.ID) bool {
	return id == intrinsic.CalculateLOD || id == intrinsic.CalculateLODUnclamped
}

// lodRange returns the least and greatest level of a sampler, by the option or else by the root signature.
func lodRange(c *pass.Context, sampler *shader.Resource) *[2]float64 {
	levels, given := logical.LookUp(c.WGSL.LODRanges, sampler)
	switch {
	case !given && sampler.Sampler != nil:
		levels = []float64{sampler.Sampler.MinLOD, sampler.Sampler.MaxLOD}
	case !given:
		levels = []float64{0, lastLevel}
	}
	return &[2]float64{min(max(levels[0], 0), lastLevel), min(max(levels[1], 0), lastLevel)}
}

// adjustLevelQuery makes CalculateLevelOfDetail keep to the sampler's bias and range, and to the texture's levels.
// It returns the query that is left, which has no clamp.
func adjustLevelQuery(call *ir.Value, sampler *shader.Resource) *ir.Value {
	b, a := ir.Before(call), handle.TextureAccessOf(call)
	m := b.Module
	b.FastMath = ir.Fast
	query := logical.Call(b, intrinsic.CalculateLODUnclamped, ir.Float, call.Args()...)
	level := query
	if sampler.Sampler != nil && sampler.Sampler.Bias != 0 {
		level = b.Binary(ir.OpFAdd, level, m.Float(ir.Float, sampler.Sampler.Bias))
	}
	if call.IntrinsicID() == intrinsic.CalculateLOD {
		lanes := describe(a.Texture).Kind.SizeLanes()
		count := b.Extract(sizeAndLevels(b, a.Texture, m.I32(0)), lanes)
		level = logical.Call(b, intrinsic.MaxNum, ir.Float, level, m.Float(ir.Float, sampler.LODRange[0]))
		if sampler.LODRange[1] < lastLevel {
			level = logical.Call(b, intrinsic.MinNum, ir.Float, level, m.Float(ir.Float, sampler.LODRange[1]))
		}
		level = logical.Call(b, intrinsic.MinNum, ir.Float, level, b.Cast(ir.OpUIToFP, b.Add(count, m.I32(-1)), ir.Float))
	}
	call.ReplaceWith(logical.Resize(b, level, call.Type, false))
	return query
}

// addBias moves the level of a sample, and returns the new call.
func addBias(call *ir.Value, bias float64) *ir.Value {
	b, a := ir.Before(call), handle.TextureAccessOf(call)
	m := b.Module
	b.FastMath = ir.Fast
	switch {
	case call.IntrinsicID() == intrinsic.SampleCmpLevelZero:
		return call
	case a.Reference != nil:
		ir.Failf(call, "WebGPU lacks a comparison with a bias, which its static sampler has")
	case a.Level != nil:
		a.Level = b.Binary(ir.OpFAdd, a.Level, m.Float(a.Level.Type, bias))
	case a.GradientX != nil:
		factor := m.Float(a.GradientX.Type, math.Exp2(bias))
		a.GradientX, a.GradientY = b.Binary(ir.OpFMul, a.GradientX, factor), b.Binary(ir.OpFMul, a.GradientY, factor)
	default:
		own := cmp.Or(a.Bias, m.Zero(ir.Float))
		a.Bias = b.Binary(ir.OpFAdd, own, m.Float(own.Type, bias))
	}
	return resample(b, call, a)
}

// resample replaces a sample that does not compare with the one that has these operands.
func resample(b *ir.Builder, call *ir.Value, a handle.TextureAccess) *ir.Value {
	ids := [2]intrinsic.ID{intrinsic.SampleBias, intrinsic.SampleBiasClamp}
	if a.Level != nil {
		ids[0] = intrinsic.SampleLevel
	} else if a.GradientX != nil {
		ids = [2]intrinsic.ID{intrinsic.SampleGrad, intrinsic.SampleGradClamp}
	}
	id := ids[0]
	if a.MinLOD != nil {
		id = ids[1]
	}
	sample := logical.Call(b, id, call.Type, a.Arguments(id)...)
	call.ReplaceWith(sample)
	return sample
}

// prepareArraySamples lets each sample from an array of textures or samplers stand under a branch on the index.
// A branch that may part the pixels of a quad would spoil the derivatives, so there they are taken first.
//
//	Maps[i].Sample(s, uv)   =>   Maps[i].SampleGrad(s, uv, ddx(uv), ddy(uv))
//
// A comparison has no form with gradients. Direct3D too leaves its level undefined where the index differs within a quad.
func prepareArraySamples(f *ir.Function) {
	var varies []bool
	for v := range f.Instructions() {
		id := v.IntrinsicID()
		if !id.Has(intrinsic.Texture) || !id.Has(intrinsic.Derivative) || isLevelQuery(id) {
			continue
		}
		a, t := handle.CheckedTextureAccess(v)
		if handle.IsByID(a.Texture) && handle.IsByID(a.Sampler) {
			continue
		}
		if varies == nil {
			varies = generic.VaryingValues(f, cfg.New(f).Dominators())
		}
		mayVary := func(h *ir.Value) bool { return h.IsLocal() && varies[h.ID] }
		if a.Reference != nil || !mayVary(a.Texture) && !mayVary(a.Sampler) {
			address.AllowBranch(v)
		} else {
			takeGradients(v, t.Kind.Axes())
		}
	}
}

func takeGradients(call *ir.Value, axes int) {
	b, a := ir.Before(call), handle.TextureAccessOf(call)
	b.FastMath = ir.Fast
	coordinates := logical.Split(b, a.Coordinate)[:axes]
	gradient := func(derivative intrinsic.ID) *ir.Value {
		lanes := make([]*ir.Value, axes)
		for i, coordinate := range coordinates {
			lanes[i] = logical.Call(b, derivative, coordinate.Type, coordinate)
			if a.Bias != nil {
				factor := logical.Call(b, intrinsic.Exp2, a.Bias.Type, a.Bias)
				lanes[i] = b.Binary(ir.OpFMul, lanes[i], logical.Resize(b, factor, coordinate.Type, false))
			}
		}
		return logical.Join(b, lanes)
	}
	a.GradientX, a.GradientY = gradient(intrinsic.DDXCoarse), gradient(intrinsic.DDYCoarse)
	resample(b, call, a)
}
